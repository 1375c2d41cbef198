"""List the languages, and build and run a small program in each.

The exit status is 2 if a language that you name does not work.

examples:
  popzero languages
  popzero languages cpp java
"""

from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import positional
from popzero.languages.builder import try_languages


class Options(NamedTuple):
    names: list[str] = positional("NAME", "the languages to test (default: all)", nargs="*")


def execute(options: Options, context: Context) -> int:
    workspace, status = context.workspace(), 0
    for language, fault in try_languages(
        workspace.toolchain, options.names, workspace.settings.get("python")
    ):
        state = fault or ("works" if language.self_test else "has no self_test")
        console.say(f"{language.name:<11} {' '.join(language.suffixes):<19} {state}")
        if fault and options.names:
            status = 2
    return status
