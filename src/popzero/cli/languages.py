"""List the languages, and build and run a small program in each.

The exit status is 2 if a language that you name does not work.

examples:
  popzero languages
  popzero languages cpp java
"""

import argparse

from popzero.cli import console, options
from popzero.errors import UserError, suggest
from popzero.judge.scheduler import Scheduler
from popzero.judge.worker import Worker
from popzero.languages.table import Language


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="only these languages")


def execute(args: argparse.Namespace) -> int:
    workspace = options.workspace_of(args)
    known = {language.name: language for language in workspace.toolchain.languages}
    for name in args.names:
        if name not in known:
            raise UserError(f"no language '{name}'; {suggest(name, known)}")
    faults = []
    with Scheduler(workspace.toolchain) as scheduler:
        for language in (known[name] for name in args.names or known):
            fault = _fault(language, scheduler.worker, workspace.settings.get("python"))
            state = fault or ("works" if language.self_test else "has no self_test")
            console.say(f"{language.name:<11} {' '.join(language.suffixes):<19} {state}")
            faults.append(fault)
    return 2 if args.names and any(faults) else 0


def _fault(language: Language, worker: Worker, python: str | None) -> str:
    try:
        if language.self_test:
            worker.builder.self_test(language, worker.runner, python)
    except UserError as error:
        return str(error)
    return ""
