"""From a solution and a case to a drawing: judge it, and hand what it printed to draw.py."""

from pathlib import Path

from popzero.core import files
from popzero.core.encoding import clean_copy
from popzero.core.errors import JudgeError, UserError, suggest
from popzero.core.model import Case, CaseFiles, CaseResult, InlineCase, Problem, Solution, Verdict
from popzero.judge import testdata
from popzero.judge.drawing.parse import parse_scene
from popzero.judge.drawing.scene import Drawing, Scene
from popzero.judge.execute import judge_case
from popzero.judge.scheduler import Scheduler
from popzero.judge.worker import PROGRAM_LIMITS, Worker, output_of
from popzero.problems.targets.catalog import Catalog

# The output limit bounds the judge's memory, since the description is read whole.
DRAWER_LIMITS = PROGRAM_LIMITS._replace(output_mib=32)
_ANSWER_SUFFIXES = (".out", ".ans")
_LONGEST_COMPLAINT = 200


def draw_answer(
    catalog: Catalog, target: str, case_name: str
) -> Drawing | tuple[Solution, CaseResult]:
    """The drawing, or the solution and its compile error. For a problem, draw its reference."""
    found = catalog.solutions([target])
    _require_drawer(problem := found[0].problem)
    references = [one for one in found if one.path == one.problem.programs.reference]
    solution = references[0] if len(references) == 1 else catalog.solution(target)
    case = _find_case(problem, case_name)
    with Scheduler(catalog.workspace.toolchain) as scheduler:
        worker, everything = scheduler.worker, int(problem.limits.output_mib * 2**20)
        result = judge_case(solution, case, worker, keep_output=everything)
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        if result.verdict is Verdict.CE:
            return solution, result
        return Drawing(solution, result, _scene_of(problem, case, result.output or b"", worker))


def _require_drawer(problem: Problem) -> None:
    if not problem.task.uses_answers:
        raise UserError(
            f"{problem.name} is {problem.task.name}, so there is no printed answer to draw"
        )
    if not problem.programs.drawer:
        raise UserError(
            f"{problem.name} has no program that draws it; "
            f"add {files.shown(problem.folder / 'draw.py')}, as popzero's docs/drawing.md describes"
        )


def _find_case(problem: Problem, name: str) -> Case:
    """One of the problem's cases, or else an input file."""
    path = Path(name).absolute()
    for case in problem.cases:
        if case.name == name or (isinstance(case.source, CaseFiles) and case.source.input == path):
            return case
    if not path.is_file():
        hint = suggest(name, (case.name for case in problem.cases))
        raise UserError(f"{problem.name} has no case '{name}', and it is not a file; {hint}")
    for suffix in _ANSWER_SUFFIXES:
        if (beside := path.with_suffix(suffix)).is_file() and beside != path:
            return Case(path.name, CaseFiles(path, beside))
    return Case(path.name, InlineCase(path.read_bytes(), label=files.shown(path)))


def _scene_of(problem: Problem, case: Case, output: bytes, worker: Worker) -> Scene:
    """Run the problem's draw.py on a solution's output, and parse the result."""
    drawer = problem.programs.drawer
    assert drawer
    runner, input = worker.runner, testdata.prepare_input(problem, case, worker, validate=False)
    arguments = clean_copy(input, runner.scratch / "drawn.in"), runner.write_file("drawn", output)
    program = worker.build(drawer)
    request = program.request(runner, "drawer", DRAWER_LIMITS, arguments)
    printed = output_of(program, request, runner, files.shown(drawer))
    try:
        return parse_scene(printed.read_bytes())
    except UserError as error:
        complaint = str(error)[:_LONGEST_COMPLAINT].replace("\n", " ")
        raise JudgeError(f"{files.shown(drawer)} printed a bad drawing: {complaint}") from None
