"""From what the user typed to the solutions that it means."""

import fnmatch
import glob
import os
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.config.settings import Settings
from popzero.config.workspace import Workspace, is_workspace
from popzero.errors import UserError, suggest
from popzero.files import shown
from popzero.layouts import loose, native
from popzero.layouts.description import Description
from popzero.layouts.load import LoadedProblem, load_problem
from popzero.layouts.package import Package
from popzero.layouts.table import layout_of
from popzero.model import Problem, Solution, Verdict, group_by


class Selection(NamedTuple):
    """What the command line adds to the stored settings."""

    flags: Settings = {}
    cases_folder: Path | None = None
    case_patterns: tuple[str, ...] = ()


class Catalog:
    """Resolves targets, reading each problem at most once and only when it is named."""

    def __init__(self, workspace: Workspace, selection: Selection | None = None) -> None:
        self.workspace = workspace
        self.selection = selection or Selection()
        self._languages = workspace.toolchain.languages
        self._described: dict[Path, list[Description]] = {}
        self._loaded: dict[Hashable, LoadedProblem] = {}

    def solutions(self, targets: Sequence[str]) -> list[Solution]:
        """The solutions that the targets name, grouped by problem. None names them all."""
        if not targets:
            self.workspace.require()
        found = [one for target in targets or ["."] for one in self._resolve(target, not targets)]
        if not found:
            raise UserError("nothing to run: add a solution under solutions/<problem>/")
        distinct = [same[0] for same in group_by(found, lambda one: (one.problem, one.path))]
        return self._narrowed([*map(_named_apart, group_by(distinct, lambda one: one.problem))])

    def solution(self, target: str) -> Solution:
        """The one solution that the target names."""
        found = self.solutions([target])
        if len(found) > 1:
            names = ", ".join(solution.target for solution in found)
            raise UserError(f"'{target}' means {len(found)} solutions; pick one of {names}")
        return found[0]

    def problem(self, name: str) -> Problem:
        self._require_problem(name)
        return self._load(native.describe(self.workspace.root, name)).problem

    def variants(self, name: str) -> list[Solution]:
        """All the solutions of one problem in the workspace."""
        return self._load(native.describe(self.workspace.root, name)).solutions(self._languages)

    def require_cases(self, solutions: Sequence[Solution]) -> None:
        if not any(solution.problem.cases for solution in solutions):
            problem = solutions[0].problem
            remedy = "name their folder with --cases"
            if problem.folder.parent.name == "cases":
                remedy = f"use `popzero add {problem.name}`"
            raise UserError(
                f"no cases in {shown(self.selection.cases_folder or problem.folder)}; "
                f"put pairs such as 1.in and 1.out there, or {remedy}"
            )

    def _resolve(self, target: str, everything: bool) -> list[Solution]:
        workspace, path = self.workspace, Path(os.path.abspath(target))
        homes = workspace.solutions, workspace.cases
        if everything or (workspace.exists and path in (workspace.root, *homes)):
            return self._in_folder(workspace.root)
        if os.path.isfile(path) and not workspace.has_problem(target):
            return [self._from_file(path, target)]
        if workspace.exists and path.parent in homes and path.is_dir():
            target = path.name
        name, _, variant = target.replace(os.sep, "/").rstrip("/").partition("/")
        if not workspace.has_problem(name):
            if workspace.exists and path.parent.parent == workspace.solutions:
                return self._pick(path.parent.name, path.name)  # from inside the problem's folder
            if os.path.isdir(path):
                if found := self._in_folder(path):
                    return found
                raise UserError(f"{target} is a folder; name the solution, and add --cases DIR")
            if path.suffix or os.path.isabs(target):
                nearby = os.listdir(path.parent) if os.path.isdir(path.parent) else []
                raise UserError(f"no file '{target}'; {suggest(path.name, nearby)}")
            for problem in native.problem_names(workspace.root):
                if any((workspace.solutions / problem).glob(f"{glob.escape(name)}.*")):
                    raise UserError(f"no problem '{name}'; a variant is written {problem}/{name}")
            self._require_problem(name)
        return self._pick(name, variant)

    def _pick(self, name: str, variant: str) -> list[Solution]:
        variants = self.variants(name)
        if not variants:
            raise UserError(
                f"{name} has no solution; add one in {shown(self.workspace.solutions / name)}"
            )
        picked = [one for one in variants if variant in ("", one.path.name, one.path.stem)]
        if not picked:
            hint = suggest(variant, (one.path.stem for one in variants))
            raise UserError(f"{name} has no variant '{variant}'; {hint}")
        return picked

    def _require_problem(self, name: str) -> None:
        self.workspace.require()
        if not self.workspace.has_problem(name):
            hint = suggest(name, native.problem_names(self.workspace.root))
            raise UserError(f"no problem or file '{name}'; {hint}")

    def _in_folder(self, folder: Path) -> list[Solution]:
        problems = map(self._load, self._describe(folder))
        return [solution for one in problems for solution in one.solutions(self._languages)]

    def _from_file(self, path: Path, target: str) -> Solution:
        if path.parent.parent.name == "solutions" and is_workspace(path.parents[2]):
            own = native.describe(path.parents[2], path.parent.name)  # its neighbours are not read
            return self._load(own).solution(path, target)
        if found := self._find_above(path, lambda one: one.name_of(path)):
            return self._load(found).solution(path, target)
        cases = self.selection.cases_folder or loose.cases_beside(path)
        found = self._find_above(cases, lambda one: one.cases_folder == cases)
        loaded = self._load(found or loose.describe(path.parent, cases))
        if not found and path in (
            loaded.problem.programs.checker,
            loaded.problem.programs.interactor,
        ):
            raise UserError(f"{target} would be its own judge; rename it, or move the cases")
        return loaded.solution(path, target)

    def _find_above(self, path: Path, fits: Callable[[Description], object]) -> Description | None:
        nearest_first = (found for folder in path.parents for found in self._describe(folder))
        return next(filter(fits, nearest_first), None)

    def _describe(self, folder: Path) -> list[Description]:
        if folder not in self._described:
            layout = layout_of(folder)
            package = Package(folder, self._languages)
            self._described[folder] = layout.read(package) if layout else []
        return self._described[folder]

    def _load(self, found: Description) -> LoadedProblem:
        if cases := self.selection.cases_folder:
            folder = cases if (cases / "problem.toml").is_file() else found.folder
            found = found._replace(cases={}, cases_folder=cases, folder=folder)
        # Loose files from several folders meet in one problem when they share their cases.
        key = found.name, found.folder, found.cases_folder
        if key not in self._loaded:
            self._loaded[key] = load_problem(found, self.workspace, self.selection.flags)
        return self._loaded[key]

    def _narrowed(self, groups: list[list[Solution]]) -> list[Solution]:
        patterns = self.selection.case_patterns
        names = {case.name for group in groups for case in group[0].problem.cases}
        for pattern in patterns:
            if not any(_matches(name, pattern) for name in names):
                raise UserError(f"no case '{pattern}'; {suggest(pattern, names)}")
        solutions: list[Solution] = []
        for group in groups:
            problem = group[0].problem
            if patterns:
                cases = [c for c in problem.cases if any(_matches(c.name, p) for p in patterns)]
                if not cases:
                    continue
                problem = problem._replace(cases=tuple(cases))
            partial = patterns or self.selection.cases_folder not in (None, problem.folder)
            for solution in group:
                # An expected failure may lie among the cases that were left out.
                expected = (*solution.expected, Verdict.AC) if partial else solution.expected
                expected = tuple(dict.fromkeys(expected))
                solutions.append(solution._replace(problem=problem, expected=expected))
        return solutions


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or name.startswith(f"{pattern}/") or fnmatch.fnmatchcase(name, pattern)


def _named_apart(solutions: list[Solution]) -> list[Solution]:
    names = Counter(solution.name for solution in solutions)
    return [
        one if names[one.name] == 1 else one._replace(name=shown(one.path)) for one in solutions
    ]
