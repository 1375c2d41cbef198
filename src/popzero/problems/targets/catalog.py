"""Resolving targets into problems and solutions."""

import fnmatch
import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from popzero.core.errors import BrokenProblem, UserError, suggest
from popzero.core.files import relative, shown
from popzero.core.model import Problem, Solution, Verdict, group_by
from popzero.languages.table import language_of
from popzero.problems.config.settings import Settings
from popzero.problems.config.workspace import Workspace, is_workspace
from popzero.problems.description import Description
from popzero.problems.layouts import loose, native
from popzero.problems.layouts.table import layout_of, read_in_place
from popzero.problems.load import LoadedProblem, find_variants, load_problem
from popzero.problems.skipped import LeftOut, Reason, Skipped
from popzero.problems.targets.found import Exclusion, Found

if TYPE_CHECKING:
    from popzero.problems.search.tree import Tree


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
        self._missing_cases: dict[Problem, list[Skipped]] = {}
        self._loaded: dict[Hashable, LoadedProblem] = {}

    def find(self, targets: Sequence[str], may_be_empty: bool = False) -> Found:
        """With no target: the whole workspace, or else all that is in the current folder."""
        found: list[Solution | Skipped] = []
        for target in targets:
            found += self._resolve(target)
        found = found if targets else self._everything()
        if not found and not may_be_empty:
            self.workspace.require()
        solutions = [one for one in found if isinstance(one, Solution)]
        distinct = [same[0] for same in group_by(solutions, lambda one: (one.problem, one.path))]
        groups = [*map(_named_apart, group_by(distinct, lambda one: one.problem))]
        skipped = [one for one in found if isinstance(one, Skipped)]
        for group in groups:
            skipped += self._missing_cases.get(group[0].problem, ())
        return Found(self._narrowed(groups) if groups else [], list(dict.fromkeys(skipped)))

    def select(
        self, targets: Sequence[str], exclude: Sequence[str] = (), may_be_empty: bool = False
    ) -> Found:
        """What a run of these targets judges, and all that it leaves out."""
        return self.judged_of(self.find(targets, may_be_empty), targets, exclude)

    def judged_of(self, found: Found, targets: Sequence[str], exclude: Sequence[str] = ()) -> Found:
        workspace = self.workspace
        found = found.without(self._stored_exclusion(targets), Reason.EXCLUDED_BY_SETTING)
        found = found.without(Exclusion(exclude, Path.cwd()), Reason.EXCLUDED)
        found = found.without_templates(workspace, targets)
        return found.without_missing_compilers(workspace, targets)

    def _stored_exclusion(self, targets: Sequence[str]) -> Exclusion:
        """The setting does not hide what the user names."""
        top, patterns = self.workspace.settings_folder, []
        named = targets or (() if self.workspace.exists else (".",))
        for pattern in self.workspace.settings.get("exclude", ()):
            exclusion = Exclusion([pattern], top)
            if not any(exclusion.matches(Path(os.path.abspath(word)), word) for word in named):
                patterns.append(pattern)
        return Exclusion(patterns, top)

    def solutions(self, targets: Sequence[str]) -> list[Solution]:
        """The solutions that the targets name, grouped by problem. None of them may be broken."""
        found = self.find(targets).required()
        for error in found.errors:
            raise UserError(error)
        return found.solutions

    def solution(self, target: str) -> Solution:
        """The one solution that the target names."""
        found = self.solutions([target])
        if len(found) > 1:
            names = ", ".join(solution.target for solution in found)
            raise UserError(f"'{target}' means {len(found)} solutions; pick one of {names}")
        return found[0]

    def problem(self, target: str) -> Problem:
        is_nested = "/" in target and native.cases_for(self.workspace.solutions / target)
        if self.workspace.has_problem(target) or (is_nested and ".." not in target):
            self._require_problem(target)
            return self._load(native.describe(self.workspace.root, target)).problem
        if os.path.isdir(target) and (package := self._package_at(Path(os.path.abspath(target)))):
            return self._load(package).problem
        problems = list(dict.fromkeys(one.problem for one in self.solutions([target])))
        if len(problems) > 1:
            names = ", ".join(one.name for one in problems[:3])
            raise UserError(f"'{target}' means {len(problems)} problems; pick one, such as {names}")
        return problems[0]

    def problem_of_cases(self, folder: Path) -> Problem:
        """A problem that may have no solution yet."""
        return self._load(
            native.problem_with_cases(folder) or loose.describe(folder, folder)
        ).problem

    def expanded(self, word: str) -> Path | None:
        from popzero.problems.targets.nearby import expanded

        return expanded(word, self.workspace) if re.fullmatch(r"\w[\w-]*", word) else None

    def in_folder(self, folder: Path) -> list[Solution | Skipped]:
        """The sources that lie in this very folder."""
        return self._loading(self._tree.read(folder))

    def variants(self, name: str) -> list[Solution]:
        """All the solutions of one problem in the workspace."""
        return self._load(native.describe(self.workspace.root, name)).solutions(self._languages)

    def require_cases(self, solutions: Sequence[Solution]) -> None:
        if not any(solution.problem.cases for solution in solutions):
            problem = solutions[0].problem
            remedy = "name their folder with --cases"
            if problem.folder.parent.name == "cases" or problem.url or problem.new_cases[1]:
                remedy = f"use `popzero add {problem.name}`"
            if problem.missing_program:
                raise UserError(
                    f"{problem.name} is interactive, and has no cases in {shown(problem.folder)}\n"
                    "try `popzero run --replay`, "
                    "play the judge with `popzero exec`, or use `popzero new --interactor`"
                )
            folder = self.selection.cases_folder or problem.folder
            if not folder.exists() and folder.parent == solutions[0].path.parent:
                folder = folder.parent
            raise UserError(
                f"no cases in {shown(folder)}; put pairs such as 1.in and 1.out there, or {remedy}"
            )

    @cached_property
    def _tree(self) -> "Tree":
        from popzero.problems.search.tree import Tree  # a problem in a workspace needs none of it

        return Tree(self.workspace)

    def _everything(self) -> list[Solution | Skipped]:
        here, workspace = Path.cwd(), self.workspace
        if workspace.exists and here.is_relative_to(workspace.root):
            return self.search(workspace.root)
        # judge.py falls back on its own workspace.
        found = (
            [] if workspace.exists and workspace.root.is_relative_to(here) else self.search(here)
        )
        if workspace.exists and not any(
            isinstance(one, Solution) or one.is_broken or one.is_gap for one in found
        ):
            return self.search(workspace.root)
        return found

    def _resolve(self, target: str) -> Sequence[Solution | Skipped]:
        workspace, path = self.workspace, Path(os.path.abspath(target))
        homes = workspace.solutions, workspace.cases
        if workspace.exists and path in (workspace.root, *homes):
            return self.search(workspace.root)
        if os.path.isfile(path) and not workspace.has_problem(target):
            if path.suffix in (".in", ".ans") and not language_of(path, self._languages):
                raise UserError(
                    f"{target} is a case, not a solution; pick it with --case {path.stem}, "
                    f"or use `popzero exec SOLUTION {target}`"
                )
            return self._unless_broken(path, lambda: [self._from_file(path, target).as_named()])
        if workspace.exists and path.is_dir():
            inside = (path.relative_to(one) for one in homes if path.is_relative_to(one))
            target = next(inside, Path(target)).as_posix()
        name, _, variant = target.replace(os.sep, "/").rstrip("/").partition("/")
        if workspace.has_problem(name):
            return self._in_workspace(name, variant)
        if (
            workspace.exists
            and path.parent.parent == workspace.solutions
            and any(path.parent.glob(f"{glob.escape(path.name)}.*"))
        ):
            return self._in_workspace(path.parent.name, path.name)  # from inside its folder
        if os.path.isdir(path):
            if package := self._find_above(path, lambda one: one.is_package and _under(path, one)):
                return self._inside_package(package, path)
            if found := self.search(path):
                return found
            raise UserError(f"{target} is a folder with no solution and no case in it")
        if named := self._with_stem(path):
            return named
        if not path.suffix and not os.path.isabs(target) and (longer := self.expanded(name)):
            return self._resolve(str(longer / variant))
        if path.suffix or os.path.isabs(target) or not workspace.exists:
            nearby = os.listdir(path.parent) if os.path.isdir(path.parent) else []
            raise UserError(f"no file '{target}'; {suggest(path.name, nearby)}")
        for problem in native.problem_names(workspace.root):
            if any((workspace.solutions / problem).glob(f"{glob.escape(name)}.*")):
                raise UserError(f"no problem '{name}'; a variant is written {problem}/{name}")
        raise self._no_problem(name)

    def _inside_package(self, package: Description, folder: Path) -> list[Solution | Skipped]:
        solutions = self._load(package).solutions(self._languages)
        if folder.parent != package.folder:  # it is not the folder of all the solutions
            solutions = [solution.as_named() for solution in solutions]
        found: list[Solution | Skipped] = [*solutions, *package.left_out]
        return [entry for entry in found if entry.path.is_relative_to(folder)]

    def _in_workspace(self, name: str, rest: str) -> Sequence[Solution | Skipped]:
        """`rest` is a variant, or a path to problems that lie deeper."""
        home = self.workspace.solutions / name
        if rest and (home / rest).is_dir() and not any(home.glob(f"{glob.escape(rest)}.*")):
            return self.search(home / rest)
        name, _, variant = f"{name}/{rest}".rpartition("/")
        if not native.problem_at(self.workspace.solutions / name, self._languages):
            found = self._with_stem(home / rest) if rest else self.search(home) * home.is_dir()
            if any(isinstance(one, Solution) for one in found):
                return found
        return self._unless_broken(home, lambda: self._pick(name, variant))

    def _with_stem(self, path: Path) -> Sequence[Solution | Skipped]:
        """The name of a problem, or of a source without its suffix."""
        if not any(path.parent.glob(f"{glob.escape(path.name)}.*")):
            return []
        found = self.in_folder(path.parent)
        solutions = [one for one in found if isinstance(one, Solution)]
        named = [one for one in solutions if one.problem.name == relative(path)]
        named = named or [one.as_named() for one in solutions if one.path.stem == path.name]
        files = [one.path for one in found if one.path.stem == path.name and one.path.is_file()]
        return named or [self._from_file(file, shown(file)).as_named() for file in files]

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
        return [solution.as_named() for solution in picked] if variant else picked

    def _require_problem(self, name: str) -> None:
        self.workspace.require()
        if not self.workspace.has_problem(name) and not native.cases_for(
            self.workspace.solutions / name
        ):
            raise self._no_problem(name)

    def _no_problem(self, name: str) -> UserError:
        hint = suggest(name, native.problem_names(self.workspace.root))
        return UserError(f"no problem or file '{name}'; {hint}")

    def search(self, folder: Path) -> list[Solution | Skipped]:
        return self._loading(self._tree.search(folder))

    def _loading(self, found: Sequence[Description | Skipped]) -> list[Solution | Skipped]:
        """A problem that is broken is left out, and does not stop the rest."""
        loaded: list[Solution | Skipped] = []
        for one in found:
            try:
                loaded += (
                    [one]
                    if isinstance(one, Skipped)
                    else self._load(one).solutions(self._languages)
                )
            except (UserError, OSError) as error:
                assert isinstance(one, Description)
                paths = [path for path in one.solutions.values() if isinstance(path, Path)]
                if not paths and one.solutions_folder:
                    paths = find_variants(one.solutions_folder, self._languages)
                paths = paths or [one.folder]
                loaded += [Skipped.because_of(path, error) for path in paths]
        return loaded

    def _unless_broken(
        self, path: Path, load: Callable[[], list[Solution]]
    ) -> Sequence[Solution | Skipped]:
        try:
            return load()
        except BrokenProblem as error:
            return [Skipped.because_of(path, error)]

    def _from_file(self, path: Path, target: str) -> Solution:
        if own := native.problem_of(path.parent):  # its neighbours are not read
            return self._load(own).solution(path, target)
        if found := self._find_above(path, lambda one: one.name_of(path)):
            return self._load(found).solution(path, target)
        cases = self.selection.cases_folder or loose.cases_beside(path)
        if not cases.is_dir() and (package := self._package_at(path.parent)):
            return self._load(package).solution(path, target)
        found = native.problem_with_cases(cases)
        paired = None if found or self.selection.cases_folder else self._paired(path, cases)
        loaded = self._load(found or paired or loose.describe(path.parent, cases))
        if not found and path in (
            loaded.problem.programs.checker,
            loaded.problem.programs.interactor,
        ):
            raise UserError(f"{target} would be its own judge; rename it, or move the cases")
        return loaded.solution(path, target)

    def _paired(self, path: Path, usual: Path) -> Description:
        """A problem in the current folder is named for its folder of cases, such as `tests`."""
        try:
            found = self._tree.problem_of(path, usual)
        except UserError as error:
            raise BrokenProblem(str(error)) from None
        if found.cases_folder == found.folder == usual and path.parent == Path.cwd():
            return found._replace(name=usual.name)
        return found

    def _find_above(self, path: Path, fits: Callable[[Description], object]) -> Description | None:
        for folder in path.parents:
            try:
                if found := next(filter(fits, self._describe(folder)), None):
                    return found
            except UserError as error:
                if not self.selection.cases_folder and _is_in_a_package(path, folder):
                    raise _refusal(folder, error) if isinstance(error, LeftOut) else error from None
        return None

    def _describe(self, folder: Path) -> list[Description]:
        if folder not in self._described:
            layout = None if is_workspace(folder) else layout_of(folder)
            self._described[folder] = (
                read_in_place(layout, folder, self._languages) if layout else []
            )
        return self._described[folder]

    def _load(self, found: Description) -> LoadedProblem:
        if (cases := self.selection.cases_folder) and (package := self._package_at(cases)):
            return self._in_package(found, package)
        if cases:
            folder = cases if (cases / "problem.toml").is_file() else found.folder
            found = found._replace(cases={}, cases_folder=cases, folder=folder, new_cases=None)
        return self._loaded_once(found)

    def _package_at(self, folder: Path) -> Description | None:
        try:
            return next((one for one in self._describe(folder) if one.is_package), None)
        except LeftOut as error:
            raise _refusal(folder, error) from None

    def _in_package(self, found: Description, package: Description) -> LoadedProblem:
        """What a package expects of its own solutions says nothing about any others."""
        loaded = self._loaded_once(package)
        if found.is_package and found.folder == package.folder:
            return loaded
        return LoadedProblem(loaded.problem, found, {**loaded.settings, "expect": {}})

    def _loaded_once(self, found: Description) -> LoadedProblem:
        # Loose files from several folders meet in one problem when they share their cases.
        key = (
            found.name,
            found.folder,
            found.cases_folder,
            *found.cases.items(),
            repr(found.settings),
        )
        if key not in self._loaded:
            try:
                self._loaded[key] = load_problem(found, self.workspace, self.selection.flags)
            except UserError as error:
                raise BrokenProblem(str(error)) from None
            missing = [entry for entry in found.left_out if entry.reason is Reason.MISSING_CASE]
            self._missing_cases[self._loaded[key].problem] = missing
        return self._loaded[key]._replace(description=found)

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
                problem = problem._replace(cases=tuple(cases), subtasks=None)
            partial = patterns or self.selection.cases_folder not in (None, problem.folder)
            for solution in group:
                # An expected failure may lie among the cases that were left out.
                expected = (*solution.expected, Verdict.AC) if partial else solution.expected
                expected = tuple(dict.fromkeys(expected))
                score = None if partial else solution.expected_score
                solutions.append(
                    solution._replace(problem=problem, expected=expected, expected_score=score)
                )
        return solutions


def _refusal(package: Path, error: LeftOut) -> UserError:
    return UserError(f"{shown(package)} is refused: {error}")


def _is_in_a_package(path: Path, package: Path) -> bool:
    """Whether it is one of the package's own solutions. Any other file can do without it."""
    return path.relative_to(package).parts[0] in ("submissions", "solutions", "sol")


def _under(folder: Path, found: Description) -> bool:
    paths = [*found.solutions.values(), *(entry.path for entry in found.left_out)]
    return any(isinstance(path, Path) and path.is_relative_to(folder) for path in paths)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or name.startswith(f"{pattern}/") or fnmatch.fnmatchcase(name, pattern)


def _named_apart(solutions: list[Solution]) -> list[Solution]:
    names = Counter(solution.name for solution in solutions)
    return [
        one if names[one.name] == 1 else one._replace(name=shown(one.path)) for one in solutions
    ]
