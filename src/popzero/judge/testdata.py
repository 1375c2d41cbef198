"""From a case's source to files that are ready: generate, clean, validate and answer.

Generated files and the validator's approvals are cached. Nothing of an inline case is, and its
files last only until the worker prepares the next one.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

from popzero import files
from popzero.encoding import clean_copy
from popzero.errors import JudgeError
from popzero.judge.worker import PROGRAM_LIMITS, Worker, output_of, request_with_input
from popzero.model import (
    Case,
    CaseFiles,
    Comparison,
    GeneratorArgs,
    Grading,
    InlineCase,
    Limits,
    Problem,
)


def prepare(
    problem: Problem,
    case: Case,
    worker: Worker,
    limits: Limits = PROGRAM_LIMITS,
    validate: bool = True,
) -> CaseFiles:
    """`limits` are the reference's. Raises JudgeError if one of the problem's programs fails."""

    def make() -> CaseFiles:
        input = prepare_input(problem, case, worker, validate)
        return CaseFiles(input, _answer(problem, case, input, worker, limits))

    if isinstance(case.source, InlineCase):
        return make()
    return worker.ready_cases.get((problem.folder, case.source), make)


def prepare_input(problem: Problem, case: Case, worker: Worker, validate: bool = True) -> Path:
    source = case.source
    if isinstance(source, CaseFiles):
        input, label = source.input, files.shown(source.input)
    elif isinstance(source, InlineCase):
        input, label = worker.runner.write_file("inline.in", source.input), source.label
    else:
        input, label = _generated_input(problem, source, worker), f"the generated input {case.name}"
    if not (validate and (validator := problem.programs.validator)):
        return input
    grading, approval = problem.grading, None
    if not isinstance(source, InlineCase):
        key = worker.build(validator).digest, problem.convention, grading.comparison.mode
        approval = worker.cache / "valid" / files.fingerprint(*key, files.sha256(input))
    if not (approval and approval.exists()):
        from popzero.judge.checker import validate_input

        as_given = cleaned(CaseFiles(input, None), grading, worker).input
        validate_input(problem, validator, as_given, label, worker)
        if approval:
            files.write_atomically(approval, b"")
    return input


def generate(problem: Problem, args: GeneratorArgs, worker: Worker, limits: Limits) -> Path:
    """Run the generator once, with no cache."""
    generator = problem.programs.generator
    assert generator
    request = worker.build(generator).request(worker.runner, "generator", limits, args.words)
    name = " ".join(["generator", files.shown(generator), *args.words])
    return _clean_output(output_of(request, worker.runner, name), problem)


def cleaned(case: CaseFiles, grading: Grading, worker: Worker) -> CaseFiles:
    """The files as programs get them. The user's own files are never changed."""
    scratch, comparison = worker.runner.scratch, grading.comparison
    answer = case.answer and _clean(case.answer, scratch / "clean.out", comparison, is_output=True)
    return CaseFiles(_clean(case.input, scratch / "clean.in", comparison, is_output=False), answer)


def _clean(path: Path, spare: Path, comparison: Comparison, is_output: bool) -> Path:
    """Make it UTF-8 with Unix line ends, as far as the comparison allows."""
    if comparison.mode == "exact":
        return path
    return clean_copy(path, spare, keep_spacing=is_output and comparison.keep_spacing)


def _clean_output(printed: Path, problem: Problem) -> Path:
    # Windows prints \r\n, and the pinned hashes must be the same everywhere.
    spare = printed.with_name(printed.name + ".clean")
    return _clean(printed, spare, problem.grading.comparison, is_output=True)


def _generated_input(problem: Problem, args: GeneratorArgs, worker: Worker) -> Path:
    generator = problem.programs.generator
    assert generator
    name = f"{args.name}.{files.fingerprint(worker.build(generator).digest)[:12]}.in"
    path = worker.cache / "cases" / problem.name / name
    _cache(path, args.input_sha256, lambda: generate(problem, args, worker, PROGRAM_LIMITS))
    return _check_pin(path, args.input_sha256, problem, args, generator)


def _answer(
    problem: Problem, case: Case, input: Path, worker: Worker, limits: Limits
) -> Path | None:
    source, reference, runner = case.source, problem.programs.reference, worker.runner
    if isinstance(source, CaseFiles):
        return source.answer
    if isinstance(source, InlineCase) and source.answer is not None:
        return runner.write_file("inline.out", source.answer)
    if not reference or not problem.task.uses_answers:
        return None

    def ask_reference() -> Path:
        given = input
        if isinstance(source, InlineCase):  # a generated file was cleaned before it was cached
            given = cleaned(CaseFiles(input, None), problem.grading, worker).input
        program, generous = worker.build(reference), problem._replace(limits=limits)
        request = request_with_input(program, "reference", generous, given, runner)
        name = f"reference {files.shown(reference)}"
        return _clean_output(output_of(request, runner, name), problem)

    if isinstance(source, InlineCase):
        return ask_reference()
    # A pinned answer stays the truth while the reference is edited, and so can judge it too.
    author = source.answer_sha256 or worker.build(reference).digest
    key = files.fingerprint(files.sha256(input), author)[:12]
    path = input.with_name(f"{source.name}.{key}.out")
    _cache(path, source.answer_sha256, ask_reference)
    return _check_pin(path, source.answer_sha256, problem, source, reference)


def _cache(path: Path, pin: str | None, make: Callable[[], Path]) -> None:
    if not path.is_file() or (pin and files.sha256(path) != pin):
        with files.staged(path) as temporary:
            shutil.copyfile(make(), temporary)


def _check_pin(
    made: Path, pin: str | None, problem: Problem, args: GeneratorArgs, by: Path
) -> Path:
    if pin and files.sha256(made) != pin:
        raise JudgeError(
            f"{files.shown(by)} no longer prints what problem.toml pins for {args.name}; "
            f"undo the edit, or accept the change with `popzero pin {problem.name}`"
        )
    return made
