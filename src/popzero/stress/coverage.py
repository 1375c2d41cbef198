"""Which code an input reaches. An input that reaches new code is worth mutating."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from popzero.core.errors import JudgeError
from popzero.core.model import Problem
from popzero.judge.worker import Worker, request_with_input
from popzero.languages.builder import Recipe
from popzero.languages.program import Program
from popzero.languages.toolchain import PYTHON_SCRIPTS

_REPORT = "coverage"
_LIMIT_S = 0.3


class Probe(NamedTuple):
    """A build of a program that counts its own steps. Its output is never judged."""

    problem: Problem
    program: Program
    arguments: tuple[str, ...] = ()

    def features_of(self, input: bytes, worker: Worker) -> Iterator[tuple[object, ...]]:
        """Each step, with roughly how often it was taken: once, a few times, or many."""
        runner = worker.runner
        problem = self.problem._replace(limits=self.problem.limits.with_time(_LIMIT_S))
        given = runner.write_file("probe.in", input)
        request = request_with_input(self.program, "solution", problem, given, runner)
        runner.run(request._replace(argv=[*request.argv, *self.arguments]))
        report = request.cwd / _REPORT
        numbers = report.read_bytes().split() if report.is_file() else []
        for step, count in zip(numbers[::2], numbers[1::2], strict=False):
            yield self.arguments or self.program.path, step, min(int(count).bit_length(), 4)


def probe_of(problem: Problem, path: Path, worker: Worker) -> Probe | None:
    """None if its language or its compiler cannot count steps."""
    program = worker.build(problem, path)
    try:
        if program.language.coverage:
            return Probe(problem, worker.build(problem, path, Recipe(coverage=True)))
        if program.has_launcher and not program.reach:
            tracer = worker.build(problem, PYTHON_SCRIPTS / "coverage.py")
            return Probe(problem, tracer, (str(path),))
    except JudgeError:
        pass
    return None
