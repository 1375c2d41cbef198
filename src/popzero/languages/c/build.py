"""Compiling C and C++, with a precompiled header where that changes nothing."""

import contextlib
import re
from pathlib import Path

from popzero.core.fingerprint import Dependencies
from popzero.languages.c.precompiled import header_for, with_header
from popzero.languages.c.report import QUESTION, read_report
from popzero.languages.compiler import run_compiler
from popzero.languages.dependencies import (
    Source,
)
from popzero.languages.program import CompileError
from popzero.languages.toolchain import Toolchain
from popzero.process.runner import Runner

REPORTS_FOLDERS = True


def build(
    path: Path, source: Source, runner: Runner, toolchain: Toolchain | None
) -> Dependencies | None:
    def compile(*flags: str) -> Dependencies | None:
        return read_report(source, *run_compiler(path, source, runner, QUESTION, flags))

    if not source.language.compile:
        return None
    header = header_for(source, toolchain.headers) if toolchain and toolchain.headers else None
    if not (toolchain and header):
        return compile()
    if entry := header.find():
        try:
            reported = compile(f"-I{entry.path}")
            return reported and with_header(reported, entry)
        except CompileError as error:
            blames_the_header = re.search(rb"(?i)precompiled|\bPCH\b|\.gch", error.message)
            if not (blames_the_header or entry.guard.changed()):
                raise
    try:
        return compile()
    finally:
        if toolchain.precompiles_in_background:
            with contextlib.suppress(OSError):
                header.make_later()
