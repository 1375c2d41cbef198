"""Store a case: paste its input or pipe it in.

The answer comes from --answer or --answer-file, or else from the problem's reference solution. On a
terminal you are asked for it first. A case with no answer is run, and its verdict is UNCHECKED.

examples:
  popzero add red_knight
  popzero add red_knight < input.txt
  echo 20 22 | popzero add sum --answer 42
"""

import argparse
import os
import sys
from pathlib import Path

from popzero.cli import console, options
from popzero.errors import UserError
from popzero.files import shown
from popzero.judging import jury
from popzero.judging.workers import Worker, Workers
from popzero.model import CaseFiles, Problem
from popzero.workspace.store import create, store_case
from popzero.workspace.text import as_judged

_END_KEY = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM")
    answer = parser.add_mutually_exclusive_group().add_argument
    answer("--answer", metavar="TEXT", help="the expected output")
    answer("--answer-file", metavar="FILE", type=options.existing, help="a file that holds it")


def execute(args: argparse.Namespace) -> int:
    catalog = options.catalog_of(args)
    problem = catalog.problem(args.problem.rstrip("/"))
    pasted = _read("paste the input")
    if not pasted:
        raise UserError("the input is empty, so nothing was stored; paste it or pipe it in")
    with Workers(catalog.workspace.toolchain) as workers:
        worker = workers.first
        input = _tidied(pasted, "input", problem, worker)
        jury.require_valid(problem, input, "this input", worker)
        answer, source = _answer(args, problem, input, worker)
        content = answer.read_bytes() if answer else None
        name, is_new = store_case(problem.folder, "added", input.read_bytes(), content)
    if not is_new:
        _meet_twin(problem, name, content)
        return 0
    stem = shown(problem.folder / name)
    console.say(f"stored {stem}.in{source}")
    if answer is None and not problem.interactive:
        console.warn(f"warning: it has no answer, so it is UNCHECKED until you write {stem}.out")
    return 0


def _meet_twin(problem: Problem, name: str, answer: bytes | None) -> None:
    """The input is stored already. An answer may be added to it, but never replaced."""
    console.say(f"{problem.name} has this input already, as the case {name}")
    twin = next((case.origin for case in problem.cases if case.name == name), None)
    if answer is None or not isinstance(twin, CaseFiles):
        return
    if twin.answer is None and create(path := problem.folder / f"{name}.out", answer):
        console.say(f"stored its answer, {shown(path)}")
    elif twin.answer and twin.answer.read_bytes().split() != answer.split():
        raise UserError(f"{shown(twin.answer)} holds another answer, and is kept; edit it there")


def _answer(
    args: argparse.Namespace, problem: Problem, input: Path, worker: Worker
) -> tuple[Path | None, str]:
    """The answer's file, and the words that say where it came from."""
    if (given := _given_answer(args, problem)) is not None:
        return _tidied(given, "answer", problem, worker), ", with your answer"
    if problem.reference and not problem.interactive:
        return jury.answer(problem, input, worker), f", answered by {problem.reference.name}"
    return None, ""


def _given_answer(args: argparse.Namespace, problem: Problem) -> bytes | None:
    if args.answer is not None:
        return os.fsencode(args.answer).removesuffix(b"\n") + b"\n"
    if args.answer_file:
        return Path(args.answer_file).read_bytes()
    if not sys.stdin.isatty() or problem.interactive:
        return None
    otherwise = f"to ask {problem.reference.name}" if problem.reference else "if you have none"
    typed = _read(f"paste the answer (or nothing, {otherwise})")
    return typed if typed.strip() else None


def _read(prompt: str) -> bytes:
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        console.warn(f"{prompt}, then press {_END_KEY} on an empty line:")
    return sys.stdin.buffer.read()


def _tidied(content: bytes, role: str, problem: Problem, worker: Worker) -> Path:
    """A scratch file that holds the text as the judge would pass it on."""
    path, comparison = worker.runner.scratch / f"given_{role}", problem.grading.comparison
    path.write_bytes(content)
    return as_judged(path, path.with_suffix(".clean"), comparison, is_answer=role == "answer")
