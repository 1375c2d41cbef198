"""All that one `run` found, as its reports take it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.layouts.description import Skipped
from popzero.model import SolutionResult


class Run(NamedTuple):
    results: Sequence[SolutionResult]
    skipped: Sequence[Skipped]
    errors: Sequence[Skipped]  # those that are broken, and were not in the baseline
    gone: Sequence[Path]  # the baseline's solutions that are no longer judged
    elapsed_s: float

    @property
    def reasons(self) -> list[str]:
        """One for each broken problem."""
        return list(dict.fromkeys(one.reason for one in self.errors))
