"""The keeper's Windows back end: each program runs in a job object of its own."""

from __future__ import annotations

import _winapi
import contextlib
import ctypes
import msvcrt
import os
import subprocess
import sys
import time

import psutil

from popzero.process import job
from popzero.process.starvation import Starvation
from popzero.process.wire import MIB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from popzero.process.wire import Order

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
NO_ERROR_DIALOGS = 0x8003
KILLING_S = 1.0  # then give up on a process that cannot be killed
# Wine keeps no account of another process's CPU time, so there elapsed time stands in for it.
UNDER_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

_environment = {**os.environ, "PYTHONUTF8": "1"}  # as on a judge, and not the local code page
_running: list[Child] = []


def prepare() -> None:
    """A crash must end the program, and not wait for someone to close a dialog."""
    msvcrt.SetErrorMode(NO_ERROR_DIALOGS)


def pause(seconds: float) -> None:
    """Sleep until a child ends or the time is up. Raises EOFError if the judge is gone."""
    handles = [child.job.leader for child in _running]
    _winapi.WaitForMultipleObjects(handles, False, round(seconds * 1000))
    try:
        _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))
    except OSError:
        raise EOFError from None


def kill_everything() -> None:
    for child in list(_running):
        child.finish()


class Child:
    """A program, with all that it starts."""

    def __init__(self, order: Order, streams: tuple[int, int, int]) -> None:
        try:
            self._start(order, streams)
        except OSError as error:  # Windows does not say which file
            raise OSError(error.errno, error.strerror, order["argv"][0]) from None
        self._started = time.perf_counter()
        self._peak = 0.0
        self._starvation = Starvation()
        _running.append(self)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def sample(self) -> tuple[float, float]:
        """CPU seconds and peak MiB so far."""
        resident = 0
        for pid in self.job.pids():
            with contextlib.suppress(psutil.Error):
                memory = psutil.Process(pid).memory_info()
                resident += memory.rss
                self._peak = max(self._peak, resident / MIB, memory.peak_wset / MIB)
        cpu_s = self._cpu_s()
        self._starvation.note(cpu_s)
        return cpu_s, self._peak

    def starved_s(self) -> float:
        """A guess at the time it spent ready to run while other programs had the cores."""
        return self._starvation.seconds

    def finish(self) -> tuple[int, float, float]:
        """Kill what is left of it. Returns its exit status, CPU seconds and peak MiB."""
        cpu_s, peak = self._cpu_s(), max(self._peak, self.job.leader_peak_bytes() / MIB)
        deadline = time.monotonic() + KILLING_S
        self.job.kill()
        status = self._process.wait()
        while self.job.pids() and time.monotonic() < deadline:
            time.sleep(0.001)  # their files cannot be deleted until they are gone
        self.job.close()
        _running.remove(self)
        return status, cpu_s, peak

    def _start(self, order: Order, streams: tuple[int, int, int]) -> None:
        self._process = subprocess.Popen(
            order["argv"],
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=order["cwd"],
            env=_environment,
            creationflags=CREATE_SUSPENDED,
        )
        try:
            self.job = job.Job(self._process.pid)
            psutil.Process(self._process.pid).resume()
        except BaseException:
            self._process.kill()
            raise

    def _cpu_s(self) -> float:
        return time.perf_counter() - self._started if UNDER_WINE else self.job.cpu_s()
