"""What a search is asked, and what it gives."""

from dataclasses import dataclass, field
from typing import Literal

from popzero.errors import JudgeError
from popzero.model import OVER_A_LIMIT, CaseResult, GeneratorArgs, Verdict

FAILURES = frozenset({Verdict.WA, Verdict.RE, *OVER_A_LIMIT})
Phase = Literal["searching", "confirming", "shrinking"]


@dataclass(frozen=True)
class Plan:
    seed: int
    runs: int | None = None
    budget_s: float | None = None
    max_size: int | None = None  # None leaves it to the problem


@dataclass(frozen=True)
class Trial:
    """The solution's result on one input."""

    input: bytes
    answer: bytes | None
    result: CaseResult

    @property
    def failed(self) -> bool:
        return self.result.verdict in FAILURES


@dataclass(frozen=True)
class Timing:
    args: GeneratorArgs
    result: CaseResult


class Fault(JudgeError):
    """One of the problem's own programs failed, on this input if it got as far as one."""

    def __init__(self, message: str, input: bytes | None) -> None:
        super().__init__(message)
        self.input = input


@dataclass
class Progress:
    """What is known so far. It is filled in step by step, so that Ctrl-C loses nothing."""

    phase: Phase = "searching"
    share: float = 0.0  # of this phase's allowance
    runs: int = 0
    rounds: int = 0  # the runs, and those left out for their size
    largest: int = 0  # of the sizes that were judged
    too_slow: str = ""  # why the sizes stopped growing
    went_cold: bool = False  # something failed only in the fork server
    args: GeneratorArgs | None = None  # of the first failure, or of the slowest input
    original: Trial | None = None  # what that args gave
    finding: Trial | None = None  # the smallest that has been confirmed
    smallest_bytes: int = 0  # confirmed or not
    reproducible: bool = True  # the generator prints the same input for the same seed
    flaky: bool = False
    cut_short: bool = False  # shrinking had not finished
    interrupted: bool = False
    timings: dict[str, Timing] = field(default_factory=dict)  # each family's slowest

    @property
    def found(self) -> bool:
        return self.finding is not None and self.finding.failed
