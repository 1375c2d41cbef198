"""Sending a solution to an online judge, and waiting for its verdict."""
