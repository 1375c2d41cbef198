"""Receive problems and contests from the Competitive Companion browser extension, until Ctrl-C.

Each gets its samples, its limits and a solution file from your template. If you send a problem
again, only samples that it lacks are added.

examples:
  popzero listen
  popzero listen --language cpp --port 10045
"""

import importlib
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.main import COMMANDS
from popzero.cli.options import Context, Shared, at_least, option
from popzero.cli.results import announce
from popzero.config.workspace import Workspace
from popzero.editing.new_problem import find_template
from popzero.errors import UserError, explain
from popzero.files import shown
from popzero.importers.listener import PORTS, listen
from popzero.importers.save import KnownProblem, receive
from popzero.layouts.cph import SentProblem


def _port(text: str) -> int:
    if (port := at_least(0)(text)) > 65535:
        raise UserError(f"expected a port up to 65535, found {text!r}")
    return port


class Options(NamedTuple):
    port: int = option(
        "N", f"the port on localhost ({PORTS[0]}); 0 picks a free one", _port, default=PORTS[0]
    )
    language: str | None = Shared.language


def execute(options: Options, context: Context) -> int:
    workspace = context.workspace().require(to_write=True)
    # If either is missing, fail now and not when the contest has begun.
    find_template(workspace, options.language)
    importlib.import_module("tomlkit")

    def on_start(port: int) -> None:
        console.say(f"listening on localhost:{port}; problems go to {workspace.root}")
        console.say("open a problem or a contest, and press the extension's button; Ctrl-C stops")

    for event in listen(options.port, on_start):
        if isinstance(event, str):
            console.warn(f"refused a request: {event}")
        else:
            _save(event, workspace, options.language)
    raise KeyboardInterrupt


def _save(sent: SentProblem, workspace: Workspace, language: str | None) -> None:
    try:
        saved = receive(sent, workspace, find_template(workspace, language), COMMANDS)
    except (UserError, OSError) as error:
        console.fail(f"'{sent.problem.settings['title']}' was not saved: {explain(error)}")
        return
    if not isinstance(saved, KnownProblem):
        announce(workspace, saved)
        return
    change = f"added {', '.join(saved.added)}" if saved.added else "nothing changed"
    console.say(f"{saved.name}: already in {shown(workspace.cases / saved.name)}; {change}")
    for name in saved.conflicting:
        console.warn(f"warning: {saved.name}: the page has another answer for {name}; kept yours")
