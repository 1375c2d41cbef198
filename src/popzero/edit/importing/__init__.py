"""Bringing problems into a workspace: from folders, from archives and from the browser."""
