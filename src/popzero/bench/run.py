"""`bench` from start to end: warm up, choose the cases, and share the time budget among them."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from popzero.bench.history import change_in, past_version
from popzero.bench.rounds import Benchmark, measure_startup, time_in_rounds
from popzero.bench.scale import Scaling, measure_growth
from popzero.bench.warm_up import input_size, select_cases, warm_up, warm_up_result, wrong_result
from popzero.errors import UserError
from popzero.judge.execute import judge_case
from popzero.judge.problem_spec import checked_spec
from popzero.judge.scheduler import Scheduler, at_any_limit, never
from popzero.judge.worker import Worker
from popzero.languages.toolchain import Toolchain
from popzero.model import (
    Case,
    CaseResult,
    OnProgress,
    Solution,
    SolutionResult,
    Verdict,
    by_problem,
)
from popzero.spec.shapes import require_shape
from popzero.spec.sizes import full_size

_BUDGET_S, _BUDGET_PER_CASE_S, _SCALE_BUDGET_S = 60.0, 20.0, 30.0
Group = Sequence[SolutionResult]  # variants of one problem that are compared with each other


class BenchPlan(NamedTuple):
    jobs: int  # for the warm-up; timed runs are always alone
    every_case: bool
    budget_s: float | None
    pythons: Sequence[str]  # if there are several, each Python variant is timed on each
    against: str | None  # a git revision
    threshold: float  # the share by which a solution may be slower than at that revision
    scale: bool
    family: str | None
    max_size: int | None
    predict: int | None


@dataclass
class BenchResult:
    verdicts: list[SolutionResult] = field(default_factory=list)
    benchmarks: list[Benchmark] = field(default_factory=list)
    scalings: list[Scaling] = field(default_factory=list)
    cases_left_out: int = 0  # counted only when there is one group

    @property
    def has_slowdown(self) -> bool:
        return any(one.change and one.change.is_slowdown for one in self.benchmarks)


def bench(
    solutions: Sequence[Solution],
    toolchain: Toolchain,
    plan: BenchPlan,
    progress: OnProgress,
    on_ready: Callable[[Benchmark | Scaling | str], None],
) -> BenchResult:
    """`on_ready` gets each table when it is finished, and the reason when there will be none."""
    result = BenchResult()
    toolchain = toolchain._replace(
        precompiles_in_background=False
    )  # that would disturb the timings
    with Scheduler(toolchain, plan.jobs, never if plan.every_case else at_any_limit) as scheduler:
        warmed = warm_up(_on_each_python(solutions, plan.pythons), scheduler, progress)
        groups = by_problem(warmed)
        if plan.against:
            groups = []
            for now in warmed:
                past = past_version(now.solution, plan.against, scheduler.worker)
                if isinstance(past, Solution):
                    groups.append([*warm_up([past], scheduler, progress), now])
                else:
                    on_ready(f"{now.solution.target} {past}")
        if plan.scale:
            for scaling in _scalings(groups, plan, scheduler.worker, progress):
                result.scalings.append(scaling)
                on_ready(
                    scaling
                    if scaling.growths
                    else f"{scaling.problem.name}: no variant is correct, so none was timed"
                )
        else:
            for benchmark in _benchmarks(groups, plan, scheduler.worker, progress):
                result.benchmarks.append(benchmark)
                on_ready(benchmark)
            if len(groups) == 1:
                result.cases_left_out = len(groups[0][0].cases) - len(result.benchmarks)
    updated = (_with_later_failures(one, result) for one in warmed)
    result.verdicts = [one for one in updated if one.cases or not plan.scale]
    return result


def _on_each_python(solutions: Sequence[Solution], names: Sequence[str]) -> Sequence[Solution]:
    if len(names) < 2:
        return solutions
    variants = []
    for one in solutions:
        if one.path.suffix == ".py":
            variants += [one._replace(python=name, name=f"{one.name} [{name}]") for name in names]
        else:
            variants.append(one._replace(python=None))
    return variants


def _benchmarks(
    groups: Sequence[Group], plan: BenchPlan, worker: Worker, progress: OnProgress
) -> Iterator[Benchmark]:
    """What one case leaves of its share of the budget goes to the cases after it."""
    most = 3 if len(groups) == 1 else 1  # so that a whole workspace fits the default budget
    chosen = [(group, case) for group in groups for case in _cases_to_time(group, plan, most)]
    end = time.monotonic() + (plan.budget_s or min(_BUDGET_S, _BUDGET_PER_CASE_S * len(chosen)))
    startup_of = partial(measure_startup, worker=worker, known={})

    def time_case(index: int, group: Group, case: Case) -> Benchmark:
        started = time.monotonic()
        share_s = (end - started) / (len(chosen) - index)

        def used() -> float:
            return min((time.monotonic() - started) / share_s, 1.0) if share_s > 0 else 1.0

        def run(solution: Solution) -> CaseResult:
            text = f"timing {solution.problem.name}/{solution.name} on {case.name}"
            progress((index + used()) / len(chosen), text)
            return judge_case(solution, case, worker)

        warm_ups = {variant.solution: warm_up_result(variant, case) for variant in group}
        return time_in_rounds(case.name, warm_ups, run, lambda: used() >= 1)

    for index, (group, case) in enumerate(chosen):
        timed = time_case(index, group, case)
        timings = [one._replace(startup=startup_of(one.solution)) for one in timed.ranked]
        timings += timed.timings[len(timings) :]
        past = group[0].solution
        change = change_in(timed, past, plan.against, plan.threshold) if plan.against else None
        yield timed._replace(timings=tuple(timings), change=change)


def _cases_to_time(group: Group, plan: BenchPlan, most: int) -> Sequence[Case]:
    cases = group[0].solution.problem.cases
    if plan.every_case or not cases:
        return cases
    sizes = {case.name: input_size(case) for case in cases}
    selected = select_cases(group, most, sizes.__getitem__)
    return [case for case in cases if case.name in selected]


def _scalings(
    groups: Sequence[Group], plan: BenchPlan, worker: Worker, progress: OnProgress
) -> Iterator[Scaling]:
    groups = [group for group in groups if group[0].solution.problem.can_generate]
    if not groups:
        raise UserError(
            "--scale needs a generator: add generate.py, or give --generator FILE or --spec TEXT"
        )
    budget_s = (plan.budget_s or _SCALE_BUDGET_S) / len(groups)
    for group in groups:
        problem = group[0].solution.problem
        largest = max(reversed(problem.generated), key=lambda args: args.size, default=None)
        family = plan.family or (largest.family if largest else "")
        max_size = plan.max_size or (largest.size if largest else None)
        if not problem.programs.generator:
            spec, _ = checked_spec(problem)
            family = require_shape(spec, family or "random")
            max_size = min(max_size or full_size(spec), full_size(spec))
        correct = [one.solution for one in group if not wrong_result(one)]
        growths = measure_growth(correct, family, max_size, worker, budget_s, progress)
        reached = max((size for growth in growths for size, _ in growth.points), default=1)
        wrong = tuple(one.solution.name for one in group if wrong_result(one))
        yield Scaling(problem, family, tuple(growths), plan.predict or 4 * reached, wrong)


def _with_later_failures(warmed: SolutionResult, measured: BenchResult) -> SolutionResult:
    """A failure that came only while timing counts like one in the warm-up."""
    later = [(one.solution, one.result) for timed in measured.benchmarks for one in timed.timings]
    for growth in (growth for scaling in measured.scalings for growth in scaling.growths):
        if growth.stop and growth.is_wrong:
            later.append((growth.solution, growth.stop[1]))
    cases = {result.case: result for result in warmed.cases}
    for solution, result in later:
        if solution == warmed.solution and result.verdict not in (Verdict.AC, Verdict.SKIPPED):
            cases[result.case] = result
    return warmed._replace(cases=tuple(cases.values()))
