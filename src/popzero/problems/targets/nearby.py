"""What the user means by a short name, or by naming nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.files import relative
from popzero.languages.table import language_of
from popzero.problems.config.workspace import Workspace
from popzero.problems.pairing import JUNK
from popzero.problems.roles import role_in_name
from popzero.problems.search.names import CASE_FOLDER, is_generic, label_of


def folder_in_use(workspace: Workspace) -> Path:
    """The current folder; or, from among cases, the folder of their solutions."""
    here = Path.cwd()
    if workspace.exists and here.is_relative_to(workspace.root):
        inside = (
            here.relative_to(one)
            for one in (workspace.solutions, workspace.cases)
            if here.is_relative_to(one)
        )
        folder = workspace.solutions / next(inside, "")
        return next(one for one in (folder, *folder.parents) if one.is_dir())
    has_sources = any(_sources(here, workspace))
    return here.parent if CASE_FOLDER.fullmatch(here.name) and not has_sources else here


def expanded(word: str, workspace: Workspace) -> Path | None:
    """`a`, `A` or a unique prefix, as a problem's folder or as a source without its suffix."""
    folder, wanted = folder_in_use(workspace), word.casefold()
    in_workspace = workspace.exists and folder.is_relative_to(workspace.solutions)
    is_problem = any(_sources(folder, workspace)) and folder != workspace.solutions
    scopes = [[folder], [folder.parent] if is_problem else _folders(folder)]
    scopes += [[workspace.solutions], _folders(workspace.solutions)] if in_workspace else []
    for scope in scopes:
        paths = {
            path
            for one in scope
            for path in _named_in(one, workspace, one == folder or not is_problem)
        }
        for fits in (
            wanted.__eq__,
            lambda name: wanted in (label := label_of(name), label.lstrip("0123456789")),
            lambda name: name.startswith(wanted),
        ):
            found = sorted(path for path in paths if fits(path.name.casefold()))
            if len(found) > 1:
                names = ", ".join(relative(path).removeprefix("solutions/") for path in found[:5])
                raise UserError(f"'{word}' may mean several problems; pick one of {names}")
            if found:
                return found[0]
    return None


def _named_in(folder: Path, workspace: Workspace, with_sources: bool) -> Iterator[Path]:
    yield from (one for one in _folders(folder) if any(_sources(one, workspace)))
    if with_sources and not (
        workspace.exists and folder.parent.is_relative_to(workspace.solutions)
    ):
        for source in _sources(folder, workspace):
            if not (is_generic(source.stem.casefold()) or role_in_name(source.name)):
                yield source.with_suffix("")


def _entries(folder: Path) -> list[Path]:
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []
    return [folder / name for name in names if not JUNK.fullmatch(name)]


def _folders(folder: Path) -> list[Path]:
    return list(filter(os.path.isdir, _entries(folder)))


def _sources(folder: Path, workspace: Workspace) -> Iterator[Path]:
    return (one for one in _entries(folder) if language_of(one, workspace.toolchain.languages))
