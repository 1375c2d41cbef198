"""Running a solution as the user would by hand: on their own streams, with no limits or verdict."""

import os
import shlex
import shutil
from pathlib import Path

from popzero.config import values
from popzero.errors import UserError
from popzero.judge import testdata
from popzero.judge.worker import Worker, request_with_input
from popzero.languages.program import Program
from popzero.languages.table import LAUNCHER
from popzero.languages.toolchain import PYTHON_SCRIPTS
from popzero.model import Case, CaseFiles, Solution
from popzero.process.direct import run_attached


def exec_solution(
    solution: Solution, program: Program, case: Case | None, debugger: str | None, worker: Worker
) -> int:
    """On a case, it runs in an empty folder with that case's files. Otherwise it runs here."""
    problem, runner = solution.problem, worker.runner
    request = program.request(runner, "solution", problem.limits)._replace(cwd=Path.cwd())
    if case:
        input = testdata.prepare_input(problem, case, worker, validate=False)
        input = testdata.cleaned(CaseFiles(input, None), problem.grading, worker).input
        request = request_with_input(program, "solution", problem, input, runner)
    elif "OUTPUT_PATH" in program.file_names:
        output = runner.write_file("output")
        request = request._replace(environment={"OUTPUT_PATH": str(output)}, output_file=output)
    argv, stdin = list(request.argv), request.stdin
    if debugger:
        argv, stdin = _under(debugger, program, argv, stdin)
    status = run_attached(argv, request.cwd, stdin, request.environment, problem.limits.memory_mib)
    if request.output_file and request.output_file.is_file():
        with request.output_file.open("rb") as written, open(os.dup(1), "wb") as stdout:
            shutil.copyfileobj(written, stdout)
    return status


def _under(
    debugger: str, program: Program, argv: list[str], stdin: Path | None
) -> tuple[list[str], Path | None]:
    """A debugger keeps the terminal, so it is told where the program's input is."""
    words = list(values.within("--debugger", values.words, debugger)) or [""]
    name = os.path.basename(words[0])
    if name == "pdb":
        if LAUNCHER not in program.command:
            raise UserError("pdb is for Python; use --debugger gdb")
        return [
            argv[0],
            str(PYTHON_SCRIPTS / "debug.py"),
            str(program.values["folders"]),
            str(program.path),
            str(stdin or ""),
        ], None
    if not shutil.which(words[0]):
        raise UserError(f"--debugger: '{words[0]}' was not found; install it")
    if name.endswith("gdb"):
        redirect = (
            ["-ex", f"set args {shlex.join(argv[1:])} < {shlex.quote(str(stdin))}"] if stdin else []
        )
        return [words[0], *redirect, *words[1:], "--args", *argv], None
    if name.endswith("lldb"):
        redirect = ["-o", f'settings set target.input-path "{stdin}"'] if stdin else []
        return [words[0], *redirect, *words[1:], "--", *argv], None
    return [*words, *argv], stdin
