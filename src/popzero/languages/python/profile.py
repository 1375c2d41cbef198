"""Timing each line of a Python program, with guest/profile_lines.py."""

import json
import re
from pathlib import Path

from popzero.core.encoding import read_text
from popzero.languages.family import LineTimes
from popzero.languages.program import Program
from popzero.languages.table import LAUNCHER


def profiled(program: Program, report: Path, seconds: float) -> Program | None:
    if not program.has_launcher:
        return None
    at = program.command.index(LAUNCHER)
    # The launcher's --text option goes too, because the report must quote the real file.
    tracer = "{guest}/profile_lines.py", "{report}", str(seconds)
    return program._replace(
        command=(*program.command[:at], *tracer, *program.command[at + 2 :]),
        values={**program.values, "report": str(report)},
    )


def times_in(report: Path, source: Path, stuck_s: float) -> LineTimes:
    rows = json.loads(report.read_bytes()) if report.is_file() else []
    times = {(Path(path), number): seconds for path, number, seconds in rows if number}
    if stuck_s and (line := _line_where_it_stuck(report, source)):
        untraced_s = max(stuck_s - sum(times.values()), 0.0)
        times[source, line] = times.get((source, line), 0.0) + untraced_s
    return times


def _line_where_it_stuck(report: Path, source: Path) -> int | None:
    dump = report.with_name(report.name + ".stuck")
    if dump.is_file():
        for path, line in re.findall(r'File "(.*)", line (\d+)', read_text(dump)):
            if Path(path).name == source.name:
                return int(line)
    return None
