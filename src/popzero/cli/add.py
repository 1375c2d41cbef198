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

from popzero import files
from popzero.cli import console, options
from popzero.editing.add_case import store_case
from popzero.errors import UserError
from popzero.files import shown
from popzero.judge import testdata
from popzero.judge.scheduler import Scheduler
from popzero.model import Case, CaseFiles, InlineCase, Problem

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
    with Scheduler(catalog.workspace.toolchain) as scheduler:
        worker = scheduler.worker
        testdata.prepare_input(problem, Case("added", InlineCase(pasted)), worker)
        given = _given_answer(args, problem)
        case = Case("added", InlineCase(pasted, given))
        ready = testdata.prepare(problem, case, worker, validate=False)
        ready = testdata.cleaned(ready, problem.grading, worker)
        answer = ready.answer.read_bytes() if ready.answer else None
        name, is_new = store_case(problem.folder, "added", ready.input.read_bytes(), answer)
    if not is_new:
        _meet_twin(problem, name, answer)
        return 0
    source = ", with your answer" if given is not None else ""
    if given is None and answer is not None and problem.programs.reference:
        source = f", answered by {problem.programs.reference.name}"
    stem = shown(problem.folder / name)
    console.say(f"stored {stem}.in{source}")
    if answer is None and problem.task.uses_answers:
        console.warn(f"warning: it has no answer, so it is UNCHECKED until you write {stem}.out")
    return 0


def _meet_twin(problem: Problem, name: str, answer: bytes | None) -> None:
    """The input is stored already. An answer may be added to it, but never replaced."""
    console.say(f"{problem.name} has this input already, as the case {name}")
    twin = next((case.source for case in problem.cases if case.name == name), None)
    if answer is None or not isinstance(twin, CaseFiles):
        return
    if twin.answer is None and files.create(path := problem.folder / f"{name}.out", answer):
        console.say(f"stored its answer, {shown(path)}")
    elif twin.answer and twin.answer.read_bytes().split() != answer.split():
        raise UserError(f"{shown(twin.answer)} holds another answer, and is kept; edit it there")


def _given_answer(args: argparse.Namespace, problem: Problem) -> bytes | None:
    if args.answer is not None:
        return os.fsencode(args.answer).removesuffix(b"\n") + b"\n"
    if args.answer_file:
        return Path(args.answer_file).read_bytes()
    if not sys.stdin.isatty() or not problem.task.uses_answers:
        return None
    otherwise = (
        f"to ask {problem.programs.reference.name}"
        if problem.programs.reference
        else "if you have none"
    )
    typed = _read(f"paste the answer (or nothing, {otherwise})")
    return typed if typed.strip() else None


def _read(prompt: str) -> bytes:
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        console.warn(f"{prompt}, then press {_END_KEY} on an empty line:")
    return sys.stdin.buffer.read()
