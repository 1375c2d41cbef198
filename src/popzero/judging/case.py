"""Judging one solution on one case."""

from dataclasses import replace
from pathlib import Path

from popzero import files
from popzero.errors import UserError, explain
from popzero.judging import jury
from popzero.judging.advice import advise
from popzero.judging.findings import Finding, Trial, failure, grade
from popzero.judging.interaction import interact
from popzero.judging.supply import case_files
from popzero.judging.workers import Worker
from popzero.languages.program import CompileError, Program, stderr_of
from popzero.model import Case, CaseFiles, CaseResult, Evidence, Grading, Problem, Solution, Verdict
from popzero.process.runner import RunRequest
from popzero.workspace.text import as_judged

EVIDENCE_BYTES = 4096


def judge_case(solution: Solution, case: Case, worker: Worker) -> CaseResult:
    try:
        program = worker.build(solution.path, solution.python, solution.debug)
    except CompileError as error:
        return compile_failure(case.name, error)
    except (UserError, OSError) as error:
        return _judge_error(case.name, error)
    try:
        stored = case_files(solution.problem, case, worker)
    except (UserError, OSError) as error:
        return _judge_error(case.name, error)
    return judge_files(solution.problem, program, case.name, stored, worker)


def judge_files(
    problem: Problem, program: Program, name: str, stored: CaseFiles, worker: Worker
) -> CaseResult:
    """The second half of `judge_case`, for callers that make and validate their own input."""
    if problem.interactive and not problem.interactor:
        missing = files.shown(problem.folder / "interact.py")
        return CaseResult(name, Verdict.UNCHECKED, message=f"it is interactive; add {missing}")
    try:
        grading = problem.grading_of(name)
        trial = Trial(problem, program, _cleaned(stored, grading, worker), grading, worker)
        return _judge(trial, name, stored.input)
    except (UserError, OSError) as error:
        return _judge_error(name, error)


def compile_failure(case: str, error: CompileError) -> CaseResult:
    evidence = Evidence(stderr=error.message)
    return CaseResult(case, Verdict.CE, message=error.summary, evidence=evidence)


def last_output(problem: Problem, worker: Worker) -> Path:
    """All that the solution last judged by this worker printed."""
    name = f"solution/{problem.output_file}" if problem.output_file else "solution.out"
    path = worker.runner.scratch / name
    return path if path.is_file() else worker.runner.empty_file("no_output")


def _judge(trial: Trial, name: str, input_path: Path) -> CaseResult:
    problem, program, runner = trial.problem, trial.program, trial.worker.runner
    if problem.interactor:
        launch = program.launch(runner, "solution", problem.limits)
        dialogue, finding = interact(trial, launch, problem.interactor)
        outcome, transcript = dialogue.solution, dialogue.transcript
    else:
        given = trial.given.input
        launch = jury.launch_on(program, "solution", problem, problem.limits, given, runner)
        outcome, transcript = runner.run(launch), ()
        output = launch.output_file or launch.stdout
        finding = failure(program, launch, outcome) or grade(trial, output)
    evidence = None
    if finding.verdict is not Verdict.AC or program.is_debug:
        gathered = _evidence(trial, launch, finding)
        evidence = replace(gathered, input_path=input_path, transcript=transcript)
    advice = advise(finding.verdict, outcome, problem, program, evidence)
    usage = outcome.cpu_s, outcome.wall_s, outcome.memory_mib
    return CaseResult(name, finding.verdict, *usage, finding.message, advice, evidence)


def _evidence(trial: Trial, launch: RunRequest, finding: Finding) -> Evidence:
    """Read now, because the worker's next run replaces these files."""
    given, stderr, output = trial.given, stderr_of(launch), None
    if not trial.problem.interactor:
        output = files.head(last_output(trial.problem, trial.worker), EVIDENCE_BYTES)
    elif finding.verdict is Verdict.WA:  # a crash that follows a rejection explains nothing
        stderr = stderr.partition(b"Traceback (most recent call last)")[0]
    return Evidence(
        input=files.head(given.input, EVIDENCE_BYTES),
        answer=files.head(given.answer, EVIDENCE_BYTES) if given.answer else None,
        output=output,
        stderr=stderr,
        difference=finding.difference,
    )


def _cleaned(stored: CaseFiles, grading: Grading, worker: Worker) -> CaseFiles:
    scratch, rule = worker.runner.scratch, grading.comparison
    answer = stored.answer and as_judged(stored.answer, scratch / "clean.out", rule, is_answer=True)
    return CaseFiles(as_judged(stored.input, scratch / "clean.in", rule), answer)


def _judge_error(case: str, error: Exception) -> CaseResult:
    return CaseResult(case, Verdict.JE, message=explain(error))
