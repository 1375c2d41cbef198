"""popzero: a judge harness for competitive programmers."""

__version__ = "0.2.0"
