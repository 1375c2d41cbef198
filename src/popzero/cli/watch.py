"""`run --watch`: judge, wait for a save, and judge what it affects."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import watchfiles

from popzero.cli import console, options
from popzero.errors import UserError, explain
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution
from popzero.targets import Catalog

Run = Callable[[Sequence[Solution], Toolchain, argparse.Namespace], int]
_SUFFIXES = {".toml", ".h", ".hpp", ".in", ".out", ".ans"}  # besides those of the languages


def watch(args: argparse.Namespace, run: Run) -> NoReturn:
    if args.json:
        raise UserError("--json prints one document, and --watch never ends; use one of them")
    catalog = options.catalog_of(args)
    solutions = catalog.solutions(args.targets)
    started = False
    # The first, empty batch comes once the watcher is ready, so that no save can be missed.
    for batch in watchfiles.watch(
        *_folders(catalog, solutions, everything=not args.targets),
        yield_on_timeout=True,
        rust_timeout=100,
        ignore_permission_denied=True,
    ):
        saved = {Path(path) for _, path in batch if _matters(Path(path), catalog, solutions)}
        if started and not saved:
            continue
        if console.is_terminal(sys.stdout):
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            catalog = options.catalog_of(args)
            solutions = catalog.solutions(args.targets)
            run(
                _affected(solutions, saved) if started else solutions,
                catalog.workspace.toolchain,
                args,
            )
        except (UserError, OSError) as error:  # the next save may mend it
            console.fail(explain(error))
        console.show([console.screen().paint("waiting for a save; Ctrl-C ends", "dim")])
        started = True
    raise KeyboardInterrupt


def _folders(catalog: Catalog, solutions: Sequence[Solution], everything: bool) -> set[Path]:
    workspace = catalog.workspace
    places = {catalog.selection.cases_folder, *workspace.toolchain.libraries}
    places |= {workspace.solutions, workspace.cases} if everything else set()
    places.add(workspace.root / "pyproject.toml")
    for one in solutions:
        places |= {one.path.parent, one.problem.folder}
        places |= {
            path.parent
            for path in (one.problem.programs.checker, one.problem.programs.interactor)
            if path
        }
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
