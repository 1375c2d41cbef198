"""Searching the families and seeds, at full size, for the input that takes a solution longest."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from popzero.errors import ProgramOverLimit
from popzero.judge.worker import Worker
from popzero.model import GeneratorArgs
from popzero.stress import schedule
from popzero.stress.confirm import repeat
from popzero.stress.crew import Crew
from popzero.stress.results import Fault, Plan, Progress, Timing, Trial
from popzero.stress.search import patient, used_share
from popzero.stress.trial import Subject

_RIVALS, _CLOSE = 3, 0.7  # so many families, within this share of the slowest, are timed again


def find_slowest(
    subject: Subject, plan: Plan, crew: Crew, progress: Progress, tell: Callable[[], None]
) -> None:
    """Fills in `progress`, as `hunt` does. The crew must be cold: start-up is part of the time."""
    # Only the winner is worth the reference's time.
    unchecked = replace(subject, problem=subject.problem.with_reference(None))
    leaders = _survey(unchecked, plan, crew, progress, tell)
    progress.phase = "confirming"
    tell()
    assert progress.finding
    if progress.finding.failed:
        progress.flaky = not repeat(unchecked, progress.finding, crew.referee).steady
    else:
        _time_again(unchecked, leaders, crew.referee, progress)
    assert progress.args
    progress.reproducible = subject.generate(progress.args, crew.referee) == progress.finding.input
    if subject.problem.programs.reference:
        _check(patient(subject), progress.finding, crew.referee, progress)


def _survey(
    subject: Subject, plan: Plan, crew: Crew, progress: Progress, tell: Callable[[], None]
) -> dict[str, Trial]:
    """Each family's slowest trial. It stops at a failure, because nothing is worse."""
    families = [*dict.fromkeys([*(args.family for args in subject.problem.generated), ""])]
    size, started = schedule.full_size(subject.problem, plan.max_size), time.monotonic()
    leaders: dict[str, Trial] = {}
    judged: set[tuple[str, int]] = set()

    def every_args() -> Iterator[GeneratorArgs]:
        for index, family in enumerate(itertools.cycle(families)):
            yield GeneratorArgs(family, size, schedule.draw("seed", plan.seed, index))

    def attempt(args: GeneratorArgs, worker: Worker) -> Trial | Fault | ProgramOverLimit | None:
        try:
            input = subject.generate(args, worker)
            if (args.family, hash(input)) in judged:  # many families ignore the seed
                return None
            return subject.examine(input, worker)
        except (Fault, ProgramOverLimit) as error:
            return error

    def settles(args: GeneratorArgs, trial: Trial | Fault | ProgramOverLimit | None) -> bool:
        progress.runs = progress.rounds = progress.rounds + 1
        progress.largest, progress.share = size, used_share(plan, progress.runs, started)
        if isinstance(trial, Exception):
            progress.args = args
            return True
        if trial:
            judged.add((args.family, hash(trial.input)))
            if _beats(trial, leaders.get(args.family)):
                leaders[args.family] = trial
                progress.timings[args.family] = Timing(args, trial.result)
            if _beats(trial, progress.finding):
                progress.args, progress.finding = args, trial
        tell()
        had_their_turn = progress.runs >= min(len(families), plan.runs or len(families))
        return bool(trial and trial.failed) or (progress.share >= 1 and had_their_turn)

    last = crew.scouts.run_until(attempt, every_args(), settles)
    if last and isinstance(last[1], Exception):
        raise last[1]
    return leaders


def _beats(trial: Trial, other: Trial | None) -> bool:
    return other is None or trial.failed or trial.result.cpu_s > other.result.cpu_s


def _time_again(
    subject: Subject, leaders: dict[str, Trial], worker: Worker, progress: Progress
) -> None:
    """The largest of many timings is partly noise, and those had neighbours. These run alone."""
    ranked = sorted(leaders, key=lambda family: -leaders[family].result.cpu_s)
    bar = _CLOSE * leaders[ranked[0]].result.cpu_s
    for family in ranked[:_RIVALS]:
        if leaders[family].result.cpu_s >= bar:
            trial = leaders[family] = subject.examine(leaders[family].input, worker, validate=False)
            progress.timings[family] = Timing(progress.timings[family].args, trial.result)
    winner = max(leaders, key=lambda family: (leaders[family].failed, leaders[family].result.cpu_s))
    progress.args, progress.finding = progress.timings[winner].args, leaders[winner]


def _check(subject: Subject, slowest: Trial, worker: Worker, progress: Progress) -> None:
    try:
        checked = subject.examine(slowest.input, worker, validate=False)
    except ProgramOverLimit as error:
        progress.too_slow = str(error)
        return
    if slowest.failed:
        progress.finding = replace(slowest, answer=checked.answer)
    else:  # keep the time that the table shows
        result = replace(checked.result, cpu_s=slowest.result.cpu_s)
        progress.finding = checked if checked.failed else replace(checked, result=result)
