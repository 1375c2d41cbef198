"""From how a run ended, and what it printed, to a verdict."""

from pathlib import Path

from popzero.compare.difference import compare
from popzero.judge.tasks import Judgement, Task
from popzero.languages.program import Program, last_line, stderr_of
from popzero.model import Verdict
from popzero.process.runner import RunRequest, RunResult

_LIMIT_VERDICTS = {
    "cpu": Verdict.TLE,
    "wall": Verdict.TLE,
    "memory": Verdict.MLE,
    "output": Verdict.OLE,
}


def judge_failed_run(program: Program, request: RunRequest, result: RunResult) -> Judgement | None:
    """None if it ended well. An exceeded limit beats a crash, and both beat what was printed."""
    if result.succeeded:
        return None
    cause = result.describe(request.limits)
    if result.exceeded:
        return Judgement(_LIMIT_VERDICTS[result.exceeded], cause)
    stderr = stderr_of(request)
    if program.ran_out_of_memory(stderr):
        return Judgement(Verdict.MLE, f"an allocation was refused: {last_line(stderr)}")
    if cause.endswith("SIGXFSZ"):
        return Judgement(Verdict.OLE, "it wrote a file that is over the output limit")
    return Judgement(Verdict.RE, ": ".join(filter(None, [cause, last_line(stderr)])))


def judge_output(task: Task, output: Path) -> Judgement:
    answer = task.files.answer
    if answer is None:
        return Judgement(Verdict.UNCHECKED, "there is no expected output to compare with")
    if not output.is_file():
        return Judgement(Verdict.WA, f"it did not write the file {output.name}")
    if checker := task.problem.programs.checker:
        from popzero.judge.checker import run_checker

        return run_checker(task, checker, output)
    with open(output, "rb", buffering=0) as found, open(answer, "rb", buffering=0) as expected:
        if difference := compare(found, expected, task.grading.comparison):
            return Judgement(Verdict.WA, difference.message, difference)
    return Judgement(Verdict.AC)
