"""Store a case: paste its input or pipe it in.

The answer comes from --answer or --answer-file, or else from the problem's reference solution. On a
terminal you are asked for it first. A case with no answer is run, and its verdict is UNCHECKED.

examples:
  popzero add red_knight
  popzero add red_knight < input.txt
  echo 20 22 | popzero add sum --answer 42
"""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import existing, option, positional
from popzero.core.errors import UserError
from popzero.core.files import shown
from popzero.core.model import CaseFiles, Problem
from popzero.edit.add_case import add_case

_END_KEY = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"


class Options(NamedTuple):
    problem: str | None = positional(
        "PROBLEM", "the problem (default: that of the solution saved last)", nargs="?"
    )
    answer: str | None = option("TEXT", "the expected output", group="exclusive")
    answer_file: str | None = option(
        "FILE", "a file that holds the expected output", existing, group="exclusive"
    )


def execute(options: Options, context: Context) -> int:
    resolver = context.resolver()
    target = resolver.problem_target(options.problem)
    problem = resolver.problem(target)
    if not (pasted := _read("paste the input")):
        raise UserError("the input is empty, so nothing was stored; paste it or pipe it in")
    added = add_case(
        problem, resolver.workspace.toolchain, pasted, lambda: _answer(options, problem)
    )
    again = context.resolver().problem(target)
    stored = next((case.source for case in again.cases if case.name == added.name), None)
    input, answer = (
        stored if isinstance(stored, CaseFiles) else (problem.storage.new_cases[0], None)
    )
    if not added.is_new:
        console.say(f"{problem.name} has this input already, as the case {added.name}")
        if added.has_new_answer and answer:
            console.say(f"stored its answer, {shown(answer)}")
    elif added.has_new_answer:
        source = f"answered by {added.author.name}" if added.author else "with your answer"
        console.say(f"stored {shown(input)}, {source}")
    else:
        console.say(f"stored {shown(input)}")
        if problem.uses_answers:
            console.warn(
                "warning: it has no answer, so it is UNCHECKED until you add it again with one"
            )
    return 0


def _answer(options: Options, problem: Problem) -> bytes | None:
    if options.answer is not None:
        return os.fsencode(options.answer).removesuffix(b"\n") + b"\n"
    if options.answer_file:
        return Path(options.answer_file).read_bytes()
    if not sys.stdin.isatty() or not problem.uses_answers:
        return None
    reference = problem.programs.reference
    otherwise = f"to ask {reference.name}" if reference else "if you have none"
    typed = _read(f"paste the answer (or nothing, {otherwise})")
    return typed if typed.strip() else None


def _read(prompt: str) -> bytes:
    if sys.stdin is None:
        return b""
    if sys.stdin.isatty():
        console.warn(f"{prompt}, then press {_END_KEY} on an empty line:")
    return sys.stdin.buffer.read()
