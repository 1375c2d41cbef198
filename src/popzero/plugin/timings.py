"""Timing variants through pytest-benchmark, by the solution's CPU time."""

from typing import Any

import pytest

from popzero.model import Case, CaseResult, Solution, Verdict
from popzero.plugin.session import Session
from popzero.report.text import printable

ROUNDS = 5
_ASKING = ("only", "enable", "save", "autosave", "compare", "compare_fail", "json")


class NotAccepted(Exception):
    """An ordinary exception, because only that stops pytest-benchmark from saving the timings."""

    def __init__(self, result: CaseResult) -> None:
        self.result = result


class CpuClock:
    """Advances only by the CPU time of runs, so the judge's own work is never counted."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def cpu_time(self) -> float:
        return self.seconds


def are_wanted(config: pytest.Config) -> bool:
    return any(config.getoption(f"benchmark_{name}", None) for name in _ASKING)


def item(parent: pytest.File, judge: Session, solution: Solution, case: Case) -> pytest.Item:
    clock = CpuClock()

    def run_once() -> None:
        result = judge.judge(solution, case)
        if result.verdict is not Verdict.AC:
            raise NotAccepted(result)
        clock.seconds += result.cpu_s

    def time_it(benchmark: Any) -> None:
        judge.skip_if_stopped(solution, case)
        try:
            benchmark.pedantic(run_once, rounds=ROUNDS, warmup_rounds=1)
            return
        except NotAccepted as refusal:
            result = refusal.result
        if solution.allows(result.verdict):
            pytest.skip(f"{result.verdict}, as expected, so there is nothing to time")
        pytest.fail(judge.failure_text(solution, result), pytrace=False)

    name = printable(f"time[{solution.name}-{case.name}]")
    function = pytest.Function.from_parent(parent, name=name, callobj=time_it)
    group = printable(f"{solution.problem.name}: {case.name}")
    function.add_marker(pytest.mark.benchmark(group=group, timer=clock.cpu_time))
    return function
