"""A whole benchmark: several races, sharing one time budget and one worker."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from popzero.bench.race import Race, race
from popzero.bench.survey import Progress, disqualification, telling_cases
from popzero.judge.execute import judge_case
from popzero.judge.worker import Worker
from popzero.model import (
    OVER_A_LIMIT,
    Case,
    CaseFiles,
    CaseResult,
    GeneratorArgs,
    Solution,
    SolutionResult,
    Verdict,
)

DEFAULT_BUDGET_S = 60.0
_DEFAULT_PER_RACE_S = 20.0


@dataclass(frozen=True)
class Heat:
    """A race that is yet to be run."""

    case: Case
    entrants: Sequence[SolutionResult]


def plan(fields: Sequence[Sequence[SolutionResult]], every_case: bool) -> list[Heat]:
    """Each field holds variants of one problem that are to be raced with each other."""
    most = 3 if len(fields) == 1 else 1  # so that a whole workspace fits the default budget
    heats = []
    for entrants in fields:
        cases = entrants[0].solution.problem.cases
        if cases and not every_case:
            sizes = {case.name: _input_size(case) for case in cases}
            chosen = telling_cases(entrants, most, sizes.__getitem__)
            cases = tuple(case for case in cases if case.name in chosen)
        heats += [Heat(case, entrants) for case in cases]
    return heats


def _input_size(case: Case) -> float:
    """A generated case counts as larger than any that is stored."""
    source = case.source
    if isinstance(source, CaseFiles):
        return source.input.stat().st_size if source.input.exists() else 0
    return 2**40 + source.size if isinstance(source, GeneratorArgs) else len(source.input)


def run_heats(
    heats: Sequence[Heat], worker: Worker, budget_s: float | None, progress: Progress
) -> Iterator[Race]:
    """What one race leaves of its share of the budget goes to the races after it."""
    budget_s = budget_s or min(DEFAULT_BUDGET_S, _DEFAULT_PER_RACE_S * len(heats))
    end = time.monotonic() + budget_s
    for index, heat in enumerate(heats):
        share_s = (end - time.monotonic()) / (len(heats) - index)
        yield _run_heat(heat, worker, share_s, _part(progress, index, len(heats)))


def _run_heat(heat: Heat, worker: Worker, share_s: float, progress: Progress) -> Race:
    started = time.monotonic()

    def used() -> float:
        return (time.monotonic() - started) / share_s if share_s > 0 else 1.0

    def run(solution: Solution) -> CaseResult:
        progress(used(), f"timing {solution.problem.name}/{solution.name} on {heat.case.name}")
        return judge_case(solution, heat.case, worker)

    warm_ups = {entrant.solution: _standing(entrant, heat.case) for entrant in heat.entrants}
    return race(heat.case.name, warm_ups, run, lambda: used() >= 1)


def _standing(entrant: SolutionResult, case: Case) -> CaseResult:
    """The survey's result on this case, or the one on another that keeps the variant out."""
    surveyed = next(result for result in entrant.cases if result.case == case.name)
    if surveyed.verdict is Verdict.SKIPPED:
        surveyed = next(result for result in entrant.cases if result.verdict in OVER_A_LIMIT)
    return disqualification(entrant) or surveyed


def _part(progress: Progress, index: int, count: int) -> Progress:
    return lambda share, text: progress((index + min(share, 1)) / count, text)
