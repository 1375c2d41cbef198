"""Build a solution and run it with your own stdin, stdout and stderr, or on one case.

Nothing is judged, and no limit applies. The exit status is the program's. In an interactive
problem, this lets you play the judge.

examples:
  popzero exec
  echo 3 4 | popzero exec a --local
  popzero exec a sample_2 --debug
  popzero exec a 2 --debugger gdb
"""

import re
import signal
import sys
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import Shared, flag, option, positional
from popzero.core.files import shown
from popzero.judge.attached import exec_solution
from popzero.judge.scheduler import Scheduler
from popzero.languages.program import CompileError


class Options(NamedTuple):
    target: str | None = Shared.target
    case: str | None = positional(
        "CASE", "a case's name or number, or an input file (default: stdin)", nargs="?"
    )
    debug: bool = flag("add checks that find the line of a crash")
    local: bool = flag("define LOCAL in place of ONLINE_JUDGE")
    debugger: str | None = option(
        "COMMAND", "run it under gdb, lldb, pdb, or a tool such as valgrind"
    )
    cases: str | None = Shared.cases
    python: str | None = Shared.python


def execute(options: Options, context: Context) -> int:
    resolver = context.resolver(cases=options.cases, python=options.python)
    solution, case = resolver.one_with_case(options.target, options.case)
    debug = options.debug or bool(re.search(r"gdb|lldb", options.debugger or ""))
    local = options.local or resolver.workspace.implies_local(debug)
    with Scheduler(resolver.workspace.toolchain) as scheduler:
        try:
            program = scheduler.worker.build_solution(solution._replace(debug=debug, local=local))
        except CompileError as error:
            console.warn(error.message.decode(errors="replace").rstrip())
            return 1
        if debug and (warnings := program.warnings()):
            console.warn(warnings.decode(errors="replace").rstrip())
        if not (case or options.debugger) and sys.stdin and sys.stdin.isatty():
            console.warn(f"running {solution.target}; type its input")
        status, kept = exec_solution(solution, program, case, options.debugger, scheduler.worker)
    for path in kept:
        console.warn(f"your {path.name} is kept; what the program wrote is in {shown(path)}")
    if status < 0 and -status not in (signal.SIGINT, getattr(signal, "SIGPIPE", 0)):
        console.warn(f"killed by {signal.Signals(-status).name}")
    return status if status >= 0 else 128 - status
