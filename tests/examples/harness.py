"""Load or run the programs of the shipped problems. Paths are relative to the checkout."""

import contextlib
import difflib
import functools
import importlib.util
import io
import subprocess
import sys
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def load(path):
    """Import a program under a name of its own, since every problem has a fast.py."""
    name = "shipped_" + "_".join(Path(path).with_suffix("").parts)
    spec = importlib.util.spec_from_file_location(name, ROOT / path)
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module  # dataclasses look their module up while it loads
    spec.loader.exec_module(module)
    return module


def run(path, *args, stdin=""):
    """Run a program as a real process. Takes text or bytes; stdout and stderr are text."""
    command = [sys.executable, "-I", "-S", ROOT / path, *map(str, args)]
    done = subprocess.run(command, input=as_bytes(stdin), capture_output=True, timeout=60)
    return subprocess.CompletedProcess(
        command, done.returncode, done.stdout.decode(), done.stderr.decode()
    )


def call(path, *args, stdin=""):
    """Like run, but call the program's main() in this process: for thousands of tiny inputs."""
    main = load(path).main
    command = [str(path), *map(str, args)]
    source = io.TextIOWrapper(io.BytesIO(as_bytes(stdin)), encoding="utf-8")
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n", write_through=True)
    err = io.StringIO()
    with (
        mock.patch.object(sys, "argv", command),
        mock.patch.object(sys, "stdin", source),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            status = main() or 0
        except SystemExit as stop:
            status = stop.code or 0
    if isinstance(status, str):
        err.write(status + "\n")
        status = 1
    return subprocess.CompletedProcess(
        command, status, out.buffer.getvalue().decode(), err.getvalue()
    )


def check(problem, folder, given, output, answer, using=run):
    """Hand a problem's checker its three files, written into `folder`."""
    files = {folder / "input": given, folder / "output": output, folder / "answer": answer}
    for file, content in files.items():
        file.write_bytes(as_bytes(content))
    return using(f"cases/{problem}/check.py", *files)


def committed_cases(problem):
    """Map the name of each committed case to its (input, answer)."""
    files = sorted((ROOT / "cases" / problem).glob("*.in"))
    assert files, f"{problem} has no committed cases"
    return {file.stem: (file.read_text(), file.with_suffix(".out").read_text()) for file in files}


def changed_lines(before, after):
    """The diff between the code of two programs, as "- old" and "+ new" without indentation."""
    old, new = ((ROOT / path).read_text().split('"""', 2)[2] for path in (before, after))
    diff = difflib.ndiff(old.splitlines(), new.splitlines())
    return [
        f"{line[0]} {line[1:].strip()}" for line in diff if line[0] in "+-" and line[1:].strip()
    ]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content
