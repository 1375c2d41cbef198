"""What a layout finds. `load` makes a problem of it, and `import` writes it to a workspace."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from popzero.config.settings import Settings
from popzero.errors import UserError, explain

Content = bytes | Path  # the bytes themselves, or a file that holds them


NO_CASES = "no cases"  # a reason for leaving a source out
TRANSCRIPT = "transcript.md"
SOLUTIONS = "solutions"  # the start of the name of a solution's assembly


class Pair(NamedTuple):
    input: Content
    answer: Content | None


class Assembly(NamedTuple):
    """A program of a package, with the files that it needs gathered into one folder."""

    path: Path  # its place in the package, by which messages name it
    files: Mapping[str, Content]


class Description(NamedTuple):
    """Cases and solutions may be listed, or be left in a folder that is read when needed."""

    name: str
    settings: Settings = {}  # keys of problem.toml; None is left out
    cases: Mapping[str, Pair] = {}
    solutions: Mapping[str, Content] = {}
    extras: Mapping[str, Content] = {}  # `import` copies these too
    warnings: tuple[str, ...] = ()
    folder: Path = Path()  # holds its own programs, and a problem.toml that overrides them
    cases_folder: Path | None = None
    solutions_folder: Path | None = None  # it is searched if no solution is listed
    new_cases: tuple[Path, str] | None = None  # as in `Problem`
    settings_file: Path | None = None  # in place of the problem.toml in `folder`
    project: Settings | None = None  # in place of [tool.popzero], if it is in another project
    finds_programs: bool = True  # whether a check.py in `folder` is its checker, and so on
    files_are_optional: bool = False
    data_files: tuple[Path, ...] = ()
    assemblies: Mapping[str, Assembly] = {}  # by the name that the settings give to each
    left_out: Mapping[Path, str] = {}  # a package's solutions that are not judged, and why
    is_package: bool = False

    @property
    def stated_settings(self) -> dict[str, object]:
        return {key: value for key, value in self.settings.items() if value not in (None, "", {})}

    def name_of(self, solution: Path) -> str | None:
        """None if the file is not one of this problem's solutions."""
        name = next((name for name, path in self.solutions.items() if path == solution), None)
        return name or (solution.name if solution.parent == self.solutions_folder else None)

    def warned(self, *warnings: str) -> Self:
        return self._replace(warnings=(*self.warnings, *warnings))


class LeftOut(UserError):
    """A source is not judged, and nothing is wrong with it. The text is the reason."""


class Ambiguous(LeftOut):
    """Several sources fit the same cases, or several sets of cases fit the source."""


class Unsupported(LeftOut):
    """A package would be judged wrongly, so it is refused."""


class Skipped(NamedTuple):
    """A file or a folder that is not judged."""

    path: Path
    reason: str
    is_ambiguous: bool = False
    is_error: bool = False  # the problem is broken
    is_excluded: bool = False  # the user asked for it
    is_refused: bool = False

    @classmethod
    def because_of(cls, path: Path, error: Exception) -> Self:
        is_ambiguous, is_error = isinstance(error, Ambiguous), not isinstance(error, LeftOut)
        is_refused = isinstance(error, Unsupported)
        return cls(path, explain(error), is_ambiguous, is_error, is_refused=is_refused)


def one_line(text: str) -> str:
    """Text from outside, fit for a settings file or a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
