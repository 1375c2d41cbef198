"""Print the script that completes commands, options, problems and variants when you press Tab.

examples:
  eval "$(popzero completion bash)"        in ~/.bashrc; likewise zsh
  popzero completion fish | source
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import positional
from popzero.core.errors import UserError
from popzero.languages.table import BUILT_IN
from popzero.problems.config.workspace import open_workspace
from popzero.problems.layouts import native
from popzero.problems.programs import find_variants
from popzero.problems.targets.resolver import Resolver


class Options(NamedTuple):
    shell: str = positional(
        "SHELL", "bash, zsh, fish or powershell", choices=("bash", "zsh", "fish", "powershell")
    )


def execute(options: Options, context: Context) -> int:
    from argcomplete.shell_integration import shellcode

    console.show([shellcode(["popzero"], shell=options.shell)])
    return 0


def complete(parser: argparse.ArgumentParser, commands: list[argparse.ArgumentParser]) -> None:
    """Answer the shell's question, and exit."""
    import argcomplete
    from argcomplete.completers import FilesCompleter

    def targets(prefix: str, **_: object) -> list[str]:
        return _names(with_variants="/" in prefix) + FilesCompleter()(prefix=prefix)

    def cases(parsed_args: argparse.Namespace, **_: object) -> list[str]:
        try:
            solutions = Resolver(open_workspace(Path.cwd())).many(parsed_args.targets).solutions
        except UserError:
            return []
        names = []
        for solution in solutions:
            names += [case.name for case in solution.problem.cases]
        return names

    for action in (action for command in commands for action in command._actions):
        if action.metavar == "TARGET":
            vars(action)["completer"] = targets
        elif action.dest == "case" and action.option_strings:
            vars(action)["completer"] = cases
        elif action.dest == "language":
            vars(action)["completer"] = lambda **_: [row.name for row in BUILT_IN]
        elif action.metavar == "PROBLEM":
            vars(action)["completer"] = lambda **_: _names(with_variants=False)
    argcomplete.autocomplete(parser, always_complete_options=False)


def _names(with_variants: bool) -> list[str]:
    try:
        workspace = open_workspace(Path.cwd())
    except UserError:
        return []
    problems, languages = native.problem_names(workspace.root), workspace.toolchain.languages
    if not with_variants:
        return problems
    names = []
    for problem in problems:
        for path in find_variants(workspace.solutions / problem, languages):
            names.append(f"{problem}/{path.stem}")
    return names
