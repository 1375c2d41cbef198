"""Programs that run with no supervisor and no limits: on the terminal, or in the background."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from popzero.process.start_supervisor import environment_for_runs


def run_attached(
    argv: Sequence[str],
    cwd: Path,
    stdin: Path | None,
    variables: Mapping[str, str],
    stack_mib: float,
) -> int:
    """With our own streams. The result is its exit status, or minus the signal that killed it."""
    _allow_stack(stack_mib)
    environment = {**environment_for_runs(), "PYTHONUTF8": "1", **variables}
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(stdin.open("rb")) if stdin else None
        child = stack.enter_context(subprocess.Popen(argv, cwd=cwd, stdin=file, env=environment))
        # Ctrl-C reaches it from the terminal, and a debugger must outlive that.
        signal.signal(
            signal.SIGINT, lambda *_: None if os.isatty(2) else child.send_signal(signal.SIGINT)
        )
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


def start_detached(argv: Sequence[str]) -> None:
    """It may outlive popzero, and holds none of its streams."""
    nowhere = subprocess.DEVNULL
    child = subprocess.Popen(
        argv, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    child.returncode = 0  # nobody waits for it


def _allow_stack(mebibytes: float) -> None:
    if sys.platform != "win32":
        import resource

        hard, wanted = (
            resource.getrlimit(resource.RLIMIT_STACK)[1],
            int(min(mebibytes, 1024) * 2**20),
        )
        with contextlib.suppress(ValueError):  # macOS may refuse
            resource.setrlimit(
                resource.RLIMIT_STACK, (wanted if hard < 0 else min(wanted, hard), hard)
            )
