"""`bench` against a solution's past, with other compiler flags, and by counting instructions."""

import os
import subprocess

import pytest

from bench.test_bench import QUICKLY, taking, variants
from support import SUM, needs, sums_in

pytestmark = needs("git")
AGAINST = "bench", "--against", "HEAD", *QUICKLY
# It spins for a set number of steps, which the macro STEPS may change.
LOOP = """#include <stdio.h>
#ifndef STEPS
#define STEPS %d
#endif
int main() { for (volatile long step = 0; step < STEPS; step++); puts("3"); }
"""


def commit(project, subject="first"):
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in (["init"], ["add", "--all"], [*author, "commit", "-m", subject]):
        subprocess.run(["git", *command], cwd=project.root, check=True, capture_output=True)


@pytest.fixture
def sums(project):
    return project.write(sums_in("cases/sum") | {".gitignore": ".popzero"})


def test_against_a_revision_follows_libraries(sums):
    sums.write({"pyproject.toml": "tool.popzero.libraries = ['lib']", "lib/work.py": taking(0.05)})
    commit(sums.write({"solutions/sum/good.py": "import work\n" + SUM}))
    screen = sums.write({"solutions/sum/new.py": SUM}).popzero(*AGAINST).out
    assert screen.splitlines() == [
        "sum/good is unchanged since HEAD",
        "sum/new did not exist at HEAD",
    ]
    slower = sums.write({"lib/work.py": taking(0.1)}).popzero(*AGAINST)
    assert (slower.status, "SLOWER than at HEAD" in slower.out) == (1, True)
    assert "too close" not in slower.out
    assert sums.popzero(*AGAINST, "--threshold", "300").status == 0
    assert sums.write({"lib/work.py": ""}).popzero(*AGAINST).status == 0
    assert sums.popzero("bench", "--against", "nowhere").refused("no revision 'nowhere'")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_renamed_solution_is_compared_with_its_past(sums, is_committed):
    padding = "".join(f"# line {number}\n" for number in range(20))
    commit(sums.write({"solutions/sum/old.py": padding + taking(0.03) + SUM}))
    (sums.root / "solutions/sum/old.py").unlink()
    sums.write({"solutions/sum/new.py": padding + taking(0.12) + SUM})
    if is_committed:
        commit(sums)
    finished = sums.popzero("bench", "--against", "HEAD~" if is_committed else "HEAD", *QUICKLY)
    assert finished.status == 1 and "SLOWER" in finished.out


@needs("gcc")
def test_the_past_is_built_with_the_flags_of_its_time(sums):
    commit(sums.write({"solutions/sum/a.c": LOOP % 1000, "pyproject.toml": ""}))
    command = "gcc -DSTEPS=50000000 -o {binary} {source}"
    sums.write({"pyproject.toml": f"tool.popzero.languages.c.compile = '{command}'"})
    finished = sums.popzero(*AGAINST)
    assert finished.status == 1 and "SLOWER" in finished.out


def test_memory_is_a_gate_only_when_asked_for_and_on_any_case(sums):
    source = "a, b = map(int, input().split())\nheld = b'x' * (%d << 20) * (a == 2)\n"
    source += "import time\nwhile time.process_time() < 0.15 * (a == 1): pass\nprint(a + b)"
    commit(sums.write(sums_in("cases/sum", "1", "2") | {"solutions/sum/a.py": source % 10}))
    sums.write({"solutions/sum/a.py": source % 20})
    lenient = *AGAINST, "--threshold", 900
    assert sums.popzero(*lenient).status == 0
    finished = sums.popzero(*lenient, "--memory-threshold", 20)
    assert finished.status == 1 and "MORE MEMORY than at HEAD" in finished.out
    assert sums.popzero(*lenient, "--memory-threshold", 200).status == 0


def test_one_solution_across_its_last_commits(sums):
    for subject, seconds in (("oldest", 0), ("slow", 0.12), ("tuned", 0.04)):
        commit(sums.write({"solutions/sum/a.py": taking(seconds) + SUM}), subject)
    commit(sums.write({"notes.txt": ""}), "unrelated")
    sums.write({"solutions/sum/a.py": "print(3 + 0)\n" + taking(0.08)})
    finished = sums.popzero("bench", "--last", 2, "--plot", "p.svg", *QUICKLY)
    rows = [line.split() for line in finished.out.splitlines()[2:5]]
    assert [row[1] for row in rows] == ["slow", "tuned", "committed"]
    assert [row[-3] for row in rows[1:]] == ["faster", "slower"]
    assert finished.status == 0 and (sums.root / "p.svg").exists()


@needs("gcc")
def test_compiler_flags_side_by_side(sums):
    sums.write({"solutions/sum/a.c": LOOP % 1000})
    flags = "--flags=-DSTEPS=50000000 -O1", "--flags="
    found = variants(sums.popzero("bench", *flags, "--json", *QUICKLY))
    assert list(found) == ["a.c [no extra flags]", "a.c [-DSTEPS=50000000 -O1]"]
    assert [one["tied"] for one in found.values()] == [True, False]


@needs("gcc")
@needs("valgrind")
def test_instructions_show_one_percent(sums):
    commit(sums.write({"solutions/sum/a.c": LOOP % 5_000_000}))
    sums.write({"solutions/sum/a.c": LOOP % 5_050_000})
    gate = *AGAINST, "--metric", "instructions", "--threshold"
    finished = sums.popzero(*gate, 0.5)
    assert finished.status == 1 and "1.0% more instructions" in finished.words
    assert "instructions are not time" in finished.out
    passed = sums.popzero(*gate, 1.5, "--json")
    then, now = (one["instructions"] for one in variants(passed).values())
    assert passed.status == 0 and 3 * 50_000 < now - then < 10 * 50_000
    assert passed.json["changes"][0]["ratio"] == pytest.approx(now / then)


def test_hardware_counters_come_first_and_a_missing_tool_is_named(sums):
    sums.write({"solutions/sum/a.py": SUM})
    command = "bench", "--metric", "instructions", "--json"
    # It prints what perf does on a processor with two kinds of core.
    perf = """\
        #!/bin/sh
        out=${5#-o}
        shift 6
        echo "700,,cpu_core/instructions/u,9,100.00,," > "$out"
        echo "%s,,cpu_atom/instructions/u,9,100.00,," >> "$out"
        exec "$@"
    """
    tools = {"PATH": str(sums.root / "bin")}
    assert sums.popzero(*command, env=tools).refused("install Valgrind")
    tools["PATH"] += os.pathsep + os.environ["PATH"]
    for other, total in (("50", 750), ("<not counted>", 700)):
        finished = sums.executable({"bin/perf": perf % other}).popzero(*command, env=tools)
        assert variants(finished)["a.py"]["instructions"] == total
