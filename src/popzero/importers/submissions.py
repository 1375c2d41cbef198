"""The solutions that come with a problem, and the verdicts that they should get."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from popzero.importers.package import Package
from popzero.importers.parts import LOCAL_INCLUDE, can_run, listed, sources_in, warned
from popzero.workspace.drafts import Draft


@dataclass(frozen=True)
class Submission:
    path: str  # of a file, or of a folder that holds one
    verdicts: tuple[str, ...]  # those allowed; none if that is not known


def with_submissions(draft: Draft, package: Package, submissions: Sequence[Submission]) -> Draft:
    """The first one that must be accepted becomes the reference."""
    solutions: dict[str, Path] = {}
    verdicts: dict[str, list[str]] = {}
    left_out: dict[str, list[str]] = {}
    for submission in submissions:
        program = package.only(submission.path)
        if obstacle := _obstacle(submission, program):
            left_out.setdefault(obstacle, []).append(submission.path)
            continue
        [(source, file)] = program.files.items()
        name = _free_name(Path(submission.path), Path(source).suffix, solutions)
        solutions[name], verdicts[name] = file, list(submission.verdicts)
    settings = {
        "reference": next((name for name in verdicts if verdicts[name] == ["AC"]), None),
        "expect": {name: allowed for name, allowed in verdicts.items() if allowed != ["AC"]},
    }
    return warned(
        replace(draft, settings={**draft.settings, **settings}, solutions=solutions),
        *(f"solutions left out, {reason}: {listed(paths)}" for reason, paths in left_out.items()),
    )


def _obstacle(submission: Submission, program: Package) -> str | None:
    if not program.files:
        return "missing from the package"
    if not submission.verdicts:
        return "with no verdict to hold them to"
    if not can_run(program) or not sources_in(program):
        return "in a language that is not set up"
    first, *others = program.files
    if others or LOCAL_INCLUDE.search(program.text(first)):
        return "made of several files"
    return None


def _free_name(path: Path, suffix: str, taken: Collection[str]) -> str:
    """Its own name if it can, and otherwise with its folder's in front."""
    name = path.name.removesuffix(suffix).lstrip("_") + suffix
    while name.casefold() in map(str.casefold, taken):
        name = f"{path.parent.name}_{name}"
    return name
