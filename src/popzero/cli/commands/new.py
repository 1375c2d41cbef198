"""Start a problem: a solution file from your template, and a folder for its cases.

Name your template under [tool.popzero] in pyproject.toml: template = "template.py".

examples:
  popzero new two_sum
  popzero new a b c d
  popzero new weird_algorithm --language cpp --url https://cses.fi/problemset/task/1068
"""

from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.options import Context, Shared, option, positional
from popzero.cli.results import announce
from popzero.config import values
from popzero.editing.new_problem import find_template, new_problem
from popzero.errors import UserError
from popzero.files import shown
from popzero.layouts.native import typed_name
from popzero.targets import Catalog

_ADDRESS = values.matching(r"https?://[^\s\x00-\x1f]+", "an address that starts with https://")


class Options(NamedTuple):
    names: list[str] = positional("NAME", "such as two_sum, or a b c d", nargs="+")
    url: str | None = option(None, "the problem's page, for `submit`", _ADDRESS)
    language: str | None = Shared.language


def execute(options: Options, context: Context) -> int:
    workspace = context.workspace().require(to_write=True)
    names, template = [*map(typed_name, options.names)], find_template(workspace, options.language)
    if options.url and len(names) > 1:
        raise UserError("--url is one problem's page; give one name with it")
    for name in names:
        written = new_problem(workspace, name, options.url, template)
        if isinstance(written, Path):
            console.say(f"{name}: kept its cases, and added {shown(written)}")
        else:
            announce(workspace, written)
    if Catalog(workspace).problem(names[0]).cases:
        console.say(f"next: write the solution, then `{context.prog} run {names[0]}`")
    else:
        console.say(f"next: store a case with `{context.prog} add {names[0]}`")
    return 0
