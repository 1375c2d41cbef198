"""Shrinking a failure: first by the generator's sizes, and then by editing its text."""

import time
from collections.abc import Callable
from dataclasses import replace

from popzero.errors import ProgramOverLimit
from popzero.judge.worker import Worker
from popzero.model import GeneratorArgs, Verdict
from popzero.stress import schedule
from popzero.stress.crew import Crew
from popzero.stress.results import Fault, Progress, Trial
from popzero.stress.shrink_text import is_smaller, shrink
from popzero.stress.trial import Subject, symptom

_MARGIN = 1.25  # an input that is only just over the time limit would not fail every time


class _OutOfTime(Exception):
    pass


class Reduction:
    """`trail` holds ever smaller inputs that failed in the same way, none of them confirmed."""

    def __init__(
        self,
        subject: Subject,
        failure: Trial,
        crew: Crew,
        progress: Progress,
        tell: Callable[[], None],
    ) -> None:
        self._subject = _with_margin(subject) if failure.result.verdict is Verdict.TLE else subject
        self._symptom, self._smallest = symptom(failure.result), failure.input
        self._crew, self._progress, self._tell = crew, progress, tell
        self._started, self._budget_s = time.monotonic(), 0.0
        self.trail: list[Trial] = []

    def run(self, args: GeneratorArgs, budget_s: float) -> bool:
        """Returns whether it finished in time."""
        has_validator = self._subject.problem.programs.validator is not None
        self._budget_s = budget_s
        self._search_sizes(args, until=2 / 3 if has_validator else 1)
        try:
            if has_validator:
                shrink(self._smallest, self._still_fails)
        except _OutOfTime:
            return False
        return self._share() < 1

    def _search_sizes(self, args: GeneratorArgs, until: float) -> None:
        seen: set[int] = set()

        def attempt(smaller: GeneratorArgs, worker: Worker) -> Trial | None:
            try:
                input = self._subject.generate(smaller, worker)
            except (Fault, ProgramOverLimit):
                return None
            is_better = len(input) < len(self._smallest) or (
                smaller.size < args.size and is_smaller(input, self._smallest)
            )
            if not is_better or hash(input) in seen:
                return None
            # A generator's inputs are nearly always valid, so only a failure is worth the check.
            failure = self._failure_on(input, worker, validate=False)
            if failure and self._subject.accepts(input, worker):
                return failure
            seen.add(hash(input))
            return None

        def settles(_: GeneratorArgs, failure: Trial | None) -> bool:
            return failure is not None or self._share() >= until

        while self._share() < until:
            last = self._crew.scouts.run_until(attempt, schedule.smaller_args(args), settles)
            if last is None or last[1] is None:
                return
            args = last[0]
            self._keep(last[1])

    def _still_fails(self, input: bytes) -> bool:
        if self._share() >= 1:
            raise _OutOfTime
        if failure := self._failure_on(input, self._crew.scouts.worker):
            self._keep(failure)
        return failure is not None

    def _failure_on(self, input: bytes, worker: Worker, validate: bool = True) -> Trial | None:
        try:
            trial = self._subject.examine(input, worker, validate)
        except (Fault, ProgramOverLimit):  # most often the validator, refusing a guess
            return None
        return trial if symptom(trial.result) == self._symptom else None

    def _keep(self, failure: Trial) -> None:
        self.trail.append(failure)
        self._smallest = failure.input
        self._progress.smallest_bytes = len(failure.input)

    def _share(self) -> float:
        self._progress.share = (time.monotonic() - self._started) / self._budget_s
        self._tell()
        return self._progress.share


def _with_margin(subject: Subject) -> Subject:
    limits = replace(subject.problem.limits, cpu_s=subject.problem.limits.cpu_s * _MARGIN)
    return replace(subject, problem=replace(subject.problem, limits=limits))
