"""What follows the tables of verdicts: each unexpected result explained, and one closing line."""

from collections.abc import Callable, Sequence

from popzero.files import shown
from popzero.model import CaseResult, Solution, SolutionResult, Verdict
from popzero.report.failure import explain_case
from popzero.report.text import Screen, count, duration

Rerun = Callable[[Solution, str], str]  # the command that judges one case again
_MOST_SHOWN = 5
_MOST_NAMED = 8


def unexpected(results: Sequence[SolutionResult], rerun: Rerun, screen: Screen) -> list[str]:
    lines: list[str] = []
    told: set[str] = set()  # a broken checker or generator is every variant's JE: say it once
    for result in results:
        if result.verdict is Verdict.JE:
            message = _worst_cases(result)[0].message
            if message in told:
                continue
            told.add(message)
        if not result.ok:
            lines += [*explain_solution(result, rerun, screen), ""]
    return lines


def explain_solution(result: SolutionResult, rerun: Rerun, screen: Screen) -> list[str]:
    solution = result.solution
    if not result.unexpected:
        return screen.wrap(f"{solution.target}: {unmet_expectation(result)}", "bad")
    detailed = _worst_cases(result)[: _MOST_SHOWN if result.verdict is Verdict.UNCHECKED else 1]
    lines = [line for case in detailed for line in explain_case(solution.target, case, screen)]
    others = [case for case in result.unexpected if case not in detailed]
    if others and result.verdict is not Verdict.CE:
        names = ", ".join(f"{case.case} ({case.verdict})" for case in others[:_MOST_NAMED])
        rest = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        lines += screen.wrap(f"also: {names}{rest}", "dim", indent=2)
    return [*lines, screen.labelled("rerun", rerun(solution, detailed[0].case))]


def unmet_expectation(result: SolutionResult) -> str:
    solution = result.solution
    if not result.cases:
        return f"UNCHECKED: there are no cases in {shown(solution.problem.folder)}"
    settings = shown(solution.problem.folder / "problem.toml")
    return (
        f"expected {' or '.join(solution.expected)}, but it passed every case; "
        f"add a case that it fails, or change [expect] in {settings}"
    )


def accepted_runs(results: Sequence[SolutionResult], screen: Screen) -> list[str]:
    """What the first few accepted runs printed, when that was kept for `--debug`."""
    kept = [
        (result.solution.target, case)
        for result in results
        for case in result.cases
        if case.verdict is Verdict.AC and case.details
    ]
    return [line for run in kept[:_MOST_SHOWN] for line in (*explain_case(*run, screen), "")]


def close_calls(results: Sequence[SolutionResult], screen: Screen) -> list[str]:
    """Advice for solutions that must pass and only just did."""
    lines: list[str] = []
    for result in results:
        advised = [case for case in result.cases if case.advice]
        if advised and result.verdict is Verdict.AC and len(result.solution.expected) == 1:
            case = max(advised, key=lambda case: case.cpu_s)
            lines += screen.wrap(f"{result.solution.target} on {case.case}: {case.advice}", "warn")
    return lines


def closing_line(results: Sequence[SolutionResult], elapsed_s: float, screen: Screen) -> list[str]:
    runs = sum(case.verdict is not Verdict.SKIPPED for result in results for case in result.cases)
    work = f"{count(runs, 'run')} in {duration(elapsed_s)}"
    if failed := [f"{one.solution.target} {one.verdict}" for one in results if not one.ok]:
        names = ", ".join(failed[:_MOST_NAMED] + ["..."] * (len(failed) > _MOST_NAMED))
        share = f"{len(failed)} of {count(len(results), 'solution')}"
        return screen.wrap(f"FAILED: {share} ({names}); {work}", "bad")
    planned = sum(result.verdict is not Verdict.AC for result in results)
    as_expected = f", {planned} failed as expected (in brackets)" if planned else ""
    accepted = count(len(results) - planned, "solution")
    return screen.wrap(f"OK: {accepted} accepted{as_expected}; {work}", "good")


def _worst_cases(result: SolutionResult) -> list[CaseResult]:
    return [case for case in result.unexpected if case.verdict is result.verdict]
