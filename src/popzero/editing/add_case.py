"""Adding a case to a problem's folder, without disturbing those that are there."""

import itertools
from pathlib import Path

from popzero import files
from popzero.layouts.pairing import find_cases
from popzero.model import Case, CaseFiles


def store_case(folder: Path, stem: str, input: bytes, answer: bytes | None) -> tuple[str, bool]:
    """Returns the case's name, and False if a case with this input was there already."""
    folder.mkdir(parents=True, exist_ok=True)
    cases = find_cases(folder)
    if twin := _with_input(cases, input):
        return twin.name, False
    taken = {case.name.casefold() for case in cases}
    for number in itertools.count(1):
        name = f"{stem}_{number}"
        if name.casefold() not in taken and files.create(folder / f"{name}.in", input):
            break
    try:
        if answer is not None:
            files.create(folder / f"{name}.out", answer)
    except BaseException:
        files.remove(folder / f"{name}.in")
        raise
    return name, True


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
