"""Reading the parts that look alike in every package: cases, programs and submissions."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from popzero import files
from popzero.errors import UserError
from popzero.languages.table import language_of
from popzero.layouts.description import Description, Pair
from popzero.layouts.package import Package
from popzero.layouts.pairing import pair

LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(?!bits/)([^"\n]+)"', re.MULTILINE)
_PYTHON_2 = re.compile(rb"#!.*python2")


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:5]) + (f" and {len(every) - 5} more" if len(every) > 5 else "")


def paired_cases(package: Package, paths: Iterable[str]) -> dict[str, Pair]:
    """The cases among these files, less the folders that hold them all."""
    found = pair(paths, Path())
    shared = os.path.commonprefix([name for name, _, _ in found]).rfind("/") + 1
    return {
        name[shared:]: Pair(package.files[input], package.files[answer] if answer else None)
        for name, input, answer in found
    }


def sources_in(program: Package) -> list[str]:
    return [path for path in program.files if language_of(Path(path), program.languages)]


def can_run(program: Package) -> bool:
    if {"build", "run"} & program.files.keys():
        return True
    starts = [files.head(program.files[path], 100) for path in sources_in(program)]
    return bool(starts) and not any(map(_PYTHON_2.match, starts))


def with_program(problem: Description, role: str, program: Package) -> Description:
    """Put a checker, an interactor or a validator in a folder of its own."""
    # Cases are not looked for in hidden folders.
    folder = f".{role}" if _looks_like_cases(program.files) else role
    extras = {f"{folder}/{path}": file for path, file in program.files.items()}
    problem = problem._replace(
        settings={**problem.settings, role: folder}, extras={**problem.extras, **extras}
    )
    if can_run(program):
        return problem
    return problem.warned(f"its {role} is in no language that is set up, so cases will be JE")


def with_testlib_program(
    problem: Description, role: str, package: Package, source: str
) -> Description:
    """One source file, with the headers that it includes from anywhere in the package."""
    if source not in package.files:
        raise UserError(f"its {role}, {source}, is missing; get the whole package")
    siblings_last = sorted(package.files, key=lambda path: Path(path).parent == Path(source).parent)
    by_name = {Path(path).name: path for path in siblings_last}
    members, missing = {Path(source).name: source}, set()
    for path in (queue := [source]):
        for header in LOCAL_INCLUDE.findall(package.code(path)):
            if Path(header).name not in by_name or ".." in header or os.path.isabs(header):
                missing.add(header)
            elif header not in members:
                members[header] = by_name[Path(header).name]
                queue.append(members[header])
    contents = {name: package.files[path] for name, path in members.items()}
    program = Package(package.root, package.languages, role, contents)
    problem = problem._replace(settings={**problem.settings, "convention": "testlib"})
    problem = with_program(problem, role, program)
    if not missing:
        return problem
    return problem.warned(
        f"its {role} includes {listed(sorted(missing))}, which the package lacks; cases will be JE "
        f"until that is in the {role} folder or in one of your libraries"
    )


def _looks_like_cases(paths: Iterable[str]) -> bool:
    try:
        return bool(pair(paths, Path()))
    except UserError:
        return True


class PackageSolution(NamedTuple):
    path: str  # of a file, or of a folder that holds one
    verdicts: tuple[str, ...]  # those allowed; none if that is not known


def with_submissions(
    problem: Description, package: Package, submissions: Sequence[PackageSolution]
) -> Description:
    """The first one that must be accepted becomes the reference."""
    solutions: dict[str, Path] = {}
    verdicts: dict[str, list[str]] = {}
    left_out: dict[str, list[str]] = {}
    for submission in submissions:
        program = package.only(submission.path)
        if reason := _reason_to_leave_out(submission, program):
            left_out.setdefault(reason, []).append(submission.path)
            continue
        [(source, file)] = program.files.items()
        name = _free_name(Path(submission.path), Path(source).suffix, solutions)
        solutions[name], verdicts[name] = file, list(submission.verdicts)
    settings = {
        "reference": next((name for name in verdicts if verdicts[name] == ["AC"]), None),
        "expect": {name: allowed for name, allowed in verdicts.items() if allowed != ["AC"]},
    }
    return problem._replace(settings={**problem.settings, **settings}, solutions=solutions).warned(
        *(f"solutions left out, {reason}: {listed(paths)}" for reason, paths in left_out.items())
    )


def _reason_to_leave_out(submission: PackageSolution, program: Package) -> str | None:
    if not program.files:
        return "missing from the package"
    if not submission.verdicts:
        return "with no verdict to hold them to"
    if not can_run(program) or not sources_in(program):
        return "in a language that is not set up"
    first, *others = program.files
    if others or LOCAL_INCLUDE.search(program.code(first)):
        return "made of several files"
    return None


def _free_name(path: Path, suffix: str, taken: Collection[str]) -> str:
    """Its own name if it can, and otherwise with its folder's in front."""
    name = path.name.removesuffix(suffix).lstrip("_") + suffix
    while name.casefold() in map(str.casefold, taken):
        name = f"{path.parent.name}_{name}"
    return name
