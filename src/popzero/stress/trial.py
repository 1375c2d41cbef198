"""One input's way through the generator, the validator, the reference and the solution."""

import re
from dataclasses import dataclass

from popzero import files
from popzero.errors import JudgeError, ProgramOverLimit
from popzero.judge import testdata
from popzero.judge.execute import judge_prepared
from popzero.judge.programs import PROGRAM_LIMITS
from popzero.judge.worker import Worker
from popzero.languages.program import Program
from popzero.model import (
    Case,
    CaseResult,
    GeneratorArgs,
    InlineCase,
    Limits,
    Problem,
    Verdict,
)
from popzero.stress.results import Fault, Trial

CASE_NAME = "stress"
_KEPT_OUTPUT = 1 << 20  # beyond the answer's length


@dataclass(frozen=True)
class Subject:
    """The program under test, and how long the generator and the reference may take."""

    problem: Problem
    program: Program
    patience: Limits = PROGRAM_LIMITS

    def generate(self, args: GeneratorArgs, worker: Worker) -> bytes:
        try:
            return testdata.generate(self.problem, args, worker, self.patience).read_bytes()
        except ProgramOverLimit:
            raise
        except JudgeError as error:
            raise Fault(str(error), None) from None

    def accepts(self, input: bytes, worker: Worker) -> bool:
        try:
            testdata.prepare_input(self.problem, Case(CASE_NAME, InlineCase(input)), worker)
        except JudgeError:
            return False
        return True

    def examine(self, input: bytes, worker: Worker, validate: bool = True) -> Trial:
        """Raises ProgramOverLimit if the reference is too slow, and Fault for other failures."""
        case = Case(CASE_NAME, InlineCase(input, label=self._origin()))
        try:
            ready = testdata.prepare(self.problem, case, worker, self.patience, validate)
        except ProgramOverLimit:
            raise
        except JudgeError as error:
            raise Fault(str(error), input) from None
        expected = ready.answer.read_bytes() if ready.answer else None
        kept = len(expected or b"") + _KEPT_OUTPUT
        result = judge_prepared(self.problem, self.program, CASE_NAME, ready, worker, kept)
        if result.verdict is Verdict.JE:
            raise Fault(result.message + self._author(), input)
        return Trial(input, expected, result)

    def _origin(self) -> str:
        assert self.problem.programs.generator
        return f"an input from generator {files.shown(self.problem.programs.generator)}"

    def _author(self) -> str:
        programs = self.problem.programs
        if not (programs.checker and programs.reference):
            return ""
        return f"; the expected output came from reference {files.shown(programs.reference)}"


def cpu_limits(seconds: float) -> Limits:
    """The jury's limits, with less time."""
    return Limits(seconds, 2 * seconds + 1, PROGRAM_LIMITS.memory_mib, PROGRAM_LIMITS.output_mib)


def symptom(result: CaseResult) -> tuple[Verdict, list[str]]:
    """Two failures are alike if they share a verdict, and for a crash the signal or exception."""
    pattern = r"^exit status \d+|\bSIG[A-Z]+\b|\b\w+(?:Error|Exception)\b"
    causes = re.findall(pattern, result.message) if result.verdict is Verdict.RE else []
    return result.verdict, causes
