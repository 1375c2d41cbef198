"""The keeper's main loop: run what the judge orders, and leave nothing behind when it is gone.

A run needs a parent that is small, because the kernel charges a child with its parent's peak
memory, and that outlives the judge, so that even SIGKILL leaves no process running.
"""

from __future__ import annotations

import os
import signal
import sys

from popzero.process import wire
from popzero.process.watch import Watch, backend

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def serve(scratch: str) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(1))
    backend.prepare()
    try:
        while True:
            wire.send(1, _carry_out(*wire.receive(0)))
    except (EOFError, BrokenPipeError):
        pass
    finally:
        backend.kill_everything()
        _remove(scratch)


def _carry_out(kind: str, *arguments: Any) -> tuple[str, object]:
    try:
        if kind == "run":
            return "done", Watch(*arguments).run_to_end()
        from popzero.process.dialogue import converse

        return "done", converse(*arguments)
    except OSError as error:
        backend.kill_everything()
        return "failed", f"{error.filename}: {error.strerror}"


def _remove(folder: str) -> None:
    # The judge clears it when it can; this is for when the judge was killed.
    if os.path.isdir(folder):
        import shutil

        os.chdir(os.path.dirname(folder))
        shutil.rmtree(folder, ignore_errors=True)
