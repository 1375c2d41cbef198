"""Print a solution as one self-contained file, with its local Python modules or C and C++ headers.

A solution that uses no local file comes out byte for byte.

examples:
  popzero bundle red_knight/fast
  popzero bundle a.cpp -o whole.cpp
"""

import sys
from pathlib import Path
from typing import NamedTuple

from popzero.bundle.make import make_bundle
from popzero.cli import console
from popzero.cli.options import Context, Shared, option
from popzero.errors import UserError


class Options(NamedTuple):
    target: str | None = Shared.target
    output: Path | None = option("FILE", "write it to this file", Path, short="-o")
    force: bool = Shared.force
    python: str | None = option("NAME", "find imports as this interpreter does, such as pypy3")


def execute(options: Options, context: Context) -> int:
    catalog = context.catalog(python=options.python)
    solution, output = catalog.solution(context.target(options.target, catalog)), options.output
    bundle = make_bundle(solution, catalog.workspace.toolchain)
    for warning in bundle.warnings:
        console.warn(f"warning: {warning}")
    if output is None:
        sys.stdout.buffer.write(bundle.content)
        return 0
    if output.exists() and any(map(output.samefile, (solution.path, *bundle.inlined))):
        raise UserError(f"{output} is one of the bundle's sources; choose another name")
    console.require_free(output, options.force)
    console.save(output, bundle.content, options.force)
    return 0
