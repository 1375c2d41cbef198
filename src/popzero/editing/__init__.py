"""Changing a workspace: starting one, and adding problems, cases and pinned hashes to it."""
