"""A stress test: try ever larger inputs, confirm the first failure, and shrink it."""

import itertools
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from popzero.core.errors import JudgeError, ProgramOverLimit
from popzero.core.model import GeneratorArgs
from popzero.judge.worker import Worker
from popzero.spec.shapes import SMALL_VALUES
from popzero.stress import sizes
from popzero.stress.shrinker import Shrinker
from popzero.stress.state import ProgramFailure, StressPlan, StressPool, StressState, TestedInput
from popzero.stress.tester import Tester, cpu_limits, failure_kind, repeat

SHRINKING_S = 30.0
_SHORT_LIMIT_S = 0.5  # the generator and the reference get this plus twice the first round's time
_LONG_LIMIT_S = 10.0  # at size 1, and when the user chose the size
_COLD_ONE_IN = 100  # a fork server keeps one hash seed, which could hide a bug in every run

RoundResult = TestedInput | JudgeError


class Round(NamedTuple):
    number: int
    args: GeneratorArgs


def stress_test(tester: Tester, state: StressState) -> None:
    """Fills in `state`, and notifies its listener after each change."""
    search, tester = Search(tester, state), with_long_limits(tester)
    while failure := search.next_failure():
        args, result = failure
        state.phase, state.args = "confirming", args
        state.notify()
        if _confirm(tester, args, result, state):
            break
        state.pool.stop_forking()
        search.repeat_last_round()
        state.phase, state.args, state.stopped_forking = "searching", None, True
    if state.invalid and not state.runs:
        raise JudgeError(f"every input was rejected, so correct the spec: {state.last_invalid}")
    if state.phase == "shrinking":
        assert state.finding and state.args
        shrinker = Shrinker(search.tester_at(args.size), state.finding, state)
        state.cut_short = True
        try:
            state.cut_short = not shrinker.run(args, max(SHRINKING_S, state.plan.budget_s or 0))
        except KeyboardInterrupt:  # still confirm the smallest input so far
            state.interrupted = True
        _confirm_smallest(shrinker.failures, tester, state)


def _confirm(tester: Tester, args: GeneratorArgs, result: RoundResult, state: StressState) -> bool:
    """Record the failure, or raise its JudgeError. False if it fails only in the fork server."""
    pool = state.pool
    if not isinstance(result, TestedInput):
        again = _run_again(tester, args, result, pool.confirmer) if pool.is_forking else result
        if isinstance(again, TestedInput):
            return False
        raise again
    cold = repeat(tester, result, pool.confirmer)
    forked = not cold.failure and pool.is_forking and repeat(tester, result, pool.searchers.worker)
    if forked and forked.steady:
        return False  # it may depend on the hash seed, or on a thread's default stack size
    state.original = state.finding = cold.failure or result
    state.smallest_bytes = len(result.input)
    state.flaky = not cold.steady
    state.reproducible = _regenerates(tester, args, result.input, pool)
    if cold.failure:
        state.phase = "shrinking"
    return True


def _run_again(
    tester: Tester, args: GeneratorArgs, error: JudgeError, worker: Worker
) -> RoundResult:
    if not isinstance(error, ProgramFailure):
        return run_round(tester, args, worker)
    return tester.test(error.input, worker)  # the generator may not print the same input again


def _regenerates(tester: Tester, args: GeneratorArgs, input: bytes, pool: StressPool) -> bool:
    try:
        # A tiny input may come out the same by chance.
        return all(tester.generate(args, pool.confirmer) == input for _ in range(2))
    except JudgeError:
        return False


def _confirm_smallest(failures: list[TestedInput], tester: Tester, state: StressState) -> None:
    """Take the smallest input that also fails without the fork server."""
    state.phase = "confirming"
    for candidate in reversed(failures):
        try:
            cold = repeat(tester, candidate, state.pool.confirmer)
        except JudgeError:
            continue
        if cold.failure and failure_kind(cold.failure.result) == failure_kind(candidate.result):
            state.finding = cold.failure
            state.flaky |= not cold.steady
            return


def run_round(tester: Tester, args: GeneratorArgs, worker: Worker) -> RoundResult:
    try:
        return tester.test(tester.generate(args, worker), worker)
    except JudgeError as error:
        return error


def used_share(plan: StressPlan, runs: int, started: float) -> float:
    """How much of its runs or of its time a search has used."""
    by_time = (time.monotonic() - started) / plan.budget_s if plan.budget_s else 0.0
    return max(by_time, runs / plan.runs if plan.runs else 0.0)


def with_long_limits(tester: Tester) -> Tester:
    seconds = max(_LONG_LIMIT_S, 5 * tester.problem.limits.cpu_s)
    return tester._replace(limits=cpu_limits(min(seconds, tester.limits.cpu_s)))


class Search:
    """If the generator or the reference is too slow at a size, later rounds stay below it."""

    def __init__(self, tester: Tester, state: StressState) -> None:
        self._plan, self._pool, self._state = state.plan, state.pool, state
        self._long = self._short = with_long_limits(tester)
        self._source = state.source
        self._max_size = state.source.largest_size(state.plan.max_size, is_slowest=False)
        self._size_limits: dict[str, int] = {}  # by family
        self._started = time.monotonic()
        self._confirmer_in_use = threading.Lock()

    def next_failure(self) -> tuple[GeneratorArgs, RoundResult] | None:
        """The earliest round that did not pass, or None when the runs or the time are used up."""
        last = None
        if self._state.rounds == 0:
            last = self._run_first_round()
        last = last or self._pool.searchers.run_until(self._run, self._rounds(), self._should_stop)
        assert last  # the rounds are endless
        return (last[0].args, last[1]) if self._is_failure(*last) else None

    def repeat_last_round(self) -> None:
        """Make the search run its last round again."""
        self._state.rounds -= 1
        self._state.runs -= 1

    def tester_at(self, size: int) -> Tester:
        """With a guessed spec even size 1 gets the short limit: the reference may never end."""
        return self._short if size > 1 or self._source.may_be_wrong else self._long

    def _run_first_round(self) -> tuple[Round, RoundResult] | None:
        """Run it alone, to measure the programs' fixed cost, such as the start of a JVM."""
        started = time.monotonic()
        first = itertools.islice(self._rounds(), 1)
        last = self._pool.searchers.run_until(self._run, first, self._should_stop)
        if not self._plan.max_size:
            seconds = round(_SHORT_LIMIT_S + 2 * (time.monotonic() - started), 1)
            self._short = self._long._replace(limits=cpu_limits(seconds))
        return last

    def _rounds(self) -> Iterator[Round]:
        for index in itertools.count(self._state.rounds):
            args = sizes.args_of_round(self._plan.seed, index, self._max_size)
            args = args._replace(family=self._source.family_of_round(index, args))
            if self._is_within_limit(args):
                yield Round(index, args)

    def _is_within_limit(self, args: GeneratorArgs) -> bool:
        """Each family has its own size limit, because large values can be slower than small."""
        slower = (SMALL_VALUES, args.family.partition("/")[0])
        return all(args.size <= self._size_limits.get(one, args.size) for one in slower)

    def _run(self, round: Round, worker: Worker) -> RoundResult:
        tester = self.tester_at(round.args.size)
        is_cold_turn = self._pool.is_forking and (round.number + 1) % _COLD_ONE_IN == 0
        if not is_cold_turn or self._confirmer_in_use.locked():
            return run_round(tester, round.args, worker)
        with self._confirmer_in_use:
            return run_round(tester, round.args, self._pool.confirmer)

    def _should_stop(self, round: Round, result: RoundResult) -> bool:
        state, size = self._state, round.args.size
        if not self._is_within_limit(round.args):  # with one worker, it would not have started
            return False
        state.rounds = round.number + 1
        if self._is_too_large(round, result):
            limit = size - 1 if size <= sizes.SMALL else size * 3 // 4
            self._size_limits[round.args.family.partition("/")[0]] = limit
            state.too_slow = f"at size {size}, {result}"
        elif self._is_invalid(result):
            state.invalid, state.last_invalid = state.invalid + 1, str(result)
        else:
            state.runs += 1
            state.largest = max(state.largest, size)
        if isinstance(result, TestedInput) and size == 1:
            state.small = state.small.including(result.input)
        elif isinstance(result, TestedInput):
            state.large = state.large.including(result.input)
        state.share = used_share(self._plan, state.runs + state.invalid, self._started)
        self._state.notify()
        return self._is_failure(round, result) or state.share >= 1

    def _is_failure(self, round: Round, result: RoundResult) -> bool:
        if self._is_too_large(round, result) or self._is_invalid(result):
            return False
        return isinstance(result, JudgeError) or result.failed

    def _is_too_large(self, round: Round, result: RoundResult) -> bool:
        return isinstance(result, ProgramOverLimit) and round.args.size > 1

    def _is_invalid(self, result: RoundResult) -> bool:
        """With a guessed spec, an input on which the reference fails counts as invalid."""
        return self._source.may_be_wrong and isinstance(result, JudgeError)
