"""What one thread judges with, and how it runs a program whose output is wanted."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from popzero.core import files
from popzero.core.errors import JudgeError, ProgramOverLimit, UserError, joined
from popzero.core.fingerprint import Guard
from popzero.core.model import CaseFiles, Limits, Problem, Solution
from popzero.core.once import Once
from popzero.languages.builder import Builder
from popzero.languages.program import Program, stderr_of
from popzero.process.runner import Runner, RunRequest

T = TypeVar("T")

# These are generous, because a reference is chosen for being right and not for being fast.
PROGRAM_LIMITS = Limits(cpu_s=60, wall_s=60, memory_mib=4096, output_mib=1024)


_HACKERRANK_FILE = "OUTPUT_PATH.txt"


class Worker:
    """It has a supervisor of its own, and shares the built programs and cases with the others."""

    def __init__(
        self,
        runner: Runner,
        builder: Builder,
        ready_cases: Once[tuple[CaseFiles, Guard]],
        trials: Once[str],
    ) -> None:
        self.runner, self.builder, self.ready_cases = runner, builder, ready_cases
        self.trials = trials  # what each checker wrongly accepts
        self.cache = builder.toolchain.cache
        self._in_use: list[Guard] | None = None

    def build(self, path: Path) -> Program:
        return self._used(self.builder.build(path, self.runner))

    def build_solution(self, solution: Solution) -> Program:
        options = solution.python, solution.debug, solution.local, solution.commands
        return self._used(self.builder.build(solution.path, self.runner, *options))

    def _used(self, program: Program) -> Program:
        self.use(program.guard)
        return program

    def use(self, guard: Guard) -> None:
        if self._in_use is not None:
            self._in_use.append(guard)

    def undisturbed(self, work: Callable[[], T]) -> T:
        """Do the work, and do it again if a file that it used was changed or deleted meanwhile.

        The second time, a damaged cache entry is made again, and a changed source is an error.
        """
        outer = self._in_use
        try:
            for _ in range(2):
                guards = self._in_use = list[Guard]()
                try:
                    result = work()
                    if not any(map(Guard.changed, guards)):
                        return result
                except (UserError, OSError):
                    if not any(map(Guard.changed, guards)):
                        raise
            return work()
        finally:
            self._in_use = outer


def request_with_input(
    program: Program, role: str, problem: Problem, input: Path, runner: Runner
) -> RunRequest:
    """Use stdin and stdout, or the files that the problem names in their place."""
    problem = with_files_of(program, problem)
    has_stdin = not problem.input_file or problem.files_are_optional
    request = program.request(runner, role, problem.limits, stdin=input if has_stdin else None)
    for path in problem.data_files:
        files.copy(path, request.cwd / path.name)
    if problem.input_file:
        files.copy(input, request.cwd / problem.input_file)
    if problem.output_file == _HACKERRANK_FILE:
        request = request._replace(environment={"OUTPUT_PATH": str(request.cwd / _HACKERRANK_FILE)})
    if problem.output_file:
        return request._replace(
            output_file=request.cwd / problem.output_file,
            output_is_optional=problem.files_are_optional,
        )
    return request


def with_files_of(program: Program, problem: Problem) -> Problem:
    """A source that names both its input and its output gets those files, and stdin too."""
    if not program.file_names or problem.input_file or problem.output_file:
        return problem
    if "OUTPUT_PATH" in program.file_names:
        return problem._replace(output_file=_HACKERRANK_FILE, files_are_optional=True)
    for name in program.file_names if problem.offers_named_files else ():
        wanted = re.sub(r"\.inp?$", ".out", re.sub(r"^in(?=(put)?\.txt)", "out", name.lower()))
        for output in program.file_names:
            if output.lower() == wanted and output != name:
                return problem._replace(
                    input_file=name, output_file=output, files_are_optional=True
                )
    return problem


def output_of(program: Program, request: RunRequest, runner: Runner, name: str) -> Path:
    """Run one of the problem's own programs. The file lasts until the next run in that role."""
    result = runner.run(request)
    if not result.succeeded:
        cause = joined(result.describe(request.limits), program.cause_of_crash(stderr_of(request)))
        raise (ProgramOverLimit if result.exceeded else JudgeError)(f"{name} failed: {cause}")
    if not request.output.is_file():
        raise JudgeError(f"{name} wrote no {request.output.name}")
    return request.output
