"""What the commands that make a problem share: where it goes, and saying so."""

import argparse

from popzero.cli import console, options
from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.files import shown
from popzero.layouts.description import ProblemDescription
from popzero.report.text import count


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language", metavar="NAME", help="start from the template in this language, such as cpp"
    )


def destination(args: argparse.Namespace) -> Workspace:
    workspace = options.workspace_of(args)
    if not workspace.exists:
        raise UserError(
            "no workspace here: no folder above holds solutions/ and cases/; "
            "make this folder one with `popzero init . --empty`"
        )
    return workspace


def announce(workspace: Workspace, problem: ProblemDescription) -> None:
    """The paths are absolute when the workspace is not the current folder."""
    solutions = workspace.solutions / problem.name
    folder = shown(workspace.cases / problem.name)
    parts = [
        f"{count(len(problem.cases), 'case')} in {folder}" if problem.cases else f"made {folder}"
    ]
    if len(problem.solutions) > 1:
        parts.append(f"{len(problem.solutions)} solutions in {shown(solutions)}")
    else:
        parts += [shown(solutions / name) for name in problem.solutions]
    console.say(f"{problem.name}: {', '.join(parts)}")
    for key, verb in (("input_file", "reads"), ("output_file", "writes")):
        if problem.settings.get(key):
            console.say(f"{problem.name}: the solution {verb} the file {problem.settings[key]}")
    for warning in problem.warnings:
        console.warn(f"warning: {problem.name}: {warning}")
