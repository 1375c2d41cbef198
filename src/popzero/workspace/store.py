"""Adding a case to a problem's folder, without disturbing those that are there."""

import itertools
import os
from pathlib import Path

from popzero import files
from popzero.model import Case, CaseFiles
from popzero.workspace.pairing import find_cases


def store_case(folder: Path, stem: str, input: bytes, answer: bytes | None) -> tuple[str, bool]:
    """Returns the case's name, and False if a case with this input was there already."""
    folder.mkdir(parents=True, exist_ok=True)
    cases = find_cases(folder)
    if twin := _with_input(cases, input):
        return twin.name, False
    taken = {case.name.casefold() for case in cases}
    for number in itertools.count(1):
        name = f"{stem}_{number}"
        if name.casefold() not in taken and create(folder / f"{name}.in", input):
            break
    try:
        if answer is not None:
            create(folder / f"{name}.out", answer)
    except BaseException:
        files.remove(folder / f"{name}.in")
        raise
    return name, True


def create(target: Path, content: bytes) -> bool:
    """Write a whole file, unless its name is taken: even by another process, a moment ago."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(content)
        try:
            os.link(draft, target)
        except OSError:  # the name is taken, or this file system has no hard links
            target.touch(exist_ok=False)
            os.replace(draft, target)
    except FileExistsError:
        return False
    finally:
        files.remove(draft)
    return True


def _with_input(cases: list[Case], input: bytes) -> Case | None:
    wanted = input.splitlines()
    for case in cases:
        if isinstance(case.source, CaseFiles):
            path = case.source.input
            # Other line ends cannot make the same text larger than this.
            if (
                path.stat().st_size <= 2 * len(input) + 2
                and path.read_bytes().splitlines() == wanted
            ):
                return case
    return None
