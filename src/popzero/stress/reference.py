"""Choosing the solution that a stress test trusts."""

import glob
import os
from pathlib import Path

from popzero.core.errors import UserError
from popzero.core.files import shown
from popzero.core.model import Solution
from popzero.languages.table import language_of
from popzero.problems import roles
from popzero.problems.config.template import Templates
from popzero.problems.roles import Role
from popzero.problems.targets.catalog import Catalog


def with_reference(
    catalog: Catalog, solution: Solution, against: str | None, is_slowest: bool
) -> Solution:
    """Choose the reference. Without one, a search finds only crashes and exceeded limits.

    An interactive problem needs no reference.
    """
    problem, target = solution.problem, solution.target
    reference = _resolve(catalog, solution, against) if against else problem.programs.reference
    if not (reference or is_slowest):  # a brute force cannot answer the largest inputs
        reference = _brute_force_beside(solution, catalog)
    if not problem.uses_answers or not reference:
        reference = None
    elif Templates(catalog.workspace).made(reference):
        if not is_slowest:
            raise UserError(
                f"{shown(reference)} is an untouched template; write the reference in it"
            )
        reference = None
    elif not is_slowest and reference.samefile(solution.path):
        raise UserError(
            f"{target} is itself the reference; name another solution with --against TARGET"
        )
    return solution._replace(problem=problem.with_reference(reference))


def _brute_force_beside(solution: Solution, catalog: Catalog) -> Path | None:
    """For a.py, a_brute.py comes before brute.py, and b_brute.py is never taken."""
    path, languages = solution.path, catalog.workspace.toolchain.languages
    sources = [
        other.name
        for other in path.parent.iterdir()
        if other != path and other.is_file() and language_of(other, languages)
    ]
    own = roles.own_program(Role.BRUTE_FORCE, path.name, sources)
    found = own or roles.shared_program(Role.BRUTE_FORCE, sources)
    return path.with_name(found[0]) if found else None


def _resolve(catalog: Catalog, solution: Solution, against: str) -> Path:
    """A bare name, such as `naive`, may be a variant of the same problem."""
    name = solution.problem.name
    if os.path.isfile(against):
        return Path(os.path.abspath(against))
    if catalog.workspace.has_problem(name):
        for variant in catalog.variants(name):
            if against in (variant.path.name, variant.path.stem):
                return variant.path
    beside = (
        sorted(solution.path.parent.glob(f"{glob.escape(against)}.*"))
        if against.isidentifier()
        else []
    )
    sources = [path for path in beside if language_of(path, catalog.workspace.toolchain.languages)]
    if len(sources) == 1 and not catalog.workspace.has_problem(against):
        return sources[0]
    return catalog.solution(against).path
