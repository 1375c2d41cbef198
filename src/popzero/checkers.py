"""Calling a problem's checker, interactor and validator, in testlib's convention or Kattis's."""

import os
from dataclasses import dataclass
from pathlib import Path

from popzero import files
from popzero.errors import JuryError
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import Convention, Problem
from popzero.process.runner import Runner, RunRequest, RunResult

ACCEPTS = {Convention.TESTLIB: 0, Convention.KATTIS: 42}
_REJECTS = {Convention.TESTLIB: (1, 2, 4, 8), Convention.KATTIS: (43,)}
_TESTLIB_FAIL = 3
_TESTLIB_POINTS = 7
_LONGEST_MESSAGE = 1000


@dataclass(frozen=True)
class Ruling:
    accepted: bool
    message: str


@dataclass(frozen=True)
class Papers:
    """What a checker or an interactor is given."""

    input: Path
    answer: Path
    arguments: tuple[str, ...]


def check(
    checker: Program, problem: Problem, papers: Papers, output: Path, runner: Runner
) -> Ruling:
    launch = prepare(checker, "checker", problem, papers, output, runner)
    return ruling_of(checker, "checker", problem, launch, runner.run(launch))


def prepare(
    program: Program, role: str, problem: Problem, papers: Papers, output: Path, runner: Runner
) -> RunRequest:
    """A checker reads `output`. A testlib interactor writes it, for the checker."""
    limits = problem.checker_limits
    arguments: list[str | Path]
    if problem.convention is Convention.TESTLIB:
        arguments = [papers.input, output, papers.answer, *papers.arguments]
        return program.launch(runner, role, limits, arguments)
    feedback = f"{runner.scratch / role}{os.sep}"  # its working folder
    arguments = [papers.input, papers.answer, feedback, *papers.arguments]
    return program.launch(runner, role, limits, arguments, stdin=output)


def ruling_of(
    program: Program, role: str, problem: Problem, launch: RunRequest, outcome: RunResult
) -> Ruling:
    """Raises JuryError unless the program clearly accepted or rejected."""
    stderr = stderr_of(launch)
    message = _message(launch, stderr, role)
    if outcome.exceeded is None and outcome.status == ACCEPTS[problem.convention]:
        return Ruling(True, message)
    # In Python, Java and JavaScript a crash exits with 1, which is also testlib's WA.
    crashed = problem.convention is Convention.TESTLIB and _crashed(program, launch)
    if outcome.exceeded is None and outcome.status in _REJECTS[problem.convention] and not crashed:
        return Ruling(False, message or f"the {role} rejected it")
    cause = _fault(problem.convention, outcome, launch, crashed)
    detail = last_line(stderr) if crashed else message
    raise JuryError(
        f"{role} {files.shown(program.path)} {cause}" + (f": {detail}" if detail else "")
    )


def validate(validator: Program, problem: Problem, input: Path, runner: Runner) -> Ruling:
    """Any other exit is a rejection, because validators are often written with assert."""
    launch = validator.launch(runner, "validator", problem.checker_limits, stdin=input)
    outcome = runner.run(launch)
    # The other convention's "valid" is never meant as a rejection.
    confused = outcome.status == 42 and problem.convention is Convention.TESTLIB
    if outcome.exceeded or confused:
        cause = _fault(problem.convention, outcome, launch, crashed=False)
        raise JuryError(f"validator {files.shown(validator.path)} {cause}")
    message = last_line(stderr_of(launch)) or last_line(files.tail(launch.stdout, _LONGEST_MESSAGE))
    accepted = outcome.status == ACCEPTS[problem.convention]
    return Ruling(accepted, message or outcome.describe(launch.limits))


def _crashed(program: Program, launch: RunRequest) -> bool:
    # A long traceback's first line is not in the tail.
    return program.crashed(files.head(launch.stderr, 1 << 16)) or program.crashed(
        files.tail(launch.stderr, 1 << 16)
    )


def _fault(convention: Convention, outcome: RunResult, launch: RunRequest, crashed: bool) -> str:
    if outcome.exceeded or outcome.status < 0:
        return f"was {outcome.describe(launch.limits)}"
    if crashed:
        return "crashed"
    if convention is Convention.KATTIS:
        return f"exited with {outcome.status}, not with 42 (accepted) or 43 (wrong)"
    if outcome.status == _TESTLIB_FAIL:
        return "says that the jury's data is at fault"
    if outcome.status == _TESTLIB_POINTS:
        return "gave a score, and popzero judges only right or wrong"
    if outcome.status in (42, 43):
        return f'exited with {outcome.status}; if it is for Kattis, set convention = "kattis"'
    return f"exited with {outcome.status}, which means nothing in testlib's convention"


def _message(launch: RunRequest, stderr: bytes, role: str) -> str:
    notes = [launch.cwd / name for name in ("judgemessage.txt", "teammessage.txt")]
    texts = [files.head(note, _LONGEST_MESSAGE) for note in notes if note.is_file()]
    texts.append(stderr[-_LONGEST_MESSAGE:])
    if role == "checker":
        texts.append(files.head(launch.stdout, _LONGEST_MESSAGE))
    text = next((text for text in texts if text.strip()), b"")
    return " ".join(text.decode(errors="backslashreplace").split())
