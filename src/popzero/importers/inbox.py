"""Filing a problem that has come in. One from the browser may have been sent before."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from popzero.errors import UserError
from popzero.importers.companion import Delivery
from popzero.importers.memory import with_memory_warning
from popzero.workspace.drafts import Draft, write_problem
from popzero.workspace.names import free_name, name_for
from popzero.workspace.root import Workspace
from popzero.workspace.settings import read_problem_settings
from popzero.workspace.store import store_case
from popzero.workspace.templates import Template


@dataclass(frozen=True)
class Repeat:
    """A problem that was there already. Only samples that it lacked were added."""

    name: str
    added: tuple[str, ...]
    disputed: tuple[str, ...]  # stored cases whose answer is not the one just sent


def receive(
    delivery: Delivery, workspace: Workspace, template: Template, reserved: Collection[str]
) -> Draft | Repeat:
    for name in workspace.problem_names():
        if _holds(workspace.cases / name, delivery):
            return _top_up(workspace.cases / name, delivery.draft)
    name, solutions = (
        name_for(delivery.draft.name, reserved),
        {template.file_name: template.content},
    )
    return admit(replace(delivery.draft, name=name, solutions=solutions), workspace)


def admit(draft: Draft, workspace: Workspace) -> Draft:
    """Write it under a free name, since different problems may share a title."""
    draft = with_memory_warning(replace(draft, name=free_name(workspace, draft.name)), workspace)
    write_problem(workspace, draft)
    return draft


def _holds(folder: Path, delivery: Delivery) -> bool:
    """Neither a title nor an address is enough alone: different problems share either."""
    try:
        stored = read_problem_settings(folder / "problem.toml")
    except UserError:
        return False
    sent = delivery.draft.settings
    if any(stored.get(key, "") != sent[key] for key in ("url", "title")):
        return False
    if delivery.has_own_url:
        return True
    old = {path.read_bytes() for path in folder.glob("sample_*.in")}
    new = {pair.input for pair in delivery.draft.cases.values()}
    return not old or not new or not old.isdisjoint(new)


def _top_up(folder: Path, draft: Draft) -> Repeat:
    added, disputed = [], []
    for pair in draft.cases.values():
        assert isinstance(pair.input, bytes) and isinstance(pair.answer, bytes)
        name, is_new = store_case(folder, "sample", pair.input, pair.answer)
        stored = folder / f"{name}.out"
        if is_new:
            added.append(name)
        elif stored.is_file() and stored.read_bytes().split() != pair.answer.split():
            disputed.append(name)
    return Repeat(folder.name, tuple(added), tuple(disputed))
