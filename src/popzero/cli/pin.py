"""Generate each [[generate]] case, and write the hashes of its input and answer to problem.toml.

From then on, an edit to the generator or the reference cannot change those cases unnoticed.

examples:
  popzero pin red_knight
"""

import argparse
from dataclasses import replace

from popzero import files
from popzero.cli import console, options
from popzero.encoding import read_text
from popzero.errors import UserError
from popzero.judge import testdata
from popzero.judge.scheduler import Scheduler
from popzero.model import Case


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM")


def execute(args: argparse.Namespace) -> int:
    import tomlkit

    catalog = options.catalog_of(args)
    problem = catalog.problem(args.problem)
    path = problem.folder / "problem.toml"
    if not problem.generated:
        raise UserError(
            f"{files.shown(path)} has no [[generate]] entry, so there is nothing to pin"
        )
    document = tomlkit.parse(read_text(path))
    entries = document["generate"]
    with Scheduler(catalog.workspace.toolchain) as scheduler:
        for generated, entry in zip(
            problem.generated, entries if isinstance(entries, list) else [entries], strict=True
        ):
            free = replace(generated, input_sha256=None, answer_sha256=None)
            made = testdata.prepare(problem, Case(generated.name, free), scheduler.worker)
            pins = {"input_sha256": made.input, "answer_sha256": made.answer}
            hashes = {key: files.sha256(file) for key, file in pins.items() if file}
            changed = [key.partition("_")[0] for key in hashes if entry.get(key) != hashes[key]]
            entry.update(hashes)
            console.say(
                f"{generated.name}: "
                + (f"pinned its {' and '.join(changed)}" if changed else "unchanged")
            )
    files.write_atomically(path, tomlkit.dumps(document).encode())
    return 0
