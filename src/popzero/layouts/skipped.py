"""What is not judged, and why."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Self

from popzero.errors import UserError, explain


class Reason(Enum):
    # Nothing that could be checked is missed.
    NOT_A_SOLUTION = auto()
    NOT_SEARCHED = auto()
    NO_CASES = auto()
    CASES_NOT_STORED = auto()
    SCRATCH_FILE = auto()
    UNUSED_CASES = auto()
    UNTOUCHED = auto()
    MARKED_IGNORE = auto()
    TAGGED_DO_NOT_RUN = auto()
    EXCLUDED = auto()
    EXCLUDED_BY_SETTING = auto()
    # The gaps: there are cases, and a solution that was not judged on them.
    AMBIGUOUS = auto()
    NO_COMPILER = auto()
    NO_LANGUAGE = auto()
    NOT_SET_UP = auto()
    PYTHON_2 = auto()
    NEEDS_GRADER = auto()
    NO_VERDICT_FOLDER = auto()
    MISSING = auto()
    MISSING_CASE = auto()
    LOST_LINK = auto()
    REFUSED = auto()
    ELSEWHERE = auto()
    LOST_SOLUTION = auto()
    LOST_CASES = auto()
    LOST_TREE = auto()
    # The problem's settings or cases cannot be read.
    BROKEN = auto()


_QUIET = {
    Reason.NOT_A_SOLUTION: "{}",
    Reason.NOT_SEARCHED: "{}",
    Reason.NO_CASES: "no cases",
    Reason.CASES_NOT_STORED: "no cases: {}",
    Reason.SCRATCH_FILE: "it has only a scratch input that others share; name the file to run it",
    Reason.UNUSED_CASES: "no solution uses {}",
    Reason.UNTOUCHED: "an untouched template",
    Reason.MARKED_IGNORE: "it is marked IGNORE",
    Reason.TAGGED_DO_NOT_RUN: "it is tagged do-not-run",
    Reason.EXCLUDED: "--exclude matches it",
    Reason.EXCLUDED_BY_SETTING: "the setting `exclude` matches it",
}
_GAPS = {
    Reason.AMBIGUOUS: "{}",
    Reason.NO_COMPILER: "{} is not installed; `popzero languages` says what to install",
    Reason.NO_LANGUAGE: "no language has the suffix {}; add one in pyproject.toml",
    Reason.NOT_SET_UP: "in a language that is not set up; see `popzero languages`",
    Reason.PYTHON_2: "it is in Python 2; port it to Python 3",
    Reason.NEEDS_GRADER: "it is only a function, for a grader; give it a main function",
    Reason.NO_VERDICT_FOLDER: "it is in no folder such as accepted/; move it, or give its path",
    Reason.MISSING: "missing from the package; get the whole package",
    Reason.MISSING_CASE: "the package lacks this test; get the full package",
    Reason.LOST_LINK: "a link in it cannot be followed; replace the link with a copy",
    Reason.REFUSED: "{}; to use its cases alone, give their own folder to --cases",
    Reason.ELSEWHERE: "it is {}; give its path to judge it",
    Reason.LOST_SOLUTION: "it is in the baseline, but left out now ({}); mend that",
    Reason.LOST_CASES: "these cases of the baseline are gone: {}; restore them",
    Reason.LOST_TREE: "none of its solutions is where it was recorded; save it again",
}
_SENTENCES = {**_QUIET, **_GAPS, Reason.BROKEN: "{}"}


class LeftOut(UserError):
    """A source or a package is not judged, although nothing in it is broken."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(_SENTENCES[reason].format(detail))
        self.reason, self.detail = reason, detail


class Ambiguous(LeftOut):
    """Several sources fit the same cases, or several sets of cases fit the source."""

    def __init__(self, detail: str) -> None:
        super().__init__(Reason.AMBIGUOUS, detail)


class Unsupported(LeftOut):
    """A package would be judged wrongly, so it is refused."""

    def __init__(self, detail: str) -> None:
        super().__init__(Reason.REFUSED, detail)


class Skipped(NamedTuple):
    """A file or a folder that is not judged."""

    path: Path
    reason: Reason
    detail: str = ""  # what the reason's sentence names

    @classmethod
    def because_of(cls, path: Path, error: Exception) -> Self:
        if isinstance(error, LeftOut):
            return cls(path, error.reason, error.detail)
        return cls(path, Reason.BROKEN, explain(error))

    @property
    def explanation(self) -> str:
        return _SENTENCES[self.reason].format(self.detail)

    @property
    def is_gap(self) -> bool:
        """A gap makes a run incomplete."""
        return self.reason in _GAPS

    @property
    def is_broken(self) -> bool:
        return self.reason is Reason.BROKEN

    @property
    def is_excluded(self) -> bool:
        return self.reason in (Reason.EXCLUDED, Reason.EXCLUDED_BY_SETTING)
