"""A Windows job object: a set of processes that are measured together and die together."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_ACCOUNTING, _PROCESS_IDS, _EXTENDED_LIMITS = 1, 3, 9
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000
_PROCESS_ALL_ACCESS = 0x1FFFFF
_TICKS_PER_SECOND = 10_000_000
_MOST_PROCESSES = 1024

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION"""

    _fields_ = (
        ("user", ctypes.c_int64),
        ("kernel", ctypes.c_int64),
        ("this_period", ctypes.c_int64 * 2),
        ("counts", wintypes.DWORD * 4),
    )


class _ProcessIds(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("ids", ctypes.c_size_t * _MOST_PROCESSES),
    )


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_limits", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("committed_memory", ctypes.c_size_t * 4),
    )


class _Memory(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS"""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("page_faults", wintypes.DWORD),
        ("peak_working_set", ctypes.c_size_t),
        ("others", ctypes.c_size_t * 7),
    )


class Job:
    """Windows kills its processes when the last handle closes, so even if the keeper is killed."""

    def __init__(self, pid: int) -> None:
        """The process should be suspended, or its first children may escape."""
        self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        self.leader = _checked(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, pid))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, *_buffer(limits)))
        _checked(_kernel.AssignProcessToJobObject(self._job, wintypes.HANDLE(self.leader)))

    def cpu_s(self) -> float:
        """Of all its processes, living or dead."""
        times = _Accounting()
        _checked(_kernel.QueryInformationJobObject(self._job, _ACCOUNTING, *_buffer(times), None))
        return (int(times.user) + int(times.kernel)) / _TICKS_PER_SECOND

    def pids(self) -> list[int]:
        found = _ProcessIds()  # when there are too many the call fails, but lists those that fit
        _kernel.QueryInformationJobObject(self._job, _PROCESS_IDS, *_buffer(found), None)
        return list(found.ids[: found.listed])

    def leader_peak_bytes(self) -> int:
        """Known after its exit too. The job's own peak is no use: it counts untouched pages."""
        memory = _Memory()
        _kernel.K32GetProcessMemoryInfo(wintypes.HANDLE(self.leader), *_buffer(memory))
        return int(memory.peak_working_set)

    def kill(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)

    def close(self) -> None:
        _kernel.CloseHandle(wintypes.HANDLE(self.leader))
        _kernel.CloseHandle(self._job)


def _buffer(structure: ctypes.Structure) -> tuple[object, int]:
    return ctypes.byref(structure), ctypes.sizeof(structure)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
