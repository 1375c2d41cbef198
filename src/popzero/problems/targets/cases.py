"""Picking the cases to run: one that the user named, or an interactive problem's samples."""

import os
import re
from pathlib import Path

from popzero.core.errors import UserError, suggest
from popzero.core.model import Case, CaseFiles, InlineCase, Problem, Programs, TaskType


def find_case(problem: Problem, word: str) -> Case:
    """By its name, as an input file, or by the number that ends its name."""
    for case in problem.cases:
        if case.name == word:
            return case
    if os.path.isfile(word):
        return Case(word, CaseFiles(Path(os.path.abspath(word)), None))
    for case in problem.cases:
        if word.isdecimal() and re.search(rf"(?<!\d)0*{word}$", case.name):
            return case
    raise UserError(
        f"{problem.name} has no case '{word}'; {suggest(word, (one.name for one in problem.cases))}"
    )


def replayed(problem: Problem) -> Problem:
    """Its sample dialogues as plain cases: all that the judge wrote, and all that was answered."""
    from popzero.problems.layouts.cph import dialogues_in

    text = problem.transcript
    if isinstance(text, Path):
        text = text.read_bytes() if text.is_file() else None
    if not (dialogues := dialogues_in(text or b"")):
        raise UserError(
            f"{problem.name} has no sample dialogue; play the judge with `popzero exec`"
        )
    cases = [
        Case(f"dialogue_{number}", InlineCase(*pair)) for number, pair in enumerate(dialogues, 1)
    ]
    return problem._replace(
        cases=tuple(cases),
        task=TaskType("replay"),
        programs=Programs(),
        notes=("a replay repeats the sample's replies, so other queries are not always wrong",),
    )
