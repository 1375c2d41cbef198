"""A full disk or an inherited limit is never the solution's fault."""

import resource
import subprocess

import pytest

from support import needs

MIB = 1 << 20
RECURSION = """
    #include <stdio.h>
    int down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 3; }
    int main() { printf("%d", down(40000)); }
"""
HUNGRY = {
    "-v": (resource.RLIMIT_AS, 400 * MIB, "a.py", "big = bytes(500 << 20); print(3)"),
    "-f": (resource.RLIMIT_FSIZE, MIB, "a.py", "print(3, ' ' * (2 << 20))"),
    "-t": (
        resource.RLIMIT_CPU,
        1,
        "a.py",
        "import time\nwhile time.process_time() < 1.2: pass\nprint(3)",
    ),
    "-s": (resource.RLIMIT_STACK, 8 * MIB, "a.c", RECURSION),
}


def verdict_under(project, kind, limits, *flags):
    finished = project.popzero(
        "--json", *flags, preexec_fn=lambda: resource.setrlimit(kind, limits)
    )
    case = finished.json["solutions"][0]["cases"][0]
    return case["verdict"], case["message"]


@needs("gcc")
@pytest.mark.parametrize("option", HUNGRY)
def test_an_inherited_limit(project, option):
    kind, limit, name, source = HUNGRY[option]
    project.write({name: source, "1.in": "", "1.out": "3"})
    verdict, message = verdict_under(project, kind, (limit, limit), "--changed")
    assert (verdict, f"ulimit {option}" in message) == ("JE", True)
    assert verdict_under(project, kind, (limit, resource.RLIM_INFINITY), "--changed")[0] == "AC"


def test_a_real_crash_under_a_limit_is_still_the_solutions(project):
    project.write({"a.py": "1 / 0", "1.in": "", "1.out": "3"})
    assert verdict_under(project, resource.RLIMIT_AS, (400 * MIB, 400 * MIB))[0] == "RE"


@pytest.fixture
def small_disk(project):
    (folder := project.home / "small").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    yield {"TMPDIR": str(folder)}
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk(project, small_disk):
    ignores_errors = "import os\ntry: os.write(1, b'3' * (2 << 20))\nexcept OSError: pass"
    project.write({"a.py": ignores_errors, "1.in": "", "1.out": "3" * (2 * MIB) + "\n"})
    assert project.verdicts("--changed", env=small_disk) == {"a.py": {"1": "JE"}}
    assert project.verdicts("--changed") == {"a.py": {"1": "AC"}}
    assert project.write({"a.py": "print(4)"}).verdicts(env=small_disk) == {"a.py": {"1": "WA"}}
