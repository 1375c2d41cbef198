"""Searching the families and seeds, at full size, for the input that takes a solution longest."""

import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from popzero.errors import ProgramOverLimit
from popzero.judge.worker import Worker
from popzero.model import GeneratorArgs
from popzero.stress import sizes
from popzero.stress.pool import StressPool
from popzero.stress.search import used_share, with_long_limits
from popzero.stress.state import ProgramFailure, SlowestInput, StressPlan, StressState, TestedInput
from popzero.stress.tester import Tester, repeat

_MOST_RETIMED, _CLOSE = (
    3,
    0.7,
)  # so many families, within this share of the slowest, are timed again


def find_slowest(
    tester: Tester,
    plan: StressPlan,
    pool: StressPool,
    state: StressState,
    notify: Callable[[], None],
) -> None:
    """Fills in `state`. The pool must not fork, because start-up is part of the time."""
    # Only the winner is worth the reference's time.
    unchecked = replace(tester, problem=tester.problem.with_reference(None))
    slowest_of = _try_families(unchecked, plan, pool, state, notify)
    state.phase = "confirming"
    notify()
    assert state.finding
    if state.finding.failed:
        state.flaky = not repeat(unchecked, state.finding, pool.confirmer).steady
    else:
        _time_again(unchecked, slowest_of, pool.confirmer, state)
    assert state.args
    state.reproducible = tester.generate(state.args, pool.confirmer) == state.finding.input
    if tester.problem.programs.reference:
        _check(with_long_limits(tester), state.finding, pool.confirmer, state)


def _try_families(
    tester: Tester,
    plan: StressPlan,
    pool: StressPool,
    state: StressState,
    notify: Callable[[], None],
) -> dict[str, TestedInput]:
    """Each family's slowest input. It stops at a failure, because nothing is worse."""
    families = [*dict.fromkeys([*(args.family for args in tester.problem.generated), ""])]
    size, started = sizes.full_size(tester.problem, plan.max_size), time.monotonic()
    slowest_of: dict[str, TestedInput] = {}
    judged: set[tuple[str, int]] = set()

    def every_args() -> Iterator[GeneratorArgs]:
        for index, family in enumerate(itertools.cycle(families)):
            yield GeneratorArgs(family, size, sizes.seeded_number("seed", plan.seed, index))

    def attempt(
        args: GeneratorArgs, worker: Worker
    ) -> TestedInput | ProgramFailure | ProgramOverLimit | None:
        try:
            input = tester.generate(args, worker)
            if (args.family, hash(input)) in judged:  # many families ignore the seed
                return None
            return tester.test(input, worker)
        except (ProgramFailure, ProgramOverLimit) as error:
            return error

    def should_stop(
        args: GeneratorArgs, tested: TestedInput | ProgramFailure | ProgramOverLimit | None
    ) -> bool:
        state.runs = state.rounds = state.rounds + 1
        state.largest, state.share = size, used_share(plan, state.runs, started)
        if isinstance(tested, Exception):
            state.args = args
            return True
        if tested:
            judged.add((args.family, hash(tested.input)))
            if _beats(tested, slowest_of.get(args.family)):
                slowest_of[args.family] = tested
                state.timings[args.family] = SlowestInput(args, tested.result)
            if _beats(tested, state.finding):
                state.args, state.finding = args, tested
        notify()
        had_their_turn = state.runs >= min(len(families), plan.runs or len(families))
        return bool(tested and tested.failed) or (state.share >= 1 and had_their_turn)

    last = pool.searchers.run_until(attempt, every_args(), should_stop)
    if last and isinstance(last[1], Exception):
        raise last[1]
    return slowest_of


def _beats(tested: TestedInput, other: TestedInput | None) -> bool:
    return other is None or tested.failed or tested.result.cpu_s > other.result.cpu_s


def _time_again(
    tester: Tester, slowest_of: dict[str, TestedInput], worker: Worker, state: StressState
) -> None:
    """The largest of many timings is partly noise, and those had neighbours. These run alone."""
    ranked = sorted(slowest_of, key=lambda family: -slowest_of[family].result.cpu_s)
    threshold = _CLOSE * slowest_of[ranked[0]].result.cpu_s
    for family in ranked[:_MOST_RETIMED]:
        if slowest_of[family].result.cpu_s >= threshold:
            tested = slowest_of[family] = tester.test(
                slowest_of[family].input, worker, validate=False
            )
            state.timings[family] = SlowestInput(state.timings[family].args, tested.result)
    winner = max(
        slowest_of, key=lambda family: (slowest_of[family].failed, slowest_of[family].result.cpu_s)
    )
    state.args, state.finding = state.timings[winner].args, slowest_of[winner]


def _check(tester: Tester, slowest: TestedInput, worker: Worker, state: StressState) -> None:
    try:
        checked = tester.test(slowest.input, worker, validate=False)
    except ProgramOverLimit as error:
        state.too_slow = str(error)
        return
    if slowest.failed:
        state.finding = replace(slowest, answer=checked.answer)
    else:  # keep the time that the table shows
        result = replace(checked.result, cpu_s=slowest.result.cpu_s)
        state.finding = checked if checked.failed else replace(checked, result=result)
