"""The lines on which a Python solution spends its time."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from popzero.core.encoding import read_text
from popzero.core.model import SolutionResult, Verdict
from popzero.judge import testdata
from popzero.judge.execute import judge_prepared
from popzero.judge.worker import Worker
from popzero.languages.table import LAUNCHER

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
    """None if the solution is not in Python, or never ran."""
    ran = [case for case in result.cases if case.wall_s and case.verdict is not Verdict.JE]
    if not ran:
        return None
    solution, problem = result.solution, result.solution.problem
    program = worker.build_solution(solution._replace(debug=False, local=False))
    if LAUNCHER not in program.command:
        return None
    name = max(ran, key=lambda case: case.cpu_s).case
    case = next(case for case in problem.cases if case.name == name)
    report = worker.runner.empty_folder("profile") / "lines.json"
    seconds = 2 * problem.limits.cpu_s + 2  # tracing slows it down
    at = program.command.index(LAUNCHER)
    # Also drop the launcher's --text option (the cached copy): the report quotes the real file.
    tracer = "{guest}/profile_lines.py", "{report}", str(seconds)
    traced = program._replace(
        command=(*program.command[:at], *tracer, *program.command[at + 2 :]),
        values={**program.values, "report": str(report)},
    )
    limits = problem.limits._replace(cpu_s=seconds + 1, wall_s=2 * seconds)
    ready = testdata.prepare(problem, case, worker)
    run = judge_prepared(problem._replace(limits=limits), traced, name, ready, worker)
    times = _read_times(report)
    if run.verdict is Verdict.TLE and (place := _where_it_stuck(report, solution.path)):
        times[place] = times.get(place, 0.0) + max(run.cpu_s - sum(times.values()), 0.0)
    return Profile(name, _hottest(times))


def _read_times(report: Path) -> dict[tuple[Path, int], float]:
    rows = json.loads(report.read_bytes()) if report.is_file() else []
    return {(Path(path), number): seconds for path, number, seconds in rows if number}


def _where_it_stuck(report: Path, source: Path) -> tuple[Path, int] | None:
    dump = report.with_name(report.name + ".stuck")
    frames = re.findall(r'File "(.*)", line (\d+)', read_text(dump)) if dump.is_file() else []
    own = (int(line) for path, line in frames if Path(path).name == source.name)
    return next(((source, line) for line in own), None)


def _hottest(times: dict[tuple[Path, int], float]) -> tuple[HotLine, ...]:
    total = sum(times.values())
    lines = []
    for path, number in sorted(times, key=times.__getitem__, reverse=True)[:MOST_LINES]:
        if times[path, number] > _SMALLEST_SHARE * total:
            text = "".join(read_text(path).split("\n")[number - 1 : number]).strip()
            lines.append(HotLine(path, number, times[path, number] / total, text))
    return tuple(lines)
