"""Applying a package's rule for its time limit, by timing its accepted solutions."""

import math
from collections.abc import Sequence

from popzero.core.fingerprint import stamps_of
from popzero.core.hashing import short_hash
from popzero.core.model import CaseFiles, OnProgress, Problem, Solution, TimeRule, Verdict
from popzero.judge.scheduler import Scheduler, at_any_limit
from popzero.languages.sources import files_under
from popzero.languages.toolchain import Toolchain

FORMAT = 1
_LONGEST_S = 30.0  # a solution that takes longer is not one that the limit was meant for


def with_time_limits(
    solutions: Sequence[Solution],
    toolchain: Toolchain,
    jobs: int = 1,
    progress: OnProgress = lambda *_: None,
) -> list[Solution]:
    problems = [*dict.fromkeys(one.problem for one in solutions if one.problem.time_rule)]
    limited = {}
    for index, problem in enumerate(problems):
        progress(index / len(problems), f"timing the accepted solutions of {problem.name}")
        limited[problem] = _with_time_limit(problem, toolchain, jobs)
    return [one._replace(problem=limited.get(one.problem, one.problem)) for one in solutions]


def _with_time_limit(problem: Problem, toolchain: Toolchain, jobs: int) -> Problem:
    """The time is cached, so the limit stays the same from one run to the next."""
    rule = problem.time_rule
    assert rule
    whole = problem._replace(cases=rule.cases)
    name = f"limits/{_key(whole, rule)}"
    slowest = _decoded(toolchain.cache.read(name)) or _slowest(whole, rule, toolchain, jobs)
    if not slowest:
        note = "none of its accepted solutions passes here, so the time limit is only the default"
        return problem._replace(time_rule=None, notes=(*problem.notes, note))
    seconds, solution = slowest
    toolchain.cache.write(name, f"{FORMAT} {seconds!r} {solution}\n".encode(errors="replace"))
    limit = max(math.ceil(seconds * rule.multiplier / rule.resolution_s), 1) * rule.resolution_s
    return problem._replace(
        limits=problem.limits.with_time(limit),
        has_default_time=False,
        time_rule=None,
        time_origin=(
            f"it states no time limit, so its rule gives {limit:g} s: {rule.multiplier:g} times "
            f"the {seconds:.2f} s of its slowest accepted solution, {solution}, rounded up"
        ),
    )


def _slowest(
    problem: Problem, rule: TimeRule, toolchain: Toolchain, jobs: int
) -> tuple[float, str] | None:
    ample = problem._replace(limits=problem.limits.with_time(_LONGEST_S))
    accepted = [
        Solution(ample, one, one.name, one.name, python=rule.python) for one in rule.solutions
    ]
    with Scheduler(toolchain, jobs, at_any_limit) as scheduler:
        results = scheduler.judge(accepted)
    for result in results:
        for case in result.cases:
            if case.verdict is Verdict.JE:  # a limit from the other times would be too low
                return None
    times = [
        (case.cpu_s, result.solution.name)
        for result in results
        if result.verdict is Verdict.AC
        for case in result.cases
    ]
    return max(times, default=None)


def _key(problem: Problem, rule: TimeRule) -> str:
    sources = [
        path for one in rule.solutions for path in (files_under(one) if one.is_dir() else [one])
    ]
    inputs = [case.source.input for case in problem.cases if isinstance(case.source, CaseFiles)]
    stamps = stamps_of(map(str, (*sources, *inputs)))
    return short_hash(stamps, [case.name for case in problem.cases], rule.python)


def _decoded(stored: bytes) -> tuple[float, str] | None:
    try:
        format, seconds, solution = stored.decode().split(" ", 2)
        is_whole = format == str(FORMAT) and solution.endswith("\n")
        return (
            (float(seconds), solution.strip()) if is_whole and 0 <= float(seconds) < 1e3 else None
        )
    except ValueError:
        return None
