"""Picking the way to bundle a solution, by its language."""

import os
import re
from pathlib import Path

from popzero import files
from popzero.bundle import Bundle, BundlePlan
from popzero.bundle.c import bundle_c
from popzero.bundle.c_source import without_comments
from popzero.bundle.java import bundle_java
from popzero.bundle.python import bundle_python
from popzero.bundle.rust import bundle_rust
from popzero.errors import JudgeError, UserError
from popzero.hashing import short_hash
from popzero.languages import sources
from popzero.languages.builder import Builder
from popzero.languages.program import CompileError
from popzero.languages.table import Language, is_c, is_python, language_of
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution
from popzero.process.runner import Runner


def make_bundle(solution: Solution, toolchain: Toolchain, plan: BundlePlan) -> Bundle:
    language = language_of(solution.path, toolchain.languages)
    if language is None:
        raise UserError(
            f"{files.shown(solution.path)}: no language has this suffix; name a source file, "
            "or add its language under [tool.popzero.languages] in pyproject.toml"
        )
    local = (macro.partition("=")[0] for macro in toolchain.local_macros)
    plan = plan._replace(undefined=tuple({*plan.undefined, *local} - {*plan.defined}))
    with Runner() as runner:
        bundle = _bundle(solution, language, toolchain, plan, runner)
        if plan.is_small or not plan.size_limit or len(bundle.content) <= plan.size_limit:
            return bundle
        small = _bundle(solution, language, toolchain, plan._replace(is_small=True), runner)
    if small.content == bundle.content:
        return bundle
    sizes = f"from {len(bundle.content):,} to {len(small.content):,} bytes"
    note = f"it was too large, so comments and unused parts of its libraries were dropped: {sizes}"
    return small._replace(warnings=(*small.warnings, note))


def _bundle(
    solution: Solution, language: Language, toolchain: Toolchain, plan: BundlePlan, runner: Runner
) -> Bundle:
    path = solution.path
    if is_python(language):
        return bundle_python(solution, language, toolchain.libraries, runner, plan)
    needed, warnings = _other_files(path, toolchain, runner)
    if is_c(language):
        bundle = _bundle_c(path, language, toolchain, plan, needed or [], runner)
        return bundle._replace(warnings=(*bundle.warnings, *warnings))
    content, inlined = path.read_bytes(), list[Path]()
    if path.suffix == ".rs":
        text, inlined = bundle_rust(path, plan.is_small)
    elif path.suffix == ".java":
        inlined = [one.resolve() for one in needed or () if one.suffix == ".java"]
        text = bundle_java(path, inlined, plan.is_small) if inlined else ""
    if needed is None:
        code = without_comments(content).decode(errors="replace")
        is_named = language.imports and re.search(language.imports, code, re.MULTILINE)
        needed = list(sources.imported_by(path, language, toolchain.libraries)) if is_named else []
    for missed in (one for one in needed if one.resolve() not in inlined):
        raise UserError(
            f"{files.shown(path)} needs {files.shown(missed)}, which cannot be bundled; "
            "move that code into the solution"
        )
    return Bundle(text.encode() if inlined else content, language, tuple(inlined), warnings)


def _bundle_c(
    path: Path,
    language: Language,
    toolchain: Toolchain,
    plan: BundlePlan,
    needed: list[Path],
    runner: Runner,
) -> Bundle:
    whole = bundle_c(path, language, toolchain.libraries, plan._replace(is_small=False))
    provided = [folder.resolve() / name for folder in whole.left_in for name in plan.provided]
    missed = [
        f"the compiler also reads {files.shown(one)}, which is not in the bundle"
        for one in needed
        if one.resolve() not in whole.inlined
        and not any(map(one.resolve().is_relative_to, provided))
    ]
    bundle = bundle_c(path, language, toolchain.libraries, plan) if plan.is_small else whole
    if set(bundle.inlined) != set(whole.inlined):  # names alone cannot prove a header unused
        place = f"bundles/{short_hash(bundle.content)}/{path.name}"
        trial = toolchain.cache.write(place, bundle.content)
        try:
            Builder(toolchain._replace(libraries=bundle.left_in)).build(trial, runner)
        except JudgeError:
            bundle = bundle_c(path, language, toolchain.libraries, plan, drops_unused=False)
    # A flag such as -include also makes the compiler read a file, but the source may not need it.
    is_incomplete = bool(missed and bundle.warnings)
    return bundle._replace(warnings=(*bundle.warnings, *missed), is_incomplete=is_incomplete)


def _other_files(
    path: Path, toolchain: Toolchain, runner: Runner
) -> tuple[list[Path] | None, tuple[str, ...]]:
    """The user's other files that the compiler reads, or None if it cannot tell; and warnings."""
    try:
        found = Builder(toolchain).build(path, runner).dependencies
    except JudgeError as error:
        return None, (str(error),) if isinstance(error, CompileError) else ()
    if found.folders or found.run_folders:
        return None, ()
    others = (one for one in found.files if one != str(path) and not one.endswith(".jar"))
    return [Path(os.path.normpath(one)) for one in others], ()
