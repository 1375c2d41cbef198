"""Playing rounds, from small inputs to large, until one fails."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from popzero.errors import ProgramOverLimit
from popzero.judge.worker import Worker
from popzero.model import GeneratorArgs
from popzero.stress import schedule
from popzero.stress.crew import Crew
from popzero.stress.results import Fault, Plan, Progress, Trial
from popzero.stress.trial import Subject, cpu_limits

_PATIENCE_S = 0.5  # for the generator and the reference, beyond twice the first round's time
_FULL_PATIENCE_S = 10.0  # at size 1, and when the user chose the size
_COLD_ONE_IN = 100  # a fork server keeps one hash seed, which could hide a bug for good

Ending = Trial | Fault | ProgramOverLimit


@dataclass(frozen=True)
class Round:
    index: int
    args: GeneratorArgs


def play(subject: Subject, args: GeneratorArgs, worker: Worker) -> Ending:
    try:
        return subject.examine(subject.generate(args, worker), worker)
    except (Fault, ProgramOverLimit) as error:
        return error


def used_share(plan: Plan, runs: int, started: float) -> float:
    """How much of its runs or of its time a search has used."""
    by_time = (time.monotonic() - started) / plan.budget_s if plan.budget_s else 0.0
    return max(by_time, runs / plan.runs if plan.runs else 0.0)


def patient(subject: Subject) -> Subject:
    seconds = max(_FULL_PATIENCE_S, 5 * subject.problem.limits.cpu_s)
    return replace(subject, patience=cpu_limits(min(seconds, subject.patience.cpu_s)))


class Search:
    """A size at which the jury is too slow is nobody's fault: later rounds stay below it."""

    def __init__(
        self, subject: Subject, plan: Plan, crew: Crew, progress: Progress, tell: Callable[[], None]
    ) -> None:
        self._plan, self._crew, self._progress, self._tell = plan, crew, progress, tell
        self._patient = self._hasty = patient(subject)
        self._max_size = self._ceiling = schedule.full_size(subject.problem, plan.max_size)
        self._started = time.monotonic()
        self._referee_in_use = threading.Lock()

    def next_failure(self) -> tuple[GeneratorArgs, Ending] | None:
        """The earliest round that did not pass, or None when the runs or the time are used up."""
        last = None
        if self._progress.rounds == 0:
            last = self._play_first_round()
        last = last or self._crew.scouts.run_until(self._play, self._rounds(), self._settles)
        assert last  # the rounds are endless
        return (last[0].args, last[1]) if _is_failure(*last) else None

    def take_back(self) -> None:
        """Have the last round played again."""
        self._progress.rounds -= 1
        self._progress.runs -= 1

    def subject_at(self, size: int) -> Subject:
        return self._hasty if size > 1 else self._patient

    def _play_first_round(self) -> tuple[Round, Ending] | None:
        """Alone, to learn what the programs cost on the smallest input: a JVM's start, say."""
        started = time.monotonic()
        last = self._crew.scouts.run_until(
            self._play, itertools.islice(self._rounds(), 1), self._settles
        )
        if not self._plan.max_size:
            seconds = round(_PATIENCE_S + 2 * (time.monotonic() - started), 1)
            self._hasty = replace(self._patient, patience=cpu_limits(seconds))
        return last

    def _rounds(self) -> Iterator[Round]:
        for index in itertools.count(self._progress.rounds):
            args = schedule.args_of_round(self._plan.seed, index, self._max_size)
            if args.size <= self._ceiling:
                yield Round(index, args)

    def _play(self, round: Round, worker: Worker) -> Ending:
        subject = self.subject_at(round.args.size)
        is_cold_turn = self._crew.is_warm and (round.index + 1) % _COLD_ONE_IN == 0
        if not is_cold_turn or self._referee_in_use.locked():
            return play(subject, round.args, worker)
        with self._referee_in_use:
            return play(subject, round.args, self._crew.referee)

    def _settles(self, round: Round, ending: Ending) -> bool:
        progress, size = self._progress, round.args.size
        if size > self._ceiling:  # a lone worker would not have started it
            return False
        progress.rounds = round.index + 1
        if isinstance(ending, ProgramOverLimit) and size > 1:
            self._ceiling = size - 1 if size <= schedule.SMALL else size * 3 // 4
            progress.too_slow = f"at size {size}, {ending}"
        else:
            progress.runs += 1
            progress.largest = max(progress.largest, size)
        progress.share = used_share(self._plan, progress.runs, self._started)
        self._tell()
        return _is_failure(round, ending) or progress.share >= 1


def _is_failure(round: Round, ending: Ending) -> bool:
    if isinstance(ending, ProgramOverLimit):
        return round.args.size == 1
    return isinstance(ending, Fault) or ending.failed
