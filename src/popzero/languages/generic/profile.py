"""Most languages have no profiler here."""

from pathlib import Path

from popzero.languages.family import LineTimes
from popzero.languages.program import Program


def profiled(program: Program, report: Path, seconds: float) -> Program | None:
    """The same program, which writes `report` and stops after this long. None if it cannot."""
    return None


def times_in(report: Path, source: Path, stuck_s: float) -> LineTimes:
    """`stuck_s` is the run's time if it was killed at its limit, and otherwise zero."""
    return {}
