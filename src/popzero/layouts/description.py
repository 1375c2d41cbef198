"""What a layout finds. `load` makes a problem of it, and `import` writes it to a workspace."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from popzero.config.settings import Settings
from popzero.errors import UserError, explain

Content = bytes | Path  # the bytes themselves, or a file that holds them


NO_CASES = "no cases"  # a reason for leaving a source out
TRANSCRIPT = "transcript.md"


class Pair(NamedTuple):
    input: Content
    answer: Content | None


class Description(NamedTuple):
    """Cases and solutions may be listed, or be left in a folder that is read when needed."""

    name: str
    settings: Settings = {}  # keys of problem.toml; None is left out
    cases: Mapping[str, Pair] = {}
    solutions: Mapping[str, Content] = {}
    extras: Mapping[str, Content] = {}  # `import` copies these too
    warnings: tuple[str, ...] = ()
    folder: Path = Path()  # holds its own programs, and a problem.toml that beats `settings`
    cases_folder: Path | None = None
    solutions_folder: Path | None = None  # it is searched if no solution is listed
    new_cases: tuple[Path, str] | None = None  # as in `Problem`
    settings_file: Path | None = None  # in place of the problem.toml in `folder`
    project: Settings | None = None  # in place of [tool.popzero], if it is in another project
    finds_programs: bool = True  # whether a check.py in `folder` is its checker, and so on
    files_are_optional: bool = False
    data_files: tuple[Path, ...] = ()

    @property
    def stated_settings(self) -> dict[str, object]:
        return {key: value for key, value in self.settings.items() if value not in (None, "", {})}

    def name_of(self, solution: Path) -> str | None:
        """None if the file is not one of this problem's solutions."""
        if solution.parent == self.solutions_folder:
            return solution.name
        return next((name for name, path in self.solutions.items() if path == solution), None)

    def warned(self, *warnings: str) -> Self:
        return self._replace(warnings=(*self.warnings, *warnings))


class LeftOut(UserError):
    """A source is not judged, and nothing is wrong with it. The text is the reason."""


class Ambiguous(LeftOut):
    """Several sources fit the same cases, or several sets of cases fit the source."""


class Skipped(NamedTuple):
    """A file or a folder that is not judged."""

    path: Path
    reason: str
    is_ambiguous: bool = False
    is_error: bool = False  # the problem is broken
    is_excluded: bool = False  # the user asked for it

    @classmethod
    def because_of(cls, path: Path, error: Exception) -> Self:
        return cls(
            path, explain(error), isinstance(error, Ambiguous), not isinstance(error, LeftOut)
        )


def one_line(text: str) -> str:
    """Text from outside, fit for a settings file or a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
