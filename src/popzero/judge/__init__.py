"""A solution and a case go in, and a result comes out. Every command judges through here."""
