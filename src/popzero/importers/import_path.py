"""Importing a folder, a zip or a JSON file: a layout reads it, and then it is saved."""

import contextlib
import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.importers.archive import unpack
from popzero.importers.receive import save_problem
from popzero.languages.table import Language
from popzero.layouts import cph, loose
from popzero.layouts.description import ProblemDescription
from popzero.layouts.names import is_taken, name_for
from popzero.layouts.package import Package, SizeLimit, list_folder
from popzero.layouts.parts import listed
from popzero.layouts.table import layout_of


def import_path(
    path: Path, workspace: Workspace, name: str | None, mebibytes: float, reserved: Collection[str]
) -> Iterator[ProblemDescription]:
    """Save each problem in it, and yield it as saved. No problem gets a name in `reserved`."""
    with read_problems(path, workspace.toolchain.languages, mebibytes) as found:
        if name and len(found) > 1:
            raise UserError(f"{path} holds {len(found)} problems, so --name cannot name them")
        named = [replace(one, name=name or name_for(one.name, reserved)) for one in found]
        for one in named:
            if is_taken(workspace, one.name):
                remedy = (
                    "choose another --name" if len(named) == 1 else "import the others one by one"
                )
                raise UserError(f"the problem {one.name} exists already, and is kept; {remedy}")
        yield from (save_problem(one, workspace) for one in named)


@contextlib.contextmanager
def read_problems(
    path: Path, languages: Sequence[Language], mebibytes: float
) -> Iterator[list[ProblemDescription]]:
    """The problems in a folder, a zip or a JSON file. Write them before the block ends."""
    with tempfile.TemporaryDirectory(prefix="popzero-import-") as scratch:
        try:
            problems = _read(path, Path(scratch), languages, mebibytes)
        except UserError as error:
            raise UserError(f"{path}: {error}") from None
        except RecursionError:
            raise UserError(f"{path}: something in it is nested too deeply to read") from None
        yield [_with_missing_answers_named(problem) for problem in problems]


def _read(
    path: Path, scratch: Path, languages: Sequence[Language], mebibytes: float
) -> list[ProblemDescription]:
    whole = Path(os.path.abspath(path))
    if path.is_dir():
        return _read_package(
            Package(whole, languages, files=list_folder(path, SizeLimit(mebibytes)))
        )
    if not path.is_file():
        raise UserError("no such file or folder")
    if path.suffix.lower() in (".json", ".prob"):
        SizeLimit(mebibytes).count(size=path.stat().st_size)
        return cph.read_file(
            Package(whole.parent, languages, whole.stem, {path.name: path}), path.name
        )
    unpack(path, scratch, SizeLimit(mebibytes))
    return _read_package(
        Package(scratch, languages, whole.stem, list_folder(scratch, SizeLimit(mebibytes)))
    )


def _read_package(package: Package) -> list[ProblemDescription]:
    """Look inside the folders that wrap it. The outermost name is the one that the user knows."""
    inner = package
    while not (layout := layout_of(inner.root, for_import=True)) and _is_wrapper(inner):
        inner = inner.only(inner.entries()[0])
    if layout:
        return layout.read(Package(inner.root, inner.languages, package.name, inner.files))
    _refuse_nested_problems(inner)
    return loose.read(package)


def _is_wrapper(package: Package) -> bool:
    entries = package.entries()
    return len(entries) == 1 and entries[0] not in package.files


def _refuse_nested_problems(package: Package) -> None:
    """Their cases would otherwise be taken for plain ones, without their settings."""
    inner = {folder for path in package.files for folder in PurePosixPath(path).parents[:-1]}
    nested = {folder for folder in inner if layout_of(package.root / folder, for_import=True)}
    if folders := sorted(str(folder) for folder in nested if nested.isdisjoint(folder.parents)):
        raise UserError(f"it holds problems in folders ({listed(folders)}); import each of those")
    if any(Path(path).name == "problem.toml" for path in package.files):
        raise UserError("it has a problem.toml, so it needs no importing; copy it into cases/")


def _with_missing_answers_named(problem: ProblemDescription) -> ProblemDescription:
    unanswered = [name for name, pair in problem.cases.items() if pair.answer is None]
    if not unanswered or "interactor" in problem.settings:
        return problem
    return problem.warned(f"cases with no answer, which will be UNCHECKED: {listed(unanswered)}")
