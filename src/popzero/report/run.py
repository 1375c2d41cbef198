"""All that one `run` found, as its reports take it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.core.model import SolutionResult
from popzero.problems.skipped import Skipped


class Run(NamedTuple):
    results: Sequence[SolutionResult]
    elapsed_s: float
    skipped: Sequence[Skipped] = ()
    broken: Sequence[Skipped] = ()  # less those that the baseline forgives
    gaps: Sequence[Skipped] = ()  # likewise
    gone: Sequence[Path] = ()  # the baseline's solutions that are not judged now

    @property
    def errors(self) -> list[str]:
        """One for each broken problem."""
        return list(dict.fromkeys(entry.explanation for entry in self.broken))

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.results) and not (self.broken or self.gaps)
