"""Bringing problems in: from folders, from archives and from the browser."""
