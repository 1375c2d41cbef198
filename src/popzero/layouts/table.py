"""The layouts. To add one, write a module here that has `read`, and give it a row."""

import glob
import importlib
import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from popzero.layouts.description import Description
from popzero.layouts.package import Package


class Layout(NamedTuple):
    name: str  # of its module
    markers: tuple[str, ...]  # glob patterns for files that only this layout has; `&` joins two
    in_place: bool = True  # whether its problems are judged where they are
    importable: bool = True
    kind: str = ""  # how `list` names a package that it leaves out

    def read(self, package: Package) -> list[Description]:
        return list(importlib.import_module(f"popzero.layouts.{self.name}").read(package))


# The first row that matches wins. A folder that matches none is read by `loose`.
LAYOUTS = (
    Layout("native", ("solutions/ & cases/",), importable=False),
    Layout(
        "kattis", ("problem.yaml", "domjudge-problem.ini"), in_place=False, kind="a Kattis package"
    ),
    Layout("polygon", ("problem.xml",), in_place=False, kind="a Polygon package"),
    Layout("library_checker", ("info.toml",), in_place=False, kind="a Library Checker problem"),
    Layout("cph", (".cph/*.prob", ".cph/.*.prob", "*.prob", ".*.prob"), in_place=False),
    Layout(
        "kattis",
        ("data/secret/*.ans", "data/secret/*/*.ans", "data/secret/*/*/*.ans"),
        in_place=False,
    ),
)


def layout_of(
    folder: Path, for_import: bool = False, names: Collection[str] | None = None
) -> Layout | None:
    """`names` are those in the folder. If they are given, it is seldom looked at again."""
    rows = (row for row in LAYOUTS if (row.importable if for_import else row.in_place))
    return next((row for row in rows if any(_has(folder, one, names) for one in row.markers)), None)


def package_kind(folder: Path, names: Collection[str]) -> str:
    """Empty unless the folder is a package whose solutions a search would misjudge."""
    rows = (row for row in LAYOUTS if row.kind)
    return next(
        (row.kind for row in rows if any(_has(folder, one, names) for one in row.markers)), ""
    )


def _has(folder: Path, marker: str, names: Collection[str] | None) -> bool:
    def matches(pattern: str) -> bool:
        first = pattern.partition("/")[0]
        if names is not None and first not in names and not glob.has_magic(first):
            return False
        found = glob.iglob(pattern, root_dir=folder)
        return any(pattern.endswith("/") or os.path.isfile(folder / name) for name in found)

    return all(map(matches, marker.split(" & ")))
