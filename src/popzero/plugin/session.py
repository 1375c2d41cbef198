"""What the tests of one workspace share in one pytest process."""

import shlex
from pathlib import Path

import pytest

from popzero.config.workspace import open_workspace
from popzero.judge.scheduler import Scheduler
from popzero.model import Case, CaseResult, Solution
from popzero.report.failure import explain_case
from popzero.report.text import Screen, printable
from popzero.targets import Catalog

_SESSIONS = pytest.StashKey[dict[Path, "Session"]]()


class Session:
    def __init__(self, root: Path) -> None:
        self.catalog = Catalog(open_workspace(root))
        self.scheduler = Scheduler(self.catalog.workspace.toolchain)
        self.results: dict[Solution, dict[str, CaseResult]] = {}
        self._variants: dict[str, list[Solution]] = {}

    def solution_at(self, path: Path) -> Solution | None:
        problem = path.parent.name
        if problem not in self._variants:
            known = self.catalog.workspace.has_problem(problem)
            self._variants[problem] = self.catalog.variants(problem) if known else []
        return next((one for one in self._variants[problem] if one.path == path), None)

    def judge(self, solution: Solution, case: Case) -> CaseResult:
        result = self.scheduler.judge_one(solution, case)
        self.results.setdefault(solution, {})[case.name] = result
        return result

    def skip_if_stopped(self, solution: Solution, case: Case) -> None:
        """Skip what `run` would skip, as far as this process has seen."""
        if stop := self.scheduler.stopped_before(solution, case):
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
        config.add_cleanup(sessions[root].scheduler.close)
    return sessions[root]
