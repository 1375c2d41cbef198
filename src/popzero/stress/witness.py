"""Asking the debug builds whether a failing input, which nothing vouches for, can be legal."""

import re

from popzero.core.errors import JudgeError
from popzero.core.model import Case, InlineCase, Solution, Verdict
from popzero.judge.execute import judge_case
from popzero.judge.worker import Worker
from popzero.stress.patterns import LARGE_VALUES, Departure
from popzero.stress.state import TestedInput
from popzero.stress.tester import CASE_NAME

_OVERFLOW = re.compile(r"integer overflow|with overflow|cannot be represented")


class Witness:
    def __init__(self, solution: Solution, samples: list[bytes], worker: Worker) -> None:
        reference = solution.problem.programs.reference
        solution = solution._replace(problem=solution.problem.with_reference(None))
        self._solution = solution._replace(debug=True)
        self._reference = None
        if reference and _has_checks(solution._replace(path=reference, python=None), worker):
            checked = self._solution._replace(path=reference, python=None)
            # Some right programs trip a check on every input.
            if not any(_failed_check(checked, sample, worker) for sample in samples[:3]):
                self._reference = checked

    def objection(self, failure: TestedInput, departure: Departure, worker: Worker) -> str:
        """Empty if there is none. A right program has no undefined behaviour on a legal input."""
        if departure.is_likely_illegal and failure.result.verdict is not Verdict.WA:
            return f"it does not run with {departure.needs[0]}, which is likely not allowed"
        if self._reference and (fault := _failed_check(self._reference, failure.input, worker)):
            return f"the reference's debug build fails: {fault}"
        is_large = departure.looser and departure.looser.needs == LARGE_VALUES
        if is_large and not _OVERFLOW.search(_failed_check(self._solution, failure.input, worker)):
            return "it fails with large values, but no number overflows"
        return ""


def _has_checks(solution: Solution, worker: Worker) -> bool:
    """Whether its language has a debug build."""
    try:
        return bool(worker.build_solution(solution).language.debug)
    except JudgeError:
        return False


def _failed_check(solution: Solution, input: bytes, worker: Worker) -> str:
    result = judge_case(solution, Case(CASE_NAME, InlineCase(input)), worker)
    return result.message if result.verdict is Verdict.RE else ""
