"""The layouts. To add one, write a module here that has `read`, and give it a row."""

import glob
import importlib
import os
from pathlib import Path
from typing import NamedTuple

from popzero.layouts.description import Description
from popzero.layouts.package import Package


class Layout(NamedTuple):
    name: str  # of its module
    markers: tuple[str, ...]  # glob patterns for files that only this layout has; `&` joins two
    in_place: bool = True  # whether its problems are judged where they are
    importable: bool = True

    def read(self, package: Package) -> list[Description]:
        return list(importlib.import_module(f"popzero.layouts.{self.name}").read(package))


# The first row that matches wins. A folder that matches none is read by `loose`.
LAYOUTS = (
    Layout("native", ("solutions/ & cases/",), importable=False),
    Layout("kattis", ("problem.yaml", "domjudge-problem.ini"), in_place=False),
    Layout("polygon", ("problem.xml",), in_place=False),
    Layout("library_checker", ("info.toml",), in_place=False),
    Layout("cph", (".cph/*.prob", ".cph/.*.prob", "*.prob", ".*.prob"), in_place=False),
    Layout(
        "kattis",
        ("data/secret/*.ans", "data/secret/*/*.ans", "data/secret/*/*/*.ans"),
        in_place=False,
    ),
)


def layout_of(folder: Path, for_import: bool = False) -> Layout | None:
    for row in LAYOUTS:
        if (row.importable if for_import else row.in_place) and any(
            _has(folder, marker) for marker in row.markers
        ):
            return row
    return None


def _has(folder: Path, marker: str) -> bool:
    def matches(pattern: str) -> bool:
        found = glob.iglob(pattern, root_dir=folder)
        return any(pattern.endswith("/") or os.path.isfile(folder / name) for name in found)

    return all(map(matches, marker.split(" & ")))
