"""Start a workspace: solutions/, cases/ and pytest's settings, with the example problems.

examples:
  popzero init practice
  popzero init contest --empty
"""

from dataclasses import dataclass
from pathlib import Path

from popzero.cli import console
from popzero.cli.options import Context, flag, positional
from popzero.editing.new_workspace import create_workspace


@dataclass(frozen=True)
class Options:
    folder: Path = positional("DIR", "where; no file in it is replaced", Path)
    empty: bool = flag("leave out the example problems")


def execute(options: Options, context: Context) -> int:
    for path in create_workspace(options.folder, with_examples=not options.empty):
        console.say(f"kept your {path}")
    step = "popzero new NAME" if options.empty else "popzero run"
    if context.home:
        step = step.replace("popzero", f"python3 {console.quote(str(context.home / 'judge.py'))}")
    console.say(f"made the workspace; next: cd {console.quote(str(options.folder))} && {step}")
    return 0
