"""Print a solution as one self-contained file, with the local files that it uses.

It takes Python, C, C++, Java and Rust. A bundle that is too large for the problem's judge is made
small, as with --small.

A solution that uses no local file is printed unchanged.

examples:
  popzero bundle red_knight/fast
  popzero bundle a.cpp -o whole.cpp
  popzero bundle a.cpp --small --copy
"""

import sys
from pathlib import Path
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import Shared, flag, output_option
from popzero.core.errors import UserError
from popzero.online import desktop
from popzero.online.prepare import bundle_to_paste


class Options(NamedTuple):
    target: str | None = Shared.target
    output: Path | None = output_option(
        "FILE", "write it to this file (default: stdout)", Path, short="-o"
    )
    copy: bool = flag("put it on the clipboard, and do not print it", group="output")
    small: bool = Shared.small
    force: bool = Shared.force
    python: str | None = Shared.python


def execute(options: Options, context: Context) -> int:
    resolver, output = context.resolver(python=options.python), options.output
    solution, workspace = resolver.one(options.target), resolver.workspace
    bundle = bundle_to_paste(solution, workspace.toolchain, workspace.settings, options.small)
    if bundle.faults:
        raise UserError(f"{solution.target} cannot be one file: {bundle.faults[0]}")
    for warning in bundle.warnings:
        console.warn(f"warning: {warning}")
    if options.copy:
        if not desktop.copy(bundle.content.decode("utf-8-sig", "replace")):
            raise UserError(
                "there is no clipboard here (on Linux, install xclip or wl-clipboard); use -o FILE"
            )
        console.warn(f"copied {len(bundle.content):,} bytes to the clipboard")
    if output is None:
        if not options.copy:
            sys.stdout.buffer.write(bundle.content)
        return 0
    if output.exists() and any(map(output.samefile, (solution.path, *bundle.inlined))):
        raise UserError(f"{output} is one of the bundle's sources; choose another name")
    console.require_free(output, options.force)
    console.save(output, bundle.content, options.force)
    return 0
