"""A baseline: the verdicts of an earlier run, so that only a change for the worse fails."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.files import shown
from popzero.layouts.description import Skipped
from popzero.model import BaselineStatus, CaseResult, Solution, SolutionResult, Verdict

FORMAT = 1
_DID_NOT_RUN, _FAILED, _RAN, _PASSED = range(4)
_ENTRY = re.compile(rf"({'|'.join(Verdict)})( \w+ \w+)?")


class Baseline(NamedTuple):
    """An entry is a verdict. For a case with no answer, its input's and output's hashes follow."""

    top: Path  # its paths start here, so that it serves in any clone and from any subfolder
    solutions: Mapping[str, Mapping[str, str]] = {}
    broken: frozenset[str] = frozenset()

    @classmethod
    def empty(cls, path: Path, workspace: Workspace) -> Self:
        return cls(_possible_tops(path, workspace)[0])

    @classmethod
    def read(cls, path: Path, workspace: Workspace) -> Self:
        if not path.is_file():
            raise UserError(f"no baseline {shown(path)}; record one with --save-baseline")
        try:
            document = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise UserError(f"{shown(path)} is not a baseline: not valid JSON: {error}") from None
        match document:
            case {"format": 1, "baseline": dict(solutions), "broken": list(broken)} if all(
                isinstance(cases, dict)
                and all(_ENTRY.fullmatch(str(one)) for one in cases.values())
                for cases in solutions.values()
            ):
                tops = _possible_tops(path, workspace)
                top = max(tops, key=lambda top: sum((top / key).exists() for key in solutions))
                return cls(top, solutions, frozenset(map(str, broken)))
            case {"format": int(format), "baseline": _} if format != FORMAT:
                raise UserError(
                    f"{shown(path)}: it has format {format}, not {FORMAT}; upgrade popzero"
                )
        raise UserError(f"{shown(path)} is not a baseline that --save-baseline wrote")

    def text(self) -> bytes:
        """One line for each solution, so that a diff is easy to read."""
        rows = [
            f"  {json.dumps(path)}: {json.dumps(self.solutions[path], sort_keys=True)}"
            for path in sorted(self.solutions)
        ]
        broken = json.dumps(sorted(self.broken))
        lines = [
            f'{{"format": {FORMAT}, "baseline": {{',
            ",\n".join(rows),
            f'}}, "broken": {broken}}}',
            "",
        ]
        return "\n".join(lines).encode()

    def updated(
        self, results: Sequence[SolutionResult], skipped: Sequence[Skipped], is_whole: bool
    ) -> Self:
        """What was not judged keeps its entry while its file exists. `is_whole`: all cases ran."""
        solutions = {key: one for key, one in self.solutions.items() if (self.top / key).exists()}
        judged = {self._key(result.solution.path): result for result in results}
        for key, result in judged.items():
            entries = {case.case: " ".join((case.verdict, *case.hashes)) for case in result.cases}
            solutions[key] = entries if is_whole else {**solutions.get(key, {}), **entries}
        mended = {*judged, *(key.rpartition("/")[0] for key in judged)}
        broken = {key for key in self.broken - mended if (self.top / key).exists()}
        broken |= {self._key(one.path) for one in skipped if one.is_error}
        return self._replace(solutions=solutions, broken=frozenset(broken))

    def compared(self, result: SolutionResult) -> SolutionResult:
        solution = result.solution
        before = self.solutions.get(self._key(solution.path))
        if before is None:
            return result._replace(change=BaselineStatus.NEW)
        cases = tuple(
            case._replace(message=_regression(before.get(case.case, ""), case))
            if self.is_worse(solution, case)
            else case
            for case in result.cases
        )
        worse = frozenset(case.case for case in result.cases if self.is_worse(solution, case))
        # It is also worse if a solution that is expected to fail passes every case.
        unmet = not result.ok and not result.unexpected
        if worse or (unmet and any(_verdict(one) in solution.expected for one in before.values())):
            return SolutionResult(solution, cases, BaselineStatus.WORSE, worse)
        is_better = any(
            _rank(case.verdict, solution) > _rank(_verdict(before[case.case]), solution)
            for case in cases
            if case.case in before and Verdict.SKIPPED not in (case.verdict, before[case.case])
        )
        return result._replace(change=BaselineStatus.BETTER if is_better else BaselineStatus.SAME)

    def is_worse(self, solution: Solution, case: CaseResult) -> bool:
        before = self.solutions.get(self._key(solution.path))
        if before is None or case.verdict is Verdict.SKIPPED:
            return False
        verdict, *hashes = before.get(case.case, Verdict.SKIPPED).split()
        if verdict == Verdict.SKIPPED:  # a new case counts if the solution passed all the old ones
            ranks = [_rank(_verdict(one), solution) for one in before.values()]
            return _rank(case.verdict, solution) < _RAN <= min(ranks, default=_RAN)
        if hashes and case.hashes:
            return hashes[0] == case.hashes[0] and hashes[1] != case.hashes[1]
        return _rank(case.verdict, solution) < _rank(Verdict(verdict), solution)

    def was_broken(self, skipped: Skipped) -> bool:
        return self._key(skipped.path) in self.broken

    def gone(self, skipped: Sequence[Skipped]) -> list[Path]:
        """The solutions that it holds and that were deleted, or that are now left out."""
        left_out = {self._key(one.path) for one in skipped if not (one.is_error or one.is_excluded)}
        paths = {key: self.top / key for key in sorted(self.solutions)}
        return [path for key, path in paths.items() if key in left_out or not path.exists()]

    def _key(self, path: Path) -> str:
        return os.path.relpath(path, self.top).replace(os.sep, "/")


def _possible_tops(path: Path, workspace: Workspace) -> list[Path]:
    """The likeliest first: a workspace, a git repository, or else the current folder."""
    here, home = Path.cwd(), Path(os.path.abspath(path)).parent
    above = [here, *here.parents]
    tops = [one for one in above if one == workspace.root and workspace.exists]
    tops += [one for one in above if os.path.exists(one / ".git")]
    return list(dict.fromkeys([*tops, *above, home, *home.parents]))


def _verdict(entry: str) -> Verdict:
    return Verdict(entry.split()[0])


def _rank(verdict: Verdict, solution: Solution) -> int:
    """One kind of failed run is no worse than another, and they often change places by chance."""
    if verdict is Verdict.UNCHECKED:
        return _RAN
    if solution.allows(verdict):
        return _PASSED
    return _DID_NOT_RUN if verdict in (Verdict.CE, Verdict.JE) else _FAILED


def _regression(entry: str, case: CaseResult) -> str:
    if case.hashes and entry.startswith(Verdict.UNCHECKED):
        return "it has no answer, and its output is not what it was in the baseline"
    was = f"it was {_verdict(entry)} in the baseline" if entry else "this case is new"
    return f"{case.message} ({was})"
