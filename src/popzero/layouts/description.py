"""What a layout finds. `load` makes a problem of it, and `import` writes it to a workspace."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from popzero.config.settings import Settings

Content = bytes | Path  # the bytes themselves, or a file that holds them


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
    solutions_folder: Path | None = None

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


def one_line(text: str) -> str:
    """Text from outside, fit for a settings file or a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
