"""From what the user typed, or from where they are, to the solutions that they mean."""
