"""Runs a command, and turns whatever goes wrong into a line on stderr and an exit status."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from popzero.cli import parsing
from popzero.errors import UserError, explain
from popzero.process import start_supervisor

_PYTHON = "python" if sys.platform == "win32" else "python3"
_PACKAGES = {"PIL": "Pillow", "yaml": "PyYAML", "jinja2": "Jinja2"}


def execute(words: Sequence[str], script: str | None) -> int:
    """The folder of `script`, judge.py, is the workspace when the current folder is in none."""
    if parsing.command_of(words) == "run":
        start_supervisor.start_early()
    from popzero.cli import console

    prog = f"{_PYTHON} {console.quote(script)}" if script else "popzero"
    console.prepare()
    try:
        status = parsing.parse(words, prog, Path(script).resolve().parent if script else None)()
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `popzero | head`
        _discard_output()
        return 141
    except (UserError, OSError) as error:
        message = explain(error).replace("`popzero ", f"`{prog} ")
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        package = _PACKAGES.get(module, module)
        message = f"this needs {package}; install it with `{_PYTHON} -m pip install {package}`"
        if module in sys.stdlib_module_names:
            message = f"this needs the module {module}, and this Python was built without it"
    try:
        console.fail(message, as_json="--json" in words)
        sys.stdout.flush()
    except OSError:  # the error may be that stdout's disk is full
        _discard_output()
    return 2


def _discard_output() -> None:
    """Python flushes stdout as it exits, and a failure there would change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
