"""From the words that were typed to one command and its arguments."""

import argparse
import importlib
import os
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from popzero import __version__
from popzero.errors import UserError, suggest
from popzero.layouts import native

COMMANDS = {
    "run": "judge solutions on their cases (the default)",
    "bench": "compare the timings of correct variants",
    "stress": "find a failing input, and shrink it",
    "show": "draw a solution's answer",
    "init": "start a workspace, with the example problems",
    "new": "start a problem from your template",
    "add": "store a case",
    "listen": "receive problems from the Competitive Companion browser extension",
    "import": "bring in a folder or a zip of cases, or a Kattis package",
    "bundle": "print a solution and its local imports as one file",
    "submit": "send a solution to its online judge",
    "login": "store your login for an online judge",
    "pin": "record the hashes of generated cases",
    "languages": "list the languages, and test each toolchain",
    "completion": "print the script for tab completion",
}
_SYNONYMS = {"test": "run", "judge": "run", "check": "run", "time": "bench", "download": "listen"}
_EXAMPLES = """\
examples:
  {prog}                          judge the whole workspace
  {prog} run a.py --cases tests   judge one file, with no workspace
  {prog} bench --help             each command has its own help

exit status:
  0    all went as expected
  1    something did not
  2    the call, the settings or the problem's own programs are at fault
  130  interrupted"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message.removeprefix('argument ')}\nsee `{self.prog} --help`")

    @property
    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]


def command_of(words: Sequence[str]) -> str:
    return words[0] if words and words[0] in COMMANDS else "run"


def parse(words: Sequence[str], prog: str, home: Path | None) -> argparse.Namespace:
    if "_ARGCOMPLETE" in os.environ:  # the shell asks what Tab should offer
        from popzero.cli.completion import complete

        whole, commands = _build(prog, list(COMMANDS))
        complete(whole, list(commands.values()))
    first, name = words[0] if words else "run", command_of(words)
    if first in ("-h", "--help", "--version", "help"):
        asked = [*words[1:2], "--help"] if first == "help" else words
        _build(prog, [word for word in asked[:1] if word in COMMANDS])[0].parse_args(asked)
    parser = _build(prog, [name])[1][name]
    args, unknown = parser.parse_known_intermixed_args(words[1:] if first == name else words)
    if first != name:
        _catch_mistyped_command(first, home)
    if unknown:
        parser.error(_complaint(unknown[0], name, prog))
    args.prog, args.home = prog, home
    return args


def _build(prog: str, commands: Sequence[str]) -> tuple[Parser, dict[str, Parser]]:
    """Only the named commands are set up, because importing the rest would take time."""
    style = argparse.RawDescriptionHelpFormatter
    parser = Parser(
        prog,
        description="Judge, time, stress and submit competitive-programming solutions.",
        epilog=_EXAMPLES.format(prog=prog),
        formatter_class=style,
    )
    parser.add_argument("--version", action="version", version=f"popzero {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    configured = {}
    for name in commands or COMMANDS:
        command = subparsers.add_parser(
            name, help=COMMANDS[name], formatter_class=style, allow_abbrev=False
        )
        if name in commands:
            _configure(command, name, prog)
            configured[name] = command
    return parser, configured


def _configure(command: Parser, name: str, prog: str) -> None:
    module = importlib.import_module(f"popzero.cli.{'import_' if name == 'import' else name}")
    description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
    width = max(shutil.get_terminal_size().columns - 2, 20)
    command.description = "\n\n".join(
        textwrap.fill(one, width) for one in description.split("\n\n")
    )
    command.epilog = "examples:" + examples.replace("popzero ", f"{prog} ")
    command.set_defaults(execute=module.execute)
    module.configure(command)


def _complaint(word: str, name: str, prog: str) -> str:
    if not word.startswith("-"):
        piped = f"; pipe it in with < {word}" if name == "add" and os.path.isfile(word) else ""
        return f"{name} takes no argument '{word}'{piped}"
    flag, commands = word.partition("=")[0], _build(prog, list(COMMANDS))[1]
    if owners := [other for other, parser in commands.items() if flag in parser.flags]:
        return f"{name} has no option {flag}; it belongs to {', '.join(owners)}"
    return f"{name} has no option {flag}; {suggest(flag, commands[name].flags)}"


def _catch_mistyped_command(word: str, home: Path | None) -> None:
    from popzero.config.workspace import open_workspace

    if not word.isalpha() or os.path.exists(word) or any(Path().glob(f"{word}.*")):
        return
    workspace = open_workspace(Path.cwd(), home)
    if not workspace.has_problem(word):
        hint = suggest(
            _SYNONYMS.get(word, word), [*COMMANDS, *native.problem_names(workspace.root)]
        )
        raise UserError(f"no command or problem '{word}'; {hint}")
