"""Printing what several commands have in common: verdicts as they arrive, and a new problem."""

import sys
import time
from collections.abc import Sequence

from popzero.cli import console
from popzero.core.files import shown
from popzero.core.model import CaseResult, Problem, Solution, SolutionResult, Verdict
from popzero.core.words import count
from popzero.judge.scheduler import Scheduler, core_count
from popzero.languages.toolchain import Toolchain
from popzero.problems.description import Description
from popzero.report.run import Run
from popzero.report.verdict_table import Rerun, close_calls, closing_line, verdict_table

_LOG_EVERY_S = 15


def judge(
    solutions: Sequence[Solution], scheduler: Scheduler, rerun: Rerun
) -> list[SolutionResult]:
    started = time.perf_counter()
    solutions = prepared(solutions, scheduler.builder.toolchain, core_count())
    with console.Live() as live:
        results = scheduler.judge(solutions, Tables(solutions, live).add)
    console.show(explanations(results, rerun))
    console.show(closing_line(Run(results, time.perf_counter() - started), console.screen()))
    return results


def prepared(solutions: Sequence[Solution], toolchain: Toolchain, jobs: int) -> list[Solution]:
    """Apply each package's rule for its time limit, and print what is not supported in it."""
    if any(one.problem.time_rule for one in solutions):
        from popzero.judge.time_limit import with_time_limits

        with console.Live() as live:
            solutions = with_time_limits(solutions, toolchain, jobs, live.progress)
    for problem in dict.fromkeys(one.problem for one in solutions):
        for note in filter(None, [problem.time_origin, *(problem.notes * problem.is_package)]):
            console.warn_once(f"note: {problem.name}: {note}")
    return list(solutions)


def explanations(results: Sequence[SolutionResult], rerun: Rerun) -> list[str]:
    """What follows the tables."""
    lines, screen = [], console.screen()
    if any(result.solution.debug or result.solution.local or not result.ok for result in results):
        from popzero.report import failure

        lines += failure.accepted_runs(results, screen)
        lines += failure.unexpected(results, rerun, screen)
    return lines + close_calls(results, screen)


def exit_status(results: Sequence[SolutionResult]) -> int:
    """A judge error also goes to stderr, like any status 2, unless the user has just seen it."""
    for result in results:
        for case in result.unexpected:
            if case.verdict is Verdict.JE:
                if not sys.stdout.isatty():
                    console.fail(case.message)
                return 2
    return 0 if all(result.ok for result in results) else 1


def announce(problem: Description) -> None:
    """The paths are absolute when the workspace is not the current folder."""
    assert problem.solutions_folder and problem.cases_folder
    solutions, folder = problem.solutions_folder, shown(problem.cases_folder)
    parts = [f"{count(len(problem.cases), 'case')} in {folder}"] if problem.cases else []
    parts += (
        [f"made {folder}"] if not parts and problem.cases_folder.is_dir() and folder != "." else []
    )
    if len(names := {name.partition("/")[0] for name in problem.solutions}) > 1:
        parts.append(f"{len(names)} solutions in {shown(solutions)}")
    else:
        parts += [shown(solutions / name) for name in names]
    console.say(f"{problem.name}: {', '.join(parts)}")
    for key, verb in (("input_file", "reads"), ("output_file", "writes")):
        if problem.settings.get(key):
            console.say(f"{problem.name}: the solution {verb} the file {problem.settings[key]}")
    for warning in problem.warnings:
        console.warn(f"warning: {problem.name}: {warning}")


class Progress:
    """One line that is redrawn. A log gets a line now and then, so that a long run shows life."""

    def __init__(self, solutions: Sequence[Solution], live: console.Live) -> None:
        self._done, self._total = 0, sum(len(one.problem.cases) for one in solutions)
        self._failed: set[Solution] = set()
        self._live, self._logged_at = live, time.monotonic()

    def add(self, solution: Solution, result: CaseResult) -> None:
        self._done += 1
        if not solution.allows(result.verdict):
            self._failed.add(solution)
        text = f"{self._done} of {self._total} runs, {count(len(self._failed), 'solution')} failing"
        self._live.progress(self._done / self._total, f"{text}: {solution.target}")
        if not self._live.is_shown and time.monotonic() - self._logged_at > _LOG_EVERY_S:
            self._logged_at = time.monotonic()
            console.warn(text)


class Tables:
    """Prints each problem's table when it is full, and redraws it until then."""

    def __init__(self, solutions: Sequence[Solution], live: console.Live) -> None:
        self._tables: dict[Problem, dict[Solution, dict[str, CaseResult]]] = {}
        for solution in solutions:
            if solution.problem.cases:
                self._tables.setdefault(solution.problem, {})[solution] = {}
        self._done, self._total = 0, sum(len(one.problem.cases) for one in solutions)
        self._live = live
        live.update(self._unfinished)

    def add(self, solution: Solution, result: CaseResult) -> None:
        self._tables[solution.problem][solution][result.case] = result
        self._done += 1
        while self._tables and self._is_full(first := next(iter(self._tables))):
            self._live.clear()
            console.show([*verdict_table(self._tables.pop(first), console.screen()), ""])
        self._live.update(self._unfinished)

    def _is_full(self, problem: Problem) -> bool:
        return all(len(found) == len(problem.cases) for found in self._tables[problem].values())

    def _unfinished(self) -> list[str]:
        screen, first = self._live.screen, next(iter(self._tables.values()), None)
        count = screen.paint(f"{self._done} of {self._total}", "dim")
        return [*(verdict_table(first, screen) if first else ()), count]
