"""Searching generated inputs for one that a solution fails, or is slow on."""
