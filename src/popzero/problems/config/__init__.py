"""Settings: where they are found, which keys they have, and how their values are read."""
