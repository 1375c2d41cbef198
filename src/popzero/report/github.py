"""For GitHub Actions: an annotation on each source that failed, and a summary of the step."""

import os
from pathlib import Path

from popzero.core.files import relative
from popzero.report.run import Run
from popzero.report.summary import cause_of, changes, left_out
from popzero.report.text import Cell, Screen, Section, as_markdown, clip, printable
from popzero.report.verdict_table import closing_line

_MOST_ROWS = 200  # a step's summary may have 1 MiB


def annotations(run: Run) -> list[str]:
    top = os.environ.get("GITHUB_WORKSPACE", ".")
    lines = []
    for path, title, message in _failures(run):
        file = _escaped(os.path.relpath(path, top).replace(os.sep, "/"), "%:,")
        lines.append(f"::error file={file},line=1,title={title}::{_escaped(message, '%')}")
    return lines


def step_summary(run: Run) -> str:
    screen = Screen(width=1 << 20)
    (closing,) = closing_line(run, screen)
    rows = [[Cell(relative(path)), Cell(clip(message, 300))] for path, _, message in _failures(run)]
    notes = changes(run, screen)[:_MOST_ROWS] + left_out(run, "popzero list", screen)
    notes += [f"{len(rows) - _MOST_ROWS} more failures are in the log"] if rows[_MOST_ROWS:] else []
    table = [[Cell("Solution"), Cell("Failure")], *rows[:_MOST_ROWS]]
    return as_markdown(Section(f"popzero: {closing}", table, [*map(Cell, notes)]), left=2) + "\n"


def _failures(run: Run) -> list[tuple[Path, str, str]]:
    failed = [
        (one.solution.path, str(one.verdict), cause_of(one)) for one in run.results if not one.ok
    ]
    failed += [(entry.path, "broken problem", entry.explanation) for entry in run.broken]
    return failed + [(entry.path, "not judged", entry.explanation) for entry in run.gaps]


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in printable(text))
