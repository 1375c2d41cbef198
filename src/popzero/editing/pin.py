"""Writing the hashes of generated cases to problem.toml."""

from collections.abc import Callable

from popzero import files
from popzero.encoding import read_text
from popzero.errors import UserError
from popzero.judge import testdata
from popzero.judge.scheduler import Scheduler
from popzero.languages.toolchain import Toolchain
from popzero.model import Case, Problem


def pin(problem: Problem, toolchain: Toolchain, on_case: Callable[[str, list[str]], None]) -> None:
    """`on_case` gets each case's name, and which of "input" and "answer" got a new hash."""
    import tomlkit

    path = problem.folder / "problem.toml"
    if not problem.generated:
        raise UserError(
            f"{files.shown(path)} has no [[generate]] entry, so there is nothing to pin"
        )
    document = tomlkit.parse(read_text(path))
    entries = document["generate"]
    with Scheduler(toolchain) as scheduler:
        for args, entry in zip(
            problem.generated, entries if isinstance(entries, list) else [entries], strict=True
        ):
            free = args._replace(input_sha256=None, answer_sha256=None)
            made = testdata.prepare(problem, Case(args.name, free), scheduler.worker)
            pins = {"input_sha256": made.input, "answer_sha256": made.answer}
            hashes = {key: files.sha256(file) for key, file in pins.items() if file}
            changed = [key.partition("_")[0] for key in hashes if entry.get(key) != hashes[key]]
            on_case(args.name, changed)
            entry.update(hashes)
    files.write_atomically(path, tomlkit.dumps(document).encode())
