"""Before a search: choosing the reference, and building every program once."""

import os
from dataclasses import replace
from pathlib import Path

from popzero.errors import JudgeError, UserError
from popzero.files import shown
from popzero.judge.execute import compile_failure
from popzero.judge.worker import Worker
from popzero.languages.program import CompileError
from popzero.model import CaseResult, Solution
from popzero.stress.trial import CASE_NAME, Subject
from popzero.targets import Catalog


def with_reference(catalog: Catalog, target: str, against: str | None, needed: bool) -> Solution:
    """The target, in a problem that has all that a search takes. An interactor needs no help."""
    solution = _for_loose_files(catalog, target).solution(target)
    problem = solution.problem
    if not problem.programs.generator:
        raise UserError(
            f"{target} has no generator; name one with --generator FILE, "
            f"or add {shown(problem.folder / 'generate.py')}"
        )
    if problem.missing_program:
        raise UserError(f"{target} is {problem.task.name}; add {shown(problem.missing_program)}")
    reference = _resolve(catalog, solution, against) if against else problem.programs.reference
    if not problem.task.uses_answers:
        reference = None
    elif needed and not reference:
        raise UserError(
            f"{target} has no reference to be compared with; name one with --against TARGET, "
            'or with reference = "FILE" in problem.toml'
        )
    elif needed and reference and reference.samefile(solution.path):
        raise UserError(
            f"{target} is itself the reference; name another solution with --against TARGET"
        )
    return replace(solution, problem=problem.with_reference(reference))


def prepare(solution: Solution, worker: Worker) -> Subject | CaseResult:
    """The subject, or the solution's compile error. Any other program's is a JudgeError."""
    problem = solution.problem
    try:
        subject = Subject(problem, worker.build(solution.path, solution.python))
    except CompileError as error:
        return compile_failure(CASE_NAME, error)
    for role in ("generator", "validator", "reference", "checker", "interactor"):
        try:
            if path := getattr(problem.programs, role):
                worker.build(path)
        except CompileError as error:
            raise JudgeError(f"{role} {error}") from None
    return subject


def _for_loose_files(catalog: Catalog, target: str) -> Catalog:
    """A file at the top of a workspace need not name a problem, if it brings its own generator."""
    workspace, selection = catalog.workspace, catalog.selection
    at_top = workspace.exists and Path(os.path.abspath(target)).parent == workspace.root
    if at_top and os.path.isfile(target) and "generator" in selection.flags:
        folder = selection.cases_folder or workspace.root / "tests"
        return Catalog(workspace, replace(selection, cases_folder=folder))
    return catalog


def _resolve(catalog: Catalog, solution: Solution, against: str) -> Path:
    """A bare name, such as `naive`, may be a variant of the same problem."""
    name = solution.problem.name
    if os.path.isfile(against):
        return Path(os.path.abspath(against))
    if catalog.workspace.has_problem(name):
        for variant in catalog.variants(name):
            if against in (variant.path.name, variant.path.stem):
                return variant.path
    return catalog.solution(against).path
