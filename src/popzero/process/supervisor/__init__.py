"""The supervisor: a small process that starts programs, holds them to limits, and kills them.

The kernel charges a child with its parent's peak memory, so these modules import very little.
"""
