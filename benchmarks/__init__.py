"""popzero's own speed, and its solutions', measured beside the alternatives."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))
