"""Picking the way to bundle a solution, by its language."""

import os
import re
from pathlib import Path

from popzero import files
from popzero.bundle import Bundle
from popzero.bundle.c import bundle_c, without_comments
from popzero.bundle.python import bundle_python
from popzero.errors import JudgeError, UserError
from popzero.languages import sources
from popzero.languages.builder import Builder
from popzero.languages.table import Language, is_c, is_python, language_of
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution
from popzero.process.runner import Runner


def make_bundle(solution: Solution, toolchain: Toolchain) -> Bundle:
    path = solution.path
    language = language_of(path, toolchain.languages)
    if language is None:
        raise UserError(
            f"{files.shown(path)}: no language has this suffix; name a source file, "
            "or add its language under [tool.popzero.languages] in pyproject.toml"
        )
    with Runner() as runner:
        if is_python(language):
            return bundle_python(solution, language, toolchain.libraries, runner)
        needed = _other_files(path, language, toolchain, runner)
    if is_c(language):
        bundle = bundle_c(path, language, toolchain.libraries)
        missed = [
            f"the compiler also reads {files.shown(one)}, which is not in the bundle"
            for one in needed or ()
            if one.resolve() not in bundle.inlined
        ]
        return bundle._replace(warnings=(*bundle.warnings, *missed))
    content = path.read_bytes()
    if needed is None:
        code = without_comments(content).decode(errors="replace")
        is_named = language.imports and re.search(language.imports, code, re.MULTILINE)
        needed = list(sources.imported_by(path, language, toolchain.libraries)) if is_named else []
    if needed:
        raise UserError(
            f"{files.shown(path)} needs {files.shown(needed[0])}, and only Python, C and C++ can "
            "be bundled; move that code into the solution"
        )
    return Bundle(content, language)


def _other_files(
    path: Path, language: Language, toolchain: Toolchain, runner: Runner
) -> list[Path] | None:
    """The user's other files that the compiler reads. None if it cannot tell."""
    try:
        found = Builder(toolchain).build(path, runner).dependencies
    except JudgeError:
        return None
    if found.folders or found.run_folders:
        return None
    return [
        Path(os.path.normpath(one))
        for one in found.files
        if one != str(path) and not one.endswith(".jar")
    ]
