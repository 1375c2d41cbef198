"""Where new problems go: into the workspace, or else beside others and in their style."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from popzero.problems.config.settings import read_problem_settings
from popzero.problems.config.workspace import Workspace
from popzero.problems.description import Description
from popzero.problems.search import words
from popzero.problems.search.tree import Tree
from popzero.problems.targets.nearby import expanded

_MOST_LOOKED_AT = 200  # folders, to learn the style


class Place(NamedTuple):
    """Where one problem's files lie."""

    solutions: Path
    cases: Path
    settings: Path
    prefix: str = ""  # of its files' names, if it shares a folder with other problems


class Home(NamedTuple):
    workspace: Workspace
    root: Path
    style: Literal["workspace", "folders", "flat", "cph"] = "folders"
    subfolder: str = "tests"  # for the cases; empty if they lie beside the sources
    stem: str = "main"
    answer_suffix: str = ".out"

    @property
    def is_flat(self) -> bool:
        return self.style in ("flat", "cph")

    @property
    def top(self) -> Path:
        """Problems are named by the path of their solutions from here."""
        return self.workspace.solutions if self.style == "workspace" else self.root

    def name_of(self, solution: Path) -> str:
        own = solution.with_suffix("") if self.is_flat else solution.parent
        return os.path.relpath(own, self.top).replace(os.sep, "/")

    def place(self, name: str) -> Place:
        if self.style == "workspace":
            cases = self.workspace.cases / name
            return Place(self.workspace.solutions / name, cases, cases / "problem.toml")
        own = self.root / name
        if self.is_flat:
            settings = own.with_name(f"{own.name}.problem.toml")
            return Place(own.parent, own.parent / self.subfolder, settings, f"{own.name}_")
        return Place(own, own / self.subfolder, own / "problem.toml")

    def source(self, name: str, suffix: str) -> Path:
        stem = Path(name).name if self.is_flat else self.stem
        return self.place(name).solutions / f"{stem}{suffix}"

    def is_taken(self, name: str) -> bool:
        """Letter case is ignored, as it is by the file systems of macOS and Windows."""
        tops = [self.root]
        if self.style == "workspace":
            tops = [self.workspace.solutions, self.workspace.cases]
        taken = set()
        for top in tops:
            folder = (top / name).parent
            if folder.is_dir():
                for entry in os.listdir(folder):
                    stem = entry.partition(".")[0] if self.is_flat else entry
                    taken.add(stem.casefold())
        return Path(name).name.casefold() in taken

    def meant_by(self, name: str) -> str:
        """The problem whose title is "A. Team", for `a`. Any other prefix names a new problem."""
        if len(name) != 1 or self.is_taken(name):
            return name
        path = expanded(name, self.workspace)
        if not path or not path.is_relative_to(self.top):
            return name
        found = path.relative_to(self.top).as_posix()
        letter = name.casefold()
        title = read_problem_settings(self.place(found).settings).get("title", "").casefold()
        is_labelled = self.is_flat or title.startswith((f"{letter}.", f"{letter} -"))
        return found if is_labelled and words.label_of(path.name.casefold()) == letter else name

    def free_name(self, name: str) -> str:
        candidates = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
        return next(candidate for candidate in candidates if not self.is_taken(candidate))

    def names(self) -> Iterator[str]:
        """Of the problems that have a file of settings."""
        top = self.workspace.cases if self.style == "workspace" else self.root
        ending = ".problem.toml" if self.is_flat else "/problem.toml"
        for depth in range(3):
            for path in sorted(top.glob(f"{'*/' * depth}*{ending}")):
                yield path.relative_to(top).as_posix().removesuffix(ending)


def find_home(workspace: Workspace) -> Home:
    """From inside a problem's folder, a new problem goes beside that one."""
    here = workspace.start
    if workspace.exists and here.is_relative_to(workspace.root):
        return Home(workspace, workspace.root, "workspace", "")
    tree = Tree(workspace)
    if (here / ".cph").is_dir():
        return Home(workspace, here, "cph", "")
    below = itertools.chain([here], here.glob("[!.]*/"), here.glob("[!.]*/[!.]*/"))
    for folder in itertools.islice(filter(Path.is_dir, below), _MOST_LOOKED_AT):
        for found in tree.read(folder):
            if isinstance(found, Description):
                home = _like(found, Home(workspace, here), folder)
                is_inside = folder == here and not home.is_flat and not (here / ".git").exists()
                if is_inside and _has_siblings(here):
                    return home._replace(root=here.parent)
                return home
    return Home(workspace, here)


def _has_siblings(problem: Path) -> bool:
    """Whether the folder above seems to hold other problems. If not, nothing is written there."""
    if (problem / "problem.toml").exists():
        return True
    letters = [name for name in os.listdir(problem.parent) if re.fullmatch(r"[A-Za-z]\d?", name)]
    return problem.name in letters and len(letters) > 1


def _like(problem: Description, home: Home, folder: Path) -> Home:
    place, prefix = problem.new_cases or (problem.cases_folder or folder, "")
    if place.suffix == ".prob":
        return home._replace(style="cph", subfolder="")
    stem = Path(next(iter(problem.solutions), "main")).stem
    if place == folder:
        subfolder = ""
    elif place.parent == folder:
        subfolder = place.name
    else:
        subfolder = "tests"
    return home._replace(
        style="flat" if prefix else "folders",
        subfolder=subfolder,
        stem=stem if words.is_generic(stem.casefold()) else "main",
        answer_suffix=".ans" if any(place.glob("*.ans")) else ".out",
    )
