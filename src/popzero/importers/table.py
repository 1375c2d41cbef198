"""Which importer reads what. To add one: write a module with `read`, and give it a row."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from popzero.errors import UserError
from popzero.importers import library_checker, plain, polygon, saved
from popzero.importers.archive import unpack
from popzero.importers.kattis import problem as kattis
from popzero.importers.package import Allowance, Package, list_folder
from popzero.importers.parts import listed, warned
from popzero.languages.table import Language
from popzero.workspace.drafts import Draft


@dataclass(frozen=True)
class Importer:
    marker: str  # a pattern for a path that only this layout has
    read: Callable[[Package], list[Draft]]


IMPORTERS = (
    Importer(r"problem\.yaml|domjudge-problem\.ini", kattis.read),
    Importer(r"problem\.xml", polygon.read),
    Importer(r"info\.toml", library_checker.read),
    Importer(r"(\.cph/)?[^/]*\.prob", saved.read_folder),
    Importer(r"data/secret/.*\.ans", kattis.read),
)


@contextlib.contextmanager
def drafts_in(path: Path, languages: Sequence[Language], mebibytes: float) -> Iterator[list[Draft]]:
    """The problems in a folder, a zip or a JSON file. Write them before the block ends."""
    with tempfile.TemporaryDirectory(prefix="popzero-import-") as scratch:
        try:
            drafts = _read(path, Path(scratch), languages, mebibytes)
        except UserError as error:
            raise UserError(f"{path}: {error}") from None
        except RecursionError:
            raise UserError(f"{path}: something in it is nested too deeply to read") from None
        yield [_with_missing_answers_named(draft) for draft in drafts]


def _read(
    path: Path, scratch: Path, languages: Sequence[Language], mebibytes: float
) -> list[Draft]:
    whole = Path(os.path.abspath(path))
    if path.is_dir():
        return _read_package(
            Package(whole.name, list_folder(path, Allowance(mebibytes)), languages)
        )
    if not path.is_file():
        raise UserError("no such file or folder")
    if path.suffix.lower() in (".json", ".prob"):
        Allowance(mebibytes).spend(size=path.stat().st_size)
        return saved.read_file(Package(whole.stem, {path.name: path}, languages), path.name)
    unpack(path, scratch, Allowance(mebibytes))
    return _read_package(Package(whole.stem, list_folder(scratch, Allowance(mebibytes)), languages))


def _read_package(package: Package) -> list[Draft]:
    """Look inside the folders that wrap it. The outermost name is the one that the user knows."""
    inner = package
    while not (importer := _importer_of(inner)) and _is_wrapper(inner):
        inner = inner.only(inner.entries()[0])
    if importer:
        return importer.read(replace(inner, name=package.name))
    _refuse_nested_problems(inner)
    return plain.read(package)


def _importer_of(package: Package) -> Importer | None:
    for importer in IMPORTERS:
        if any(re.fullmatch(importer.marker, path) for path in package.files):
            return importer
    return None


def _is_wrapper(package: Package) -> bool:
    entries = package.entries()
    return len(entries) == 1 and entries[0] not in package.files


def _refuse_nested_problems(package: Package) -> None:
    """Their cases would otherwise be taken for plain ones, without their settings."""
    markers = "|".join(importer.marker for importer in IMPORTERS)
    nested = (re.fullmatch(rf"(.+?)/(?:{markers})", path) for path in package.files)
    if folders := sorted({match[1] for match in nested if match}):
        raise UserError(f"it holds problems in folders ({listed(folders)}); import each of those")
    if any(Path(path).name == "problem.toml" for path in package.files):
        raise UserError("it has a problem.toml, so it needs no importing; copy it into cases/")


def _with_missing_answers_named(draft: Draft) -> Draft:
    unanswered = [name for name, pair in draft.cases.items() if pair.answer is None]
    if not unanswered or "interactor" in draft.settings:
        return draft
    return warned(draft, f"cases with no answer, which will be UNCHECKED: {listed(unanswered)}")
