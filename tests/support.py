"""A throw-away folder in which tests use popzero as a user does: through its command line."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

REPOSITORY = Path(__file__).parents[1]
SUM = "print(sum(map(int, input().split())))\n"


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def eventually(condition, seconds=20):
    """Wait for something that another process does."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """Stdout with its wrapping undone."""
        return " ".join(self.out.split())

    def refused(self, *phrases):
        """Assert status 2, with a short error that holds these phrases."""
        assert self.status == 2, self.out + self.err
        lines = [line for line in self.err.splitlines() if not line.startswith("using ")]
        assert 1 <= len(lines) <= 2, self.err
        for phrase in phrases:
            assert phrase in self.err
        return True


class Project:
    def __init__(self, folder):
        self.root = folder / "work"
        self.home = folder / "home"
        self.root.mkdir()
        self.home.mkdir()
        dropped = ("PYTHON", "PYTEST", "GITHUB_")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(dropped)}
        self.env = inherited | {
            "PYTHONPATH": str(REPOSITORY / "src"),
            "HOME": str(self.home),
            "XDG_CACHE_HOME": str(self.home / ".cache"),
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "COLUMNS": "120",
            "POPZERO_PRECOMPILE": "0",
        }
        for variable, default in (("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")):
            self.env.setdefault(variable, str(Path.home() / default))

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).encode() if is_text else content)
        return self

    def sum_workspace(self):
        """A workspace with the problem `sum`, two cases and a correct solution, good.py."""
        cases = {"1.in": "1 2\n", "1.out": "3\n", "2.in": "20 22\n", "2.out": "42\n"}
        self.write({f"cases/sum/{name}": text for name, text in cases.items()})
        return self.write({"solutions/sum/good.py": SUM})

    def start(self, *arguments, module="popzero", env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.root} | options
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, arguments)],
            env=self.env | (env or {}),
            encoding="utf-8",
            **options,
        )

    def popzero(self, *arguments, stdin="", **options):
        with self.start(*arguments, stdin=subprocess.PIPE, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=110)
            finally:
                process.kill()
        assert "Traceback (most recent call last)" not in err, err
        return Finished(process.returncode, out, err)

    def pytest(self, *arguments):
        return self.popzero("-p", "popzero.plugin", *arguments, module="pytest")

    def verdicts(self, *arguments, **options):
        """Run, and return {"good.py": {"1": "AC"}}."""
        finished = self.popzero("run", "--json", *arguments, **options)
        assert "solutions" in finished.json, finished.err
        return {
            one["solution"]: {case["case"]: case["verdict"] for case in one["cases"]}
            for one in finished.json["solutions"]
        }

    def executable(self, files):
        self.write(files)
        for name in files:
            (self.root / name).chmod(0o755)
        return self

    def judge(self, source, *flags, input="1 2\n", answer="3\n", name="a.py"):
        """Judge one loose file on one case, and return that case's JSON."""
        self.write({name: source, "tests/1.in": input, "tests/1.out": answer})
        finished = self.popzero("run", name, "--cases", "tests", "--json", *flags)
        assert "solutions" in finished.json, finished.err
        return finished.json["solutions"][0]["cases"][0]


def recording_pid(log):
    """A line of Python that adds its process's id to a file."""
    return f"print(__import__('os').getpid(), file=open({str(log)!r}, 'a'), flush=True)"


def recorded(log):
    return [int(word) for word in log.read_text().split()] if log.exists() else []


def survivors(log):
    return [pid for pid in recorded(log) if _is_alive(pid)]


def _is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


NO_SETSID = """
import os
def refuse(*arguments, real=os.posix_spawn, **options):
    if options.get("setsid"):
        raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
    return real(*arguments, **options)
os.posix_spawn = refuse
"""


def patch_supervisors(project, code):
    """Runs `code` first in each supervisor, to imitate a system that lacks something."""
    folder = project.home / "patch"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(f"""
import subprocess
def start(self, argv, real=subprocess.Popen.__init__, **options):
    argv = [{textwrap.dedent(code)!r} + "\\n" + w if "import serve" in w else w for w in argv]
    real(self, argv, **options)
subprocess.Popen.__init__ = start
""")
    project.env["PYTHONPATH"] += f"{os.pathsep}{folder}"


def sums_in(folder, *names, answer="out"):
    """Cases that SUM passes, under these names."""
    files = {}
    for number, name in enumerate(names or ["1"], 1):
        files |= {f"{name}.in": f"{number} 2\n", f"{name}.{answer}": f"{number + 2}\n"}
    return {os.path.normpath(f"{folder}/{name}"): text for name, text in files.items()}


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
