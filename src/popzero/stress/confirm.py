"""Running a failure again, the way `run` would."""

import time
from dataclasses import dataclass

from popzero import files
from popzero.judge.worker import Worker
from popzero.stress.results import Fault, Trial
from popzero.stress.trial import Subject, symptom

_ENOUGH_FAILURES, _MOST_TRIES = 3, 10
_ENOUGH_S = 1.5  # slow failures are repeated less


@dataclass(frozen=True)
class Repeats:
    failure: Trial | None  # the last run that failed, by choice in the same way
    steady: bool  # every run failed


def repeat(subject: Subject, suspect: Trial, worker: Worker) -> Repeats:
    """Judge it until it has failed a few times, or has both failed and passed."""
    trials: list[Trial] = []
    deadline = time.monotonic() + _ENOUGH_S
    while not trials or (time.monotonic() < deadline and not _is_clear(trials)):
        trials.append(subject.examine(suspect.input, worker, validate=not trials))
    failures = [trial for trial in trials if trial.failed]
    steady = len(failures) == len(trials)
    if not steady:
        _require_one_answer(subject, [suspect, *trials])
    alike = [trial for trial in failures if symptom(trial.result) == symptom(suspect.result)]
    return Repeats((alike or failures)[-1] if failures else None, steady)


def _is_clear(trials: list[Trial]) -> bool:
    failures = sum(trial.failed for trial in trials)
    return failures >= _ENOUGH_FAILURES or 0 < failures < len(trials) or len(trials) >= _MOST_TRIES


def _require_one_answer(subject: Subject, trials: list[Trial]) -> None:
    """When a failure comes and goes, it may be the reference that wavers."""
    problem = subject.problem
    comparison = problem.grading.comparison
    many_are_right = problem.programs.checker or comparison.absolute or comparison.relative
    reference = problem.programs.reference
    if reference and not many_are_right and len({trial.answer for trial in trials}) > 1:
        raise Fault(
            f"reference {files.shown(reference)} gives different answers to one input",
            trials[0].input,
        )
