"""The tests that a solution file gives."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from popzero.errors import UserError, explain
from popzero.judge.programs import PROGRAM_LIMITS
from popzero.languages.toolchain import TOOL_LIMITS
from popzero.model import Case, Solution, SolutionResult, Verdict
from popzero.plugin import timings
from popzero.plugin.session import Session, session_of
from popzero.report.summary import unmet_expectation
from popzero.report.text import printable


def collect(path: Path, parent: pytest.Collector) -> list[pytest.Collector]:
    try:
        session = session_of(parent.config, path.parents[2])
        solution = session.solution_at(path)
    except (UserError, OSError) as error:
        raise parent.CollectError(explain(error)) from None
    if solution is None:
        return []
    return [SolutionFile.from_parent(parent, path=path, judge=session, solution=solution)]


class SolutionFile(pytest.File):
    def __init__(self, *, judge: Session, solution: Solution, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.judge, self.solution = judge, solution

    def collect(self) -> Iterator[pytest.Item]:
        judge, solution, cases = self.judge, self.solution, self.solution.problem.cases
        for case in cases:
            yield self._item(case.name, partial(_test_case, judge, solution, case), 1)
        if Verdict.AC not in solution.expected or not cases:
            name = f"expected_{'_or_'.join(solution.expected)}"
            yield self._item(name, partial(_test_expectation, judge, solution), len(cases))
        if timings.are_wanted(self.config) and solution.expected != (Verdict.WA,):
            for case in cases:
                yield self._guarded(timings.item(self, judge, solution, case), timings.ROUNDS + 1)

    def _item(self, name: str, test: Callable[[], None], runs: int) -> pytest.Item:
        return self._guarded(JudgeItem.from_parent(self, name=printable(name), test=test), runs)

    def _guarded(self, item: pytest.Item, runs: int) -> pytest.Item:
        """pytest-timeout is the backstop, so it is set above all of the judge's own limits."""
        if self.config.pluginmanager.hasplugin("timeout"):
            problem = self.solution.problem
            each_s = problem.limits.wall_s + 3 * problem.checker_limits.wall_s
            preparing_s = TOOL_LIMITS.wall_s + 2 * PROGRAM_LIMITS.wall_s
            item.add_marker(pytest.mark.timeout(preparing_s + runs * each_s))
        return item


class JudgeItem(pytest.Item):
    def __init__(self, *, test: Callable[[], None], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._test = test

    def runtest(self) -> None:
        self._test()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}/{self.path.name} {self.name}"


def _test_case(judge: Session, solution: Solution, case: Case) -> None:
    judge.skip_if_stopped(solution, case)
    result = judge.judge(solution, case)
    if not solution.allows(result.verdict):
        pytest.fail(judge.failure_text(solution, result), pytrace=False)
    if result.verdict is not Verdict.AC:
        pytest.xfail(f"{result.verdict}, as expected")


def _test_expectation(judge: Session, solution: Solution) -> None:
    """A solution that is expected to fail must do so on at least one case."""
    passed = []
    for case in solution.problem.cases:
        result = judge.results.get(solution, {}).get(case.name) or judge.judge(solution, case)
        if result.verdict in solution.expected:
            return
        if result.verdict is not Verdict.AC:
            pytest.fail(judge.failure_text(solution, result), pytrace=False)
        passed.append(result)
    complaint = unmet_expectation(SolutionResult(solution, tuple(passed)))
    pytest.fail(f"{solution.target}: {complaint}", pytrace=False)
