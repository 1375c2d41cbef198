"""Picking the way to bundle a solution, by its language."""

import os
import re
from functools import partial
from pathlib import Path

from popzero.core import files
from popzero.core.errors import JudgeError, UserError
from popzero.core.hashing import short_hash
from popzero.core.model import Solution
from popzero.languages import sources
from popzero.languages.builder import Builder
from popzero.languages.bundling import Bundle, BundlePlan
from popzero.languages.bundling.local_files import needed_files
from popzero.languages.c.bundle import bundle_c
from popzero.languages.c.source import without_comments
from popzero.languages.java.bundle import bundle_java
from popzero.languages.program import CompileError
from popzero.languages.python.bundle import bundle_python
from popzero.languages.rust.bundle import bundle_rust
from popzero.languages.table import BUILT_IN, Language, is_c, is_python, language_of
from popzero.languages.toolchain import Toolchain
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
        bundle = _checked_bundle(solution, language, toolchain, plan, runner)
        if plan.is_small or not plan.size_limit or len(bundle.content) <= plan.size_limit:
            return bundle
        small = _checked_bundle(solution, language, toolchain, plan._replace(is_small=True), runner)
    if small.content == bundle.content:
        return bundle
    sizes = f"from {len(bundle.content):,} to {len(small.content):,} bytes"
    note = f"it was too large, so comments and unused parts of its libraries were dropped: {sizes}"
    return small._replace(warnings=(*small.warnings, note))


def _checked_bundle(
    solution: Solution, language: Language, toolchain: Toolchain, plan: BundlePlan, runner: Runner
) -> Bundle:
    bundle = _bundle(solution, language, toolchain, plan, runner)
    needed = needed_files(bundle, solution.path, plan)
    faults = [f"it opens {path}, which the judge does not have" for path in needed]
    return bundle._replace(faults=(*bundle.faults, *faults))


def _bundle(
    solution: Solution, language: Language, toolchain: Toolchain, plan: BundlePlan, runner: Runner
) -> Bundle:
    path = solution.path
    if is_python(language):
        return bundle_python(solution, language, toolchain.libraries, runner, plan)
    needed, warnings = _other_files(path, toolchain, runner)
    if is_c(language):
        bundle = _bundle_c(path, language, toolchain, plan, needed, runner)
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
    needed: list[Path] | None,
    runner: Runner,
) -> Bundle:
    def builds(bundle: Bundle, chain: Toolchain) -> bool:
        trial = chain.cache.write(
            f"bundles/{short_hash(bundle.content)}/{path.name}", bundle.content
        )
        try:
            Builder(chain._replace(libraries=bundle.left_in)).build(trial, runner)
        except JudgeError:
            return False
        return True

    compiled = None
    if needed is not None and not any(file.suffix == ".gch" for file in needed):
        compiled = {file.resolve() for file in needed}
    make = partial(bundle_c, path, language, toolchain.libraries)
    bundle = whole = make(plan._replace(is_small=False), compiled)
    if plan.is_small:
        bundle = make(plan, compiled)
    # Names alone cannot prove a header unused.
    if set(bundle.inlined) != set(whole.inlined) and not builds(bundle, toolchain):
        bundle = make(plan, compiled, drops_unused=False)
    provided = [folder.resolve() / name for folder in whole.left_in for name in plan.provided]
    missed = [
        f"the compiler also reads {files.shown(file)}, which is not in the bundle"
        for file in sorted(set(map(Path.resolve, needed or ())).difference(whole.inlined))
        if not any(map(file.is_relative_to, provided))
    ]
    # A flag such as -include also makes the compiler read a file, but the source may not need it.
    if missed and (bundle.warnings or not builds(bundle, toolchain._replace(languages=BUILT_IN))):
        faults = (*bundle.warnings, *missed, "include that file by its plain name")
        return bundle._replace(warnings=(), faults=("; ".join(faults),))
    return bundle._replace(warnings=(*bundle.warnings, *missed))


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
