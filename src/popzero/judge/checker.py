"""Calling a checker, an interactor or a validator, in testlib's convention or in Kattis's."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from popzero import files
from popzero.errors import InvalidInput, JudgeError, UserError, joined
from popzero.judge.tasks import Judgement, Task
from popzero.judge.worker import Worker
from popzero.languages.program import STDERR_TAIL, Program, last_line, stderr_of
from popzero.model import Convention, Problem, Verdict
from popzero.process.runner import RunRequest, RunResult

ACCEPTS = {Convention.TESTLIB: 0, Convention.KATTIS: 42}
_REJECTS = {Convention.TESTLIB: (1, 2, 4, 8), Convention.KATTIS: (43,)}
_TESTLIB_FAIL = 3
_TESTLIB_POINTS = 7
_LONGEST_MESSAGE = 1000


def run_checker(task: Task, path: Path, output: Path) -> Judgement:
    try:
        checker = Checker(task.worker.build(path), "checker", task.problem)
        request = checker.request(task, output)
        return checker.judgement(request, task.worker.runner.run(request))
    except UserError as error:
        return Judgement(Verdict.JE, str(error))


class Checker(NamedTuple):
    """An interactor is called as a checker is, and answers in the same way."""

    program: Program
    role: str
    problem: Problem

    def request(self, task: Task, output: Path) -> RunRequest:
        """A checker reads `output`. A testlib interactor writes it, for the checker."""
        runner, extra = task.worker.runner, task.grading.checker_args
        input, answer = task.files.input, task.files.answer or runner.write_file("no_answer")
        request = partial(self.program.request, runner, self.role, self.problem.checker_limits)
        if self.problem.convention is Convention.TESTLIB:
            return request([input, output, answer, *extra])
        feedback = f"{runner.scratch / self.role}{os.sep}"  # its working folder
        return request([input, answer, feedback, *extra], stdin=output)

    def judgement(self, request: RunRequest, result: RunResult) -> Judgement:
        """It is JE unless the program clearly accepted or rejected."""
        convention = self.problem.convention
        if result.exceeded is None and result.status == ACCEPTS[convention]:
            return Judgement(Verdict.AC)
        stderr = stderr_of(request)
        message = _message(request, stderr, self.role)
        # In Python, Java and JavaScript a crash exits with 1, which is also testlib's WA.
        crashed = convention is Convention.TESTLIB and _crashed(self.program, request)
        if result.exceeded is None and result.status in _REJECTS[convention] and not crashed:
            return Judgement(Verdict.WA, message or f"the {self.role} rejected it")
        cause = _fault(convention, result, request, crashed)
        fault = f"{self.role} {files.shown(self.program.path)} {cause}"
        return Judgement(Verdict.JE, joined(fault, last_line(stderr) if crashed else message))


def _crashed(program: Program, request: RunRequest) -> bool:
    # A long traceback's first line is not in the tail.
    return program.crashed(files.head(request.stderr, 1 << 16)) or program.crashed(
        files.tail(request.stderr, 1 << 16)
    )


def _fault(convention: Convention, result: RunResult, request: RunRequest, crashed: bool) -> str:
    if result.exceeded or result.status < 0:
        return f"was {result.describe(request.limits)}"
    if crashed:
        return "crashed"
    if convention is Convention.KATTIS:
        return f"exited with {result.status}, not with 42 (accepted) or 43 (wrong)"
    if result.status == _TESTLIB_FAIL:
        return "says that the jury's data is at fault"
    if result.status == _TESTLIB_POINTS:
        return "gave a score, and popzero judges only right or wrong"
    if result.status in (42, 43):
        return f'exited with {result.status}; if it is for Kattis, set convention = "kattis"'
    return f"exited with {result.status}, which means nothing in testlib's convention"


def _message(request: RunRequest, stderr: bytes, role: str) -> str:
    notes = [request.cwd / name for name in ("judgemessage.txt", "teammessage.txt")]
    texts = [files.head(note, _LONGEST_MESSAGE) for note in notes if note.is_file()]
    texts.append(stderr[-_LONGEST_MESSAGE:])
    if role == "checker":
        texts.append(files.head(request.stdout, _LONGEST_MESSAGE))
    text = next((text for text in texts if text.strip()), b"")
    return " ".join(text.decode(errors="backslashreplace").split())


def validate_input(
    problem: Problem, program: Program, input: Path, label: str, worker: Worker
) -> None:
    """Any exit but the accepting one is a rejection, because validators often use assert."""
    path = program.path
    request = program.request(worker.runner, "validator", problem.checker_limits, stdin=input)
    result = worker.runner.run(request)
    # Kattis's status for "valid" is never meant as a rejection.
    if result.exceeded or (result.status == 42 and problem.convention is Convention.TESTLIB):
        cause = _fault(problem.convention, result, request, crashed=False)
        raise JudgeError(f"validator {files.shown(path)} {cause}")
    if result.status != ACCEPTS[problem.convention]:
        said = last_line(stderr_of(request)) or last_line(files.tail(request.stdout, STDERR_TAIL))
        reason = said or result.describe(request.limits)
        raise InvalidInput(f"validator {files.shown(path)} rejects {label}: {reason}")
