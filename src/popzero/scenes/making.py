"""From a solution and a case to a drawing: judge it, and hand what it printed to draw.py."""

from dataclasses import replace
from pathlib import Path

from popzero import files
from popzero.errors import JuryError, UserError, suggest
from popzero.judging import jury
from popzero.judging.case import last_output
from popzero.judging.supply import case_files
from popzero.judging.workers import Worker
from popzero.model import Case, CaseFiles, Problem
from popzero.scenes.parse import parse_scene
from popzero.scenes.scene import Scene
from popzero.workspace.text import clean_copy

# The output limit bounds the judge's memory, since the description is read whole.
DRAWER_LIMITS = replace(jury.LIMITS, output_mib=32)
_ANSWER_SUFFIXES = (".out", ".ans")
_LONGEST_COMPLAINT = 200


def require_drawer(problem: Problem) -> None:
    if problem.interactive:
        raise UserError(f"{problem.name} is interactive, so there is no printed answer to draw")
    if not problem.drawer:
        raise UserError(
            f"nothing says how to draw {problem.name}; "
            f"add {files.shown(problem.folder / 'draw.py')}, as popzero's docs/drawing.md describes"
        )


def find_case(problem: Problem, name: str, worker: Worker) -> Case:
    """One of the problem's cases, or else an input file."""
    path = Path(name).absolute()
    for case in problem.cases:
        if case.name == name or (isinstance(case.origin, CaseFiles) and case.origin.input == path):
            return case
    if not path.is_file():
        hint = suggest(name, (case.name for case in problem.cases))
        raise UserError(f"{problem.name} has no case '{name}', and it is not a file; {hint}")
    return Case(path.name, CaseFiles(path, _answer_to(path, problem, worker)))


def last_scene(problem: Problem, case: Case, worker: Worker) -> Scene:
    """The answer of the solution that this worker has just judged on the case."""
    assert problem.drawer
    stored = case_files(problem, case, worker).input
    given = clean_copy(stored, worker.runner.scratch / "drawn.in")
    printed = jury.draw(problem, given, last_output(problem, worker), worker, DRAWER_LIMITS)
    try:
        return parse_scene(printed.read_bytes())
    except UserError as error:
        complaint = str(error)[:_LONGEST_COMPLAINT].replace("\n", " ")
        raise JuryError(
            f"{files.shown(problem.drawer)} printed a bad drawing: {complaint}"
        ) from None


def _answer_to(input: Path, problem: Problem, worker: Worker) -> Path | None:
    """The answer that lies beside an input file, or else the reference's."""
    for suffix in _ANSWER_SUFFIXES:
        if (beside := input.with_suffix(suffix)).is_file() and beside != input:
            return beside
    if not problem.reference:
        return None
    given = clean_copy(input, worker.runner.scratch / "drawn.in")
    jury.require_valid(problem, given, files.shown(input), worker)
    return jury.answer(problem, given, worker)
