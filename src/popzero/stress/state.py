"""What a search is asked, and what it gives."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from popzero.errors import JudgeError
from popzero.model import OVER_A_LIMIT, CaseResult, GeneratorArgs, Solution, Verdict

FAILURES = frozenset({Verdict.WA, Verdict.RE, *OVER_A_LIMIT})
Phase = Literal["searching", "confirming", "shrinking"]


@dataclass(frozen=True)
class StressPlan:
    seed: int
    runs: int | None
    budget_s: float | None
    max_size: int | None  # None leaves it to the problem
    against: str | None  # the solution to trust, if not the problem's reference
    slowest: bool
    jobs: int
    fork: bool


@dataclass(frozen=True)
class TestedInput:
    """The solution's result on one input."""

    input: bytes
    answer: bytes | None
    result: CaseResult

    @property
    def failed(self) -> bool:
        return self.result.verdict in FAILURES


@dataclass(frozen=True)
class SlowestInput:
    args: GeneratorArgs
    result: CaseResult


class ProgramFailure(JudgeError):
    """One of the problem's own programs failed, on this input if it got as far as one."""

    def __init__(self, message: str, input: bytes | None) -> None:
        super().__init__(message)
        self.input = input


@dataclass
class StressState:
    """What is known so far. It is filled in step by step, so that Ctrl-C loses nothing."""

    solution: Solution
    seed: int
    elapsed_s: float = 0.0
    compile_error: CaseResult | None = None
    kept: Path | None = None  # a file that holds the finding's input
    phase: Phase = "searching"
    share: float = 0.0  # of this phase's allowance
    runs: int = 0
    rounds: int = 0  # the runs, and those left out for their size
    largest: int = 0  # of the sizes that were judged
    too_slow: str = ""  # why the sizes stopped growing
    stopped_forking: bool = False  # something failed only in the fork server
    args: GeneratorArgs | None = None  # of the first failure, or of the slowest input
    original: TestedInput | None = None  # what those arguments gave
    finding: TestedInput | None = None  # the smallest that has been confirmed
    smallest_bytes: int = 0  # confirmed or not
    reproducible: bool = True  # the generator prints the same input for the same seed
    flaky: bool = False
    cut_short: bool = False  # shrinking had not finished
    interrupted: bool = False
    timings: dict[str, SlowestInput] = field(default_factory=dict)  # each family's slowest

    @property
    def generator_call(self) -> str:
        generator = self.solution.problem.programs.generator
        assert generator and self.args
        return f"`{' '.join([generator.name, *self.args.words])}`"

    @property
    def found(self) -> bool:
        return self.finding is not None and self.finding.failed
