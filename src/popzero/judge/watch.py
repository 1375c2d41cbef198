"""`run --watch`: waiting for a save, and finding the solutions that it affects."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import watchfiles

from popzero.core import files
from popzero.core.fingerprint import (
    Dependencies,
    Guard,
    changed_since,
    is_under,
    stamp_of,
    stamps_at,
    stamps_of,
)
from popzero.core.model import Solution
from popzero.languages.program import Program
from popzero.languages.table import language_of
from popzero.problems.skipped import Reason
from popzero.problems.targets.catalog import Catalog
from popzero.problems.targets.found import Found

_SUFFIXES = {".toml", ".h", ".hpp", ".in", ".out", ".ans"}  # besides those of the languages


class Watcher:
    def __init__(
        self,
        open_catalog: Callable[[], Catalog],
        select: Callable[[Catalog], Found],
        everything: bool,
    ) -> None:
        self._open_catalog, self._select = open_catalog, select
        self._catalog = open_catalog()
        self._solutions, skipped = select(self._catalog)
        self._folders = _folders(self._catalog, self._solutions, everything)
        self._folders |= {one.path.parent for one in skipped if one.reason is Reason.UNTOUCHED}
        self._dependencies: dict[Path, Dependencies] = {}  # of each program, when it last built
        self._elsewhere = Guard()  # their files outside the watched folders, which are polled
        self._started_ns = self._ended_ns = time.time_ns()

    def saves(self) -> Iterator[set[Path]]:
        """The files of each save. The first set is empty, and means that watching has started."""
        is_first = True
        for batch in watchfiles.watch(
            *self._folders, yield_on_timeout=True, rust_timeout=100, ignore_permission_denied=True
        ):
            changed = {Path(path) for _, path in batch}
            saved = {path for path in changed if self._matters(path)} | self._poll()
            if saved or is_first:
                self._started_ns = time.time_ns()
                yield set() if is_first else saved
                self._ended_ns, is_first = time.time_ns(), False

    def select(self, saved: set[Path]) -> tuple[Catalog, Found]:
        """Read the settings again, and pick the solutions to judge."""
        self._catalog = self._open_catalog()
        found = self._select(self._catalog)
        self._solutions = found.solutions
        picked = {one for path in saved for one in self._affected(path)}
        solutions = [one for one in found.solutions if one in picked or not saved]
        return self._catalog, found._replace(solutions=solutions)

    def note(self, programs: Iterable[Program]) -> None:
        """Learn what the programs that were just built depend on."""
        self._dependencies |= {program.path: program.dependencies for program in programs}
        every = self._dependencies.values()
        paths = {os.path.normpath(path) for one in every for path in one.files}
        outside = [
            path for path in paths if not any(is_under(path, str(one)) for one in self._folders)
        ]
        self._elsewhere = Guard(stamps_at(outside, self._started_ns))

    def _poll(self) -> set[Path]:
        before = self._elsewhere.stamps
        self._elsewhere = Guard(stamps_of(before))
        return {Path(path) for path in before if before[path] != self._elsewhere.stamps[path]}

    def _matters(self, path: Path) -> bool:
        """Whether to judge again. Logs and reports are ignored, or judging would never stop."""
        toolchain = self._catalog.workspace.toolchain
        if any(map(path.is_relative_to, toolchain.cache.candidates)):
            return False
        if (
            path.suffix == ".prob"
            or self._readers(path)
            or path in {one.path for one in self._solutions}
        ):
            return True
        if path.name.startswith((".", "#")):
            return False
        if path.suffix in _SUFFIXES or language_of(path, toolchain.languages):
            return True
        folders = {
            self._catalog.selection.cases_folder,
            *(one.problem.folder for one in self._solutions),
        }
        return bool(
            (folders - {one.path.parent for one in self._solutions}).intersection(path.parents)
        )

    def _readers(self, path: Path) -> set[Path]:
        """The programs that read this file, or that may now find it in place of another."""
        is_users_save = changed_since(stamp_of(str(path)), self._ended_ns)
        return {
            program
            for program, found in self._dependencies.items()
            if str(path) in map(os.path.normpath, found.files)
            or any(
                os.path.relpath(path, one) in found.names
                for one in found.search_path
                if is_under(str(path), one)
            )
            or (is_users_save and _may_read(program, found, path))
        }

    def _affected(self, path: Path) -> list[Solution]:
        """The solutions that read the file, or else those of its problem, or else all."""
        readers, everything = self._readers(path) | {path}, self._solutions
        if using := [one for one in everything if readers & {one.path, *one.problem.programs}]:
            unbuilt = [one for one in everything if one.path not in self._dependencies]
            return using if any(one.path == path for one in using) else using + unbuilt
        near = [
            one for one in everything if {one.path.parent, one.problem.folder} & {*path.parents}
        ]
        return near or everything


def _may_read(program: Path, found: Dependencies, path: Path) -> bool:
    """Whether the file is in a folder where reads are not tracked, and the source names it."""
    if not any(is_under(str(path), one) for one in (*found.folders, *found.run_folders)):
        return False
    return program.is_file() and os.fsencode(path.name) in files.head(program, 1 << 20)


def _folders(catalog: Catalog, solutions: Sequence[Solution], everything: bool) -> set[Path]:
    workspace = catalog.workspace
    places = {catalog.selection.cases_folder, *workspace.toolchain.libraries}
    if everything:
        places |= {workspace.solutions, workspace.cases} if workspace.exists else {workspace.root}
    places.add(workspace.root / "pyproject.toml")
    for one in solutions:
        places |= {one.path.parent, one.problem.folder, one.problem.new_cases[0]}
        judges = one.problem.programs.checker, one.problem.programs.interactor
        places |= {path.parent for path in judges if path}
    return {place for place in places if place and place.exists()}
