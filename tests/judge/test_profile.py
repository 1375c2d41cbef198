"""`run --profile`."""

import pytest

from support import REPOSITORY

LOOK_UP = """
import threading
def key(n):
    return n
def main():
    seen = []
    for n in range({count}):
        if key(n) not in seen:
            seen.append(n)
    print(3)
threading.Thread(target=main).start()
"""


def hottest(project, *arguments, **options):
    (profile,) = project.popzero("run", *arguments, "--profile", "--json", **options).json[
        "profiles"
    ]
    return profile["lines"][0]["text"]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (LOOK_UP.format(count=4000), "if key(n) not in seen:"),
        (LOOK_UP.format(count=60000), "if key(n) not in seen:"),
        ("n = 10**9\nprint(sum(range(n)))", "print(sum(range(n)))"),
        ("import os\nsum(range(3 * 10**6))\nos._exit(0)", "sum(range(3 * 10**6))"),
    ],
    ids=["in_time", "over_the_limit", "stuck_in_one_call", "exits_abruptly"],
)
def test_the_slow_line_is_named(project, source, line):
    project.write({"a.py": source, "tests/1.in": "", "tests/1.out": "3"})
    assert hottest(project, "a.py", "--time-limit", "0.2") == line


def test_the_textbook_puzzle_solver_spends_its_time_looking_in_lists(project):
    picked = "sliding_puzzle/textbook", "--case", "sample_1"
    assert " in " in hottest(project, *picked, cwd=REPOSITORY)


def test_the_screen(project):
    project.write(
        {"a.py": "total = sum(range(10**7))", "b": "#!/bin/sh", "tests/1.in": "", "tests/1.out": ""}
    )
    (project.root / "b").chmod(0o755)
    screen = project.popzero("run", "a.py", "b", "--profile").out
    assert "a.py:1  total = sum" in screen
    assert "b: --profile needs a Python" in screen
