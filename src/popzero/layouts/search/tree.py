"""Walking a tree of folders, and pairing each source with its cases or saying why it has none."""

import os
import re
import shutil
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from popzero.config.settings import Settings, problem_keys_of, read_workspace_settings
from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.files import relative
from popzero.languages.table import BASH, language_of
from popzero.layouts import native, pairing
from popzero.layouts.description import NO_CASES, Ambiguous, Description, LeftOut, Skipped
from popzero.layouts.load import find_variants
from popzero.layouts.loose import USUAL_CASE_FOLDERS
from popzero.layouts.search import by_name, neighbours, roles, shared, tool_files
from popzero.layouts.search.folder import Folder
from popzero.layouts.table import layout_of, read_in_place
from popzero.model import group_by

Discovery = Description | Skipped
_SOURCE_FOLDER = re.compile(r"(?i)src|py(thon ?3?)?|c|cpp|c\+\+|java|rust|go|js|javascript|kotlin")
_KNOWN_HIDDEN = (".git", ".hg", ".cph", ".popzero", ".verify-helper", "__pycache__")


class Tree:
    """It reads names and the start of sources. It builds, runs and writes nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._languages = workspace, workspace.toolchain.languages
        self._has_tool = cache(shutil.which)
        self._at = Folder.first(workspace.root, self._languages).at
        self._settings: dict[Path, Settings] = {workspace.settings_folder: workspace.settings}

    def search(self, top: Path) -> list[Discovery]:
        """The problems in and below a folder, and then the cases that none of them uses."""
        walked: list[Folder] = []
        found = list(self._walk(self._at(top), walked))
        return [
            *found,
            *_unused_cases(walked, [one for one in found if isinstance(one, Description)]),
        ]

    def read(self, path: Path) -> list[Discovery]:
        """The problems whose solutions are directly in this folder."""
        folder = self._at(path)
        own = native.problem_of(path)
        if own and (variants := {one.name: one for one in find_variants(path, self._languages)}):
            if not path.is_relative_to(self._workspace.solutions):  # it is in another workspace
                own = own._replace(name=relative(path), solutions=variants)
            others = [name for name in folder.sources if name not in variants]
            return [
                self._in_its_project(own, folder),
                *(Skipped(path / name, "a helper") for name in others),
            ]
        paired: dict[str, Description] = {}
        skipped: list[Discovery] = []
        for source in folder.sources:
            try:
                paired[source] = self._pair(folder, source)
            except (UserError, OSError) as error:
                skipped.append(Skipped.because_of(path / source, error))
        return [*self._problems(folder, paired), *skipped]

    def problem_of(self, path: Path) -> Description | None:
        """For a file that the user named: it is a solution, whatever it looks like."""
        folder = self._at(path.parent)
        try:
            paired = {path.name: self._find_cases(folder, path.name, is_named=True)}
        except LeftOut as error:
            if str(error) != NO_CASES:
                raise UserError(f"{relative(path)}: {error}") from None
            is_flat = by_name.is_split(folder, folder) or tool_files.cph_files(folder)
            if not is_flat or not folder.folders.isdisjoint(USUAL_CASE_FOLDERS):
                return None
            paired = {path.name: _named_for_source(_flat(folder, path.name), folder, path.name)}
        return self._problems(folder, paired)[0]

    def _walk(self, folder: Folder, walked: list[Folder]) -> Iterator[Discovery]:
        path, names = folder.path, folder.files | folder.folders
        if folder.error:
            yield Skipped.because_of(path, folder.error)
        elif {"solutions", "cases"} <= folder.folders:
            yield from self._walk(folder.child("solutions"), walked)
            unsolved = folder.child("cases").folders - folder.child("solutions").folders
            walked += [folder.child("cases").child(name) for name in sorted(unsolved)]
            yield from self._beside_a_workspace(folder, walked)
        elif layout := layout_of(path, names=names):
            try:
                for one in read_in_place(layout, path, self._languages):
                    yield from _with_what_is_left_out(one)
            except (UserError, OSError) as error:
                yield Skipped.because_of(path, error)
        else:
            found = self.read(path)
            yield from found
            walked.append(folder)
            has_variants = any(isinstance(one, Description) and not one.solutions for one in found)
            for name in sorted(folder.folders.difference(_KNOWN_HIDDEN), key=pairing.natural_order):
                if reason := self._reason_to_leave_out(folder, name, has_variants):
                    yield Skipped(path / name, reason)
                else:
                    yield from self._walk(folder.child(name), walked)

    def _beside_a_workspace(self, root: Folder, walked: list[Folder]) -> Iterator[Discovery]:
        """The rest of a workspace. In the user's own workspace, only solutions/ is judged."""
        others = [
            one for one in root.children if one.name not in ("solutions", "cases", *root.links)
        ]
        others = [one for one in others if not roles.role_of_folder(one, root)]
        if root.path == self._workspace.root:
            reason = "it is outside solutions/; give its path to judge it"
            yield from (Skipped(one.path, reason) for one in others if one.holds_cases)
            yield from (Skipped(root.path / name, reason) for name in root.sources if root.cases)
        else:
            yield from self.read(root.path)
            yield from (found for one in others for found in self._walk(one, walked))

    def _reason_to_leave_out(self, folder: Folder, name: str, has_variants: bool) -> str:
        child = folder.child(name)
        reason = roles.role_of_folder(child, folder)
        if not reason and pairing.JUNK.fullmatch(name):
            reason = "a hidden folder"
        elif not reason and name in folder.links:
            reason = "a link to a folder; give its path to judge it"
        elif has_variants and not native.cases_for(child.path):
            reason = "a subfolder of a problem"
        return "" if not reason or native.problem_at(child.path, self._languages) else reason

    def _pair(self, folder: Folder, source: str) -> Description:
        """Raises LeftOut, with the reason, if the source is not judged."""
        try:
            found = self._find_cases(folder, source)
        except LeftOut as error:
            is_vague = str(error) == NO_CASES or isinstance(error, Ambiguous)
            role = roles.role_of(folder, source) if is_vague else ""
            raise (LeftOut(role) if role else error) from None
        row = language_of(path := folder.path / source, (BASH, *self._languages))
        if not row:
            raise LeftOut(f"no language has the suffix {path.suffix}; add one in pyproject.toml")
        if row.is_optional and not self._has_tool(row.tool):
            raise LeftOut(f"{row.tool} is not installed")
        if not (found.cases or found.cases_folder):
            raise LeftOut(NO_CASES)
        return found

    def _find_cases(self, folder: Folder, source: str, is_named: bool = False) -> Description:
        """Try each way to find the cases, the most certain first, and name the problem."""
        stem, role = roles.stem_of(source), "" if is_named else roles.role_by_name(folder, source)
        top, settings = self._project_of(folder)
        patterns = settings.get("cases", ())
        by_pattern = partial(by_name.by_pattern, folder, source, top=top)
        if role == roles.TEMPLATE and "-" not in stem:  # class-templates may be a problem
            raise LeftOut(role)
        own = (
            by_pattern([one for one in patterns if "{stem}" in one])
            or tool_files.from_marker(folder, source)
            or _joined(tool_files.from_cph(folder, source), by_name.near(folder, stem))
        )
        if not own and f"{Path(source).stem}.problem.toml" in folder.files:
            own = _flat(folder, source)
        has_answer = own and (not own.cases or any(pair.answer for pair in own.cases.values()))
        if own and (has_answer or not role):
            return _named_for_source(_with_shared_cases(own, folder), folder, source)
        if not is_named and roles.role_of(folder, source):
            # A problem may be called "generator", and then its cases' folder says so.
            far = by_name.far(folder, stem)
            return _named_for_source(
                _required(far if far and far.cases_folder else None), folder, source
            )
        # A variant of a neighbour: a_old.cpp, or one that opens a.in.
        for base in (roles.without_variant(stem), neighbours.case_opened_by(folder, source)):
            if base not in ("", stem) and (own := by_name.near(folder, base)):
                first = next((one for one in folder.sources if roles.stem_of(one) == base), source)
                return _named_for_source(own, folder, first)
        task, stated = tool_files.atcoder_task(folder)
        common = by_pattern([one for one in patterns if "{stem}" not in one])
        is_stated = common or task
        common = common or shared.cases_of(folder, stated)
        if not common and (far := by_name.far(folder, stem)):
            return _named_for_source(far, folder, source)
        common = common or self._of_parent(folder)
        if common and (
            is_stated
            or roles.is_one_problem(folder)
            or neighbours.all_open_the_input(common, folder)
        ):
            return _named_for_folder(common._replace(settings=task), folder)
        if common and (far := by_name.far(folder, stem)):
            return _named_for_source(far, folder, source)
        if common and not is_named:
            raise Ambiguous(
                f"the cases in {shared.place_of(common)} may belong to another source; "
                "name the file to judge it, or add a problem.toml if they all solve one problem"
            )
        return _named_for_folder(_required(common), folder)

    def _of_parent(self, folder: Folder) -> Description | None:
        """A problem's solutions may lie in src/, or in a folder for each language."""
        parent = folder.upward[1:2]
        if _SOURCE_FOLDER.fullmatch(folder.name) and parent and not roles.solutions_in(parent[0]):
            if not all(
                _SOURCE_FOLDER.fullmatch(one.name)
                for one in parent[0].children
                if one.sources and not one.holds_cases
            ):
                return None  # c/ is a problem, beside a/ and b/
            return shared.cases_of(parent[0])
        return None

    def _problems(self, folder: Folder, paired: dict[str, Description]) -> list[Description]:
        """Sources with the same name for their problem, and the same cases, are its variants."""
        problems = []
        for alike in group_by(paired, lambda source: paired[source].name):
            first = paired[alike[0]]
            are_variants = all(paired[source] == first for source in alike)
            for sources in [alike] if are_variants else [[source] for source in alike]:
                found = paired[sources[0]]._replace(
                    name=first.name if are_variants else relative(folder.path / sources[0]),
                    solutions={source: folder.path / source for source in sources},
                    solutions_folder=folder.path,
                )
                found = neighbours.with_named_files(
                    neighbours.with_programs(found, folder, roles.stem_of(sources[0])),
                    folder,
                    sources,
                )
                problems.append(self._in_its_project(found, folder))
        return problems

    def _project_of(self, folder: Folder) -> tuple[Path, Settings]:
        """The nearest project's folder and settings. They may differ from those of this run."""
        for above in folder.upward:
            if "pyproject.toml" in above.files:
                if above.path not in self._settings:
                    self._settings[above.path] = read_workspace_settings(
                        above.path / "pyproject.toml"
                    )[0]
                if self._settings[above.path]:
                    return above.path, self._settings[above.path]
        return self._workspace.settings_folder, self._workspace.settings

    def _in_its_project(self, found: Description, folder: Folder) -> Description:
        settings = self._project_of(folder)[1]
        return (
            found
            if settings is self._workspace.settings
            else found._replace(project=problem_keys_of(settings))
        )


def _with_what_is_left_out(found: Description) -> Iterator[Discovery]:
    if found.solutions or not found.is_package:
        yield found
    elif not found.left_out:
        yield Skipped(found.folder, "a package with no solution; judge yours with --cases")
    yield from (Skipped(path, reason) for path, reason in found.left_out.items())


def _required(found: Description | None) -> Description:
    if found is None:
        raise LeftOut(NO_CASES)
    return found


def _joined(cph: Description | None, files: Description | None) -> Description | None:
    if cph and files and not cph.cases:
        return files._replace(settings=cph.settings, extras=cph.extras)
    if cph and files and not files.cases_folder:
        return cph._replace(cases={**cph.cases, **files.cases})
    return cph or files


def _with_shared_cases(own: Description, folder: Folder) -> Description:
    """If the folder holds one problem, add the cases in tests/ to the source's own cases."""
    has_tests = own.cases and not folder.folders.isdisjoint(USUAL_CASE_FOLDERS)
    common = shared.cases_of(folder) if has_tests and roles.is_one_problem(folder) else None
    if not common or not common.cases_folder:
        return own
    taken = {case.name for case in pairing.find_cases(common.cases_folder)}
    cases = {f"own/{name}" if name in taken else name: pair for name, pair in own.cases.items()}
    return common._replace(settings=own.settings, cases=cases, warnings=own.warnings)


def _flat(folder: Folder, source: str) -> Description:
    """A problem that shares its folder with others, and has no case yet."""
    return Description("", folder=folder.path, new_cases=(folder.path, f"{Path(source).stem}_"))


def _named_for_source(found: Description, folder: Folder, source: str) -> Description:
    stem = os.path.splitext(source)[0]
    if f"{stem}.problem.toml" in folder.files:
        found = found._replace(settings_file=folder.path / f"{stem}.problem.toml")
    if roles.is_generic(stem.casefold()) or roles.is_named_for(folder, stem):
        return _named_for_folder(found, folder)
    is_taken = stem in folder.folders and folder.child(stem).sources
    return found._replace(name=relative(folder.path / (source if is_taken else stem)))


def _named_for_folder(found: Description, folder: Folder) -> Description:
    name = relative(folder.path)
    return found._replace(name=folder.name if name == "." and not folder.has(folder.name) else name)


def _unused_cases(walked: list[Folder], problems: list[Description]) -> Iterator[Skipped]:
    used = {
        pair.input
        for one in problems
        for pair in one.cases.values()
        if isinstance(pair.input, Path)
    }
    whole = {one.cases_folder for one in problems}
    for folder in walked:
        if folder.path in whole or folder.path.parent in whole:
            whole.add(folder.path)
        elif not pairing.is_role_folder(folder.name):
            cases = [[folder.path / name for name in names] for names in folder.cases.values()]
            left = [paths[0] for paths in cases if used.isdisjoint(paths)]
            if left and len(left) == len(cases):
                yield Skipped(folder.path, "no solution uses the cases here")
            else:
                yield from (Skipped(path, "no solution uses this case") for path in left)
