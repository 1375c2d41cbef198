"""Start a problem: a solution file from your template, and a folder for its cases.

Name your template under [tool.popzero] in pyproject.toml: template = "template.py".

examples:
  popzero new two_sum
  popzero new a b c d
  popzero new weird_algorithm --language cpp --url https://cses.fi/problemset/task/1068
"""

import argparse

from popzero import files
from popzero.cli import arrival, console, options
from popzero.config import values
from popzero.config.workspace import Workspace
from popzero.editing.new_problem import Template, find_template
from popzero.editing.write_problem import write_problem
from popzero.errors import UserError
from popzero.files import shown
from popzero.layouts.description import ProblemDescription
from popzero.layouts.load import find_variants
from popzero.layouts.names import typed_name
from popzero.targets import Catalog


def configure(parser: argparse.ArgumentParser) -> None:
    address = values.matching(r"https?://[^\s\x00-\x1f]+", "an address that starts with https://")
    parser.add_argument("names", metavar="NAME", nargs="+", help="such as two_sum, or a b c d")
    parser.add_argument(
        "--url", type=options.argument(address), help="the problem's page, for `submit`"
    )
    arrival.add_language(parser)


def execute(args: argparse.Namespace) -> int:
    workspace = arrival.destination(args)
    names, template = [*map(typed_name, args.names)], find_template(workspace, args.language)
    if args.url and len(names) > 1:
        raise UserError("--url is one problem's page; give one name with it")
    for name in names:
        if workspace.has_problem(name) and not args.url:
            _add_first_solution(workspace, name, template)
        else:
            problem = ProblemDescription(
                name, {"url": args.url}, solutions={template.file_name: template.content}
            )
            write_problem(workspace, problem)
            arrival.announce(workspace, problem)
    if Catalog(workspace).problem(names[0]).cases:
        console.say(f"next: write the solution, then `{args.prog} run {names[0]}`")
    else:
        console.say(f"next: store a case with `{args.prog} add {names[0]}`")
    return 0


def _add_first_solution(workspace: Workspace, name: str, template: Template) -> None:
    """Cases that were imported come with no solution."""
    folder = workspace.solutions / name
    path = folder / template.file_name
    if find_variants(folder, workspace.toolchain.languages) or not files.create(
        path, template.content
    ):
        raise UserError(f"the problem {name} exists already, in {shown(folder)}; pick another name")
    console.say(f"{name}: kept its cases, and added {shown(path)}")
