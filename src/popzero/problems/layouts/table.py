"""The layouts. To add one, write a module here that has `read`, and give it a row."""

import glob
import importlib
import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from popzero.core.errors import UserError
from popzero.core.files import relative, shown
from popzero.languages.table import installed
from popzero.problems.config.workspace import Workspace
from popzero.problems.description import Description
from popzero.problems.layouts.package import Package
from popzero.problems.skipped import LeftOut


class Layout(NamedTuple):
    name: str  # of its module
    markers: tuple[str, ...]  # glob patterns for files that only this layout has; `&` joins two
    in_place: bool = True  # whether its problems are judged where they are
    importable: bool = True

    def read(self, package: Package) -> list[Description]:
        return list(importlib.import_module(f"popzero.problems.layouts.{self.name}").read(package))


_WITHOUT_YAML = [
    f"data/ & {folder}/"
    for folder in ("output_validators", "output_validator", "submissions/accepted")
]
# The first row that matches wins. A folder that matches none is read by `loose`.
LAYOUTS = (
    Layout("native", ("solutions/ & cases/",), importable=False),
    Layout(
        "kattis",
        (
            "problem.yaml & data/",
            "problem.yaml & submissions/",
            "domjudge-problem.ini & data/",
            *_WITHOUT_YAML,
        ),
    ),
    Layout("polygon", ("problem.xml",)),
    Layout("library_checker", ("info.toml & gen/", "info.toml & in/")),
    Layout("cms", ("task.yaml & input/", "task.yaml & gen/")),
    Layout("cph", (".cph/*.prob", ".cph/.*.prob", "*.prob", ".*.prob"), in_place=False),
    Layout(
        "kattis",
        ("problem.yaml", "data/secret/*.ans", "data/secret/*/*.ans", "data/secret/*/*/*.ans"),
        in_place=False,
    ),
)


def layout_of(
    folder: Path, for_import: bool = False, names: Collection[str] | None = None
) -> Layout | None:
    """`names` are those in the folder. If they are given, it is seldom looked at again."""
    for row in LAYOUTS:
        applies = row.importable if for_import else row.in_place
        if applies and any(_has(folder, marker, names) for marker in row.markers):
            return row
    return None


def read_in_place(layout: Layout, folder: Path, workspace: Workspace) -> list[Description]:
    """A package is named for its folder, because the names inside packages are often the same."""
    name = relative(folder, workspace.start)
    if name.startswith("..") or name == ".":
        name = folder.name
    try:
        found = layout.read(Package(folder, installed(workspace.toolchain.languages)))
    except LeftOut:
        raise
    except UserError as error:
        raise UserError(f"{shown(folder)}: {error}") from None
    return [problem._replace(name=name) if problem.is_package else problem for problem in found]


def _has(folder: Path, marker: str, names: Collection[str] | None) -> bool:
    def matches(pattern: str) -> bool:
        first = pattern.partition("/")[0]
        if names is not None and first not in names and not glob.has_magic(first):
            return False
        found = glob.iglob(pattern, root_dir=folder)
        return any(pattern.endswith("/") or os.path.isfile(folder / name) for name in found)

    return all(map(matches, marker.split(" & ")))
