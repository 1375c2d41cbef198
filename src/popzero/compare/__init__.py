"""Comparing an output with the expected one, in constant memory."""
