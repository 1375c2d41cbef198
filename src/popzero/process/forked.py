"""The life of a fork server's child: it starts and ends as a fresh interpreter would."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, which is slow
import atexit
import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

_FLUSH_FAILED = 120  # the interpreter's own status for this
_ENCODING, _ERRORS = sys.stdout.encoding, sys.stdout.errors


def become(
    code: CodeType, folders: str, argv: list[str], streams: tuple[int, int, int]
) -> NoReturn:
    """Do what guest/launch.py does. Never returns, because the callers are the keeper's code."""
    status = 1
    try:
        _leave_the_keeper(streams)
        inherited = len(sys.modules)  # a count, because touching their names would copy pages
        _open_streams()
        sys.path += [os.path.dirname(os.path.realpath(argv[0])), *folders.split(os.pathsep)]
        sys.argv = argv
        sys.dont_write_bytecode = True
        status = _run(code)
        if not _shut_down(inherited):
            status = _FLUSH_FAILED
    finally:
        os._exit(status)


def _leave_the_keeper(streams: tuple[int, int, int]) -> None:
    os.setsid()
    gc.freeze()  # collecting the keeper's objects would copy all its pages
    _signal.set_wakeup_fd(-1)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    for number in (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGCHLD):
        _signal.signal(number, _signal.SIG_DFL)
    for target, fd in enumerate(streams):
        os.dup2(fd, target)
    # Some builds of Python close a range one number at a time, and the limit may be a billion.
    os.closerange(len(streams), max(map(int, os.listdir("/proc/self/fd"))) + 1)


def _open_streams() -> None:
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        is_stderr = name == "stderr"
        stream = io.TextIOWrapper(
            open(fd, "wb" if fd else "rb", closefd=False),  # noqa: SIM115
            _ENCODING,
            "backslashreplace" if is_stderr else _ERRORS,
            newline="\n",
            line_buffering=is_stderr,
        )
        vars(stream)["mode"] = "w" if fd else "r"
        vars(sys).update({name: stream, f"__{name}__": stream})


def _run(code: CodeType) -> int:
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__file__=code.co_filename, __builtins__=sys.modules["builtins"])
    try:
        exec(code, vars(main))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def _shut_down(inherited: int) -> bool:
    """The interpreter's last steps, in its order. False if the output could not be flushed.

    Its own version also takes every inherited module apart, which costs more than a whole run.
    """
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flushed = _flush()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    while len(sys.modules) > inherited:
        sys.modules.popitem()
    sys.modules.pop("__main__", None)
    gc.collect()  # files that were left open write what they hold
    _flush()
    return flushed


def _flush() -> bool:
    try:
        for stream in (sys.stderr, sys.stdout):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True
