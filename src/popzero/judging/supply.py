"""Getting a case's files ready: generated, held to their pins, and validated."""

import shutil
from collections.abc import Callable
from pathlib import Path

from popzero import files
from popzero.errors import JuryError
from popzero.judging import jury
from popzero.judging.workers import Worker
from popzero.model import Case, CaseFiles, Problem, Recipe
from popzero.workspace.text import as_judged


def case_files(problem: Problem, case: Case, worker: Worker) -> CaseFiles:
    def prepare() -> CaseFiles:
        if isinstance(case.origin, Recipe):
            return _generated(problem, case.origin, worker)
        _validate(problem, case.origin.input, files.shown(case.origin.input), worker)
        return case.origin

    return worker.ready_cases.get((problem.folder, case.origin), prepare)


def _generated(problem: Problem, recipe: Recipe, worker: Worker) -> CaseFiles:
    assert problem.generator
    folder = worker.cache / "cases" / problem.name
    maker = worker.build(problem.generator).digest
    input = folder / f"{recipe.name}.{files.fingerprint(maker)[:12]}.in"
    _keep(input, recipe.input_sha256, lambda: jury.generate(problem, recipe, worker))
    _hold_to_pin(input, recipe.input_sha256, problem, recipe, problem.generator)
    _validate(problem, input, f"the generated input {recipe.name}", worker)
    if problem.interactive or not problem.reference:
        return CaseFiles(input, None)
    # A pinned answer stays the truth while the reference is edited, and so can judge it too.
    author = recipe.answer_sha256 or worker.build(problem.reference).digest
    answer = folder / f"{recipe.name}.{files.fingerprint(files.sha256(input), author)[:12]}.out"
    _keep(answer, recipe.answer_sha256, lambda: jury.answer(problem, input, worker))
    _hold_to_pin(answer, recipe.answer_sha256, problem, recipe, problem.reference)
    return CaseFiles(input, answer)


def _keep(cached: Path, pin: str | None, make: Callable[[], Path]) -> None:
    if not cached.is_file() or (pin and files.sha256(cached) != pin):
        with files.staged(cached) as draft:
            shutil.copyfile(make(), draft)


def _hold_to_pin(made: Path, pin: str | None, problem: Problem, recipe: Recipe, by: Path) -> None:
    if pin and files.sha256(made) != pin:
        raise JuryError(
            f"{files.shown(by)} no longer prints what problem.toml pins for {recipe.name}; "
            f"undo the edit, or accept the change with `popzero pin {problem.name}`"
        )


def _validate(problem: Problem, input: Path, label: str, worker: Worker) -> None:
    if not problem.validator:
        return
    comparison = problem.grading.comparison
    inspector = worker.build(problem.validator).digest
    key = files.fingerprint(inspector, problem.convention, comparison.mode, files.sha256(input))
    if not (receipt := worker.cache / "valid" / key).exists():
        seen = as_judged(input, worker.runner.scratch / "validated.in", comparison)
        jury.require_valid(problem, seen, label, worker)
        files.write_atomically(receipt, b"")
