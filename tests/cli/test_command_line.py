"""What all commands share: help, errors and completion."""

import os
import re
import subprocess
import sys

import pytest

from popzero import __version__
from popzero.cli.help import COMMANDS
from support import REPOSITORY, SUM, sums_in


def without_libraries(project, *words):
    argv = [sys.executable, "-I", "-S", REPOSITORY / "judge.py", *words]
    env = project.env | {"POPZERO_BACKEND": "linux"}
    return subprocess.run(argv, cwd=project.root, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example_and_needs_no_library(project, command):
    finished = without_libraries(project, command, "--help")
    assert finished.returncode == 0
    assert f"judge.py {command}" in finished.stdout.partition("examples:")[2]


def test_bench_needs_no_library_until_it_plots(project):
    project.sum_workspace()
    assert without_libraries(project, "bench").returncode == 0
    finished = without_libraries(project, "bench", "--plot", "p.png")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert "pip install matplotlib" in finished.stderr


def test_version(project):
    assert project.popzero("--version").out == f"popzero {__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("be", "bench"),
        ("run su", "sum"),
        ("stress sum/g", "sum/good"),
        ("run --time", "--time-limit"),
    ],
)
def test_completion(project, typed, offered):
    line, reply = f"popzero {typed}", project.home / "reply"
    asking = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    project.sum_workspace().popzero(env=asking | {"_ARGCOMPLETE_STDOUT_FILENAME": str(reply)})
    assert reply.read_text().split() == [offered]


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("stress a.py brute.py", "--against brute.py"),
        ("compare a.py brute.py", "'bench'"),
        ("fuzz a.py", "'stress'"),
        ("run a.py -t 1", "'--time-limit'"),
        ("run a.py tests/1.in", "--case 1"),
        ("bundle a.py -o pipe --force", "not an ordinary file"),
    ],
)
def test_a_natural_mistake_gets_a_useful_hint(project, words, hint):
    project.write({"a.py": SUM, "brute.py": SUM} | sums_in("tests"))
    os.mkfifo(project.root / "pipe")
    assert project.popzero(*words.split()).refused(hint)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_spells_out_the_word_default(project, command):
    shown = project.popzero(command, "--help").out
    assert f"popzero {command}" in shown
    assert not re.search(r"\([\d.]+\)", shown)
