"""`stress` from start to end: choose the reference, build every program, search, and save."""

import contextlib
import glob
import os
import time
from collections.abc import Callable
from pathlib import Path

from popzero import files
from popzero.cache import Cache
from popzero.config.template import Templates
from popzero.editing.add_case import store_in
from popzero.errors import JudgeError, UserError
from popzero.files import shown
from popzero.judge.execute import compile_failure
from popzero.judge.worker import Worker
from popzero.languages.program import CompileError
from popzero.languages.table import language_of
from popzero.model import CaseResult, Solution
from popzero.stress import sizes
from popzero.stress.search import stress_test
from popzero.stress.slowest import find_slowest
from popzero.stress.state import ProgramFailure, StressPlan, StressPool, StressState
from popzero.stress.tester import CASE_NAME, Tester
from popzero.targets.catalog import Catalog


def stress(
    catalog: Catalog, target: str, plan: StressPlan, on_change: Callable[[StressState], None]
) -> StressState:
    solution = _with_reference(catalog, target, plan.against, needed=not plan.slowest)
    toolchain, started = catalog.workspace.toolchain, time.perf_counter()
    pool = StressPool(toolchain, plan.jobs, plan.fork and not plan.slowest)
    state = StressState(solution, plan, pool, on_change)
    with contextlib.closing(pool):
        tester = _build(solution, pool.searchers.worker)
        if isinstance(tester, CaseResult):
            state.compile_error = tester
            return state
        try:
            state.notify()
            (find_slowest if plan.slowest else stress_test)(tester, state)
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
        raise UserError("no reference has answered it; name one with --against TARGET")
    stem = "slowest" if state.plan.slowest else "stress"
    return store_in(state.solution.problem, stem, state.finding.input, state.finding.answer)


def _with_reference(catalog: Catalog, target: str, against: str | None, needed: bool) -> Solution:
    """The target, in a problem that has all that a search takes. An interactor needs no help."""
    solution = _for_loose_files(catalog, target).solution(target)
    problem = solution.problem
    if not problem.programs.generator:
        raise UserError(
            f"{target} has no generator; name one with --generator FILE, "
            f"or add {shown(problem.folder / 'generate.py')}"
        )
    if problem.missing_program:
        raise UserError(f"{target} is {problem.task.name}; add {shown(problem.missing_program)}")
    reference = _resolve(catalog, solution, against) if against else problem.programs.reference
    reference = reference or _brute_force_beside(solution, catalog)
    if not problem.uses_answers:
        reference = None
    elif needed and not reference:
        raise UserError(
            f"{target} has no reference to be compared with; name one with --against TARGET, "
            'or with reference = "FILE" in problem.toml'
        )
    elif needed and reference and Templates(catalog.workspace).made(reference):
        raise UserError(f"{shown(reference)} is an untouched template; write the reference in it")
    elif needed and reference and reference.samefile(solution.path):
        raise UserError(
            f"{target} is itself the reference; name another solution with --against TARGET"
        )
    return solution._replace(problem=problem.with_reference(reference))


def _brute_force_beside(solution: Solution, catalog: Catalog) -> Path | None:
    """The file that `new --brute` starts."""
    path, languages = solution.path, catalog.workspace.toolchain.languages
    named = [*path.parent.glob(f"{glob.escape(path.stem)}_brute.*"), *path.parent.glob("brute.*")]
    return next((one for one in named if language_of(one, languages)), None)


def _build(solution: Solution, worker: Worker) -> Tester | CaseResult:
    """The tester, or the solution's compile error. Any other program's is a JudgeError."""
    problem = solution.problem
    try:
        worker.build(solution.path, solution.python)
    except CompileError as error:
        return compile_failure(CASE_NAME, error)
    for role in ("generator", "validator", "reference", "checker", "interactor"):
        try:
            if path := getattr(problem.programs, role):
                worker.build(path)
        except CompileError as error:
            raise JudgeError(f"{role} {error}") from None
    return Tester(problem, solution)


def _for_loose_files(catalog: Catalog, target: str) -> Catalog:
    """A file at the top of a workspace need not name a problem, if it brings its own generator."""
    workspace, selection = catalog.workspace, catalog.selection
    at_top = workspace.exists and Path(os.path.abspath(target)).parent == workspace.root
    if at_top and os.path.isfile(target) and "generator" in selection.flags:
        folder = selection.cases_folder or workspace.root / "tests"
        return Catalog(workspace, selection._replace(cases_folder=folder))
    return catalog


def _resolve(catalog: Catalog, solution: Solution, against: str) -> Path:
    """A bare name, such as `naive`, may be a variant of the same problem."""
    name = solution.problem.name
    if os.path.isfile(against):
        return Path(os.path.abspath(against))
    if catalog.workspace.has_problem(name):
        for variant in catalog.variants(name):
            if against in (variant.path.name, variant.path.stem):
                return variant.path
    beside = (
        sorted(solution.path.parent.glob(f"{glob.escape(against)}.*"))
        if against.isidentifier()
        else []
    )
    sources = [path for path in beside if language_of(path, catalog.workspace.toolchain.languages)]
    if len(sources) == 1 and not catalog.workspace.has_problem(against):
        return sources[0]
    return catalog.solution(against).path


def _located(error: JudgeError, state: StressState, cache: Cache) -> JudgeError:
    """The same error, with a second line that says how to get it again."""
    if not state.args:
        return error
    place = f"in run {state.runs:,} of --seed {state.plan.seed}, on {state.generator_call}"
    if isinstance(error, ProgramFailure):
        place += f", kept as {shown(_keep(error.input, cache))}"
    if state.args.size > sizes.SMALL:
        place += "; if that size is beyond the problem's limits, set --max-size"
    return JudgeError(f"{error}\n{place}")


def _keep(input: bytes, cache: Cache) -> Path:
    return cache.write(f"stress/{files.short_hash(input)[:12]}.in", input)
