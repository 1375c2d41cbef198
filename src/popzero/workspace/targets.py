"""From what the user typed to the solutions that it means."""

import fnmatch
import glob
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from popzero.errors import UserError, suggest
from popzero.files import shown
from popzero.model import Problem, Solution, Verdict
from popzero.workspace.problems import Entry, Folders, find_variants, read_problem
from popzero.workspace.root import Workspace, find_root, is_workspace
from popzero.workspace.settings import Settings

_USUAL_CASE_FOLDERS = ("tests", "test", "cases", "samples")


@dataclass(frozen=True)
class Selection:
    """What the command line adds to the stored settings."""

    flags: Settings = field(default_factory=dict)
    cases_folder: Path | None = None
    case_patterns: tuple[str, ...] = ()


class Catalog:
    """Resolves targets, reading each problem at most once and only when it is named."""

    def __init__(self, workspace: Workspace, selection: Selection | None = None) -> None:
        self.workspace = workspace
        self.selection = selection or Selection()
        self._entries: dict[Folders, Entry] = {}

    def solutions(self, targets: Sequence[str]) -> list[Solution]:
        """The solutions that the targets name, grouped by problem. None names them all."""
        if not targets:
            self.workspace.require()
        found = [one for target in targets or ["."] for one in self._resolve(target, not targets)]
        if not found:
            raise UserError("nothing to run: add a solution under solutions/<problem>/")
        by_problem: dict[Problem, dict[Path, Solution]] = {}
        for solution in found:
            by_problem.setdefault(solution.problem, {}).setdefault(solution.path, solution)
        groups = [_named_apart(list(group.values())) for group in by_problem.values()]
        return self._narrowed(groups)

    def solution(self, target: str) -> Solution:
        """The one solution that the target names."""
        found = self.solutions([target])
        if len(found) > 1:
            names = ", ".join(solution.target for solution in found)
            raise UserError(f"'{target}' means {len(found)} solutions; pick one of {names}")
        return found[0]

    def problem(self, name: str) -> Problem:
        self.workspace.require_problem(name)
        return self._entry(self.workspace.root, name).problem

    def variants(self, name: str) -> list[Solution]:
        """All the solutions of one problem in the workspace."""
        entry = self._entry(self.workspace.root, name)
        paths = find_variants(entry.folders.solutions, self.workspace.toolchain.languages)
        stems = Counter(path.stem for path in paths)
        return [
            entry.solution(path, f"{name}/{path.stem if stems[path.stem] == 1 else path.name}")
            for path in paths
        ]

    def _resolve(self, target: str, everything: bool) -> list[Solution]:
        workspace, path = self.workspace, Path(os.path.abspath(target))
        homes = workspace.solutions, workspace.cases
        if everything or (workspace.exists and path in (workspace.root, *homes)):
            return [one for name in workspace.problem_names() for one in self.variants(name)]
        if os.path.isfile(path) and not workspace.has_problem(target):
            return [self._from_file(path, target)]
        if workspace.exists and path.parent in homes and path.is_dir():
            target = path.name
        name, _, variant = target.replace(os.sep, "/").rstrip("/").partition("/")
        if not workspace.has_problem(name):
            if workspace.exists and path.parent.parent == workspace.solutions:
                return self._pick(path.parent.name, path.name)  # from inside the problem's folder
            if os.path.isdir(path):
                raise UserError(f"{target} is a folder; name the solution, and add --cases DIR")
            if path.suffix or os.path.isabs(target):
                nearby = os.listdir(path.parent) if os.path.isdir(path.parent) else []
                raise UserError(f"no file '{target}'; {suggest(path.name, nearby)}")
            for problem in workspace.problem_names():
                if any((workspace.solutions / problem).glob(f"{glob.escape(name)}.*")):
                    raise UserError(f"no problem '{name}'; a variant is written {problem}/{name}")
            workspace.require_problem(name)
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

    def _from_file(self, path: Path, target: str) -> Solution:
        home = path.parent.parent
        if home.name == "solutions" and find_root(home) == home.parent:
            return self._entry(home.parent, path.parent.name).solution(path, target)
        cases = self.selection.cases_folder or _cases_beside(path)
        if cases.parent.name == "cases" and find_root(cases) == cases.parent.parent:
            return self._entry(cases.parent.parent, cases.name).solution(path, target)
        entry = self._read(Folders(cases.name, cases, cases, path.parent))
        if path in (entry.problem.programs.checker, entry.problem.programs.interactor):
            raise UserError(f"{target} would be its own judge; rename it, or move the cases")
        return entry.solution(path, target)

    def _entry(self, root: Path, name: str) -> Entry:
        own = root / "cases" / name
        cases = self.selection.cases_folder or own
        settings = cases if (cases / "problem.toml").is_file() else own
        return self._read(Folders(name, settings, cases, root / "solutions" / name))

    def _read(self, folders: Folders) -> Entry:
        # Loose files from several folders meet in one problem when they share their cases.
        key = replace(folders, solutions=Path())
        if key not in self._entries:
            self._entries[key] = read_problem(self.workspace, folders, self.selection.flags)
        return self._entries[key]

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
                problem = replace(problem, cases=tuple(cases))
            partial = patterns or self.selection.cases_folder not in (None, problem.folder)
            for solution in group:
                # An expected failure may lie among the cases that were left out.
                expected = (*solution.expected, Verdict.AC) if partial else solution.expected
                solutions.append(
                    replace(solution, problem=problem, expected=(*dict.fromkeys(expected),))
                )
        return solutions


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or name.startswith(f"{pattern}/") or fnmatch.fnmatchcase(name, pattern)


def _cases_beside(solution: Path) -> Path:
    if is_workspace(solution.parent):  # its cases/ holds every problem's
        raise UserError(f"{shown(solution)}: say which problem it solves, with --cases PROBLEM")
    beside = (solution.parent / name for name in _USUAL_CASE_FOLDERS)
    # With none of these, a folder that is not there: the problem then has no cases.
    return next(filter(os.path.isdir, beside), solution.parent / _USUAL_CASE_FOLDERS[0])


def _named_apart(solutions: list[Solution]) -> list[Solution]:
    names = Counter(solution.name for solution in solutions)
    return [
        one if names[one.name] == 1 else replace(one, name=shown(one.path)) for one in solutions
    ]
