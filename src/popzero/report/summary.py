"""The end of a run, in few lines: what failed, what changed, and what was left out."""

from collections import Counter
from collections.abc import Sequence

from popzero.core.errors import joined
from popzero.core.files import relative
from popzero.core.model import BaselineStatus, SolutionResult, Verdict
from popzero.core.words import count
from popzero.judge.outcome import Outcome
from popzero.problems.skipped import Reason
from popzero.report.text import Screen, clip, printable
from popzero.report.verdict_table import MOST_NAMED, Hints

MOST_EXPLAINED = 10
_ACCEPTING_A_GAP = "to accept that, use --exclude, the setting `exclude`, or --save-baseline"


def cause_of(result: SolutionResult) -> str:
    """One line about a solution that is not as expected."""
    from popzero.report.failure import unmet_expectation

    cases = [case for case in result.unexpected if case.verdict is result.verdict]
    if not cases:
        return unmet_expectation(result)
    more = f" and {len(result.unexpected) - 1} more" if result.unexpected[1:] else ""
    where = "" if result.verdict is Verdict.CE else f" on {cases[0].case}{more}"
    return joined(f"{result.verdict}{where}", cases[0].message)


def failures(results: Sequence[SolutionResult], hints: Hints, screen: Screen) -> list[str]:
    """The first few in full, and the others in one line each."""
    failed = [result for result in results if not result.ok]
    if not failed:
        return []
    from popzero.report import failure

    unchecked = {
        one.solution
        for one in failed
        if one.verdict is Verdict.UNCHECKED and not one.is_in_baseline
    }
    explained = [one for one in failed if one.solution not in unchecked][:MOST_EXPLAINED]
    lines = failure.unexpected(explained, hints, screen, is_brief=True)
    for result in sorted(failed, key=lambda one: one.solution in unchecked):
        if result not in explained:
            line = clip(printable(f"{result.solution.target}: {cause_of(result)}"), screen.width)
            lines.append(screen.paint(line, "warn" if result.solution in unchecked else "bad"))
    if any(one.problem.cases and not one.problem.missing_program for one in unchecked):
        lines += screen.wrap("hint: --allow-unchecked lets an input with no answer pass", "warn")
    return lines


def changes(outcome: Outcome, screen: Screen) -> list[str]:
    """The changes since the baseline."""
    listed = {
        label: [
            f"{one.solution.target} {one.verdict}"
            for one in outcome.results
            if one.change is change
        ]
        for label, change in (("improved", BaselineStatus.BETTER), ("new", BaselineStatus.NEW))
    } | {"no longer judged": [relative(path) for path in outcome.gone]}
    lines = [
        line
        for label, names in listed.items()
        for name in names
        for line in screen.wrap(f"{label}: {name}", "good" if label == "improved" else "warn")
    ]
    return [*lines, *screen.wrap("--save-baseline records these changes", "dim")] if lines else []


def not_judged(outcome: Outcome, screen: Screen) -> list[str]:
    """Every gap, with its remedy. Lines are not wrapped, so that grep finds any name."""
    scratch = [entry for entry in outcome.skipped if entry.reason is Reason.SCRATCH_FILE]
    lines = []
    for entry in (*outcome.gaps, *scratch[:MOST_NAMED]):
        text = printable(f"not judged: {relative(entry.path)}: {entry.explanation}")
        lines.append(screen.paint(text, "warn" if entry.is_gap else "dim"))
    if outcome.gaps:
        lines += screen.wrap(_ACCEPTING_A_GAP, "dim")
    return lines


def left_out(outcome: Outcome, list_command: str, screen: Screen) -> list[str]:
    """How many other paths were left out, and the commonest reasons."""
    named = {*outcome.gaps, *outcome.broken}
    reasons = Counter(
        entry.cause.partition(":")[0]
        for entry in outcome.skipped
        if entry not in named and entry.reason is not Reason.EXCLUDED_BY_SETTING
    )
    if not reasons:
        return []
    common = ", ".join(f"{reason}: {number}" for reason, number in reasons.most_common(3))
    more = ", ..." if len(reasons) > 3 else ""
    paths = count(reasons.total(), "path")
    return screen.wrap(f"left out: {paths} ({common}{more}); see `{list_command}`", "dim")
