"""The usual task: the solution reads one input and prints one output."""

import os

from popzero.core.model import Verdict
from popzero.judge.tasks import Task, TaskResult
from popzero.judge.verdict import judge_failed_run, judge_output
from popzero.judge.worker import request_with_input, with_files_of
from popzero.languages.program import stderr_of


def run(task: Task) -> TaskResult:
    problem, program, runner = task.problem, task.program, task.worker.runner
    request = request_with_input(program, "solution", problem, task.files.input, runner)
    result = runner.run(request)
    judgement = judge_failed_run(program, request, result) or judge_output(task, request.output)
    note, offered = "", with_files_of(program, problem)
    if offered.input_file != problem.input_file and request.output != request.stdout:
        note = (
            f"it opens {offered.input_file} and {offered.output_file}, so it got those files; "
            "most judges use stdin and stdout"
        )
    elif judgement.verdict is Verdict.WA and not request.output_file:
        written = sorted(os.listdir(request.cwd))
        if written and not request.stdout.stat().st_size:
            note = (
                f"it prints nothing, and opens the file {written[0]}; "
                "if the problem names its files, set input_file and output_file"
            )
    return TaskResult(judgement, result, lambda: stderr_of(request), request.output, advice=note)
