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
from popzero.config import values
from popzero.config.workspace import Workspace
from popzero.errors import UserError
from popzero.importers.import_path import read_problems
from popzero.importers.receive import save_problem
from popzero.layouts.description import ProblemDescription
from popzero.layouts.names import is_taken, name_for, typed_name
from popzero.layouts.package import LARGEST_MIB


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
    with read_problems(args.path, workspace.toolchain.languages, args.size_limit) as problems:
        for problem in _named(problems, workspace, args):
            ready = save_problem(problem, workspace)
            arrival.announce(workspace, ready)
    if not ready.solutions:
        console.say(f"next: start a solution with `{args.prog} new {ready.name}`")
    return 0


def _named(
    problems: list[ProblemDescription], workspace: Workspace, args: argparse.Namespace
) -> list[ProblemDescription]:
    if args.name and len(problems) > 1:
        raise UserError(f"{args.path} holds {len(problems)} problems, so --name cannot name them")
    named = [
        replace(problem, name=args.name or name_for(problem.name, COMMANDS)) for problem in problems
    ]
    for problem in named:
        if is_taken(workspace, problem.name):
            remedy = "choose another --name" if len(named) == 1 else "import the others one by one"
            raise UserError(f"the problem {problem.name} exists already, and is kept; {remedy}")
    return named
