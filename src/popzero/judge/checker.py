"""Calling a checker, an interactor or a validator, in testlib's convention or in Kattis's."""

import os
import re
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
# testlib exits with n for _pc(n), so 0 for no points; and a wrapper script may lose any status.
_TESTLIB_REJECTION = re.compile(rb"(?m)^(partially correct|wrong answer|wrong output format)\b.*")
_TESTLIB_FAULT = re.compile(rb"(?m)^(FAIL|points) .*")
_CMS_ZERO = re.compile(rb"\s*0(\.0*|e0)[ \t\r]*(\n|$)")
_CMS_SHARE = re.compile(rb"\s*0(\.\d*)?\s*")  # without such words it may be a measured error
_CMS_WORDS = re.compile(rb"(?i)wrong|partial|incorrect|(not|n't) correct")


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
        convention, name = self.problem.convention, f"{self.role} {files.shown(self.program.path)}"
        is_testlib, accepts = convention is Convention.TESTLIB, result.status == ACCEPTS[convention]
        stderr = stderr_of(request)
        ended_itself = result.exceeded is None and result.status >= 0
        if (
            ended_itself
            and is_testlib
            and (stated := self._stated_in_words(request, accepts, name))
        ):
            return stated
        if result.exceeded is None and accepts:
            return Judgement(Verdict.AC)
        message = _message(request, stderr, self.role)
        # In Python, Java and JavaScript a crash exits with 1, which is also testlib's WA.
        crashed = is_testlib and _crashed(self.program, request)
        if result.exceeded is None and result.status in _REJECTS[convention] and not crashed:
            return Judgement(Verdict.WA, message or f"the {self.role} rejected it")
        fault = f"{name} {_fault(convention, result, request, crashed)}"
        return Judgement(Verdict.JE, joined(fault, last_line(stderr) if crashed else message))

    def _stated_in_words(self, request: RunRequest, accepts: bool, name: str) -> Judgement | None:
        """What it printed, where that means more than its exit status."""
        # A long message pushes its first words out of the tail.
        said = files.head(request.stderr, STDERR_TAIL) + b"\n" + stderr_of(request)
        if (line := _TESTLIB_REJECTION.search(said)) and (accepts or line[1].startswith(b"p")):
            return Judgement(Verdict.WA, _one_line(line[0][:_LONGEST_MESSAGE]))
        if accepts and (line := _TESTLIB_FAULT.match(said)):
            return Judgement(Verdict.JE, f"{name} exited with 0, but said: {_one_line(line[0])}")
        printed = files.head(request.stdout, 100) if accepts and self.role == "checker" else b""
        rejects = _CMS_ZERO.match(printed) or (
            _CMS_SHARE.fullmatch(printed) and _CMS_WORDS.search(said)
        )
        if rejects and not said.startswith(b"ok"):
            return Judgement(
                Verdict.JE,
                f"{name} printed {_one_line(printed)} and exited with 0, as a CMS checker "
                "does to reject; popzero cannot use one, so make it exit with 1 instead",
            )
        return None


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
    return _one_line(next((text for text in texts if text.strip()), b""))


def _one_line(text: bytes) -> str:
    return " ".join(text.decode(errors="backslashreplace").split())


def validate_input(
    problem: Problem, program: Program, input: Path, label: str, worker: Worker
) -> None:
    reason = _reason_to_reject(problem, program, input, worker)
    if reason and "Expected EOLN" in reason:  # testlib wants CRLF when it is built for Windows
        with (
            input.open("rb") as lines,
            (copy := worker.runner.write_file("crlf.in")).open("wb") as crlf,
        ):
            crlf.writelines(
                chunk.replace(b"\n", b"\r\n") for chunk in iter(lambda: lines.read(1 << 16), b"")
            )
        second = _reason_to_reject(problem, program, copy, worker)
        reason = second and max(reason, second, key=_line_named_in)
    if reason:
        raise InvalidInput(f"validator {files.shown(program.path)} rejects {label}: {reason}")


def _reason_to_reject(problem: Problem, program: Program, input: Path, worker: Worker) -> str:
    """Any exit but the accepting one is a rejection, because validators often use assert."""
    request = program.request(worker.runner, "validator", problem.checker_limits, stdin=input)
    result = worker.runner.run(request)
    # Kattis's status for "valid" is never meant as a rejection.
    if result.exceeded or (result.status == 42 and problem.convention is Convention.TESTLIB):
        cause = _fault(problem.convention, result, request, crashed=False)
        raise JudgeError(f"validator {files.shown(program.path)} {cause}")
    if result.status == ACCEPTS[problem.convention]:
        return ""
    said = last_line(stderr_of(request)) or last_line(files.tail(request.stdout, STDERR_TAIL))
    return said or result.describe(request.limits)


def _line_named_in(message: str) -> int:
    """The attempt that got further had the line ends right."""
    line = re.search(r"line (\d{1,9})", message)
    return int(line[1]) if line else 0
