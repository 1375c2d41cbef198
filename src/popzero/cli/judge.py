"""Judging with the results shown as they arrive, for `run` and the commands that judge first."""

import argparse
import functools
import sys
import time
from collections.abc import Iterator, Sequence

from popzero.cli import console, options
from popzero.errors import UserError
from popzero.files import shown
from popzero.judging.suite import collect, judge_all
from popzero.judging.workers import Workers
from popzero.model import CaseResult, Problem, Solution, SolutionResult, Verdict
from popzero.report import summary
from popzero.report.matrix import matrix

Arrivals = Iterator[tuple[Solution, CaseResult]]


def judge_and_report(
    solutions: Sequence[Solution], workers: Workers, args: argparse.Namespace
) -> list[SolutionResult]:
    require_cases(solutions, args)
    started = time.perf_counter()
    arrivals = judge_all(solutions, workers, getattr(args, "all", False))
    if getattr(args, "json", False):
        return collect(solutions, arrivals)
    results = collect(solutions, _with_tables(solutions, arrivals))
    screen = console.screen()
    rerun = functools.partial(options.rerun_command, args)
    console.show(summary.accepted_runs(results, screen))
    console.show(summary.surprises(results, rerun, screen))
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


def _with_tables(solutions: Sequence[Solution], arrivals: Arrivals) -> Arrivals:
    """Pass the results on. Print each problem's table when it is full, and draw it until then."""
    tables: dict[Problem, dict[Solution, dict[str, CaseResult]]] = {}
    for solution in solutions:
        if solution.problem.cases:
            tables.setdefault(solution.problem, {})[solution] = {}
    total = sum(len(solution.problem.cases) for solution in solutions)
    screen = console.screen()

    def unfinished(done: int) -> list[str]:
        lines = [line for table in list(tables.values())[:1] for line in matrix(table, live.screen)]
        return [*lines, live.screen.paint(f"{done} of {total}", "dim")]

    with console.Live() as live:
        live.update(functools.partial(unfinished, 0))
        for done, (solution, result) in enumerate(arrivals, 1):
            tables[solution.problem][solution][result.case] = result
            while tables and _is_full(first := next(iter(tables)), tables[first]):
                live.clear()
                console.show([*matrix(tables.pop(first), screen), ""])
            live.update(functools.partial(unfinished, done))
            yield solution, result


def _is_full(problem: Problem, table: dict[Solution, dict[str, CaseResult]]) -> bool:
    return all(len(found) == len(problem.cases) for found in table.values())
