"""Receive problems and contests from the Competitive Companion browser extension, until Ctrl-C.

Each gets its samples, its limits and a solution file from your template. If you send a problem
again, only samples that it lacks are added.

examples:
  popzero listen
  popzero listen --contest --open
  popzero listen --language cpp --port 10045
"""

import importlib
import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.announce import announce
from popzero.cli.context import Context
from popzero.cli.help import COMMANDS
from popzero.cli.options import Shared, flag, option, port_number
from popzero.core.errors import UserError, explain
from popzero.core.files import shown
from popzero.edit.home import Home, find_home
from popzero.edit.importing.save import KnownProblem, receive
from popzero.online.browser.listener import listen
from popzero.online.browser.server import PORTS
from popzero.problems.config.settings import name_pattern
from popzero.problems.config.template import find_template
from popzero.problems.layouts.cph import SentProblem
from popzero.process.direct import start_detached


class Options(NamedTuple):
    port: int = option(
        "N",
        f"the port to listen on, or 0 for any free one (default: {PORTS[0]})",
        port_number,
        default=PORTS[0],
    )
    language: str | None = Shared.language
    name: str | None = option(
        "PATTERN",
        "how to name problems, with {judge}, {contest}, {letter} and {title} (default: {title})",
        name_pattern,
        group="exclusive",
    )
    contest: bool = flag("name problems {contest}/{letter}, as in 2189/a", group="exclusive")
    open: bool = flag("open each new solution in $VISUAL, if no `editor` is set")


def execute(options: Options, context: Context) -> int:
    home = find_home(workspace := context.workspace())
    pattern = options.name or workspace.settings.get("problem_name", "{title}")
    if options.contest:
        pattern = "{contest}/{letter}"
    editor = workspace.settings.get("editor")
    if not editor and options.open:
        editor = shlex.split(os.environ.get("VISUAL", ""))
    if (options.open or editor) and not (editor and shutil.which(editor[0])):
        raise UserError('no editor was found; set $VISUAL, or editor = "code" in the settings')
    # If either is missing, fail now and not when the contest has begun.
    find_template(workspace, options.language)
    importlib.import_module("tomlkit")

    def on_start(port: int) -> None:
        console.say(f"listening on localhost:{port}; problems go to {home.root}")
        console.say("open a problem or a contest, and press the extension's button; Ctrl-C stops")

    for event in listen(options.port, on_start):
        if isinstance(event, str):
            console.warn(f"refused a request: {event}")
        elif (source := _save(event, home, pattern, options.language)) and editor:
            start_detached([*editor, str(source)])
    raise KeyboardInterrupt


def _save(sent: SentProblem, home: Home, pattern: str, language: str | None) -> Path | None:
    """Returns the new solution's file."""
    try:
        saved = receive(sent, home, find_template(home.workspace, language), pattern, COMMANDS)
    except (UserError, OSError) as error:
        console.fail(f"'{sent.problem.settings['title']}' was not saved: {explain(error)}")
        return None
    if not isinstance(saved, KnownProblem):
        announce(saved)
        return home.place(saved.name).solutions / next(iter(saved.solutions))
    change = f"added {', '.join(saved.added)}" if saved.added else "nothing changed"
    console.say(f"{saved.name}: already in {shown(home.place(saved.name).cases)}; {change}")
    for name in saved.conflicting:
        console.warn(f"warning: {saved.name}: the page has another answer for {name}; kept yours")
    return None
