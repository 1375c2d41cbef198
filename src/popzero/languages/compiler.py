"""Running a compiler, and asking it what it read."""

import contextlib
import os
import re
from pathlib import Path

from popzero.core import files
from popzero.core.fingerprint import Dependencies
from popzero.languages.dependencies import Source, find_dependencies, question_for
from popzero.languages.java import source as java
from popzero.languages.program import WARNINGS, CompileError
from popzero.languages.table import expand
from popzero.languages.toolchain import LONGEST_MESSAGE, TOOL_LIMITS, Toolchain, locate, run_tool
from popzero.process.runner import Runner


def build_into(
    path: Path, source: Source, runner: Runner, toolchain: Toolchain | None = None
) -> Dependencies:
    """Raises CompileError if the compiler fails. The folder is `source.values["build"]`."""
    if not source.language.compile:
        reported = None
    elif toolchain and toolchain.headers and ".cpp" in source.language.suffixes:
        reported = _run_with_header(path, source, runner, toolchain)
    elif os.path.basename(source.language.tool) == "javac":
        reported = _run_javac(path, source, runner)
    else:
        reported = _run_compiler(path, source, runner)
    return find_dependencies(source, reported, runner)


def _run_javac(path: Path, source: Source, runner: Runner) -> Dependencies | None:
    """Alone first, since a neighbour such as Stack.java would hide java.util's class."""
    try:
        return _run_compiler(path, source, runner)
    except CompileError:
        if not java.names_a_neighbour(source.members[0], source.roots):
            raise
    folders = filter(None, (*source.roots, os.environ.get("CLASSPATH")))
    return _run_compiler(path, source, runner, "-sourcepath", os.pathsep.join(folders))


def _run_with_header(
    path: Path, source: Source, runner: Runner, toolchain: Toolchain
) -> Dependencies | None:
    from popzero.languages.c.precompiled import header_for, with_header

    header = toolchain.headers and header_for(source, toolchain.headers)
    if header and (entry := header.find()):
        try:
            reported = _run_compiler(path, source, runner, f"-I{entry.path}")
            return reported and with_header(reported, entry)
        except CompileError as error:
            if not (
                entry.guard.changed() or re.search(rb"(?i)precompiled|\bPCH\b|\.gch", error.message)
            ):
                raise
    try:
        return _run_compiler(path, source, runner)
    finally:
        if header and toolchain.precompiles_in_background:
            with contextlib.suppress(OSError):
                header.make_later()


def _run_compiler(path: Path, source: Source, runner: Runner, *extra: str) -> Dependencies | None:
    language, members, _, values = source
    renamed = None
    if members == [path] and path.suffix == ".java":
        renamed = runner.empty_folder("java") / java.file_name(path)
        renamed.write_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        values = values | {"source": str(renamed), "sources": [str(renamed)]}
    compiler, *arguments = expand(language.compile, values)
    question, cwd = question_for(language, compiler), runner.empty_folder("compiler")
    argv = [locate(compiler, language), *arguments, *question.arguments]
    result, message = run_tool([*argv, *extra], cwd, runner, question.environment, question.hidden)
    if not result.succeeded:
        message = message.replace(bytes(renamed or path), os.fsencode(files.shown(path)))
        raise CompileError(path, message or result.describe(TOOL_LIMITS).encode())
    said = re.sub(question.hidden or b"^$", b"", files.head(runner.scratch / "tool.err", 1 << 20))
    if re.search(rb"(?i)warning", said):
        said = said[:LONGEST_MESSAGE].replace(bytes(renamed or path), os.fsencode(path.name))
        Path(str(values["build"]), WARNINGS).write_bytes(said)
    return question.read(source, argv, cwd)
