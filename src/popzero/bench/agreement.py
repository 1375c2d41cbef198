"""An input with no answer can be timed if all the variants give the same output for it."""

from collections.abc import Sequence

from popzero.bench.warm_up import wrong_result
from popzero.core.hashing import short_hash
from popzero.core.model import Case, CaseFiles, CaseResult, Solution, SolutionResult, Verdict
from popzero.judge import testdata
from popzero.judge.execute import judge_case
from popzero.judge.worker import Worker


def with_agreed_answers(
    group: Sequence[SolutionResult], worker: Worker
) -> tuple[list[SolutionResult], dict[str, Case]]:
    """The results, and each case that now has an answer. The problem's own comparison is used."""
    problem, answered = group[0].solution.problem, dict[str, Case]()
    results = {one.solution: list(one.cases) for one in group}
    for index, case in enumerate(() if problem.missing_program else problem.cases):
        unchecked = [
            one.solution
            for one in group
            if one.cases[index].verdict is Verdict.UNCHECKED and not wrong_result(one)
        ]
        if not unchecked:
            continue
        ready = _answered_by(unchecked[0], case, worker)
        judged = {one: judge_case(one, ready, worker) for one in unchecked}
        other = next((one for one in judged if judged[one].verdict is not Verdict.AC), None)
        if other:
            judged = {one: _disputed(results[one][index], unchecked[0], other) for one in judged}
        else:
            answered[case.name] = ready
        for one, result in judged.items():
            results[one][index] = result
    return [one._replace(cases=tuple(results[one.solution])) for one in group], answered


def _answered_by(solution: Solution, case: Case, worker: Worker) -> Case:
    whole = int(solution.problem.limits.output_mib * 2**20)
    output = judge_case(solution, case, worker, keep_output=whole).output
    answer = worker.runner.write_file(f"{short_hash(solution.path, case)}.ans", output or b"")
    input = testdata.prepare(solution.problem, case, worker).input
    return Case(case.name, CaseFiles(input, answer))


def _disputed(result: CaseResult, first: Solution, other: Solution) -> CaseResult:
    cause = f"{first.name} and {other.name} disagree"
    if first == other:
        cause = f"{first.name} prints something else each time"
    return result._replace(message=f"there is no expected output, and {cause}")
