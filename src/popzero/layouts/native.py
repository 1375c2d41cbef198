"""popzero's own layout: solutions/PROBLEM/ and cases/PROBLEM/."""

import os
from pathlib import Path

from popzero.config.workspace import is_workspace
from popzero.layouts.description import Description
from popzero.layouts.package import Package
from popzero.layouts.pairing import case_order


def read(package: Package) -> list[Description]:
    return [describe(package.root, name) for name in problem_names(package.root)]


def describe(root: Path, name: str) -> Description:
    cases, solutions = root / "cases" / name, root / "solutions" / name
    return Description(name, folder=cases, cases_folder=cases, solutions_folder=solutions)


def problem_names(root: Path) -> list[str]:
    """Empty if the folder is not a workspace."""
    folders = (root / "solutions", root / "cases") if is_workspace(root) else ()
    entries = (entry for folder in folders for entry in os.scandir(folder))
    names = {one.name for one in entries if one.is_dir() and not one.name.startswith((".", "__"))}
    return sorted(names, key=lambda name: case_order(name)[1:])
