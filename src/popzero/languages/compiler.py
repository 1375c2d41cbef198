"""Running a compiler, and asking it what it read."""

import os
from pathlib import Path

from popzero import files
from popzero.fingerprint import Dependencies
from popzero.languages import java
from popzero.languages.dependencies import Source, find_dependencies, question_for
from popzero.languages.program import CompileError
from popzero.languages.table import expand
from popzero.languages.toolchain import TOOL_LIMITS, locate, run_tool
from popzero.process.runner import Runner


def build_into(path: Path, source: Source, runner: Runner) -> Dependencies:
    """Raises CompileError if the compiler fails. The folder is `source.values["build"]`."""
    reported = _run_compiler(path, source, runner) if source.language.compile else None
    return find_dependencies(source, reported, runner)


def _run_compiler(path: Path, source: Source, runner: Runner) -> Dependencies | None:
    language, members, _, values = source
    renamed = None
    if members == [path] and path.suffix == ".java":
        renamed = runner.empty_folder("java") / java.file_name(path)
        renamed.write_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        values = values | {"source": str(renamed), "sources": [str(renamed)]}
    compiler, *arguments = expand(language.compile, values)
    question, cwd = question_for(language, compiler), runner.empty_folder("compiler")
    argv = [locate(compiler, language), *arguments, *question.arguments]
    result, message = run_tool(argv, cwd, runner, question.environment, question.hidden)
    if not result.succeeded:
        message = message.replace(bytes(renamed or path), os.fsencode(files.shown(path)))
        raise CompileError(path, message or result.describe(TOOL_LIMITS).encode())
    return question.read(source, argv, cwd)
