"""Turning a solution and the local files that it uses into one file."""
