"""Running a program whose output is wanted: a solution, a reference, a generator or a drawer."""

import shutil
from dataclasses import replace
from pathlib import Path

from popzero.errors import JudgeError, ProgramOverLimit
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import Limits, Problem
from popzero.process.runner import Runner, RunRequest

# These are generous, because a reference is chosen for being right and not for being fast.
PROGRAM_LIMITS = Limits(cpu_s=60, wall_s=60, memory_mib=4096, output_mib=1024)


def request_with_input(
    program: Program, role: str, problem: Problem, limits: Limits, input: Path, runner: Runner
) -> RunRequest:
    """Use stdin and stdout, or the files that the problem names in their place."""
    request = program.request(runner, role, limits, stdin=None if problem.input_file else input)
    if problem.input_file:
        shutil.copyfile(input, request.cwd / problem.input_file)
    if problem.output_file:
        return replace(request, output_file=request.cwd / problem.output_file)
    return request


def output_of(request: RunRequest, runner: Runner, name: str) -> Path:
    """Run one of the problem's own programs. The file lasts until the next run in that role."""
    result = runner.run(request)
    if not result.succeeded:
        cause = ": ".join(
            filter(None, [result.describe(request.limits), last_line(stderr_of(request))])
        )
        raise (ProgramOverLimit if result.exceeded else JudgeError)(f"{name} failed: {cause}")
    if not request.output.is_file():
        raise JudgeError(f"{name} wrote no {request.output.name}")
    return request.output
