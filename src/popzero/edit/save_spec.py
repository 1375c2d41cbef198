"""Writing a spec to problem.toml."""

import glob
from pathlib import Path

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.model import Problem
from popzero.edit.settings_file import edit_settings
from popzero.problems.config.settings import read_problem_settings


def save_spec(problem: Problem, spec: str, may_replace: bool) -> Path:
    """Returns the file. The rest of it stays as it is."""
    path = _own_settings_file(problem)
    if read_problem_settings(path).get("spec", spec) != spec and not may_replace:
        raise UserError(f"{files.shown(path)} has another spec; add --force to replace it")
    edit_settings(path, lambda document: document.update(spec=spec))
    return path


def _own_settings_file(problem: Problem) -> Path:
    """A problem that is named for its source may share its folder, and so its problem.toml."""
    path, stem = problem.storage.settings_file, Path(problem.name).stem
    is_shared = stem != problem.folder.name and any(problem.folder.glob(f"{glob.escape(stem)}.*"))
    if path.name != "problem.toml" or not is_shared:
        return path
    own = path.with_name(f"{stem}.problem.toml")
    if path.exists():
        raise UserError(
            f"{files.shown(path)} is for every problem in its folder; "
            f"copy it to {own.name}, and save again"
        )
    return own
