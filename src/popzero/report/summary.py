"""The end of a run, in few lines: what failed, what changed, and what was left out."""

from collections import Counter
from collections.abc import Sequence

from popzero.errors import joined
from popzero.files import relative
from popzero.layouts.description import Skipped
from popzero.model import BaselineStatus, SolutionResult, Verdict
from popzero.report.run import Run
from popzero.report.text import Screen, clip, count, printable
from popzero.report.verdict_table import MOST_NAMED, Rerun

MOST_EXPLAINED = 10


def cause_of(result: SolutionResult) -> str:
    """One line about a solution that is not as expected."""
    from popzero.report.failure import unmet_expectation

    cases = [case for case in result.unexpected if case.verdict is result.verdict]
    if not cases:
        return unmet_expectation(result)
    more = f" and {len(result.unexpected) - 1} more" if result.unexpected[1:] else ""
    where = "" if result.verdict is Verdict.CE else f" on {cases[0].case}{more}"
    return joined(f"{result.verdict}{where}", cases[0].message)


def failures(results: Sequence[SolutionResult], rerun: Rerun, screen: Screen) -> list[str]:
    """The first few in full, and the others in one line each."""
    failed = [result for result in results if not result.ok]
    if not failed:
        return []
    from popzero.report import failure

    unchecked = {
        one.solution for one in failed if one.verdict is Verdict.UNCHECKED and not one.change
    }
    explained = [one for one in failed if one.solution not in unchecked][:MOST_EXPLAINED]
    lines = failure.unexpected(explained, rerun, screen, is_brief=True)
    for result in sorted(failed, key=lambda one: one.solution in unchecked):
        if result not in explained:
            line = clip(printable(f"{result.solution.target}: {cause_of(result)}"), screen.width)
            lines.append(screen.paint(line, "warn" if result.solution in unchecked else "bad"))
    if any(one.problem.cases and not one.problem.missing_program for one in unchecked):
        lines += screen.wrap("hint: --allow-unchecked lets an input with no answer pass", "warn")
    return lines


def changes(run: Run, screen: Screen) -> list[str]:
    """The changes since the baseline. None of these fails the run."""
    listed = {
        label: [
            f"{one.solution.target} {one.verdict}" for one in run.results if one.change is change
        ]
        for label, change in (("improved", BaselineStatus.BETTER), ("new", BaselineStatus.NEW))
    } | {"no longer judged": [relative(path) for path in run.gone]}
    lines = [
        line
        for label, names in listed.items()
        for name in names
        for line in screen.wrap(f"{label}: {name}", "good" if label == "improved" else "warn")
    ]
    return [*lines, *screen.wrap("--save-baseline records these changes", "dim")] if lines else []


def left_out(skipped: Sequence[Skipped], list_command: str, screen: Screen) -> list[str]:
    """Ambiguous pairings and refused packages by name, and the number of the others."""
    named = [one for one in skipped if one.is_ambiguous or one.is_refused]
    lines = [
        line
        for one in named[:MOST_NAMED]
        for line in screen.wrap(f"not judged: {relative(one.path)}: {one.reason}", "warn")
    ]
    if others := [one for one in skipped if not one.is_error]:
        reasons = Counter(
            "ambiguous"
            if one.is_ambiguous
            else "refused"
            if one.is_refused
            else one.reason.partition(":")[0]
            for one in others
        )
        common = ", ".join(f"{reason}: {number}" for reason, number in reasons.most_common(3))
        more = ", ..." if len(reasons) > 3 else ""
        text = f"left out: {count(len(others), 'path')} ({common}{more}); see `{list_command}`"
        lines += screen.wrap(text, "dim")
    return lines
