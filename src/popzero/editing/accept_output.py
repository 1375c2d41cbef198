"""Taking a solution's output as another right answer to a case."""

from pathlib import Path

from popzero.errors import UserError
from popzero.files import shown
from popzero.judge import other_answers, testdata
from popzero.judge.execute import WHOLE, judge_case
from popzero.judge.scheduler import Scheduler
from popzero.languages.toolchain import Toolchain
from popzero.model import Case, Solution, Verdict, worst


def accept_output(solution: Solution, case: Case | None, toolchain: Toolchain) -> tuple[str, Path]:
    """Returns the case's name and the new file. With no case, just one must be WA."""
    problem = solution.problem
    if judge := problem.programs.checker or problem.programs.interactor:
        raise UserError(f"{shown(judge)} decides what is right in {problem.name}; edit that")
    with Scheduler(toolchain) as scheduler:
        worker = scheduler.worker
        results = {
            one: judge_case(solution, one, worker, WHOLE)
            for one in ([case] if case else problem.cases)
        }
        wrong = [one for one, result in results.items() if result.verdict is Verdict.WA]
        if len(wrong) > 1:
            raise UserError(
                f"it is WA on {', '.join(one.name for one in wrong[:8])}; name one case"
            )
        if not wrong:
            verdict = (
                worst(result.verdict for result in results.values())
                if results
                else Verdict.UNCHECKED
            )
            raise UserError(f"{solution.target} is {verdict}, and only a WA can be accepted")
        ready = testdata.prepare(problem, wrong[0], worker)
        ready = testdata.cleaned(ready, problem.grading_of(wrong[0].name), worker)
        return wrong[0].name, other_answers.accept(problem, ready, results[wrong[0]].output or b"")
