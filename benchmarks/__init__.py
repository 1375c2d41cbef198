"""popzero's own speed, and its solutions', measured beside the alternatives."""
