"""Searching the families and seeds, at full size, for the input that takes a solution longest."""

import contextlib
import itertools
from collections.abc import Iterator

from popzero.core.errors import JudgeError, ProgramOverLimit
from popzero.core.model import GeneratorArgs
from popzero.judge.worker import Worker
from popzero.stress import sizes
from popzero.stress.search import with_long_limits
from popzero.stress.state import SlowestInput, StressState, TestedInput
from popzero.stress.tester import Tester, repeat

_MOST_RETIMED, _CLOSE = 3, 0.7  # how many are timed again, and their least share of the top time


def find_slowest(tester: Tester, state: StressState) -> None:
    """Fills in `state`. The pool must not fork, because start-up is part of the time."""
    # To save time, the reference runs only on the slowest input.
    unchecked = tester._replace(problem=tester.problem.with_reference(None))
    slowest = _try_families(unchecked, state)
    state.phase = "confirming"
    state.notify()
    assert state.finding
    if state.finding.failed:
        state.flaky = not repeat(unchecked, state.finding, state.pool.confirmer).steady
    else:
        _time_again(unchecked, slowest, state.pool.confirmer, state)
    assert state.args
    state.reproducible = tester.generate(state.args, state.pool.confirmer) == state.finding.input
    if not state.source.spec:
        _measure_small_inputs(tester, state.args, state)
    if tester.problem.programs.reference:
        _check(with_long_limits(tester), state.finding, state.pool.confirmer, state)


def _try_families(tester: Tester, state: StressState) -> dict[str, TestedInput]:
    """Each family's slowest input. The search stops at the first failure."""
    plan = state.plan
    families = state.source.families()
    size = state.source.largest_size(plan.max_size, is_slowest=True)
    slowest: dict[str, TestedInput] = {}
    judged: set[tuple[str, int]] = set()

    def every_args() -> Iterator[GeneratorArgs]:
        for index, family in enumerate(itertools.cycle(families)):
            yield GeneratorArgs(family, size, sizes.seeded_number("seed", plan.seed, index))

    def attempt(args: GeneratorArgs, worker: Worker) -> TestedInput | JudgeError | None:
        try:
            input = tester.generate(args, worker)
            if (args.family, hash(input)) in judged:  # many families ignore the seed
                return None
            return tester.test(input, worker)
        except JudgeError as error:
            return error

    def should_stop(args: GeneratorArgs, tested: TestedInput | JudgeError | None) -> bool:
        state.runs = state.rounds = state.rounds + 1
        state.largest, state.share = size, state.budget.share(state.runs)
        if isinstance(tested, Exception):
            state.args = args
            return True
        if tested:
            state.large = state.large.including(tested.input)
            judged.add((args.family, hash(tested.input)))
            if _beats(tested, slowest.get(args.family)):
                slowest[args.family] = tested
                state.timings[args.family] = SlowestInput(args, tested.result)
            if _beats(tested, state.finding):
                state.args, state.finding = args, tested
        state.notify()
        had_their_turn = state.runs >= min(len(families), plan.runs or len(families))
        is_enough = state.share >= 1 or bool(state.source.spec and not plan.runs)
        return bool(tested and tested.failed) or (is_enough and had_their_turn)

    last = state.pool.searchers.run_until(attempt, every_args(), should_stop)
    if last and isinstance(last[1], Exception):
        raise last[1]
    return slowest


def _measure_small_inputs(tester: Tester, slowest: GeneratorArgs, state: StressState) -> None:
    """A tenth of the size should give a much smaller input, or the full size was not tested."""
    for seed in range(slowest.seed, slowest.seed - 4, -1):
        smaller = GeneratorArgs(slowest.family, max(slowest.size // 10, 1), abs(seed))
        with contextlib.suppress(JudgeError):  # the family may have no input so small
            state.small = state.small.including(tester.generate(smaller, state.pool.confirmer))


def _beats(tested: TestedInput, other: TestedInput | None) -> bool:
    return other is None or tested.failed or tested.result.cpu_s > other.result.cpu_s


def _time_again(
    tester: Tester, slowest: dict[str, TestedInput], worker: Worker, state: StressState
) -> None:
    """Time the slowest inputs again, one at a time. The first timings were parallel, and noisy."""
    ranked = sorted(slowest, key=lambda family: -slowest[family].result.cpu_s)
    threshold = _CLOSE * slowest[ranked[0]].result.cpu_s
    for family in ranked[:_MOST_RETIMED]:
        if slowest[family].result.cpu_s >= threshold:
            tested = slowest[family] = tester.test(slowest[family].input, worker, validate=False)
            state.timings[family] = SlowestInput(state.timings[family].args, tested.result)
    winner = max(slowest, key=lambda family: (slowest[family].failed, slowest[family].result.cpu_s))
    state.args, state.finding = state.timings[winner].args, slowest[winner]


def _check(tester: Tester, slowest: TestedInput, worker: Worker, state: StressState) -> None:
    try:
        checked = tester.test(slowest.input, worker, validate=False)
    except ProgramOverLimit as error:
        state.too_slow = str(error)
        return
    if slowest.failed:
        state.finding = slowest._replace(answer=checked.answer)
    else:  # keep the time that the table shows
        result = checked.result._replace(cpu_s=slowest.result.cpu_s)
        state.finding = checked if checked.failed else checked._replace(result=result)
