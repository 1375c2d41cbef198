"""Writing the hashes of generated cases to problem.toml."""

from collections.abc import Callable
from typing import Any

from popzero.core import files
from popzero.core.errors import UserError
from popzero.core.hashing import file_hash
from popzero.core.model import Case, GeneratorArgs, Problem
from popzero.edit.settings_file import edit_settings
from popzero.judge import testdata
from popzero.judge.scheduler import Scheduler
from popzero.languages.toolchain import Toolchain


def pin(problem: Problem, toolchain: Toolchain, on_case: Callable[[str, list[str]], None]) -> None:
    """`on_case` gets each case's name, and which of "input" and "answer" got a new hash."""
    path = problem.storage.settings_file
    if not problem.generation.cases:
        raise UserError(
            f"{files.shown(path)} has no [[generate]] entry, so there is nothing to pin"
        )
    hashes: dict[str, dict[str, str]] = {}
    with Scheduler(toolchain) as scheduler:
        for args in problem.generation.cases:
            free = Case(args.name, args._replace(input_sha256=None, answer_sha256=None))
            made = testdata.prepare(problem, free, scheduler.worker)
            pins = {"input_sha256": made.input, "answer_sha256": made.answer}
            new = hashes[args.name] = {key: file_hash(file) for key, file in pins.items() if file}
            changed = [key.partition("_")[0] for key in new if getattr(args, key) != new[key]]
            on_case(args.name, changed)

    def add_hashes(document: Any) -> None:
        entries = document.get("generate", [])
        for entry in entries if isinstance(entries, list) else [entries]:
            args = GeneratorArgs(entry.get("family", ""), entry["size"], entry.get("seed", 1))
            entry.update(hashes.get(args.name, {}))

    edit_settings(path, add_hashes)
