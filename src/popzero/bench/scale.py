"""How each variant's time grows with the size that a generator family is given."""

import random
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from popzero import files, stats
from popzero.bench.survey import Progress
from popzero.errors import InvalidInput, JudgeError, UserError
from popzero.judge import testdata
from popzero.judge.execute import judge_case
from popzero.judge.worker import Worker
from popzero.model import OVER_A_LIMIT, Case, CaseResult, GeneratorArgs, Problem, Solution, Verdict

_STEP = 2**0.5
_LARGEST_SIZE = 2**30
_LARGEST_INPUT_BYTES = 32 << 20
_SLOWEST_PREPARATION_S = 5.0
_LONG_ENOUGH_S = 0.5  # a variant is not given larger sizes once it takes this long
_POINTS = 6
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 15


@dataclass(frozen=True)
class Growth:
    solution: Solution
    startup_s: float  # its time at the smallest size, imports and all
    points: tuple[tuple[int, float], ...]  # (size, mean CPU seconds)
    fit: stats.PowerLaw | None  # of the time beyond start-up
    stop: tuple[int, CaseResult] | None  # the size at which it failed

    @property
    def is_wrong(self) -> bool:
        return self.stop is not None and self.stop[1].verdict not in OVER_A_LIMIT

    def predicted_s(self, size: int) -> float | None:
        return self.startup_s + self.fit.time_at(size) if self.fit and self.fit.is_good else None

    @property
    def predicted_largest_size(self) -> int | None:
        room_s = self.solution.problem.limits.cpu_s - self.startup_s
        if not self.fit or not self.fit.is_good or room_s <= 0:
            return None
        size = int(self.fit.size_at(room_s))
        return min(size, self.stop[0] - 1) if self.stop else size


@dataclass(frozen=True)
class Scaling:
    problem: Problem
    family: str
    growths: tuple[Growth, ...]
    target_size: int  # what the predictions are for


@dataclass
class _Track:
    """The runs of one variant so far."""

    solution: Solution
    samples: dict[int, list[float]] = field(default_factory=dict)
    stop: tuple[int, CaseResult] | None = None

    def mean_s(self, size: int) -> float:
        # Not the median: a short run is either disturbed or not, but a long one is always a mix.
        return statistics.fmean(self.samples[size])

    def startup_s(self) -> float:
        return self.mean_s(min(self.samples))

    def is_climbing(self) -> bool:
        if self.stop or not self.samples:
            return not self.stop
        enough_s = min(
            _LONG_ENOUGH_S + 2 * self.startup_s(), self.solution.problem.limits.cpu_s / 2
        )
        return self.mean_s(max(self.samples)) < enough_s

    def telling_sizes(self) -> list[int]:
        """The largest sizes, as far down as their work still stands out from start-up."""
        floor_s = max(1.5 * self.startup_s(), self.startup_s() + 0.005)
        sizes = sorted(self.samples)[-_POINTS:]
        return [
            size for size in sizes if all(self.mean_s(up) > floor_s for up in sizes if up >= size)
        ]


def measure_growth(
    solutions: Sequence[Solution],
    family: str,
    largest: int | None,
    worker: Worker,
    budget_s: float,
    progress: Progress,
) -> list[Growth]:
    """Climb the sizes once to see how far each variant gets, then time its last few in rounds."""
    end = time.monotonic() + budget_s
    tracks = [_Track(solution) for solution in solutions]
    rungs: dict[int, tuple[Problem, Case]] = {}

    def run(track: _Track, size: int) -> None:
        progress(
            1 - (end - time.monotonic()) / budget_s,
            f"timing {track.solution.name} at size {size:,}",
        )
        problem, case = rungs[size]
        result = judge_case(replace(track.solution, problem=problem), case, worker)
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        if result.verdict is Verdict.AC:
            track.samples.setdefault(size, []).append(result.cpu_s)
        else:
            track.stop = size, result
            track.samples = {less: times for less, times in track.samples.items() if less < size}

    for size, problem, case in _ladder(tracks, family, largest, worker):
        rungs[size] = problem, case
        for track in filter(_Track.is_climbing, tracks):
            run(track, size)
    jobs = [
        (track, size)
        for track in tracks
        for size in sorted(track.samples)[:1] + sorted(track.samples)[1:][-_POINTS:]
    ]
    for rounds in range(1, _MOST_ROUNDS):
        if rounds >= _FEWEST_ROUNDS and time.monotonic() > end:
            break
        for track, size in random.sample(jobs, len(jobs)):
            if size in track.samples:
                run(track, size)
    return [_growth(track) for track in tracks]


def _growth(track: _Track) -> Growth:
    unmeasured = Growth(track.solution, 0.0, (), None, track.stop)
    if unmeasured.is_wrong or not track.samples:
        return unmeasured
    startup_s = track.startup_s()
    fit = stats.fit_power_law([(n, track.mean_s(n) - startup_s) for n in track.telling_sizes()])
    points = tuple((size, track.mean_s(size)) for size in sorted(track.samples)[-_POINTS:])
    return Growth(track.solution, startup_s, points, fit, track.stop)


def _ladder(
    tracks: Sequence[_Track], family: str, largest: int | None, worker: Worker
) -> Iterator[tuple[int, Problem, Case]]:
    """Cases of growing size, for as long as a variant is climbing and the generator keeps up."""
    seen: dict[str, int] = {}
    for size in _sizes(largest):
        if not any(map(_Track.is_climbing, tracks)):
            return
        problem, args = _answered_quickly(tracks), GeneratorArgs(family, size)
        case, started = Case(args.name, args), time.monotonic()
        try:
            input = testdata.prepare(problem, case, worker).input
        except InvalidInput:
            if seen:
                return  # past the largest size that the validator allows
            if size > 1000:
                raise
            continue  # still below the smallest
        slow = time.monotonic() - started > _SLOWEST_PREPARATION_S
        if (digest := files.sha256(input)) not in seen:
            seen[digest] = size
            yield size, problem, case
        elif len(seen) > 1 and size > 2 * seen[digest] > 100:
            for track in tracks:  # the generator has a ceiling, so that size was really smaller
                track.samples.pop(seen[digest], None)
            return
        elif len(seen) == 1 and size > 1000:
            raise UserError("--scale needs a generator that uses its SIZE; this one does not")
        if slow or input.stat().st_size > _LARGEST_INPUT_BYTES:
            return


def _sizes(largest: int | None) -> list[int]:
    top = largest or _LARGEST_SIZE
    return sorted({max(round(top / _STEP**steps), 1) for steps in range(2 * top.bit_length() + 1)})


def _answered_quickly(tracks: Sequence[_Track]) -> Problem:
    """Once the reference is left behind, or if there is none, the fastest variant answers."""
    problem = tracks[0].solution.problem
    climbing = [track for track in tracks if track.is_climbing()]
    behind = {track.solution.path for track in tracks} - {one.solution.path for one in climbing}
    if problem.programs.reference and problem.programs.reference not in behind:
        return problem
    fastest = min(climbing, key=lambda one: one.mean_s(max(one.samples)) if one.samples else 0)
    return problem.with_reference(fastest.solution.path)
