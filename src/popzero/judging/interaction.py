"""The verdict on a solution that talks to an interactor."""

from pathlib import Path

from popzero import checkers
from popzero.errors import UserError
from popzero.judging.findings import Finding, Trial, ask_checker, failure, finding_of
from popzero.model import Verdict
from popzero.process.runner import InteractiveResult, RunRequest


def interact(
    trial: Trial, launch: RunRequest, interactor: Path
) -> tuple[InteractiveResult, Finding]:
    problem, runner = trial.problem, trial.worker.runner
    program, log = trial.worker.build(interactor), runner.empty_file("interactor.log")
    partner = checkers.prepare(program, "interactor", problem, trial.papers, log, runner)
    dialogue = runner.interact(launch, partner, checkers.ACCEPTS[problem.convention])
    try:
        ruling = checkers.ruling_of(program, "interactor", problem, partner, dialogue.interactor)
        finding = finding_of(ruling)
    except UserError as error:
        finding = Finding(Verdict.JE, str(error))
    own_fault = failure(trial.program, launch, dialogue.solution)
    if own_fault and not _interactor_came_first(dialogue, finding.verdict):
        return dialogue, own_fault
    if finding.verdict is Verdict.AC and problem.checker:
        return dialogue, ask_checker(trial, problem.checker, log)
    return dialogue, finding


def _interactor_came_first(dialogue: InteractiveResult, ruled: Verdict) -> bool:
    """Whether the solution failed only because the interactor had given up, or hung."""
    if dialogue.solution.exceeded == "wall" and dialogue.interactor.exceeded == "wall":
        return True
    over_a_limit = dialogue.solution.exceeded is not None and ruled is Verdict.WA
    return dialogue.interactor_ended_first and ruled is not Verdict.AC and not over_a_limit
