"""Receive problems and contests from the Competitive Companion browser extension, until Ctrl-C.

Each gets its samples, its limits and a solution file from your template. If you send a problem
again, only samples that it lacks are added.

examples:
  popzero listen
  popzero listen --language cpp --port 10045
"""

import argparse
import contextlib
import importlib
import queue
import signal
from collections.abc import Iterator

from popzero.cli import arrival, console, options
from popzero.cli.parsing import COMMANDS
from popzero.config.workspace import Workspace
from popzero.editing.new_problem import find_template
from popzero.errors import UserError, explain
from popzero.files import shown
from popzero.importers.listener import PORTS, listening
from popzero.importers.receive import KnownProblem, receive
from popzero.layouts.companion import SentProblem

Events = queue.SimpleQueue[SentProblem | str | None]  # a problem, a refusal, or the end


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        metavar="N",
        type=_port,
        default=PORTS[0],
        help=f"the port on localhost ({PORTS[0]}); 0 picks a free one",
    )
    arrival.add_language(parser)


def execute(args: argparse.Namespace) -> int:
    workspace = arrival.destination(args)
    # If either is missing, fail now and not when the contest has begun.
    find_template(workspace, args.language)
    importlib.import_module("tomlkit")
    events: Events = queue.SimpleQueue()
    # An interrupt waits its turn, so that every problem that was acknowledged is saved.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: events.put(None))
    with listening(args.port, events.put) as port:
        console.say(f"listening on localhost:{port}; problems go to {workspace.root}")
        console.say("open a problem or a contest, and press the extension's button; Ctrl-C stops")
        for event in _until_interrupted(events):
            _handle(event, workspace, args.language)
    while not events.empty():  # these were acknowledged after the interrupt
        if late := events.get():
            _handle(late, workspace, args.language)
    raise KeyboardInterrupt


def _port(text: str) -> int:
    if (port := options.at_least(0)(text)) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port up to 65535, found {text!r}")
    return port


def _until_interrupted(events: Events) -> Iterator[SentProblem | str]:
    while True:
        with contextlib.suppress(queue.Empty):
            event = events.get(timeout=0.2)  # on Windows an endless wait ignores Ctrl-C
            if event is None:
                return
            yield event


def _handle(event: SentProblem | str, workspace: Workspace, language: str | None) -> None:
    if isinstance(event, str):
        console.warn(f"refused a request: {event}")
    else:
        _save(event, workspace, language)


def _save(sent: SentProblem, workspace: Workspace, language: str | None) -> None:
    try:
        saved = receive(sent, workspace, find_template(workspace, language), COMMANDS)
    except (UserError, OSError) as error:
        console.fail(f"'{sent.problem.settings['title']}' was not saved: {explain(error)}")
        return
    if not isinstance(saved, KnownProblem):
        arrival.announce(workspace, saved)
        return
    change = f"added {', '.join(saved.added)}" if saved.added else "nothing changed"
    console.say(f"{saved.name}: already in {shown(workspace.cases / saved.name)}; {change}")
    for name in saved.conflicting:
        console.warn(f"warning: {saved.name}: the page has another answer for {name}; kept yours")
