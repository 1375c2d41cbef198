"""What is sent behaves as what was judged, and holds nothing private."""

import os
import subprocess
import sys

import pytest

from support import SUM, needs, sums_in

URL = "https://atcoder.jp/contests/abc1/tasks/abc1_a"


def output_of_cpp(project, text):
    source, binary = project.home / "sent.cpp", project.home / "sent"
    source.write_text(text)
    subprocess.run(["g++", source, "-o", binary], check=True)
    return subprocess.run(binary, capture_output=True, text=True).stdout


@needs("g++")
@pytest.mark.parametrize(
    "condition", ["ifdef LOCAL", "ifndef ONLINE_JUDGE", "ifdef MY_PC", "if __APPLE__ || LOCAL"]
)
def test_a_header_of_local_builds_is_left_out(project, condition):
    (project.home / "debug.h").write_text("// private notes\n")
    include = f'#{condition}\n#include "{project.home}/debug.h"\n#endif\n'
    project.write({"a.cpp": include + '#include <cstdio>\nint main() { puts("3"); }'})
    sent = project.popzero("bundle").out
    assert ("private" in sent, str(project.home) in sent) == (False, False)
    assert output_of_cpp(project, sent) == "3\n"


@needs("g++")
def test_an_unused_header_leaves_its_includes(project):
    header = "#pragma once\n#if __cplusplus > 1\n#include <math.h>\n#endif\nstruct Point {};\n"
    main = '#include <cstdlib>\n#include <cstdio>\n#include "geo.h"\n'
    project.write({"geo.h": header, "a.cpp": main + 'int main() { printf("%g", 1. * abs(-1.5)); }'})
    sent = project.popzero("bundle", "--small").out
    assert ("Point" in sent, output_of_cpp(project, sent)) == (False, "1.5")


def test_a_folder_on_sys_path_is_not_named(project):
    (project.home / "lib").mkdir()
    (project.home / "lib/mine.py").write_text("N = 3")
    source = f"import sys\nsys.path.append('{project.home}/lib')\nimport mine\nprint(mine.N)"
    sent = project.write({"a.py": source}).popzero("bundle").out
    assert str(project.home) not in sent
    assert subprocess.check_output([sys.executable, "-c", sent], cwd="/") == b"3\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("print(__import__('my' + 'lib').N)", "a.py:1 picks a module"),
        ("exec(open('mylib.py').read())\nprint(N)", "a.py:1 picks a module"),
        ("print(open('ROOT/table.txt').read())", "table.txt"),
        ("import os\nprint(open(os.path.dirname(__file__) + '/table.txt').read())", "table.txt"),
        (
            "import pathlib\nfile = pathlib.Path(__file__).parent / 'table.txt'\n"
            "print(file.read_text() if file.exists() else 4)",
            "table.txt",
        ),
    ],
)
def test_what_needs_this_machine_is_refused(project, source, cause):
    project.write({"a.py": source.replace("ROOT", str(project.root)), "mylib.py": "N = 3"})
    project.write({"table.txt": "3"} | sums_in(".", "a1"))
    assert project.popzero("bundle", "a.py").refused(cause)
    finished = project.popzero("submit", "a.py", "--dry-run", "--url", URL)
    assert (finished.status, cause in finished.err) == (1, True)


@pytest.mark.parametrize("name", ["naive", "slow", "a_brute", "bf"])
def test_no_command_picks_a_brute_force(project, name):
    project.sum_workspace().write({f"solutions/sum/{name}.py": f"{SUM}# brute"})
    os.utime(project.root / "solutions/sum/good.py", (1, 1))
    assert project.popzero("bundle").out == project.popzero("bundle", "sum").out == SUM
    (project.root / "solutions/sum/good.py").unlink()
    assert project.popzero("bundle").refused("is a brute force")


def test_deep_includes_are_refused(project):
    project.write({f"h{n}.h": f'#include "h{n + 1}.h"\n' for n in range(400)} | {"h400.h": ""})
    assert project.write({"a.c": '#include "h0.h"'}).popzero("bundle").refused("limit of 200")


@needs("g++")
@pytest.mark.parametrize(
    "line",
    [
        '#include "/home/alice/cp/debug.h"',
        '#include "C:/Users/alice/debug.h"',
        'FILE *in = freopen("/home/alice/in.txt", "r", stdin);',
    ],
)
def test_a_path_of_another_machine_is_not_sent(project, line):
    source = f'#include <cstdio>\n#ifdef MY_PC\n{line}\n#endif\nint main() {{ puts("3"); }}'
    sent = project.write({"a.cpp": source}).popzero("bundle").out
    assert ("alice" in sent, output_of_cpp(project, sent)) == (False, "3\n")


def test_a_word_that_looks_like_a_path_is_sent(project):
    source = "print(input() in ('/home', '/home/alice/notes'))\n"
    assert project.write({"a.py": source}).popzero("bundle").out == source
