"""Holding one running program to its limits."""

from __future__ import annotations

import os
import sys
import time

from popzero.process.wire import MIB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from popzero.process.wire import Breach, Order, Report


def _linux_works() -> bool:
    from popzero.process import linux

    return linux.is_available()


if sys.platform == "linux" and not os.path.exists(f"/proc/self/task/{os.getpid()}"):
    sys.exit(
        "/proc is missing or belongs to another container, so no run can be measured; mount it"
    )
if sys.platform == "linux" and os.environ.get("POPZERO_BACKEND") != "portable" and _linux_works():
    from popzero.process import linux as backend
else:
    sys.path += sys.argv[3:]  # the judge's own search path, which holds psutil
    try:
        if sys.platform == "win32":
            from popzero.process import windows as backend
        else:
            from popzero.process import portable as backend  # type: ignore[no-redef]
    except ModuleNotFoundError as error:
        if error.name != "psutil":
            raise
        sys.exit("on this system it needs psutil; install it with `python3 -m pip install psutil`")

__all__ = ["TICK_S", "Watch", "backend"]

TICK_S = 0.01
BINARY = getattr(os, "O_BINARY", 0)


class Watch:
    """Starts a program, on the files of its order or on a pair of pipes."""

    def __init__(self, order: Order, pipes: tuple[int, int] | None = None) -> None:
        self.order = order
        self.cpu_s = 0.0
        self.breach: Breach | None = None
        stdin, stdout = pipes or (
            os.open(order["stdin"], os.O_RDONLY | BINARY),
            _create(order["stdout"]),
        )
        streams = stdin, stdout, _create(order["stderr"])
        self._started = self._checked = time.perf_counter()
        try:
            self.child = backend.Child(order, streams)
        finally:
            for fd in streams:
                os.close(fd)

    def elapsed_s(self) -> float:
        return time.perf_counter() - self._started

    def is_over(self, excused_s: Callable[[], float] = float) -> bool:
        """Whether it has exited or broken a limit. `excused_s` is time it had to wait."""
        if self.breach or self.child.has_exited():
            return True
        if time.perf_counter() - self._checked >= TICK_S / 2:
            self._checked = time.perf_counter()
            self.cpu_s, memory_mib = self.child.sample()
            self.breach = self._find_breach(self.cpu_s, memory_mib)
            if not self.breach and self._is_idle(excused_s):
                self.breach = "wall"
        return self.breach is not None

    def run_to_end(self, excused_s: Callable[[], float] = float) -> Report:
        while not self.is_over(excused_s):
            # A long run is sampled less often, because each sample takes a core from another run.
            backend.pause(TICK_S if self.elapsed_s() < 0.1 else 3 * TICK_S)
        return self.finish()

    def finish(self) -> Report:
        wall_s = self.elapsed_s()
        status, cpu_s, memory_mib = self.child.finish()
        return {
            "status": status,
            "cpu_s": cpu_s,
            "wall_s": wall_s,
            "memory_mib": memory_mib,
            "breach": self._find_breach(cpu_s, memory_mib) or self.breach,
        }

    def _find_breach(self, cpu_s: float, memory_mib: float) -> Breach | None:
        if memory_mib > self.order["memory_mib"]:
            return "memory"
        if max(map(_size, self.order["outputs"])) > self.order["output_mib"] * MIB:
            return "output"
        return "cpu" if cpu_s > self.order["cpu_s"] else None

    def _is_idle(self, excused_s: Callable[[], float]) -> bool:
        # A busy machine must not turn a correct solution into a slow one.
        late_s = self.elapsed_s() - self.order["wall_s"]
        return late_s > 0 and late_s > self.child.starved_s() + excused_s()


def _create(path: str) -> int:
    # Emptied on its own, because ext4 flushes to disk what is written straight after truncating.
    if _size(path):
        os.close(os.open(path, os.O_WRONLY | os.O_TRUNC))
    return os.open(path, os.O_WRONLY | os.O_CREAT | BINARY, 0o600)


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0
