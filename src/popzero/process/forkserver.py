"""A keeper that starts Python programs by forking itself, which skips the interpreter's start-up.

Limits, accounting and killing are the ordinary keeper's. All its children share one hash seed,
and their timings leave out start-up, so it serves searches and never decides a verdict.
"""

from __future__ import annotations

import os
import sys

from popzero.process import forked, keeper, unix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import CodeType

_LAUNCHER = [sys.executable, os.path.join(os.path.dirname(__file__), "guest", "launch.py")]
# Importing these once for all children is safe: `random` seeds itself again after a fork, and
# the others keep nothing that depends on the process, its folder or its streams.
_SHAREABLE = frozenset(
    {"argparse", "array", "bisect", "collections", "contextlib", "copy", "dataclasses", "decimal"}
    | {"enum", "fractions", "functools", "heapq", "itertools", "json", "math", "operator"}
    | {"pathlib", "random", "re", "statistics", "string", "threading", "typing"}
)

_spawn_cold = unix.spawn
_compiled: dict[tuple[str, int, int], CodeType | None] = {}


def serve(scratch: str) -> None:
    unix.spawn = _spawn
    keeper.serve(scratch)


def _spawn(
    argv: list[str],
    streams: tuple[int, int, int],
    environment: Mapping[bytes, bytes] = unix.ENVIRONMENT,
) -> int:
    can_fork = argv[:2] == _LAUNCHER and environment is unix.ENVIRONMENT
    code = _code_of(argv[3]) if can_fork else None
    if code is None:
        return _spawn_cold(argv, streams, environment)
    return os.fork() or forked.become(code, argv[2], argv[3:], streams)


def _code_of(path: str) -> CodeType | None:
    """None if it has stopped compiling: a cold run will say why."""
    status = os.stat(path)
    version = path, status.st_mtime_ns, status.st_size
    if version not in _compiled:
        _compiled[version] = _load(path)
    return _compiled[version]


def _load(path: str) -> CodeType | None:
    stderr, sys.stderr = sys.stderr, None  # a program's SyntaxWarning is not our own error
    try:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    finally:
        sys.stderr = stderr
    for name in _SHAREABLE.intersection(name.partition(".")[0] for name in code.co_names):
        __import__(name)
    return code
