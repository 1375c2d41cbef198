"""The files that `run` reads and writes on request: baselines, reports, and GitHub's summary."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from popzero.cli import console
from popzero.core import files
from popzero.core.errors import UserError
from popzero.problems.config.workspace import Workspace
from popzero.report.ci_log import is_on_github
from popzero.report.run import Run
from popzero.report.verdict_table import Rerun

if TYPE_CHECKING:
    from popzero.judge.baseline import Baseline


class Reports(NamedTuple):
    html: Path | None
    junit: Path | None
    force: bool

    def check(self) -> None:
        """Before the work starts."""
        console.require_free(self.html, self.force, "jinja2", "matplotlib")
        console.require_free(self.junit, self._may_replace_junit())

    def write(self, run: Run, rerun: Rerun, as_json: bool) -> None:
        if self.html:
            from popzero.report.html_page import render_page

            console.save(self.html, render_page(run.results, rerun), self.force)
        if self.junit:
            from popzero.report.junit import junit_report

            console.save(self.junit, junit_report(run), self._may_replace_junit())
        if is_on_github():
            _tell_github(run, as_json)

    def _may_replace_junit(self) -> bool:
        if self.force or not self.junit:
            return True
        from popzero.report.junit import START

        return _starts_with(self.junit, START)


def read_baselines(
    compared: Path | None, saved: Path | None, force: bool, workspace: Workspace
) -> "tuple[Baseline | None, Baseline | None]":
    """The one to compare with, and the one to bring up to date. No other file is replaced."""
    if not (compared or saved):
        return None, None
    from popzero.judge.baseline import Baseline

    baseline = Baseline.read(compared, workspace) if compared else None
    if not saved:
        return baseline, None
    try:
        return baseline, Baseline.read(saved, workspace)
    except UserError:
        console.require_free(saved, force or _starts_with(saved, b""))
        return baseline, Baseline.empty(saved, workspace)


def _starts_with(path: Path, start: bytes) -> bool:
    """Whether it is an empty file, or one that starts as our own do."""
    return path.is_file() and files.head(path, len(start) or 1) in (b"", start)


def _tell_github(run: Run, as_json: bool) -> None:
    from popzero.report import github

    for line in github.annotations(run):
        print(line, file=sys.stderr if as_json else sys.stdout)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(github.step_summary(run))
