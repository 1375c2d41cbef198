"""Start a workspace: solutions/, cases/ and pytest's settings, with the example problems.

examples:
  popzero init practice
  popzero init contest --empty
"""

import argparse
from pathlib import Path

from popzero.cli import console
from popzero.editing.new_workspace import create_workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where; no file in it is replaced")
    parser.add_argument("--empty", action="store_true", help="leave out the example problems")


def execute(args: argparse.Namespace) -> int:
    for path in create_workspace(args.folder, with_examples=not args.empty):
        console.say(f"kept your {path}")
    step = "popzero new NAME" if args.empty else "popzero run"
    if args.home:
        step = step.replace("popzero", f"python3 {console.quote(str(args.home / 'judge.py'))}")
    console.say(f"made the workspace; next: cd {console.quote(str(args.folder))} && {step}")
    return 0
