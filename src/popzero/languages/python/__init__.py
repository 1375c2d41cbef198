"""Python, on CPython and PyPy."""
