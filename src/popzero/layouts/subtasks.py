"""From the [subtasks] table to a tree of subtasks, each with its cases and what they are worth."""

import fnmatch
import math
from collections.abc import Mapping, Sequence

from popzero.config.settings import Settings
from popzero.errors import UserError, suggest
from popzero.scoring import RULES, Subtask


def read_subtasks(table: Mapping[str, Settings], cases: Sequence[str]) -> Subtask:
    """A subtask named `a/b` is inside `a`. The total score is the sum of the top-level ones."""
    for name, keys in table.items():
        for needed in set(keys.get("needs", ())) - table.keys():
            raise UserError(
                f"subtasks: {name}: needs: no subtask '{needed}'; {suggest(needed, table)}"
            )
    whole = _subtask("", {"rule": "sum", "cases": ()}, table, cases)
    kept = {one.name for one in whole.with_inner()}
    for one in whole.with_inner():
        for needed in set(one.needs) - kept:
            raise UserError(f"subtasks: {one.name}: needs: '{needed}' has no cases")
    return whole


def _subtask(
    name: str, keys: Settings, table: Mapping[str, Settings], cases: Sequence[str]
) -> Subtask:
    inner = [
        _subtask(one, table[one], table, cases)
        for one in table
        if one and _parent(one, table) == name
    ]
    inner = [one for one in inner if one.cases]
    taken = {case for one in inner for case in one.cases}
    patterns = keys.get("cases", [name])
    own = [
        case
        for case in dict.fromkeys(
            case for one in patterns for case in _matching(one, cases, name, bool(inner))
        )
        if case not in taken
    ]
    rule, score = keys.get("rule", "sum" if inner else "min"), keys.get("score")
    worth = _worth(name, keys, rule, own, bool(inner))
    members: list[str | Subtask] = [*own, *inner]
    if inner:
        members.sort(key=lambda one: cases.index(one if isinstance(one, str) else one.cases[0]))
    parts = [
        *worth.values(),
        *(math.inf if one.full_score is None else one.full_score for one in inner),
    ]
    full = score if score is not None else round(RULES[rule](parts), 6) if parts else 0
    return Subtask(
        name,
        tuple(members),
        rule,
        None if full == math.inf else full,
        worth,
        keys.get("failed_case_score", 0),
        keys.get("needs", ()),
        keys.get("stops", False),
        keys.get("passes_if", "all"),
    )


def _parent(name: str, table: Mapping[str, Settings]) -> str:
    return max((one for one in table if name.startswith(f"{one}/")), key=len, default="")


def _matching(pattern: str, cases: Sequence[str], subtask: str, may_be_none: bool) -> list[str]:
    """A case, a folder of cases, or a pattern with *."""
    found = [one for one in cases if f"{one}/".startswith(f"{pattern}/")]
    found = found or [one for one in cases if fnmatch.fnmatchcase(one, pattern)]
    if not found and not may_be_none:
        raise UserError(
            f"subtasks: {subtask}: no case matches '{pattern}'; {suggest(pattern, cases)}"
        )
    return found


def _worth(
    name: str, keys: Settings, rule: str, cases: Sequence[str], has_inner: bool
) -> dict[str, float]:
    stated, score = keys.get("case_score", ()), keys.get("score")
    if not stated and cases and (score is None or score == math.inf or has_inner):
        raise UserError(f"subtasks: {name}: it needs a {'case_score' if has_inner else 'score'}")
    if len(stated) not in (0, 1, len(cases)):
        raise UserError(
            f"subtasks: {name}: it has {len(cases)} cases, and {len(stated)} case scores"
        )
    if cases and score is not None and not stated:
        stated = [score / len(cases) if rule == "sum" else score]
    return dict(zip(cases, [*stated] * len(cases), strict=False))
