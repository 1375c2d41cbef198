"""Choosing the solution that a stress test trusts."""

from popzero.core.errors import UserError
from popzero.core.files import shown
from popzero.core.model import Solution
from popzero.problems.config.template import Templates
from popzero.problems.targets.resolver import Resolver


def with_reference(
    resolver: Resolver, solution: Solution, against: str | None, is_slowest: bool
) -> Solution:
    """Choose the reference. Without one, a search finds only crashes and exceeded limits.

    An interactive problem needs no reference.
    """
    problem, target = solution.problem, solution.target
    reference = resolver.peer(solution, against) if against else problem.programs.reference
    if not (reference or is_slowest):  # a brute force cannot answer the largest inputs
        reference = resolver.brute_force_for(solution)
    if not problem.uses_answers or not reference:
        reference = None
    elif Templates(resolver.workspace).made(reference):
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
