"""The files that `run` and `bench` can write. They are checked before the work starts."""

import argparse
import importlib
from pathlib import Path

from popzero.cli import console, options
from popzero.errors import UserError

_LIBRARIES = {"html": ("jinja2", "matplotlib"), "plot": ("matplotlib",), "markdown": ()}


def add_html(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", metavar="FILE", type=Path, help="write a self-contained page")
    options.add_force(parser)


def check(args: argparse.Namespace) -> None:
    for flag, libraries in _LIBRARIES.items():
        if path := getattr(args, flag, None):
            if flag == "plot" and path.suffix.lower() not in (".png", ".svg"):
                raise UserError(f"--plot: {path} must end in .png or .svg")
            console.require_free(path, args.force)
            for library in libraries:
                importlib.import_module(library)
