"""Judging many solutions on all their cases, in parallel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from popzero.judging.case import judge_case
from popzero.judging.workers import Worker, Workers
from popzero.model import OVER_A_LIMIT, Case, CaseResult, Solution, SolutionResult, Verdict


@dataclass(frozen=True)
class _Task:
    solution: Solution
    cases: Sequence[Case]


def judge_all(
    solutions: Sequence[Solution], workers: Workers, every_case: bool = False
) -> Iterator[tuple[Solution, CaseResult]]:
    """Each solution's result on each of its cases, as they arrive."""
    return workers.stream(_carry_out, _plan(solutions, every_case))


def collect(
    solutions: Sequence[Solution], results: Iterator[tuple[Solution, CaseResult]]
) -> list[SolutionResult]:
    """Put results that arrived in any order back in the order of solutions and cases."""
    found = {(solution, result.case): result for solution, result in results}
    return [
        SolutionResult(one, tuple(found[one, case.name] for case in one.problem.cases))
        for one in solutions
    ]


def _plan(solutions: Sequence[Solution], every_case: bool) -> Iterator[_Task]:
    for problem in dict.fromkeys(solution.problem for solution in solutions):
        singly = []
        for solution in (one for one in solutions if one.problem is problem):
            # One task for all its cases, so that where it stops never depends on a race.
            if not every_case and OVER_A_LIMIT.intersection(solution.expected):
                yield _Task(solution, problem.cases)
            else:
                singly.append(solution)
        yield from (_Task(solution, [case]) for solution in singly for case in problem.cases)


def _carry_out(task: _Task, worker: Worker) -> Iterator[tuple[Solution, CaseResult]]:
    stopped = False
    for case in task.cases:
        if stopped:
            yield task.solution, CaseResult(case.name, Verdict.SKIPPED)
        else:
            result = judge_case(task.solution, case, worker)
            stopped = task.solution.stops_at(result.verdict)
            yield task.solution, result
