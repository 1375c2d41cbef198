"""Picking the way to bundle a solution, by its language."""

import re
from pathlib import Path

from popzero import files
from popzero.bundle import Bundle, is_python
from popzero.bundle.c import bundle_c, without_comments
from popzero.bundle.python import bundle_python
from popzero.errors import UserError
from popzero.languages import sources
from popzero.languages.table import Language, language_of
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
    if is_python(language):
        with Runner() as runner:
            return bundle_python(solution, language, toolchain.libraries, runner)
    if {".c", ".cpp"}.intersection(language.suffixes):
        return bundle_c(path, language, toolchain.libraries)
    return _as_it_is(path, language, toolchain.libraries)


def _as_it_is(path: Path, language: Language, libraries: tuple[Path, ...]) -> Bundle:
    content = path.read_bytes()
    needed = next(sources.imported_by(path, language, libraries), None)
    code = without_comments(content).decode(errors="replace")
    if needed and re.search(language.imports, code, re.MULTILINE):
        raise UserError(
            f"{files.shown(path)} needs {files.shown(needed)}, and only Python, C and C++ can be "
            "bundled; move that code into the solution"
        )
    return Bundle(content, language)
