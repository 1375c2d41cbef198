"""Saving a problem that was imported, or sent by the browser, perhaps for the second time."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from popzero.config.settings import read_problem_settings
from popzero.config.workspace import Workspace
from popzero.editing.add_case import store_case
from popzero.editing.new_problem import Template, write_problem
from popzero.errors import UserError
from popzero.languages.table import language_of
from popzero.layouts import native
from popzero.layouts.cph import SentProblem
from popzero.layouts.description import Description
from popzero.layouts.native import free_name, name_for

_START_UP_MIB = {"python": 16, "pypy": 80, "java": 48, "javascript": 48}  # rounded up
_COMPILED_MIB = 4


class KnownProblem(NamedTuple):
    """A problem that was there already. Only samples that it lacked were added."""

    name: str
    added: tuple[str, ...]
    conflicting: tuple[str, ...]  # stored cases whose answer is not the one just sent


def receive(
    sent: SentProblem, workspace: Workspace, template: Template, reserved: Collection[str]
) -> Description | KnownProblem:
    for name in native.problem_names(workspace.root):
        if _holds(workspace.cases / name, sent):
            return _add_missing_samples(workspace.cases / name, sent.problem)
    name = name_for(sent.problem.name, reserved)
    solutions = {template.file_name: template.content}
    return save_problem(sent.problem._replace(name=name, solutions=solutions), workspace)


def save_problem(problem: Description, workspace: Workspace) -> Description:
    """Write it under a free name, since different problems may share a title."""
    name = free_name(workspace, problem.name)
    problem = with_memory_warning(problem._replace(name=name), workspace)
    write_problem(workspace, problem)
    return problem


def _holds(folder: Path, sent: SentProblem) -> bool:
    """Neither a title nor an address is enough alone: different problems share either."""
    try:
        stored = read_problem_settings(folder / "problem.toml")
    except UserError:
        return False
    settings = sent.problem.settings
    if any(stored.get(key, "") != settings[key] for key in ("url", "title")):
        return False
    if sent.has_own_url:
        return True
    old = {path.read_bytes() for path in folder.glob("sample_*.in")}
    new = {pair.input for pair in sent.problem.cases.values()}
    return not old or not new or not old.isdisjoint(new)


def _add_missing_samples(folder: Path, problem: Description) -> KnownProblem:
    added, conflicting = [], []
    for pair in problem.cases.values():
        assert isinstance(pair.input, bytes) and isinstance(pair.answer, bytes)
        name, is_new = store_case(folder, "sample", pair.input, pair.answer)
        stored = folder / f"{name}.out"
        if is_new:
            added.append(name)
        elif stored.is_file() and stored.read_bytes().split() != pair.answer.split():
            conflicting.append(name)
    return KnownProblem(folder.name, tuple(added), tuple(conflicting))


def with_memory_warning(problem: Description, workspace: Workspace) -> Description:
    """The limit stays as the judge states it."""
    rows = (language_of(Path(name), workspace.toolchain.languages) for name in problem.solutions)
    names = {row.name for row in rows if row} or {"python"}
    if "python" in names and "pypy" in workspace.settings.get("python", ""):
        names.add("pypy")
    needed, language = max((_START_UP_MIB.get(name, _COMPILED_MIB), name) for name in names)
    limit = problem.settings.get("memory_limit")
    if not limit or limit >= needed:
        return problem
    warning = (
        f"the memory limit of {limit:g} MiB may be too small for {language} to start "
        f"(allow {needed} MiB); if every case is MLE, raise memory_limit"
    )
    return problem.warned(warning)
