"""The solution that the user is working on, when they name none or name several."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from popzero.config.template import Templates
from popzero.errors import UserError
from popzero.files import relative
from popzero.fingerprint import stamp_of
from popzero.layouts.description import NO_CASES
from popzero.model import Solution
from popzero.targets.catalog import Catalog
from popzero.targets.nearby import folder_in_use


def saved_last(catalog: Catalog, with_templates: bool = False) -> str | None:
    """The target for the newest solution in or below the current folder. It need have no case."""
    targets = {}
    for one in catalog.search(folder_in_use(catalog.workspace)):
        if isinstance(one, Solution):
            targets[one.path] = one.target
        elif (one.reason == NO_CASES or one.is_ambiguous or one.is_error) and one.path.is_file():
            targets[one.path] = relative(one.path)
    return _newest(targets if with_templates else _written(targets, catalog))


def saved_last_in_this_problem(catalog: Catalog) -> str | None:
    """None unless the current folder is one problem's own."""
    folder = folder_in_use(catalog.workspace)
    found = [one for one in catalog.in_folder(folder) if isinstance(one, Solution)]
    if {one.problem.name.rpartition("/")[2] for one in found} != {folder.name}:
        return None
    return _newest(_written({one.path: one.target for one in found}, catalog))


def narrowed(target: str, catalog: Catalog) -> str | None:
    """One of several, if the others are templates, brute forces, or the same in other languages."""
    with contextlib.suppress(UserError):  # the command itself says what is wrong
        if len(found := catalog.solutions([target])) > 1:
            written = _written({one.path: one.target for one in found}, catalog)
            return (
                _newest(written) if len({path.with_suffix("") for path in written}) == 1 else None
            )
    return None


def _written(targets: Mapping[Path, str], catalog: Catalog) -> Mapping[Path, str]:
    templates = Templates(catalog.workspace)
    own = {
        path: one for path, one in targets.items() if not path.stem.startswith("brute")
    } or targets
    return {path: one for path, one in own.items() if not templates.made(path)} or own


def _newest(targets: Mapping[Path, str]) -> str | None:
    return targets[max(targets, key=lambda path: stamp_of(str(path))[1:2])] if targets else None
