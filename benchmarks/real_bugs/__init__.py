"""How often `stress` finds a real bug, and how often it accuses a right solution."""
