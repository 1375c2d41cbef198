"""Judging one solution on one case."""

from dataclasses import dataclass, replace
from pathlib import Path

from popzero import checkers, files
from popzero.compare.difference import compare
from popzero.errors import UserError, explain
from popzero.judging import advice, jury
from popzero.judging.supply import case_files
from popzero.judging.workers import Worker
from popzero.languages.program import CompileError, Program, last_line, stderr_of
from popzero.model import (
    Case,
    CaseFiles,
    CaseResult,
    Difference,
    Evidence,
    Grading,
    Problem,
    Solution,
    Verdict,
)
from popzero.process.runner import Dialogue, Launch, Outcome
from popzero.workspace.text import clean_copy

EVIDENCE_BYTES = 4096
_BREACHES = {"cpu": Verdict.TLE, "wall": Verdict.TLE, "memory": Verdict.MLE, "output": Verdict.OLE}


@dataclass(frozen=True)
class _Finding:
    verdict: Verdict
    message: str = ""
    difference: Difference | None = None


@dataclass(frozen=True)
class _Trial:
    """One program about to meet one case."""

    problem: Problem
    program: Program
    given: CaseFiles
    grading: Grading
    worker: Worker

    @property
    def papers(self) -> checkers.Papers:
        answer = self.given.answer or _empty_file(self.worker, "no_answer")
        return checkers.Papers(self.given.input, answer, self.grading.checker_args)


def judge_case(solution: Solution, case: Case, worker: Worker) -> CaseResult:
    try:
        program = worker.build(solution.path, solution.python)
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
    try:
        grading = problem.grading_of(name)
        trial = _Trial(problem, program, _cleaned(stored, grading, worker), grading, worker)
        return _judge(trial, name, stored.input)
    except (UserError, OSError) as error:
        return _judge_error(name, error)


def compile_failure(case: str, error: CompileError) -> CaseResult:
    evidence = Evidence(stderr=error.message)
    return CaseResult(case, Verdict.CE, message=error.summary, evidence=evidence)


def last_output(problem: Problem, worker: Worker) -> Path:
    """All that the solution last judged by this worker printed."""
    scratch = worker.runner.scratch
    path = (
        scratch / "solution" / problem.output_file
        if problem.output_file
        else scratch / "solution.out"
    )
    return path if path.is_file() else _empty_file(worker, "no_output")


def _judge(trial: _Trial, name: str, input_path: Path) -> CaseResult:
    problem, runner = trial.problem, trial.worker.runner
    transcript: tuple[tuple[str, bytes], ...] = ()
    if problem.interactor:
        launch = trial.program.launch(runner, "solution", problem.limits)
        dialogue, finding = _interact(trial, launch, problem.interactor)
        outcome, transcript = dialogue.solution, dialogue.transcript
    elif problem.interactive:
        missing = files.shown(problem.folder / "interact.py")
        return CaseResult(name, Verdict.UNCHECKED, message=f"it is interactive; add {missing}")
    else:
        launch = jury.launch_on(
            trial.program, "solution", problem, problem.limits, trial.given.input, runner
        )
        outcome = runner.run(launch)
        finding = _failure(trial.program, launch, outcome) or _grade(
            trial, launch.output_file or launch.stdout
        )
    evidence = None
    if finding.verdict is not Verdict.AC:
        output = last_output(problem, trial.worker)
        evidence = Evidence(
            input_path,
            files.head(trial.given.input, EVIDENCE_BYTES),
            files.head(trial.given.answer, EVIDENCE_BYTES) if trial.given.answer else None,
            None if problem.interactor else files.head(output, EVIDENCE_BYTES),
            stderr_of(launch),
            finding.difference,
            transcript,
        )
    tip = advice.advise(finding.verdict, outcome, problem, evidence)
    usage = outcome.cpu_s, outcome.wall_s, outcome.memory_mib
    return CaseResult(name, finding.verdict, *usage, finding.message, tip, evidence)


def _failure(program: Program, launch: Launch, outcome: Outcome) -> _Finding | None:
    """A limit that was exceeded beats a crash, and both beat whatever was printed."""
    if outcome.succeeded:
        return None
    cause = outcome.describe(launch.limits)
    if outcome.breach:
        return _Finding(_BREACHES[outcome.breach], cause)
    stderr = stderr_of(launch)
    if program.ran_out_of_memory(stderr):
        return _Finding(
            Verdict.MLE, f"it asked for more memory than it could get: {last_line(stderr)}"
        )
    if cause.endswith("SIGXFSZ"):
        return _Finding(Verdict.OLE, "it wrote a file that is over the output limit")
    return _Finding(Verdict.RE, ": ".join(filter(None, [cause, last_line(stderr)])))


def _grade(trial: _Trial, output: Path) -> _Finding:
    if trial.given.answer is None:
        return _Finding(Verdict.UNCHECKED, "there is no expected output to compare with")
    if not output.is_file():
        return _Finding(Verdict.WA, f"it did not write the file {output.name}")
    if trial.problem.checker:
        return _ask_checker(trial, trial.problem.checker, output)
    with (
        output.open("rb", buffering=0) as found,
        trial.given.answer.open("rb", buffering=0) as expected,
    ):
        difference = compare(found, expected, trial.grading.comparison)
    return (
        _Finding(Verdict.WA, difference.message, difference) if difference else _Finding(Verdict.AC)
    )


def _ask_checker(trial: _Trial, checker: Path, output: Path) -> _Finding:
    try:
        program = trial.worker.build(checker)
        return _finding_of(
            checkers.check(program, trial.problem, trial.papers, output, trial.worker.runner)
        )
    except UserError as error:
        return _Finding(Verdict.JE, str(error))


def _interact(trial: _Trial, launch: Launch, interactor: Path) -> tuple[Dialogue, _Finding]:
    problem, runner = trial.problem, trial.worker.runner
    program, log = trial.worker.build(interactor), _empty_file(trial.worker, "interactor.log")
    partner = checkers.prepare(program, "interactor", problem, trial.papers, log, runner)
    dialogue = runner.interact(launch, partner, checkers.ACCEPTS[problem.convention])
    try:
        ruling = _finding_of(
            checkers.ruling_of(program, "interactor", problem, partner, dialogue.interactor)
        )
    except UserError as error:
        ruling = _Finding(Verdict.JE, str(error))
    failure = _failure(trial.program, launch, dialogue.solution)
    if failure and not _interactor_came_first(dialogue, ruling):
        return dialogue, failure
    if ruling.verdict is Verdict.AC and problem.checker:
        return dialogue, _ask_checker(trial, problem.checker, log)
    return dialogue, ruling


def _interactor_came_first(dialogue: Dialogue, ruling: _Finding) -> bool:
    """Whether the solution failed only because the interactor had given up, or hung."""
    if dialogue.solution.breach == "wall" and dialogue.interactor.breach == "wall":
        return True
    over_a_limit = dialogue.solution.breach is not None and ruling.verdict is Verdict.WA
    return dialogue.unprompted and ruling.verdict is not Verdict.AC and not over_a_limit


def _finding_of(ruling: checkers.Ruling) -> _Finding:
    return _Finding(Verdict.AC) if ruling.accepted else _Finding(Verdict.WA, ruling.message)


def _cleaned(stored: CaseFiles, grading: Grading, worker: Worker) -> CaseFiles:
    if grading.comparison.mode == "exact":
        return stored
    scratch, keep_spacing = worker.runner.scratch, grading.comparison.keep_spacing
    answer = stored.answer and clean_copy(stored.answer, scratch / "clean.out", keep_spacing)
    return replace(stored, input=clean_copy(stored.input, scratch / "clean.in"), answer=answer)


def _empty_file(worker: Worker, name: str) -> Path:
    path = worker.runner.scratch / name
    path.write_bytes(b"")
    return path


def _judge_error(case: str, error: Exception) -> CaseResult:
    return CaseResult(case, Verdict.JE, message=explain(error))
