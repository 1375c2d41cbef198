"""The options that several commands share, defined once so that they mean the same in each."""

import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from popzero.cli.console import quote
from popzero.config import settings, values
from popzero.config.workspace import Workspace, open_workspace
from popzero.errors import UserError
from popzero.judge.scheduler import core_count
from popzero.model import Convention, Solution
from popzero.targets import Catalog, Selection

T = TypeVar("T")

TARGET_HELP = "a problem, problem/variant, or the path of a source file or an executable"
# Each of these stands in for the key of the same name in problem.toml.
_SETTINGS = (
    *("time_limit", "memory_limit", "compare", "tolerance", "convention", "python"),
    *("checker", "interactor", "generator", "validator"),
)


def argument(reader: Callable[[str], T]) -> Callable[[str], T]:
    """A settings reader as an argparse type."""

    def read(text: str) -> T:
        try:
            return reader(text)
        except UserError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def at_least(lowest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        match = re.fullmatch(r"(\d{1,18})(?:e(\d))?", text)  # limits are often written 2e5
        number: int = int(match[1]) * 10 ** int(match[2] or 0) if match else -1
        if number < lowest:
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {lowest}, found {text!r}"
            )
        return number

    return read


def existing(text: str) -> str:
    if not os.path.exists(text):
        raise argparse.ArgumentTypeError(f"no file '{text}'")
    return os.path.abspath(text)


def add_judging(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("judging (these beat problem.toml)").add_argument
    add("--cases", metavar="DIR", help="take the cases from this folder, or problem")
    add("--time-limit", metavar="SECONDS", type=argument(values.seconds), help="CPU time (2)")
    add("--memory-limit", metavar="MIB", type=argument(values.mebibytes), help="peak memory (1024)")
    add(
        "--compare",
        metavar="MODE",
        type=argument(settings.comparison),
        help='lines (the default), tokens, exact, or "kattis FLAG..."',
    )
    add(
        "--tolerance",
        metavar="EPS",
        type=argument(values.tolerance),
        help="let decimal numbers differ by this absolute or relative error",
    )
    add(
        "--checker",
        metavar="FILE",
        type=existing,
        help="called with INPUT OUTPUT ANSWER; exits 0 to accept, 1 to reject",
    )
    add(
        "--interactor",
        metavar="FILE",
        type=existing,
        help="called with INPUT, and talks to the solution; exits likewise",
    )
    add(
        "--convention",
        metavar="NAME",
        type=argument(values.one_of(Convention)),
        help="how those two are called: testlib (the default) or kattis",
    )
    add("--python", metavar="NAME", help="the interpreter for Python solutions, such as pypy3")


def add_jobs_and_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        metavar="N",
        type=at_least(1),
        default=core_count(),
        help="programs to judge at once (one for each core)",
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON document, and nothing else"
    )


def add_case(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--case",
        metavar="NAME",
        action="append",
        default=[],
        help="only this case, group or pattern, such as 'sample*'; may be repeated",
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace output files that exist")


def workspace_of(args: argparse.Namespace) -> Workspace:
    return open_workspace(Path.cwd(), args.home)


def catalog_of(args: argparse.Namespace) -> Catalog:
    workspace = workspace_of(args)
    folder = _cases_folder(getattr(args, "cases", None), workspace)
    return Catalog(workspace, Selection(_flags(args), folder, tuple(getattr(args, "case", ()))))


def judging_words(args: argparse.Namespace) -> list[str]:
    """The judging options that were given, to be typed again."""
    given = {"cases": getattr(args, "cases", None), **_flags(args)}
    words = []
    for key, value in given.items():
        if value is not None:
            text = f"{value:g}" if isinstance(value, float) else str(value)
            words += [f"--{key.replace('_', '-')}", text.removeprefix(os.getcwd() + os.sep)]
    return words


def rerun_command(args: argparse.Namespace, solution: Solution, case: str) -> str:
    picked = [f"--case={case}"] if case.startswith("-") else ["--case", case]
    if args.python:  # `bench` takes several
        args = argparse.Namespace(**vars(args) | {"python": solution.python})
    words = ["run", solution.target, *picked, *judging_words(args), *["--debug"] * solution.debug]
    return " ".join([args.prog, *map(quote, words)])


def _flags(args: argparse.Namespace) -> settings.Settings:
    return {key: value for key in _SETTINGS if (value := getattr(args, key, None)) is not None}


def _cases_folder(name: str | None, workspace: Workspace) -> Path | None:
    if name is None:
        return None
    if os.path.isdir(name):
        return Path(os.path.abspath(name))
    if workspace.has_problem(name):
        return workspace.cases / name
    raise UserError(f"--cases: no folder '{name}'; to pick one case, use --case")
