"""One input's way through the generator, the validator, the reference and the solution."""

import re
from dataclasses import dataclass
from pathlib import Path

from popzero import files
from popzero.errors import JuryError
from popzero.judging import jury
from popzero.judging.case import judge_files, last_output
from popzero.judging.workers import Worker
from popzero.languages.program import Program
from popzero.model import CaseFiles, CaseResult, Limits, Problem, Recipe, Verdict
from popzero.stress.results import FAILURES, Fault, Trial

CASE_NAME = "stress"
_KEPT_OUTPUT = 1 << 20  # beyond the answer's length


@dataclass(frozen=True)
class Subject:
    """The program under test, and how long the generator and the reference may take."""

    problem: Problem
    program: Program
    patience: Limits = jury.LIMITS

    def generate(self, recipe: Recipe, worker: Worker) -> bytes:
        try:
            return jury.generate(self.problem, recipe, worker, self.patience).read_bytes()
        except jury.OverLimit:
            raise
        except JuryError as error:
            raise Fault(str(error), None) from None

    def accepts(self, input: bytes, worker: Worker) -> bool:
        try:
            return jury.objection(self.problem, _written(input, worker), worker) is None
        except JuryError:
            return False

    def examine(self, input: bytes, worker: Worker, validate: bool = True) -> Trial:
        """Raises OverLimit if the reference is too slow, and Fault for the jury's other faults."""
        problem, path = self.problem, _written(input, worker)
        try:
            if validate:
                jury.require_valid(problem, path, self._origin(), worker)
            answer = (
                jury.answer(problem, path, worker, self.patience) if problem.reference else None
            )
        except jury.OverLimit:
            raise
        except JuryError as error:
            raise Fault(str(error), input) from None
        result = judge_files(problem, self.program, CASE_NAME, CaseFiles(path, answer), worker)
        if result.verdict is Verdict.JE:
            raise Fault(result.message + self._author(), input)
        expected, output = answer.read_bytes() if answer else None, None
        if result.verdict in FAILURES and not problem.interactor:
            output = files.head(last_output(problem, worker), len(expected or b"") + _KEPT_OUTPUT)
        return Trial(input, expected, output, result)

    def _origin(self) -> str:
        assert self.problem.generator
        return f"an input from generator {files.shown(self.problem.generator)}"

    def _author(self) -> str:
        if not (self.problem.checker and self.problem.reference):
            return ""
        return f"; the expected output came from reference {files.shown(self.problem.reference)}"


def cpu_limits(seconds: float) -> Limits:
    """The jury's limits, with less time."""
    return Limits(seconds, 2 * seconds + 1, jury.LIMITS.memory_mib, jury.LIMITS.output_mib)


def symptom(result: CaseResult) -> tuple[Verdict, list[str]]:
    """Two failures are alike if they share a verdict, and for a crash the signal or exception."""
    pattern = r"^exit status \d+|\bSIG[A-Z]+\b|\b\w+(?:Error|Exception)\b"
    causes = re.findall(pattern, result.message) if result.verdict is Verdict.RE else []
    return result.verdict, causes


def _written(input: bytes, worker: Worker) -> Path:
    path = worker.runner.scratch / "stress.in"
    path.unlink(missing_ok=True)  # ext4 flushes a truncated file to disk
    path.write_bytes(input)
    return path
