"""Talking to browser extensions on this machine's loopback address."""
