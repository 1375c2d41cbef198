"""What the user means by a short name, or by naming nothing."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.files import relative
from popzero.languages.table import language_of
from popzero.problems.config.workspace import Workspace
from popzero.problems.pairing import JUNK
from popzero.problems.roles import role_in_name
from popzero.problems.search.words import CASE_FOLDER, is_generic, label_of


def folder_in_use(workspace: Workspace) -> Path:
    """The current folder; or, from among cases, the folder of their solutions."""
    here = workspace.start
    if workspace.exists and here.is_relative_to(workspace.root):
        folder = workspace.solutions
        for home in (workspace.solutions, workspace.cases):
            if here.is_relative_to(home):
                folder = workspace.solutions / here.relative_to(home)
        return next(filter(Path.is_dir, (folder, *folder.parents)))
    if CASE_FOLDER.fullmatch(here.name) and not _sources(here, workspace):
        return here.parent
    return here


def expanded(word: str, workspace: Workspace) -> Path | None:
    """`a`, `A` or a unique prefix, as a problem's folder or as a source without its suffix."""
    if not re.fullmatch(r"\w[\w-]*", word):
        return None
    for paths in _scopes(workspace):
        for fits in (str.__eq__, _has_label, str.startswith):
            found = sorted(path for path in paths if fits(path.name.casefold(), word.casefold()))
            if len(found) > 1:
                names = [
                    relative(path, workspace.start).removeprefix("solutions/") for path in found
                ]
                raise UserError(
                    f"'{word}' may mean several problems; pick one of {', '.join(names[:5])}"
                )
            if found:
                return found[0]
    return None


def _has_label(name: str, wanted: str) -> bool:
    return wanted in (label_of(name), label_of(name).lstrip("0123456789"))


def _scopes(workspace: Workspace) -> Iterator[set[Path]]:
    """The problems that a short name may mean, the nearest first."""
    here = folder_in_use(workspace)
    is_a_problem = bool(_sources(here, workspace)) and here != workspace.solutions
    scopes = [[here], [here.parent] if is_a_problem else _folders(here)]
    if workspace.exists and here.is_relative_to(workspace.solutions):
        scopes += [[workspace.solutions], _folders(workspace.solutions)]
    for folders in scopes:
        paths: set[Path] = set()
        for folder in folders:
            paths.update(child for child in _folders(folder) if _sources(child, workspace))
            if folder == here or not is_a_problem:
                paths.update(_stems_in(folder, workspace))
        yield paths


def _stems_in(folder: Path, workspace: Workspace) -> Iterator[Path]:
    """The sources that are named for a problem. In a workspace they are only variants."""
    if workspace.exists and folder.parent.is_relative_to(workspace.solutions):
        return
    for source in _sources(folder, workspace):
        if not (is_generic(source.stem.casefold()) or role_in_name(source.name)):
            yield source.with_suffix("")


def _entries(folder: Path) -> list[Path]:
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []
    return [folder / name for name in names if not JUNK.fullmatch(name)]


def _folders(folder: Path) -> list[Path]:
    return list(filter(os.path.isdir, _entries(folder)))


def _sources(folder: Path, workspace: Workspace) -> list[Path]:
    return [path for path in _entries(folder) if language_of(path, workspace.toolchain.languages)]
