"""From what the user names, and what lies on disk, to problems and their solutions."""
