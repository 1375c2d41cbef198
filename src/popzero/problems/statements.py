"""Where a problem's statement may be."""

import glob
from pathlib import Path

from popzero.core.model import Problem

KEPT_NAME = "statement.md"
_READMES = ("README.md", "readme.md", "Readme.md", "README", "README.txt", "README.html")
_IN_PACKAGES = (
    *("statement/problem.en.tex", "statement/problem.en.md", "problem_statement/problem.en.tex"),
    *("problem_statement/problem.tex", "statements/english/problem.tex", "task.md"),
)


def shares_its_folder(problem: Problem) -> bool:
    """As a problem does that is named for its source, such as a.py beside b.py."""
    stem = Path(problem.name).stem
    return stem != problem.folder.name and any(problem.folder.glob(f"{glob.escape(stem)}.*"))


def place_for_statement(problem: Problem) -> Path:
    start = f"{Path(problem.name).stem}." if shares_its_folder(problem) else ""
    return problem.folder / f"{start}{KEPT_NAME}"


def possible_statements(problem: Problem, source: Path | None) -> list[Path]:
    """The most trusted first. A README beside several problems may be about any of them."""
    paths = [place_for_statement(problem)]
    if problem.storage.is_package:
        paths += [problem.folder / name for name in _IN_PACKAGES]
    elif source:
        paths += [source, source.with_name(KEPT_NAME)]
        if Path(problem.name).name == source.parent.name:
            paths += map(source.with_name, _READMES)
    return [path for path in dict.fromkeys(paths) if path.is_file()]
