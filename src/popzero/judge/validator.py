"""Calling the validator, which says whether an input is legal."""

from pathlib import Path

from popzero import files
from popzero.errors import InvalidInput, JudgeError
from popzero.judge.checker import ACCEPTS, describe_fault
from popzero.judge.worker import Worker
from popzero.languages.program import last_line, stderr_of
from popzero.model import Convention, Problem


def validate_input(problem: Problem, path: Path, input: Path, label: str, worker: Worker) -> None:
    """Any exit but the accepting one is a rejection, because validators often use assert."""
    request = worker.build(path).request(
        worker.runner, "validator", problem.checker_limits, stdin=input
    )
    result = worker.runner.run(request)
    # Kattis's status for "valid" is never meant as a rejection.
    if result.exceeded or (result.status == 42 and problem.convention is Convention.TESTLIB):
        cause = describe_fault(problem.convention, result, request, crashed=False)
        raise JudgeError(f"validator {files.shown(path)} {cause}")
    if result.status != ACCEPTS[problem.convention]:
        said = last_line(stderr_of(request)) or last_line(files.tail(request.stdout, 1000))
        reason = said or result.describe(request.limits)
        raise InvalidInput(f"validator {files.shown(path)} rejects {label}: {reason}")
