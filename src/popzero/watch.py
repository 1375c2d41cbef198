"""`run --watch`: waiting for a save, and finding the solutions that it affects."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import watchfiles

from popzero.model import Solution
from popzero.targets import Catalog

Selected = tuple[Catalog, Sequence[Solution]]
_SUFFIXES = {".toml", ".h", ".hpp", ".in", ".out", ".ans"}  # besides those of the languages


def watch(
    open_catalog: Callable[[], Catalog], targets: Sequence[str]
) -> Iterator[Callable[[], Selected]]:
    """Yields at the start and after each save. Call what it yields to read the settings again."""
    catalog = open_catalog()
    solutions = catalog.solutions(targets)

    def select(saved: set[Path]) -> Selected:
        nonlocal catalog, solutions
        catalog = open_catalog()
        solutions = catalog.solutions(targets)
        return catalog, _affected(solutions, saved) if saved else solutions

    started = False
    # The first, empty batch comes once the watcher is ready, so that no save can be missed.
    for batch in watchfiles.watch(
        *_folders(catalog, solutions, everything=not targets),
        yield_on_timeout=True,
        rust_timeout=100,
        ignore_permission_denied=True,
    ):
        saved = {Path(path) for _, path in batch if _matters(Path(path), catalog, solutions)}
        if saved or not started:
            yield partial(select, saved if started else set())
        started = True


def _folders(catalog: Catalog, solutions: Sequence[Solution], everything: bool) -> set[Path]:
    workspace = catalog.workspace
    places = {catalog.selection.cases_folder, *workspace.toolchain.libraries}
    places |= {workspace.solutions, workspace.cases} if everything else set()
    places.add(workspace.root / "pyproject.toml")
    for one in solutions:
        places |= {one.path.parent, one.problem.folder}
        judges = one.problem.programs.checker, one.problem.programs.interactor
        places |= {path.parent for path in judges if path}
    return {place for place in places if place and place.exists()}


def _matters(path: Path, catalog: Catalog, solutions: Sequence[Solution]) -> bool:
    """Not a log or a report that lands beside the solution, or judging would never stop."""
    if path.name.startswith((".", "#")) or path.is_relative_to(catalog.workspace.toolchain.cache):
        return False
    languages = catalog.workspace.toolchain.languages
    if path.suffix in _SUFFIXES or any(path.suffix in row.suffixes for row in languages):
        return True
    folders = {catalog.selection.cases_folder, *(one.problem.folder for one in solutions)}
    folders -= {one.path.parent for one in solutions}
    return path in {one.path for one in solutions} or bool(folders.intersection(path.parents))


def _affected(solutions: Sequence[Solution], saved: set[Path]) -> Sequence[Solution]:
    """A variant's save affects only itself, a case's its problem, and a library's everything."""
    picked: set[Solution] = set()
    for path in saved:
        itself = {one for one in solutions if one.path == path}
        near = {one for one in solutions if {one.path.parent, one.problem.folder} & {*path.parents}}
        picked |= itself or near or set(solutions)
    return [one for one in solutions if one in picked]
