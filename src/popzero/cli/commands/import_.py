"""Copy in a problem from a folder, a zip, a file or a URL. Nothing in it is run.

It reads Kattis and ICPC packages, Polygon packages, Library Checker problems, CMS tasks, CPH's
.prob files, Competitive Companion's JSON, and cases as oj, HackerRank, AtCoder, USACO and CSES name
them. From Kattis, CSES, Aizu and HackerRank it downloads the cases that are public.

examples:
  popzero import https://cses.fi/problemset/task/1068
  popzero import ~/Downloads/hello.zip
  popzero import test --name abc300_a
"""

import re
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.announce import announce
from popzero.cli.context import Context
from popzero.cli.help import COMMANDS
from popzero.cli.options import option, positional
from popzero.edit.home import find_home
from popzero.edit.importing.folder_or_zip import import_path, save_all
from popzero.problems.config import values
from popzero.problems.layouts.native import typed_name
from popzero.problems.layouts.package import LARGEST_MIB


class Options(NamedTuple):
    path: str = positional("PATH", "a folder, .zip, .kpp, .json or .prob, or a problem's URL")
    name: str | None = option(
        None, "the problem's name (default: that of the folder or page)", typed_name
    )
    size_limit: float = option(
        "MIB",
        f"refuse an archive that unpacks to more than this (default: {LARGEST_MIB})",
        values.mebibytes,
        default=LARGEST_MIB,
    )


def execute(options: Options, context: Context) -> int:
    home = find_home(context.workspace())
    if re.match(r"(?i)https?://", options.path):
        from popzero.online.download import download

        problem = download(options.path, home.workspace.settings, options.size_limit)
        problems = save_all([problem], home, options.name, COMMANDS)
    else:
        problems = import_path(Path(options.path), home, options.name, options.size_limit, COMMANDS)
    for saved in problems:
        announce(saved)
    if not saved.solutions:
        console.say(f"next: start a solution with `{context.prog} new {saved.name}`")
    return 0
