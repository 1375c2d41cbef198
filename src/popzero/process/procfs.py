"""What Linux's /proc says about the keeper's descendants."""

import os
import time

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
PAGES_PER_MIB = (1 << 20) / os.sysconf("SC_PAGE_SIZE")
# An older kernel, a sandbox or WSL 1 may lack these files.
HAS_SCHEDSTAT = os.path.exists("/proc/self/schedstat")
_SMAPS = "smaps_rollup" if os.path.exists("/proc/self/smaps_rollup") else "smaps"

_own_peak = [0.0]
_listed: dict[tuple[int, int, int], list[int]] = {}


class Process:
    def __init__(self, pid: int, stat: bytes) -> None:
        fields = stat.rpartition(b")")[2].split()  # the name before it may hold anything
        self.pid = pid
        self.parent, self.group, self.session = map(int, fields[1:4])
        self.cpu_s = sum(map(int, fields[11:15])) / TICKS_PER_SECOND
        self.resident_mib = int(fields[21]) / PAGES_PER_MIB
        self.clan = self.session  # the session of its eldest ancestor below the keeper


def descendants(since: int | None = None) -> list[Process]:
    """Every process below this one. `since` skips those older than that id, which is cheaper."""
    children: dict[int, list[Process]] = {}
    for pid in _ids(since):
        if stat := _read(f"/proc/{pid}/stat"):
            process = Process(pid, stat)
            children.setdefault(process.parent, []).append(process)
    found = children.pop(os.getpid(), [])
    for process in found:
        for child in children.pop(process.pid, []):
            child.clan = process.clan
            found.append(child)
    return found


def proportional_mib(process: Process) -> float:
    """Resident memory, with each shared page divided among those who share it."""
    if not os.path.exists(f"/proc/self/{_SMAPS}"):
        return process.resident_mib
    return _mib(_read(f"/proc/{process.pid}/{_SMAPS}"), b"\nPss:")


def exceeds_own_peak(mib: float) -> bool:
    """A peak only grows, so it is read again only when the last reading would say yes."""
    if mib > _own_peak[0]:
        _own_peak[0] = _mib(_read("/proc/self/status"), b"\nVmHWM:")
    return mib > _own_peak[0]


def starved_s(pid: int) -> float:
    """The longest that any one of its threads has waited for a core."""
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return 0.0
    figures = [_read(f"/proc/{pid}/task/{thread}/schedstat").split() for thread in threads]
    return max((int(fields[1]) for fields in figures if fields), default=0) / 1e9


def _ids(since: int | None) -> list[int]:
    newest = int(_read("/proc/loadavg").rpartition(b" ")[2] or 0)
    if since is None:
        return _all_ids()
    if since == newest:
        return [newest]
    # Listing /proc is the dearest part of a sample, and needless until a new process appears.
    # It is still done a few times a second, because an id is taken just before it is listed.
    moment = since, newest, int(time.monotonic() * 5)
    if moment not in _listed:
        _listed.clear()
        _listed[moment] = _between(_all_ids(), since, newest)
    return _listed[moment]


def _all_ids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def _between(ids: list[int], since: int, newest: int) -> list[int]:
    if since < newest:
        return [pid for pid in ids if since <= pid <= newest]
    return [pid for pid in ids if pid >= since or pid <= newest]  # the ids have wrapped around


def _mib(text: bytes, label: bytes) -> float:
    return sum(int(rest.split(maxsplit=1)[0]) for rest in text.split(label)[1:]) / 1024


def _read(path: str) -> bytes:
    """The file's content, or nothing if its process has just gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
