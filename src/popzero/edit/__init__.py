"""Everything that writes a user's files: workspaces, problems, cases and settings."""
