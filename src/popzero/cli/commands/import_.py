"""Bring in a problem from a folder, a zip or a file. Nothing in it is run.

It reads Kattis and ICPC packages, Polygon packages, Library Checker problems, CMS tasks, CPH's
.prob files, Competitive Companion's JSON, and cases as oj, HackerRank, AtCoder, USACO and CSES name
them.

examples:
  popzero import ~/Downloads/hello.zip
  popzero import test --name abc300_a
"""

from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.main import COMMANDS
from popzero.cli.options import Context, option, positional
from popzero.cli.results import announce
from popzero.config import values
from popzero.editing.home import find_home
from popzero.importers.folder_or_zip import import_path
from popzero.layouts.native import typed_name
from popzero.layouts.package import LARGEST_MIB


class Options(NamedTuple):
    path: Path = positional("PATH", "a folder, .zip, .kpp, .json or .prob", Path)
    name: str | None = option(None, "the problem's name", typed_name)
    size_limit: float = option(
        "MIB",
        f"refuse what expands past this ({LARGEST_MIB})",
        values.mebibytes,
        default=LARGEST_MIB,
    )


def execute(options: Options, context: Context) -> int:
    home = find_home(context.workspace())
    for saved in import_path(options.path, home, options.name, options.size_limit, COMMANDS):
        announce(saved)
    if not saved.solutions:
        console.say(f"next: start a solution with `{context.prog} new {saved.name}`")
    return 0
