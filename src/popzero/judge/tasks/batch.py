"""The usual task: the solution reads one input and prints one output."""

import os

from popzero.core.model import Verdict
from popzero.judge.tasks import Task, TaskResult
from popzero.judge.verdict import judge_failed_run, judge_output
from popzero.judge.worker import files_of, request_with_input
from popzero.languages.program import stderr_of
from popzero.process.runner import RunRequest


def run(task: Task) -> TaskResult:
    problem, program, runner = task.problem, task.program, task.worker.runner
    request = request_with_input(program, "solution", problem, task.files.input, runner)
    result = runner.run(request)
    judgement = judge_failed_run(program, request, result) or judge_output(task, request.output)
    advice = _about_files(task, request, judgement.verdict)
    return TaskResult(judgement, result, lambda: stderr_of(request), request.output, advice=advice)


def _about_files(task: Task, request: RunRequest, verdict: Verdict) -> str:
    given = files_of(task.program, task.problem.io)
    if given.input_file != task.problem.io.input_file and request.output != request.stdout:
        return (
            f"it opens {given.input_file} and {given.output_file}, so it got those files; "
            "most judges use stdin and stdout"
        )
    if verdict is not Verdict.WA or request.output_file or request.stdout.stat().st_size:
        return ""
    if written := sorted(os.listdir(request.cwd)):
        return (
            f"it prints nothing, and opens the file {written[0]}; "
            "if the problem names its files, set input_file and output_file"
        )
    return ""
