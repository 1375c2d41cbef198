"""The whole of a stress test: search, confirm cold, shrink, and confirm again."""

from collections.abc import Callable

from popzero.errors import ProgramOverLimit
from popzero.model import GeneratorArgs
from popzero.stress.pool import StressPool
from popzero.stress.search import RoundResult, Search, run_round, with_long_limits
from popzero.stress.shrinker import Shrinker
from popzero.stress.state import ProgramFailure, StressPlan, StressState, TestedInput
from popzero.stress.tester import Tester, failure_kind, repeat

SHRINKING_S = 30.0


def stress_test(
    tester: Tester,
    plan: StressPlan,
    pool: StressPool,
    state: StressState,
    notify: Callable[[], None],
) -> None:
    """Fills in `state`, and calls `notify` after each change."""
    search, tester = Search(tester, plan, pool, state, notify), with_long_limits(tester)
    while failure := search.next_failure():
        args, result = failure
        state.phase, state.args = "confirming", args
        notify()
        if _confirm(tester, args, result, pool, state):
            break
        pool.stop_forking()
        search.repeat_last_round()
        state.phase, state.args, state.stopped_forking = "searching", None, True
    if state.phase == "shrinking":
        assert state.finding and state.args
        shrinker = Shrinker(search.tester_at(args.size), state.finding, pool, state, notify)
        state.cut_short = True
        try:
            state.cut_short = not shrinker.run(args, max(SHRINKING_S, plan.budget_s or 0))
        except KeyboardInterrupt:  # what it has reached is worth one more run
            state.interrupted = True
        _confirm_smallest(shrinker.failures, tester, pool, state)


def _confirm(
    tester: Tester, args: GeneratorArgs, result: RoundResult, pool: StressPool, state: StressState
) -> bool:
    """False if the fork server is to blame. Records a failure, and raises a fault."""
    if not isinstance(result, TestedInput):
        again = _run_again(tester, args, result, pool) if pool.is_forking else result
        if isinstance(again, TestedInput):
            return False
        raise again
    cold = repeat(tester, result, pool.confirmer)
    if (
        not cold.failure
        and pool.is_forking
        and repeat(tester, result, pool.searchers.worker).steady
    ):
        return False  # it depends on the hash seed, say, or on a thread's default stack
    state.original = state.finding = cold.failure or result
    state.smallest_bytes = len(result.input)
    state.flaky = not cold.steady
    state.reproducible = _regenerates(tester, args, result.input, pool)
    if cold.failure:
        state.phase = "shrinking"
    return True


def _run_again(
    tester: Tester, args: GeneratorArgs, error: ProgramFailure | ProgramOverLimit, pool: StressPool
) -> RoundResult:
    if isinstance(error, ProgramOverLimit) or error.input is None:
        return run_round(tester, args, pool.confirmer)
    return tester.test(error.input, pool.confirmer)  # the generator may not print it twice


def _regenerates(tester: Tester, args: GeneratorArgs, input: bytes, pool: StressPool) -> bool:
    try:
        # A tiny input may come out the same by chance.
        return all(tester.generate(args, pool.confirmer) == input for _ in range(2))
    except (ProgramFailure, ProgramOverLimit):
        return False


def _confirm_smallest(
    failures: list[TestedInput], tester: Tester, pool: StressPool, state: StressState
) -> None:
    """Take the smallest input that fails cold too."""
    state.phase = "confirming"
    for candidate in reversed(failures):
        try:
            cold = repeat(tester, candidate, pool.confirmer)
        except (ProgramFailure, ProgramOverLimit):
            continue
        if cold.failure and failure_kind(cold.failure.result) == failure_kind(candidate.result):
            state.finding = cold.failure
            state.flaky |= not cold.steady
            return
