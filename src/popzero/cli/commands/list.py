"""Show what `run` would judge, and what it would leave out and why. Nothing is built or written.

examples:
  popzero list
  popzero list abc300 --json
"""

from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import Shared
from popzero.core.files import relative
from popzero.core.model import Solution, group_by
from popzero.core.words import count
from popzero.problems.skipped import Skipped
from popzero.report.run_json import FORMAT, skipped_document
from popzero.report.text import Screen, Tone, printable


class Options(NamedTuple):
    targets: list[str] = Shared.targets
    exclude: list[str] = Shared.exclude
    cases: str | None = Shared.cases
    json: bool = Shared.json


def execute(options: Options, context: Context) -> int:
    found = context.resolver(cases=options.cases).many(options.targets, options.exclude)
    problems = group_by(found.solutions, lambda solution: solution.problem)
    if options.json:
        skipped = skipped_document(found.skipped)
        console.show_json(
            {"format": FORMAT, "problems": [*map(_document, problems)], "skipped": skipped}
        )
    else:
        console.show(_lines(problems, found.skipped, console.screen()))
    for error in found.errors:
        console.fail(error)
    return 2 if found.errors else 0


def _document(solutions: list[Solution]) -> dict[str, object]:
    problem = solutions[0].problem
    return {
        "problem": problem.name,
        "solutions": [relative(solution.path) for solution in solutions],
        "cases": len(problem.cases),
        "time_limit": problem.limits.cpu_s,
        "memory_limit": problem.limits.memory_mib,
        "url": problem.page.url or None,
    }


def _lines(problems: list[list[Solution]], skipped: list[Skipped], screen: Screen) -> list[str]:
    """Lines are never cut or wrapped, so that grep finds any name."""
    lines = []
    for solutions in problems:
        problem = solutions[0].problem
        names = ", ".join(solution.name for solution in solutions)
        cases = count(len(problem.cases), "case")
        lines.append(
            screen.paint(printable(problem.name), "bold") + printable(f": {names}; {cases}")
        )
    if skipped:
        lines += ["", "left out:"]
    for entry in skipped:
        explanation = screen.paint(printable(entry.explanation), _tone_of(entry))
        lines.append(f"  {printable(relative(entry.path))}: {explanation}")
    found = f"{count(sum(map(len, problems)), 'solution')} of {count(len(problems), 'problem')}"
    closing = f"{found}; {count(len(skipped), 'path')} left out"
    if gaps := sum(entry.is_gap for entry in skipped):
        closing += f", of which {gaps} would make a run INCOMPLETE"
    return [*lines, "", closing]


def _tone_of(skipped: Skipped) -> Tone:
    if skipped.is_broken:
        return "bad"
    return "warn" if skipped.is_gap else "dim"
