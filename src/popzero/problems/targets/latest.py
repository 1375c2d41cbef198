"""The solution that the user is working on, when they name none or name several."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.files import relative
from popzero.core.fingerprint import stamp_of
from popzero.core.model import Solution
from popzero.languages.table import language_of
from popzero.problems.config.template import Templates
from popzero.problems.roles import Role, role_in_name
from popzero.problems.skipped import Reason
from popzero.problems.targets.catalog import Catalog
from popzero.problems.targets.nearby import folder_in_use

_MAY_BE_MEANT = (Reason.NO_CASES, Reason.SCRATCH_FILE, Reason.AMBIGUOUS, Reason.BROKEN)


def saved_last(catalog: Catalog, with_templates: bool = False) -> str | None:
    """The target for the newest solution in or below the current folder. It need have no case."""
    targets = {}
    for one in catalog.search(folder_in_use(catalog.workspace)):
        if isinstance(one, Solution):
            targets[one.path] = one.target
        elif (one.reason in _MAY_BE_MEANT) and language_of(
            one.path, catalog.workspace.toolchain.languages
        ):
            targets[one.path] = relative(one.path)
    if with_templates:
        return _newest(_without_brute_forces(targets) or targets)
    if targets and not _without_brute_forces(targets):
        raise UserError(f"{_newest(targets)} is a brute force; name it, if that is what you mean")
    return _newest(_written(targets, catalog))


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
    own = _without_brute_forces(targets)
    return {path: one for path, one in own.items() if not templates.made(path)} or own


def _without_brute_forces(targets: Mapping[Path, str]) -> Mapping[Path, str]:
    return {path: target for path, target in targets.items() if not _is_a_brute_force(path)}


def _is_a_brute_force(path: Path) -> bool:
    return role_in_name(path.name) is Role.BRUTE_FORCE and path.stem != path.parent.name


def _newest(targets: Mapping[Path, str]) -> str | None:
    return targets[max(targets, key=lambda path: stamp_of(str(path))[1:2])] if targets else None
