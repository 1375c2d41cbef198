"""What one thread judges with, and how it runs a program whose output is wanted."""

import shutil
from pathlib import Path
from typing import NamedTuple

from popzero.errors import JudgeError, ProgramOverLimit, joined
from popzero.languages.builder import Builder
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import CaseFiles, Limits, Problem
from popzero.once import Once
from popzero.process.runner import Runner, RunRequest

# These are generous, because a reference is chosen for being right and not for being fast.
PROGRAM_LIMITS = Limits(cpu_s=60, wall_s=60, memory_mib=4096, output_mib=1024)


class Worker(NamedTuple):
    """It has a supervisor of its own, and shares the built programs and cases with the others."""

    runner: Runner
    builder: Builder
    ready_cases: Once[CaseFiles]

    def build(self, path: Path, python: str | None = None, debug: bool = False) -> Program:
        return self.builder.build(path, self.runner, python, debug)

    @property
    def cache(self) -> Path:
        return self.builder.toolchain.cache


def request_with_input(
    program: Program, role: str, problem: Problem, input: Path, runner: Runner
) -> RunRequest:
    """Use stdin and stdout, or the files that the problem names in their place."""
    request = program.request(
        runner, role, problem.limits, stdin=None if problem.input_file else input
    )
    if problem.input_file:
        shutil.copyfile(input, request.cwd / problem.input_file)
    if problem.output_file:
        return request._replace(output_file=request.cwd / problem.output_file)
    return request


def output_of(request: RunRequest, runner: Runner, name: str) -> Path:
    """Run one of the problem's own programs. The file lasts until the next run in that role."""
    result = runner.run(request)
    if not result.succeeded:
        cause = joined(result.describe(request.limits), last_line(stderr_of(request)))
        raise (ProgramOverLimit if result.exceeded else JudgeError)(f"{name} failed: {cause}")
    if not request.output.is_file():
        raise JudgeError(f"{name} wrote no {request.output.name}")
    return request.output
