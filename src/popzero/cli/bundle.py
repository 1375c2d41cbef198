"""Print a solution as one self-contained file, with its local Python modules or C and C++ headers.

A solution that uses no local file comes out byte for byte.

examples:
  popzero bundle red_knight/fast
  popzero bundle a.cpp -o whole.cpp
"""

import argparse
import sys
from pathlib import Path

from popzero.bundle.make import make_bundle
from popzero.cli import console, options
from popzero.errors import UserError
from popzero.judge.scheduler import Scheduler


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="problem/variant, or a source file")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write it to this file")
    options.add_force(parser)
    parser.add_argument(
        "--python", metavar="NAME", help="find imports as this interpreter does, such as pypy3"
    )


def execute(args: argparse.Namespace) -> int:
    catalog = options.catalog_of(args)
    solution = catalog.solution(args.target)
    with Scheduler(catalog.workspace.toolchain) as scheduler:
        bundle = make_bundle(solution, scheduler.worker)
    for warning in bundle.warnings:
        console.warn(f"warning: {warning}")
    if args.output is None:
        sys.stdout.buffer.write(bundle.content)
        return 0
    if args.output.exists() and any(map(args.output.samefile, (solution.path, *bundle.inlined))):
        raise UserError(f"{args.output} is one of the bundle's sources; choose another name")
    console.require_free(args.output, args.force)
    console.save(args.output, bundle.content)
    return 0
