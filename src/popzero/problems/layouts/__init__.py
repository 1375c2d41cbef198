"""The ways in which problems lie on disk. `table` lists them, and each is a module here."""
