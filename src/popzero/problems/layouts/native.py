"""popzero's own layout, solutions/PROBLEM/ and cases/PROBLEM/, and safe names for new problems."""

import os
import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.patterns import lazy_pattern
from popzero.languages.table import Language
from popzero.problems.config.workspace import is_workspace
from popzero.problems.description import Description
from popzero.problems.layouts.package import Package
from popzero.problems.pairing import natural_order
from popzero.problems.programs import find_variants

_LONGEST = 48
_WINDOWS_DEVICE = lazy_pattern(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def read(package: Package) -> list[Description]:
    return [describe(package.root, name) for name in problem_names(package.root)]


def describe(root: Path, name: str) -> Description:
    cases, solutions = root / "cases" / name, root / "solutions" / name
    return Description(name, folder=cases, cases_folder=cases, solutions_folder=solutions)


def problem_of(folder: Path) -> Description | None:
    """The problem that a folder under solutions/ stands for. It may be as deep as contest/a."""
    root = _root_of(folder)
    if not root or not (folder.parent == root / "solutions" or cases_for(folder)):
        return None
    name = folder.relative_to(root / "solutions").as_posix()
    return None if name.startswith((".", "__")) else describe(root, name)


def problem_at(folder: Path, languages: Sequence[Language]) -> Description | None:
    """The same, but only if the folder holds a variant. Otherwise its problems may lie deeper."""
    found = problem_of(folder)
    return found if found and find_variants(folder, languages) else None


def problem_with_cases(folder: Path) -> Description | None:
    if folder.parent.name == "cases" and is_workspace(folder.parents[1]):
        return describe(folder.parents[1], folder.name)
    return None


def cases_for(folder: Path) -> Path | None:
    """The folder under cases/ that has the same path as this one has under solutions/."""
    root = _root_of(folder)
    cases = root and root / "cases" / folder.relative_to(root / "solutions")
    return cases if cases and cases.is_dir() else None


def _root_of(folder: Path) -> Path | None:
    if "solutions" not in folder.parts[:-1]:
        return None
    above = (parent.parent for parent in folder.parents if parent.name == "solutions")
    return next(filter(is_workspace, above), None)


def problem_names(root: Path) -> list[str]:
    """Empty if the folder is not a workspace."""
    if not is_workspace(root):
        return []
    names = set()
    for folder in (root / "solutions", root / "cases"):
        for entry in os.scandir(folder):
            if entry.is_dir() and not entry.name.startswith((".", "__")):
                names.add(entry.name)
    return sorted(names, key=natural_order)


def slug(title: str) -> str:
    """The title's Latin letters and digits, with underscores between words. It may be empty."""
    letters = unicodedata.normalize("NFKD", title).casefold()
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return "_".join(re.findall(r"[a-z0-9]+", bare))[:_LONGEST].rstrip("_")


def name_for(title: str, reserved: Collection[str] = ()) -> str:
    name = slug(title) or "problem"
    return f"{name}_problem" if name in reserved or _WINDOWS_DEVICE.fullmatch(name) else name


def typed_name(text: str) -> str:
    """A name that the user chose is used as it is, or not at all."""
    parts = text.split("/", 2)  # contest/a is a name too
    if not all(
        re.fullmatch(r"[^\W_][\w-]{0,59}", part) and not _WINDOWS_DEVICE.fullmatch(part)
        for part in parts
    ):
        raise UserError(f"{text!r} is not a safe folder name; try {name_for(text)}")
    return text
