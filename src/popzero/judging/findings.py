"""From how a run ended and what it printed to a verdict."""

from dataclasses import dataclass
from pathlib import Path

from popzero import checkers
from popzero.compare.difference import compare
from popzero.errors import UserError
from popzero.judging.workers import Worker
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import CaseFiles, Difference, Grading, Problem, Verdict
from popzero.process.runner import RunRequest, RunResult

_LIMIT_VERDICTS = {
    "cpu": Verdict.TLE,
    "wall": Verdict.TLE,
    "memory": Verdict.MLE,
    "output": Verdict.OLE,
}


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    message: str = ""
    difference: Difference | None = None


@dataclass(frozen=True)
class Trial:
    """One program about to meet one case."""

    problem: Problem
    program: Program
    given: CaseFiles
    grading: Grading
    worker: Worker

    @property
    def papers(self) -> checkers.Papers:
        answer = self.given.answer or self.worker.runner.empty_file("no_answer")
        return checkers.Papers(self.given.input, answer, self.grading.checker_args)


def failure(program: Program, launch: RunRequest, outcome: RunResult) -> Finding | None:
    """A limit that was exceeded beats a crash, and both beat whatever was printed."""
    if outcome.succeeded:
        return None
    cause = outcome.describe(launch.limits)
    if outcome.exceeded:
        return Finding(_LIMIT_VERDICTS[outcome.exceeded], cause)
    stderr = stderr_of(launch)
    if program.ran_out_of_memory(stderr):
        return Finding(Verdict.MLE, f"an allocation was refused: {last_line(stderr)}")
    if cause.endswith("SIGXFSZ"):
        return Finding(Verdict.OLE, "it wrote a file that is over the output limit")
    return Finding(Verdict.RE, ": ".join(filter(None, [cause, last_line(stderr)])))


def grade(trial: Trial, output: Path) -> Finding:
    answer = trial.given.answer
    if answer is None:
        return Finding(Verdict.UNCHECKED, "there is no expected output to compare with")
    if not output.is_file():
        return Finding(Verdict.WA, f"it did not write the file {output.name}")
    if trial.problem.checker:
        return ask_checker(trial, trial.problem.checker, output)
    with open(output, "rb", buffering=0) as found, open(answer, "rb", buffering=0) as expected:
        if difference := compare(found, expected, trial.grading.comparison):
            return Finding(Verdict.WA, difference.message, difference)
    return Finding(Verdict.AC)


def ask_checker(trial: Trial, checker: Path, output: Path) -> Finding:
    try:
        program = trial.worker.build(checker)
        ruling = checkers.check(program, trial.problem, trial.papers, output, trial.worker.runner)
    except UserError as error:
        return Finding(Verdict.JE, str(error))
    return finding_of(ruling)


def finding_of(ruling: checkers.Ruling) -> Finding:
    return Finding(Verdict.AC) if ruling.accepted else Finding(Verdict.WA, ruling.message)
