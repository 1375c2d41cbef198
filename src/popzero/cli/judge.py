"""Judging with the results shown as they arrive, for `run` and the commands that judge first."""

import argparse
import functools
import sys
import time
from collections.abc import Sequence

from popzero.cli import console, options
from popzero.errors import UserError
from popzero.files import shown
from popzero.judge.scheduler import Scheduler
from popzero.model import CaseResult, Problem, Solution, SolutionResult, Verdict
from popzero.report import summary
from popzero.report.verdict_table import verdict_table


def judge_and_report(
    solutions: Sequence[Solution], scheduler: Scheduler, args: argparse.Namespace
) -> list[SolutionResult]:
    require_cases(solutions, args)
    started = time.perf_counter()
    if getattr(args, "json", False):
        return scheduler.judge(solutions)
    with console.Live() as live:
        results = scheduler.judge(solutions, _Tables(solutions, live).add)
    screen = console.screen()
    rerun = functools.partial(options.rerun_command, args)
    console.show(summary.accepted_runs(results, screen))
    console.show(summary.unexpected(results, rerun, screen))
    console.show(summary.close_calls(results, screen))
    console.show(summary.closing_line(results, time.perf_counter() - started, screen))
    return results


def require_cases(solutions: Sequence[Solution], args: argparse.Namespace) -> None:
    if not any(solution.problem.cases for solution in solutions):
        folder = getattr(args, "cases", None) or shown(solutions[0].problem.folder)
        problem = solutions[0].problem
        stored = problem.folder.parent.name == "cases"
        remedy = f"use `popzero add {problem.name}`" if stored else "name their folder with --cases"
        raise UserError(
            f"no cases in {folder}; put pairs such as 1.in and 1.out there, or {remedy}"
        )


def exit_status(results: Sequence[SolutionResult]) -> int:
    """A judge error also goes to stderr, like any status 2, unless the user has just seen it."""
    for result in results:
        for case in result.cases:
            if case.verdict is Verdict.JE:
                if not sys.stdout.isatty():
                    console.fail(case.message)
                return 2
    return 0 if all(result.ok for result in results) else 1


class _Tables:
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
