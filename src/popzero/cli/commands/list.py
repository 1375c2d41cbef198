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
    problems = group_by(found.solutions, lambda one: one.problem)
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
        "solutions": [relative(one.path) for one in solutions],
        "cases": len(problem.cases),
        "time_limit": problem.limits.cpu_s,
        "memory_limit": problem.limits.memory_mib,
        "url": problem.page.url or None,
    }


def _lines(problems: list[list[Solution]], skipped: list[Skipped], screen: Screen) -> list[str]:
    """Lines are never cut or wrapped, so that grep finds any name."""
    lines = []
    for solutions in problems:
        problem, names = solutions[0].problem, ", ".join(one.name for one in solutions)
        cases = count(len(problem.cases), "case")
        lines.append(
            screen.paint(printable(problem.name), "bold") + printable(f": {names}; {cases}")
        )
    lines += ["", "left out:"] if skipped else []
    for one in skipped:
        tone: Tone = "bad" if one.is_broken else "warn" if one.is_gap else "dim"
        lines.append(
            f"  {printable(relative(one.path))}: {screen.paint(printable(one.explanation), tone)}"
        )
    found = f"{count(sum(map(len, problems)), 'solution')} of {count(len(problems), 'problem')}"
    closing = f"{found}; {count(len(skipped), 'path')} left out"
    if gaps := sum(entry.is_gap for entry in skipped):
        closing += f", of which {gaps} would make a run INCOMPLETE"
    return [*lines, "", closing]
