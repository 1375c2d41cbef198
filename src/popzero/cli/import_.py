"""Bring in a problem from a folder, a zip or a file. Nothing in it is run.

It reads Kattis and ICPC packages, Polygon packages, Library Checker problems, CPH's .prob files,
Competitive Companion's JSON, and cases as oj, HackerRank, AtCoder, USACO and CSES name them.

examples:
  popzero import ~/Downloads/hello.zip
  popzero import test --name abc300_a
"""

import argparse
from dataclasses import replace
from pathlib import Path

from popzero.cli import arrival, console, options
from popzero.cli.parsing import COMMANDS
from popzero.errors import UserError
from popzero.importers.inbox import admit
from popzero.importers.package import LARGEST_MIB
from popzero.importers.table import drafts_in
from popzero.workspace import values
from popzero.workspace.drafts import Draft
from popzero.workspace.names import is_taken, name_for, typed_name
from popzero.workspace.root import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", metavar="PATH", type=Path, help="a folder, .zip, .kpp, .json or .prob"
    )
    parser.add_argument(
        "--name", type=options.argument(typed_name), help="the problem's name in the workspace"
    )
    parser.add_argument(
        "--size-limit",
        metavar="MIB",
        type=options.argument(values.mebibytes),
        default=LARGEST_MIB,
        help=f"refuse what expands past this ({LARGEST_MIB})",
    )


def execute(args: argparse.Namespace) -> int:
    workspace = arrival.destination(args)
    with drafts_in(args.path, workspace.toolchain.languages, args.size_limit) as drafts:
        for draft in _named(drafts, workspace, args):
            ready = admit(draft, workspace)
            arrival.announce(workspace, ready)
    if not ready.solutions:
        console.say(f"next: start a solution with `{args.prog} new {ready.name}`")
    return 0


def _named(drafts: list[Draft], workspace: Workspace, args: argparse.Namespace) -> list[Draft]:
    if args.name and len(drafts) > 1:
        raise UserError(f"{args.path} holds {len(drafts)} problems, so --name cannot name them")
    named = [replace(draft, name=args.name or name_for(draft.name, COMMANDS)) for draft in drafts]
    for draft in named:
        if is_taken(workspace, draft.name):
            remedy = "choose another --name" if len(named) == 1 else "import the others one by one"
            raise UserError(f"the problem {draft.name} exists already, and is kept; {remedy}")
    return named
