"""Start a workspace: solutions/, cases/ and pytest's settings, with the example problems.

examples:
  popzero init practice
  popzero init contest --empty
"""

from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import flag, positional
from popzero.edit.new_workspace import create_workspace


class Options(NamedTuple):
    folder: Path = positional("DIR", "the folder to use; no file in it is replaced", Path)
    empty: bool = flag("leave out the example problems")


def execute(options: Options, context: Context) -> int:
    for path in create_workspace(options.folder, with_examples=not options.empty):
        console.say(f"kept your {path}")
    step = "popzero new NAME" if options.empty else "popzero run"
    if context.home:
        step = step.replace("popzero", f"python3 {console.quote(str(context.home / 'judge.py'))}")
    console.say(f"made the workspace; next: cd {console.quote(str(options.folder))} && {step}")
    return 0
