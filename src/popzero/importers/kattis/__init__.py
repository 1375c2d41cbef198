"""Kattis and ICPC problem packages, in the legacy format and in 2025-09."""
