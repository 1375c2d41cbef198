"""What the tests of one workspace share in one pytest process."""

import shlex
from pathlib import Path

import pytest

from popzero.judging.case import judge_case
from popzero.judging.workers import Workers
from popzero.model import Case, CaseResult, Solution
from popzero.report.failure import explain_case
from popzero.report.text import Screen, printable
from popzero.workspace.root import open_workspace
from popzero.workspace.targets import Catalog

_SESSIONS = pytest.StashKey[dict[Path, "Session"]]()


class Session:
    def __init__(self, root: Path) -> None:
        self.catalog = Catalog(open_workspace(root))
        self.workers = Workers(self.catalog.workspace.toolchain)
        self.results: dict[Solution, dict[str, CaseResult]] = {}
        self._stops: dict[Solution, Case] = {}
        self._variants: dict[str, list[Solution]] = {}

    def solution_at(self, path: Path) -> Solution | None:
        problem = path.parent.name
        if problem not in self._variants:
            known = self.catalog.workspace.has_problem(problem)
            self._variants[problem] = self.catalog.variants(problem) if known else []
        return next((one for one in self._variants[problem] if one.path == path), None)

    def judge(self, solution: Solution, case: Case) -> CaseResult:
        result = judge_case(solution, case, self.workers.first)
        self.results.setdefault(solution, {})[case.name] = result
        if solution.stops_at(result.verdict):
            self._stops[solution] = case
        return result

    def skip_if_stopped(self, solution: Solution, case: Case) -> None:
        """Skip what `run` would skip, as far as this process has seen."""
        stop = self._stops.get(solution)
        if stop and solution.problem.cases.index(stop) < solution.problem.cases.index(case):
            pytest.skip(f"over a limit on {printable(stop.name)}, as expected")

    def failure_text(self, solution: Solution, result: CaseResult) -> str:
        has_script = (self.catalog.workspace.root / "judge.py").is_file()
        words = shlex.join(["run", solution.target, "--case", result.case])
        rerun = f"  rerun: {'python3 judge.py' if has_script else 'popzero'} {words}"
        return "\n".join([*explain_case(solution.target, result, Screen()), printable(rerun)])


def session_of(config: pytest.Config, root: Path) -> Session:
    sessions = config.stash.setdefault(_SESSIONS, {})
    if root not in sessions:
        sessions[root] = Session(root)
        config.add_cleanup(sessions[root].workers.close)
    return sessions[root]
