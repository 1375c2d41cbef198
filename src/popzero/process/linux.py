"""The keeper's Linux back end: a subreaper that reads /proc and loses no descendant."""

from __future__ import annotations

import os
import signal

from popzero.process import procfs, unix
from popzero.process.starvation import Starvation
from popzero.process.unix import pause

TYPE_CHECKING = False
if TYPE_CHECKING:
    from popzero.process.wire import Order

__all__ = ["Child", "is_available", "kill_everything", "pause", "prepare"]

PR_SET_CHILD_SUBREAPER, PR_GET_CHILD_SUBREAPER = 36, 37

_running: list[int] = []


def is_available() -> bool:
    """Python may be built without ctypes, and an emulator or a sandbox may refuse the call."""
    try:
        import ctypes

        return not ctypes.CDLL(None).prctl(PR_GET_CHILD_SUBREAPER, ctypes.byref(ctypes.c_int()))
    except (ImportError, OSError, AttributeError):
        return False


def prepare() -> None:
    """Adopt every orphan below this process, and be woken when a child ends."""
    import ctypes

    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    unix.prepare()


def kill_everything() -> None:
    while _has_children() and _reap(procfs.descendants()) is not None:
        pass
    _running.clear()


class Child:
    """A program in a session of its own, with all that it starts."""

    def __init__(self, order: Order, streams: tuple[int, int, int]) -> None:
        unix.enter(order)
        self.pid = unix.spawn(order["argv"], streams)
        self._memory_limit = order["memory_mib"]
        self._peak = self._last_shared = 0.0
        self._starvation = Starvation()
        _running.append(self.pid)

    def has_exited(self) -> bool:
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def sample(self) -> tuple[float, float]:
        """CPU seconds and peak MiB so far."""
        family = self._own(procfs.descendants(since=self.pid))
        memory = sum(process.resident_mib for process in family)
        if len(family) > 1 and memory > self._peak:
            # Forks share pages, and a vfork briefly shares all: count each page once, twice over.
            shared = sum(procfs.proportional_mib(process) for process in family)
            memory, self._last_shared = min(shared, self._last_shared), shared
        else:
            self._last_shared = 0.0
        self._peak = max(self._peak, memory)
        cpu_s = sum(process.cpu_s for process in family)
        self._starvation.note(cpu_s)
        return cpu_s, self._peak

    def starved_s(self) -> float:
        """The time it spent ready to run while other programs had the cores."""
        if not procfs.HAS_SCHEDSTAT:
            return self._starvation.seconds
        family = self._own(procfs.descendants(since=self.pid))
        return max((procfs.starved_s(process.pid) for process in family), default=0.0)

    def finish(self) -> tuple[int, float, float]:
        """Kill what is left of it. Returns its exit status, CPU seconds and peak MiB."""
        _kill(self.pid, self.pid)
        _, status, usage = os.wait4(self.pid, 0)
        cpu_s = usage.ru_utime + usage.ru_stime
        while _has_children() and (more := _reap(self._own(procfs.descendants()))) is not None:
            cpu_s += more
        _running.remove(self.pid)
        return os.waitstatus_to_exitcode(status), cpu_s, self._final_peak(usage.ru_maxrss / 1024)

    def _final_peak(self, reported: float) -> float:
        # The kernel never reports less than the peak of the process that spawned the child.
        if procfs.exceeds_own_peak(reported - 0.5):
            return max(reported, self._peak)
        return self._peak if self._peak >= 1 else min(reported, self._memory_limit)

    def _own(self, processes: list[procfs.Process]) -> list[procfs.Process]:
        # An orphan that left its session is charged to the first program: the solution.
        if self.pid in _running[:1]:
            return [process for process in processes if process.clan not in _running[1:]]
        return [process for process in processes if process.clan == self.pid]


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _reap(processes: list[procfs.Process]) -> float | None:
    """Kill them all, and collect our own children. Returns their CPU time, or None if none died."""
    killed = [process for process in processes if _kill(process.pid, process.group)]
    usages = [os.wait4(process.pid, 0)[2] for process in killed if process.parent == os.getpid()]
    return sum(usage.ru_utime + usage.ru_stime for usage in usages) if usages else None


def _kill(pid: int, group: int) -> bool:
    # The group too: a process that keeps forking and exiting outruns any list of ids.
    try:
        os.kill(pid, signal.SIGKILL)
        if group != os.getpgrp():
            os.killpg(group, signal.SIGKILL)
    except ProcessLookupError:
        pass
    except PermissionError:
        return False
    return True
