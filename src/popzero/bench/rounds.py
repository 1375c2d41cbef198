"""Timing variants on one case, in shuffled rounds, until their ratios are known well enough."""

import random
import statistics
from collections.abc import Callable, Mapping
from typing import NamedTuple

from popzero import stats
from popzero.errors import JudgeError
from popzero.judge.worker import Worker
from popzero.model import CaseResult, Problem, Solution, Verdict

MOST_ROUNDS = 200
SHORTEST_S = 1e-4  # some systems report no CPU time at all for a very short run
_STARTUP_RUNS = 7


class Startup(NamedTuple):
    """What an interpreter or a virtual machine costs before a solution's first line runs."""

    runtime: str
    cpu_s: float


class Timing(NamedTuple):
    """One variant on one case. It has samples only if every run was accepted."""

    solution: Solution
    result: CaseResult  # of the run that ruled it out, or else of its warm-up
    samples_s: tuple[float, ...] = ()
    largest: CaseResult = CaseResult("", Verdict.AC)  # the run that took the most memory
    ratio: stats.Ratio | None = None  # to the fastest
    startup: Startup | None = None

    @property
    def memory_mib(self) -> float:
        return self.largest.memory_mib

    @property
    def median_s(self) -> float:
        return statistics.median(self.samples_s)


class Change(NamedTuple):
    """How a solution's time has changed since a git revision."""

    solution: Solution
    revision: str
    ratio: stats.Ratio | None  # now over then; None if either was not accepted
    is_slowdown: bool


class Benchmark(NamedTuple):
    problem: Problem
    case: str
    timings: tuple[Timing, ...]  # the fastest first, and those ruled out last
    change: Change | None = None  # if it compares a solution with its past

    @property
    def ranked(self) -> list[Timing]:
        return [timing for timing in self.timings if timing.ratio]

    @property
    def is_settled(self) -> bool:
        return all(timing.ratio and timing.ratio.is_settled for timing in self.ranked)


def time_in_rounds(
    case: str,
    warm_ups: Mapping[Solution, CaseResult],
    run: Callable[[Solution], CaseResult],
    out_of_time: Callable[[], bool],
) -> Benchmark:
    """Runs only the variants whose warm-up was accepted, and drops one as soon as a run is not."""
    timings = {solution: Timing(solution, result) for solution, result in warm_ups.items()}
    for rounds in range(1, MOST_ROUNDS + 1):
        running = [one for one, timing in timings.items() if timing.result.verdict is Verdict.AC]
        for solution in random.sample(running, len(running)):
            timings[solution] = _with_run(timings[solution], run(solution))
        if rounds >= stats.FEWEST_ROUNDS and (out_of_time() or _rank(case, timings).is_settled):
            break
    return _rank(case, timings)


def _with_run(timing: Timing, result: CaseResult) -> Timing:
    if result.verdict is not Verdict.AC:
        return Timing(timing.solution, result)
    return timing._replace(
        samples_s=(*timing.samples_s, max(result.cpu_s, SHORTEST_S)),
        largest=max(timing.largest, result, key=lambda run: run.memory_mib),
    )


def _rank(case: str, timings: Mapping[Solution, Timing]) -> Benchmark:
    timed = sorted((one for one in timings.values() if one.samples_s), key=lambda one: one.median_s)
    ranked = [one._replace(ratio=stats.ratio(one.samples_s, timed[0].samples_s)) for one in timed]
    others = [one for one in timings.values() if not one.samples_s]
    return Benchmark(next(iter(timings)).problem, case, (*ranked, *others))


def measure_startup(
    solution: Solution, worker: Worker, known: dict[str, Startup]
) -> Startup | None:
    """`known` remembers each runtime's figure. A native executable has no start-up to speak of."""
    language = worker.build(solution.path, solution.python).language
    if not language.self_test or language.run == ("{binary}",):
        return None
    runtime = (solution.python if language.name == "python" else None) or language.name
    if runtime not in known:
        try:
            request = worker.builder.self_test(language, worker.runner, solution.python)
        except JudgeError:  # the solution itself was accepted, so the self-test is at fault
            return None
        times = [worker.runner.run(request).cpu_s for _ in range(_STARTUP_RUNS)]
        known[runtime] = Startup(runtime, statistics.median(times))
    return known[runtime]
