"""Telling the user where a new problem was put."""

from popzero.cli import console
from popzero.core.files import shown
from popzero.core.words import count
from popzero.problems.description import Description


def announce(problem: Description) -> None:
    """The paths are absolute when the workspace is not the current folder."""
    assert problem.solutions_folder and problem.cases_folder
    solutions, folder = problem.solutions_folder, shown(problem.cases_folder)
    parts = []
    if problem.cases:
        parts.append(f"{count(len(problem.cases), 'case')} in {folder}")
    elif problem.cases_folder.is_dir() and folder != ".":
        parts.append(f"made {folder}")
    if len(names := {name.partition("/")[0] for name in problem.solutions}) > 1:
        parts.append(f"{len(names)} solutions in {shown(solutions)}")
    else:
        parts += [shown(solutions / name) for name in names]
    console.say(f"{problem.name}: {', '.join(parts)}")
    for key, verb in (("input_file", "reads"), ("output_file", "writes")):
        if problem.settings.get(key):
            console.say(f"{problem.name}: the solution {verb} the file {problem.settings[key]}")
    for warning in problem.warnings:
        console.warn(f"warning: {problem.name}: {warning}")
