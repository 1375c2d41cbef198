"""Compiling Rust, and asking rustc what it read."""

import os
import re
from pathlib import Path

from popzero.core.fingerprint import Dependencies
from popzero.languages.compiler import Question, run_compiler
from popzero.languages.dependencies import (
    REPORT,
    Source,
    text_of,
    unique,
)
from popzero.languages.generic import build as generic
from popzero.languages.toolchain import Toolchain
from popzero.process.runner import Runner


def build(
    path: Path, source: Source, runner: Runner, toolchain: Toolchain | None
) -> Dependencies | None:
    if os.path.basename(source.language.tool).removesuffix(".exe") != "rustc":
        return generic.build(path, source, runner, toolchain)
    _, cwd = run_compiler(path, source, runner, Question((f"--emit=link,dep-info={REPORT}",)))
    return _read_report(cwd)


def _read_report(cwd: Path) -> Dependencies | None:
    if not (cwd / REPORT).is_file():
        return None
    text = text_of(cwd / REPORT)
    # Unlike gcc, rustc escapes only spaces. Each file also has a line of its own.
    read = [path.replace("\\ ", " ") for path in re.findall(r"(?m)^([^#\n].*):$", text)]
    # Module x is x.rs or x/mod.rs, and to have both is an error.
    modules = [re.sub(r"([/\\]mod)?\.rs$", "", path) for path in read if path.endswith(".rs")]
    names = [os.path.basename(path) + ending for path in modules for ending in (".rs", "/mod.rs")]
    return Dependencies(
        unique(filter(os.path.isabs, read)),
        search_path=unique(map(os.path.dirname, modules)),
        names=unique(names),
        variables=unique(re.findall(r"(?m)^# env-dep:([^=\n]+)", text)),
    )
