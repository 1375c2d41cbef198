"""The parts of a problem that look alike in every layout: cases and programs."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from popzero import files
from popzero.errors import UserError
from popzero.importers.package import Package
from popzero.languages.table import language_of
from popzero.workspace.drafts import Draft, Pair
from popzero.workspace.pairing import pair

LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(?!bits/)([^"\n]+)"', re.MULTILINE)
_PYTHON_2 = re.compile(rb"#!.*python2")


def warned(draft: Draft, *warnings: str) -> Draft:
    return replace(draft, warnings=(*draft.warnings, *warnings))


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


def with_program(draft: Draft, role: str, program: Package) -> Draft:
    """Put a checker, an interactor or a validator in a folder of its own."""
    # Cases are not looked for in hidden folders.
    folder = f".{role}" if _looks_like_cases(program.files) else role
    extras = {f"{folder}/{path}": file for path, file in program.files.items()}
    draft = replace(
        draft, settings={**draft.settings, role: folder}, extras={**draft.extras, **extras}
    )
    if can_run(program):
        return draft
    return warned(draft, f"its {role} is in no language that is set up, so cases will be JE")


def with_testlib_program(draft: Draft, role: str, package: Package, source: str) -> Draft:
    """One source file, with the headers that it includes from anywhere in the package."""
    if source not in package.files:
        raise UserError(f"its {role}, {source}, is missing; get the whole package")
    siblings_last = sorted(package.files, key=lambda path: Path(path).parent == Path(source).parent)
    by_name = {Path(path).name: path for path in siblings_last}
    members, missing = {Path(source).name: source}, set()
    for path in (queue := [source]):
        for header in LOCAL_INCLUDE.findall(package.text(path)):
            if Path(header).name not in by_name or ".." in header or os.path.isabs(header):
                missing.add(header)
            elif header not in members:
                members[header] = by_name[Path(header).name]
                queue.append(members[header])
    program = replace(package, files={name: package.files[path] for name, path in members.items()})
    draft = replace(draft, settings={**draft.settings, "convention": "testlib"})
    draft = with_program(draft, role, program)
    if not missing:
        return draft
    return warned(
        draft,
        f"its {role} includes {listed(sorted(missing))}, which the package lacks; cases will be JE "
        f"until that is in the {role} folder or in one of your libraries",
    )


def _looks_like_cases(paths: Iterable[str]) -> bool:
    try:
        return bool(pair(paths, Path()))
    except UserError:
        return True
