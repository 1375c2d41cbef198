"""What the commands that make a problem share: where it goes, and saying so."""

import argparse

from popzero.cli import console, options
from popzero.errors import UserError
from popzero.files import shown
from popzero.report.text import count
from popzero.workspace.drafts import Draft
from popzero.workspace.root import Workspace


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


def announce(workspace: Workspace, draft: Draft) -> None:
    """The paths are absolute when the workspace is not the current folder."""
    solutions = workspace.solutions / draft.name
    folder = shown(workspace.cases / draft.name)
    parts = [f"{count(len(draft.cases), 'case')} in {folder}" if draft.cases else f"made {folder}"]
    if len(draft.solutions) > 1:
        parts.append(f"{len(draft.solutions)} solutions in {shown(solutions)}")
    else:
        parts += [shown(solutions / name) for name in draft.solutions]
    console.say(f"{draft.name}: {', '.join(parts)}")
    for key, verb in (("input_file", "reads"), ("output_file", "writes")):
        if draft.settings.get(key):
            console.say(f"{draft.name}: the solution {verb} the file {draft.settings[key]}")
    for warning in draft.warnings:
        console.warn(f"warning: {draft.name}: {warning}")
