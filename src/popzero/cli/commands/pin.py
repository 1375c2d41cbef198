"""Generate each [[generate]] case, and write the hashes of its input and answer to problem.toml.

From then on, an edit to the generator or the reference cannot change those cases unnoticed.

examples:
  popzero pin red_knight
"""

from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import positional
from popzero.edit.pin import pin


class Options(NamedTuple):
    problem: str = positional("PROBLEM", "a problem that has [[generate]] entries")


def execute(options: Options, context: Context) -> int:
    resolver = context.resolver()
    pin(resolver.problem(options.problem), resolver.workspace.toolchain, _show)
    return 0


def _show(case: str, changed: list[str]) -> None:
    console.say(f"{case}: " + (f"pinned its {' and '.join(changed)}" if changed else "unchanged"))
