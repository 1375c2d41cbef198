"""Running a problem's generator, validator and reference. Their failures are JuryErrors."""

import shutil
from dataclasses import replace
from pathlib import Path

from popzero import checkers, files
from popzero.errors import JuryError
from popzero.judging.workers import Worker
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import Limits, Problem, Recipe
from popzero.process.runner import Runner, RunRequest
from popzero.workspace.text import clean_copy

# Generous, because a reference is chosen for being right rather than fast.
LIMITS = Limits(cpu_s=60, wall_s=60, memory_mib=4096, output_mib=1024)


class Rejected(JuryError):
    """The validator found an input invalid."""


class OverLimit(JuryError):
    """A generator or a reference was stopped at a limit, and did not crash."""


def generate(problem: Problem, recipe: Recipe, worker: Worker, limits: Limits = LIMITS) -> Path:
    """The generator's output. Like every path here, it lasts until the worker's next such run."""
    assert problem.generator
    arguments = [str(recipe.seed), str(recipe.size), *filter(None, [recipe.family])]
    launch = worker.build(problem.generator).launch(worker.runner, "generator", limits, arguments)
    _run(
        launch, worker.runner, f"generator {' '.join([files.shown(problem.generator), *arguments])}"
    )
    return _cleaned(launch.stdout, problem)


def answer(problem: Problem, input: Path, worker: Worker, limits: Limits = LIMITS) -> Path:
    """What the reference prints."""
    assert problem.reference
    launch = launch_on(
        worker.build(problem.reference), "reference", problem, limits, input, worker.runner
    )
    _run(launch, worker.runner, f"reference {files.shown(problem.reference)}")
    output = launch.output_file or launch.stdout
    if not output.is_file():
        raise JuryError(f"reference {files.shown(problem.reference)} wrote no {output.name}")
    return _cleaned(output, problem)


def draw(problem: Problem, input: Path, output: Path, worker: Worker, limits: Limits) -> Path:
    """What the drawer prints about a solution's output."""
    assert problem.drawer
    launch = worker.build(problem.drawer).launch(worker.runner, "drawer", limits, [input, output])
    _run(launch, worker.runner, files.shown(problem.drawer))
    return launch.stdout


def objection(problem: Problem, input: Path, worker: Worker) -> str | None:
    """Why the validator rejects this input, or None if it does not or there is none."""
    if not problem.validator:
        return None
    ruling = checkers.validate(worker.build(problem.validator), problem, input, worker.runner)
    return None if ruling.accepted else ruling.message


def require_valid(problem: Problem, input: Path, label: str, worker: Worker) -> None:
    if problem.validator and (reason := objection(problem, input, worker)) is not None:
        raise Rejected(f"validator {files.shown(problem.validator)} rejects {label}: {reason}")


def launch_on(
    program: Program, role: str, problem: Problem, limits: Limits, input: Path, runner: Runner
) -> RunRequest:
    """Give a solution its input the way the problem says: on stdin, or as a named file."""
    launch = program.launch(runner, role, limits, stdin=None if problem.input_file else input)
    if problem.input_file:
        shutil.copyfile(input, launch.cwd / problem.input_file)
    if problem.output_file:
        return replace(launch, output_file=launch.cwd / problem.output_file)
    return launch


def _run(launch: RunRequest, runner: Runner, who: str) -> None:
    outcome = runner.run(launch)
    if not outcome.succeeded:
        detail = last_line(stderr_of(launch))
        cause = outcome.describe(launch.limits) + (f": {detail}" if detail else "")
        raise (OverLimit if outcome.exceeded else JuryError)(f"{who} failed: {cause}")


def _cleaned(printed: Path, problem: Problem) -> Path:
    # Windows prints \r\n, and the pins must be the same everywhere.
    comparison = problem.grading.comparison
    if comparison.mode == "exact" or comparison.keep_spacing:
        return printed
    return clean_copy(printed, printed.with_name(printed.name + ".clean"))
