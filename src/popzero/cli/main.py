"""Picks the command, and turns whatever goes wrong into a line on stderr and an exit status."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from popzero import __version__
from popzero.cli import console
from popzero.errors import UserError, explain, suggest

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
_EXAMPLES = """\
examples:
  {prog}                          judge the whole workspace
  {prog} run a.py --cases tests   judge one file, with no workspace
  {prog} bench --help             each command has its own help

exit status: 0 all went as expected, 1 something did not,
  2 the call, the settings or the problem's own programs are at fault, 130 interrupted"""
_PACKAGES = {"PIL": "Pillow", "yaml": "PyYAML", "jinja2": "Jinja2"}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message.removeprefix('argument ')}\nsee `{self.prog} --help`")


def main(argv: Sequence[str] | None = None, home: Path | None = None) -> int:
    """`home` is judge.py's folder: the workspace to use when the current folder is in none."""
    words = list(sys.argv[1:] if argv is None else argv)
    prog = f"{_python_name()} {console.quote(sys.argv[0])}" if home else "popzero"
    console.prepare()
    try:
        args = _parse(words, prog, home)
        status: int = args.execute(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        console.warn("interrupted")
        return 130
    except BrokenPipeError:  # as in `popzero | head`
        _discard_output()
        return 141
    except (UserError, OSError) as error:
        message = explain(error).replace("`popzero ", f"`{prog} ")
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        package = _PACKAGES.get(module, module)
        message = (
            f"this needs {package}; install it with `{_python_name()} -m pip install {package}`"
        )
    try:
        console.fail(message, as_json="--json" in words)
        sys.stdout.flush()
    except OSError:  # the error may be that stdout's disk is full
        _discard_output()
    return 2


def build_parser(prog: str, commands: Sequence[str]) -> tuple[Parser, dict[str, Parser]]:
    """Only the named commands get their options, because importing the rest would take time."""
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
    for name, summary in COMMANDS.items():
        command = subparsers.add_parser(
            name, help=summary, formatter_class=style, allow_abbrev=False
        )
        if name in commands:
            module = importlib.import_module(
                f"popzero.cli.{'import_' if name == 'import' else name}"
            )
            description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
            command.description = description
            command.epilog = "examples:" + examples.replace("  popzero ", f"  {prog} ")
            command.set_defaults(execute=module.execute)
            module.configure(command)
            configured[name] = command
    return parser, configured


def _parse(words: list[str], prog: str, home: Path | None) -> argparse.Namespace:
    if "_ARGCOMPLETE" in os.environ:  # the shell asks what Tab should offer
        from popzero.cli.completion import complete

        whole, commands = build_parser(prog, list(COMMANDS))
        complete(whole, list(commands.values()))
    first = words[0] if words else "run"
    if first in ("-h", "--help", "--version", "help"):
        asked = [*words[1:2], "--help"] if first == "help" else words
        build_parser(prog, asked[:1])[0].parse_args(asked)
    name, rest = (first, words[1:]) if first in COMMANDS else ("run", words)
    parser = build_parser(prog, [name])[1][name]
    args, unknown = parser.parse_known_intermixed_args(rest)
    if unknown and unknown[0].startswith("-"):
        flag = unknown[0].partition("=")[0]
        flags = [flag for action in parser._actions for flag in action.option_strings]
        parser.error(f"{name} has no option {flag}; {suggest(flag, flags)}")
    if unknown:
        parser.error(f"{name} takes no argument '{unknown[0]}'")
    args.prog, args.home = prog, home
    if first != name:
        _catch_mistyped_command(first, home)
    return args


def _catch_mistyped_command(word: str, home: Path | None) -> None:
    from popzero.workspace.root import open_workspace

    if not word.isalpha() or os.path.exists(word):
        return
    workspace = open_workspace(Path.cwd(), home)
    if not workspace.has_problem(word):
        hint = suggest(word, [*COMMANDS, *workspace.problem_names()])
        raise UserError(f"no command or problem '{word}'; {hint}")


def _discard_output() -> None:
    """Python flushes stdout as it exits, and a failure there would change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _python_name() -> str:
    return "python" if sys.platform == "win32" else "python3"
