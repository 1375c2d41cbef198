"""The solution runs several times. Each time, the checker or interactor writes the next input."""

from popzero.core.model import CaseFiles, Verdict
from popzero.judge.checker import feedback_folder
from popzero.judge.tasks import Judgement, Task, TaskResult, batch, interactive


def run(task: Task) -> TaskResult:
    """The limits apply to each pass, so the result has the slowest time and the largest memory."""
    runner, most = task.worker.runner, task.problem.checking.most_passes
    one_pass = interactive.run if task.problem.programs.interactor else batch.run
    files = task.files._replace(answer=task.files.answer or runner.write_file("no_answer"))
    next_input, runs = feedback_folder(task) / "nextpass.in", []
    for number in range(1, most + 1):
        ended = one_pass(task._replace(files=files, is_later_pass=number > 1))
        runs.append(ended.run)
        judgement = ended.judgement
        if judgement.verdict is not Verdict.AC:
            judgement = judgement._replace(message=f"in pass {number}: {judgement.message}")
            break
        if not next_input.is_file():
            break
        files = files._replace(input=next_input.replace(runner.scratch / "pass.in"))
    else:
        judgement = Judgement(Verdict.JE, f"the checker asks for more than {most} passes")
    slowest = max(runs, key=lambda result: result.cpu_s)
    largest = max(runs, key=lambda result: result.memory_mib)
    usage = ended.run._replace(
        cpu_s=slowest.cpu_s,
        wall_s=slowest.wall_s,
        memory_mib=largest.memory_mib,
        memory_is_bound=largest.memory_is_bound,
    )
    later = CaseFiles(files.input, None) if runs[1:] else None
    return ended._replace(judgement=judgement, run=usage, files=later)
