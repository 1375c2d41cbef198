"""`stress` from start to end: choose the reference, build every program, search, and save."""

import contextlib
import time
from pathlib import Path

from popzero.core.cache import Cache
from popzero.core.errors import JudgeError, UserError
from popzero.core.files import shown
from popzero.core.hashing import short_hash
from popzero.core.model import CaseResult, Solution
from popzero.edit.add_case import add_answer, store_in
from popzero.judge.events import Listener
from popzero.judge.execute import compile_failure
from popzero.judge.scheduler import Scheduler
from popzero.judge.time_limit import with_time_limits
from popzero.judge.worker import Worker
from popzero.languages.program import CompileError
from popzero.problems.targets.resolver import Resolver
from popzero.spec.generate import TooLarge
from popzero.stress import guards, sizes
from popzero.stress.reference import with_reference
from popzero.stress.search import stress_test
from popzero.stress.slowest import find_slowest
from popzero.stress.sources import InputSource, input_source
from popzero.stress.state import ProgramFailure, StressPlan, StressPool, StressState
from popzero.stress.tester import CASE_NAME, Tester


def stress(
    resolver: Resolver, solution: Solution, plan: StressPlan, listener: Listener
) -> StressState:
    toolchain, target = resolver.workspace.toolchain, solution.target
    with Scheduler(toolchain, plan.jobs) as scheduler:
        [solution] = with_time_limits([solution], scheduler, listener)
    problem = solution.problem
    if problem.missing_program:
        raise UserError(
            f"{target} is {problem.checking.task.name}; add {shown(problem.missing_program)}"
        )
    source = input_source(problem, plan.slowest)
    solution = with_reference(resolver, solution, plan.against, plan.slowest)
    started = time.perf_counter()
    pool = StressPool(toolchain, plan.jobs, plan.fork and not plan.slowest)
    state = StressState(solution, plan, pool, source, listener)
    with contextlib.closing(pool):
        tester = _build(solution, source, pool.searchers.worker)
        if isinstance(tester, CaseResult):
            state.compile_error = tester
            return state
        try:
            state.notify()
            guards.check_programs(tester, state)
            (find_slowest if plan.slowest else stress_test)(tester, state)
            guards.check_finding(tester, state)
        except KeyboardInterrupt:
            state.interrupted = True
        except JudgeError as error:
            raise _located(error, state, toolchain.cache) from None
    state.elapsed_s = time.perf_counter() - started
    state.kept = _keep(state.finding.input, toolchain.cache) if state.finding else None
    return state


def save_finding(state: StressState) -> tuple[str, bool]:
    """Store it as a case. Returns the case's name, and False if it was there already."""
    assert state.finding
    if state.finding.answer is None and state.solution.problem.uses_answers:
        raise UserError("it has no expected output; name a reference with --against TARGET")
    stem = "slowest" if state.plan.slowest else "stress"
    problem, answer = state.solution.problem, state.finding.answer
    name, is_new = store_in(problem, stem, state.finding.input, answer)
    lacks_answer = any(case.name == name and case.lacks_answer for case in problem.cases)
    if lacks_answer and answer is not None:
        is_new = add_answer(problem, name, answer)
    return name, is_new


def _build(solution: Solution, source: InputSource, worker: Worker) -> Tester | CaseResult:
    """The tester, or the solution's compile error. Other compile errors raise JudgeError."""
    problem = solution.problem
    try:
        worker.build_solution(solution)
    except CompileError as error:
        return compile_failure(CASE_NAME, error)
    for role in ("generator", "validator", "reference", "checker", "interactor"):
        try:
            if path := getattr(problem.programs, role):
                worker.build(problem, path)
        except CompileError as error:
            raise JudgeError(f"{role} {error}") from None
    return Tester(problem, solution, source)


def _located(error: JudgeError, state: StressState, cache: Cache) -> JudgeError:
    """The same error, with a second line that says how to reproduce it."""
    if not state.args or isinstance(error, TooLarge):
        return error
    place = f"in run {state.runs:,} of --seed {state.plan.seed}, on {state.generator_call}"
    if isinstance(error, ProgramFailure):
        place += f", kept as {shown(_keep(error.input, cache))}"
    if state.args.size > sizes.SMALL and not state.source.spec:
        place += "; if that size is beyond the problem's limits, set --max-size"
    return JudgeError(f"{error}\n{place}")


def _keep(input: bytes, cache: Cache) -> Path:
    return cache.write(f"stress/{short_hash(input)[:12]}.in", input)
