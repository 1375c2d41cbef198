"""bits/stdc++.h is precompiled in the background, and that changes nothing but the time."""

import pytest

from support import Project, eventually, needs

pytestmark = [needs("g++"), pytest.mark.slow]
SOURCE = "#include <bits/stdc++.h>\nint main() { std::cout << N; }\n"


def headers(project):
    folder = project.home / ".cache/popzero/headers"
    return [] if any(folder.glob("*.started")) else list(folder.glob("*/bits/*.gch"))


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("precompiled"))
    del project.env["POPZERO_PRECOMPILE"]
    assert project.judge(SOURCE.replace("N", "3"), name="a.cpp")["verdict"] == "AC"
    assert eventually(lambda: headers(project), seconds=100)
    return project


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("// a comment\n#define N 3\n" + SOURCE, "AC"),
        ("#include <bits/stdc++.h>\n#define N 4\n" + SOURCE, "WA"),
        ("#define NDEBUG\n" + SOURCE.replace("N;", "3; assert(0);"), "AC"),
        (SOURCE, "CE"),
        ("int main() { std::cout << 3; }", "CE"),
    ],
    ids=["plain", "twice", "macro_that_matters", "error", "not_included"],
)
def test_the_same_programs_compile(real, source, verdict):
    assert real.judge(source, name="a.cpp")["verdict"] == verdict


def test_it_is_looked_up_and_a_damaged_one_is_not_the_solutions_fault(real):
    """These are one test, because the first half cannot come after the second."""
    (gch,) = headers(real)
    manifest = next(gch.parents[2].glob("*.manifest"))
    before = manifest.stat().st_mtime_ns
    assert real.judge(SOURCE.replace("N", "1 + 2"), name="a.cpp")["verdict"] == "AC"
    assert manifest.stat().st_mtime_ns > before

    (gch.parents[2] / f"{gch.parents[1].name.partition('.')[0]}.started").touch()  # make no other
    with gch.open("r+b") as file:
        file.truncate(1 << 20)
    assert real.judge(SOURCE.replace("N", "4 - 1"), name="a.cpp")["verdict"] == "AC"
