"""Generate each [[generate]] case, and write the hashes of its input and answer to problem.toml.

From then on, an edit to the generator or the reference cannot change those cases unnoticed.

examples:
  popzero pin red_knight
"""

import argparse
from dataclasses import replace

from popzero import files
from popzero.cli import console, options
from popzero.errors import UserError
from popzero.judging.supply import case_files
from popzero.judging.workers import Workers
from popzero.model import Case
from popzero.workspace.text import read_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM")


def execute(args: argparse.Namespace) -> int:
    import tomlkit

    catalog = options.catalog_of(args)
    problem = catalog.problem(args.problem)
    path = problem.folder / "problem.toml"
    if not problem.recipes:
        raise UserError(
            f"{files.shown(path)} has no [[generate]] entry, so there is nothing to pin"
        )
    document = tomlkit.parse(read_text(path))
    entries = document["generate"]
    with Workers(catalog.workspace.toolchain) as workers:
        for recipe, entry in zip(
            problem.recipes, entries if isinstance(entries, list) else [entries], strict=True
        ):
            free = replace(recipe, input_sha256=None, answer_sha256=None)
            made = case_files(problem, Case(recipe.name, free), workers.first)
            pins = {"input_sha256": made.input, "answer_sha256": made.answer}
            hashes = {key: files.sha256(file) for key, file in pins.items() if file}
            changed = [key.partition("_")[0] for key in hashes if entry.get(key) != hashes[key]]
            entry.update(hashes)
            console.say(
                f"{recipe.name}: "
                + (f"pinned its {' and '.join(changed)}" if changed else "unchanged")
            )
    files.write_atomically(path, tomlkit.dumps(document).encode())
    return 0
