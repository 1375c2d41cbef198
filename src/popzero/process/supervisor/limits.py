"""Holding one running program to its limits."""

from __future__ import annotations

import os
import sys
import time

from popzero.process.backends import backend
from popzero.process.protocol import MIB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from popzero.process.protocol import LimitExceeded, RequestMessage, ResultMessage


TICK_S = 0.01
BINARY = getattr(os, "O_BINARY", 0)


class Monitor:
    """Starts a program, on the files of its request or on a pair of pipes."""

    def __init__(self, request: RequestMessage, pipes: tuple[int, int] | None = None) -> None:
        self.request = request
        self.cpu_s = 0.0
        self.exceeded: LimitExceeded | None = None
        stdin, stdout = pipes or (
            _open_a_copy(request["stdin"], request["stderr"]),
            _create(request["stdout"]),
        )
        streams = stdin, stdout, _create(request["stderr"])
        self._started = self._checked = time.perf_counter()
        self._stdin = None  # kept open, because its offset shows how much was read
        try:
            self.child = backend.Child(request, streams)
            self._stdin = None if pipes else stdin
        finally:
            for fd in streams[self._stdin is not None :]:
                os.close(fd)

    def elapsed_s(self) -> float:
        return time.perf_counter() - self._started

    def is_over(self, waited_s: Callable[[], float] = float) -> bool:
        """Whether it has exited or broken a limit. `waited_s` is time it had to wait."""
        if self.exceeded or self.child.has_exited():
            return True
        if time.perf_counter() - self._checked >= TICK_S / 2:
            self._checked = time.perf_counter()
            self.cpu_s, memory_mib = self.child.sample()
            self.exceeded = self._exceeded_limit(self.cpu_s, memory_mib)
            if not self.exceeded and self._is_idle(waited_s):
                self.exceeded = "wall"
        return self.exceeded is not None

    def run_to_end(self, waited_s: Callable[[], float] = float) -> ResultMessage:
        while not self.is_over(waited_s):
            # A long run is sampled less often, because each sample takes a core from another run.
            backend.pause(TICK_S if self.elapsed_s() < 0.1 else 3 * TICK_S)
        return self.finish()

    def finish(self) -> ResultMessage:
        wall_s = self.elapsed_s()
        status, cpu_s, memory_mib = self.child.finish()
        bytes_read = 0 if self._stdin is None else _close_at_offset(self._stdin)
        return {
            "status": status,
            "cpu_s": cpu_s,
            "wall_s": wall_s,
            "memory_mib": memory_mib,
            "memory_is_bound": self.child.memory_is_bound,
            "exceeded": self._exceeded_limit(cpu_s, memory_mib) or self.exceeded,
            "bytes_read": bytes_read,
        }

    def _exceeded_limit(self, cpu_s: float, memory_mib: float) -> LimitExceeded | None:
        if memory_mib > self.request["memory_mib"]:
            return "memory"
        if max(map(_size, self.request["outputs"])) > self.request["output_mib"] * MIB:
            return "output"
        return "cpu" if cpu_s > self.request["cpu_s"] else None

    def _is_idle(self, waited_s: Callable[[], float]) -> bool:
        # A busy machine must not turn a correct solution into a slow one.
        late_s = self.elapsed_s() - self.request["wall_s"]
        return late_s > 0 and late_s > self.child.cpu_wait_s() + waited_s()


def _open_a_copy(path: str, neighbour: str) -> int:
    """On Linux a program can open its stdin again for writing, so it never gets the case itself."""
    if sys.platform == "linux" and path != os.devnull:
        from popzero.process.rlimits import allow_any_file_size

        allow_any_file_size()  # the last program's limit is still in force
        source, path = os.open(path, os.O_RDONLY), os.path.join(os.path.dirname(neighbour), "stdin")
        try:
            _overwrite(path, source)
        finally:
            os.close(source)
    return os.open(path, os.O_RDONLY | BINARY)


def _overwrite(path: str, source: int) -> None:
    """The file is cut last, because emptying it first would make ext4 flush it to disk."""
    copy, size = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), 0
    try:
        while sent := os.sendfile(copy, source, size, 1 << 30):
            size += sent
        os.ftruncate(copy, size)
    finally:
        os.close(copy)


def _close_at_offset(fd: int) -> int:
    try:
        return os.lseek(fd, 0, os.SEEK_CUR)
    except OSError:
        return 0
    finally:
        os.close(fd)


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
