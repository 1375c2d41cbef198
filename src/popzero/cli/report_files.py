"""The files that `run` writes on request: reports, and GitHub's summary."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.core import files
from popzero.judge.outcome import Outcome
from popzero.report.ci_log import is_on_github
from popzero.report.verdict_table import Hints


class Reports(NamedTuple):
    html: Path | None
    junit: Path | None
    force: bool

    def check(self) -> None:
        """Before the work starts."""
        console.require_free(self.html, self.force, "jinja2", "matplotlib")
        console.require_free(self.junit, self._may_replace_junit())

    def write(self, outcome: Outcome, hints: Hints, as_json: bool) -> None:
        if self.html:
            from popzero.report.html_page import render_page

            console.save(self.html, render_page(outcome.results, hints), self.force)
        if self.junit:
            from popzero.report.junit import junit_report

            console.save(self.junit, junit_report(outcome), self._may_replace_junit())
        if is_on_github():
            _tell_github(outcome, as_json)

    def _may_replace_junit(self) -> bool:
        if self.force or not self.junit:
            return True
        from popzero.report.junit import START

        return self.junit.is_file() and files.head(self.junit, len(START)) in (b"", START)


def _tell_github(outcome: Outcome, as_json: bool) -> None:
    from popzero.report import github

    for line in github.annotations(outcome):
        print(line, file=sys.stderr if as_json else sys.stdout)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(github.step_summary(outcome))
