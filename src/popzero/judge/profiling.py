"""The lines on which a solution spends its time."""

from pathlib import Path
from typing import NamedTuple

from popzero.core.encoding import read_text
from popzero.core.model import SolutionResult, Verdict
from popzero.judge import testdata
from popzero.judge.execute import judge_prepared
from popzero.judge.worker import Worker
from popzero.languages.family import LineTimes, profiler_of

MOST_LINES = 5
_SMALLEST_SHARE = 0.02


class HotLine(NamedTuple):
    path: Path
    number: int
    share: float
    text: str


class Profile(NamedTuple):
    case: str
    lines: tuple[HotLine, ...]


def profile_slowest_case(result: SolutionResult, worker: Worker) -> Profile | None:
    """None if its language has no profiler, or it never ran."""
    ran = [case for case in result.cases if case.wall_s and case.verdict is not Verdict.JE]
    if not ran:
        return None
    solution, problem = result.solution, result.solution.problem
    program = worker.build_solution(solution._replace(debug=False, local=False))
    profiler = profiler_of(program.language)
    report = worker.runner.empty_folder("profile") / "lines"
    seconds = 2 * problem.limits.cpu_s + 2  # measuring slows it down
    profiled = profiler.profiled(program, report, seconds)
    if not profiled:
        return None
    name = max(ran, key=lambda case: case.cpu_s).case
    case = next(case for case in problem.cases if case.name == name)
    limits = problem.limits._replace(cpu_s=seconds + 1, wall_s=2 * seconds)
    ready = testdata.prepare(problem, case, worker)
    run = judge_prepared(problem._replace(limits=limits), profiled, name, ready, worker)
    stuck_s = run.cpu_s if run.verdict is Verdict.TLE else 0.0
    return Profile(name, _hottest(profiler.times_in(report, solution.path, stuck_s)))


def _hottest(times: LineTimes) -> tuple[HotLine, ...]:
    total = sum(times.values())
    lines = []
    for path, number in sorted(times, key=times.__getitem__, reverse=True)[:MOST_LINES]:
        if times[path, number] > _SMALLEST_SHARE * total:
            text = "".join(read_text(path).split("\n")[number - 1 : number]).strip()
            lines.append(HotLine(path, number, times[path, number] / total, text))
    return tuple(lines)
