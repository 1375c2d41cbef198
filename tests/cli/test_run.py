"""`run`: targets, expectations, exit statuses, and what the screen shows."""

import os
import pty
import re
import shlex
import subprocess
import sys

import pytest

from support import REPOSITORY, SUM

SLOW_ON_2 = "import time\nif input() != '1 2':\n    while time.process_time() < 8: pass\n"


@pytest.fixture
def sums(project):
    return project.sum_workspace()


def expecting(project, source, verdicts, *flags):
    settings = f"time_limit = 0.3\n[expect]\n'other.py' = {verdicts}"
    project.write({"solutions/sum/other.py": source, "cases/sum/problem.toml": settings})
    finished = project.popzero("sum/other", "--json", *flags)
    (solution,) = finished.json["solutions"]
    assert finished.json["ok"] == (finished.status == 0)
    return finished.status, solution["verdict"], [case["verdict"] for case in solution["cases"]]


def test_the_json_document(sums):
    finished = sums.popzero("--json")
    document = finished.json
    for case in document["solutions"][0]["cases"]:
        assert min(case.pop(key) for key in ("cpu_s", "wall_s", "memory_mib")) > 0
        assert case.pop("memory_is_upper_bound") in (True, False)
    cases = [{"case": name, "verdict": "AC", "message": "", "cached": False} for name in "12"]
    solution = {"problem": "sum", "solution": "good.py", "verdict": "AC", "expected": ["AC"]}
    solution |= {"path": "solutions/sum/good.py", "ok": True, "time_limit": 2}
    assert document == {"format": 1, "ok": True, "solutions": [solution | {"cases": cases}]}
    assert (finished.status, finished.err) == (0, "")


@pytest.mark.parametrize(
    "target",
    ["sum", "sum/good", "sum/good.py", "solutions/sum/", "cases/sum", "solutions/sum/good.py", "."],
)
def test_targets(sums, target):
    assert [one["solution"] for one in sums.popzero(target, "--json").json["solutions"]] == [
        "good.py"
    ]


def test_the_workspace_is_found_from_a_folder_inside_it(sums):
    for target in ("good.py", "good"):
        assert sums.popzero(target, cwd=sums.root / "solutions/sum").status == 0


def test_judge_py_falls_back_on_its_own_folder_and_needs_no_library(project):
    argv = [
        sys.executable,
        "-I",
        "-S",
        REPOSITORY / "judge.py",
        "red_knight/fast",
        "--case",
        "sample*",
    ]
    env = project.env | {"POPZERO_BACKEND": "linux"}
    finished = subprocess.run(argv, cwd=project.root, env=env, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")


def test_loose_files_of_one_name_are_told_apart(sums):
    sums.write({"a/x.py": SUM, "b/x.py": "print(0)"})
    found = sums.popzero("a/x.py", "b/x.py", "--cases", "cases/sum", "--json").json["solutions"]
    assert [(one["solution"], one["verdict"]) for one in found] == [
        ("a/x.py", "AC"),
        ("b/x.py", "WA"),
    ]


def test_other_cases_keep_the_problems_checker(sums):
    check = "import sys; exit(open(sys.argv[2]).read() != '2\\n')"
    sums.write({"more/1.in": "1 1", "more/1.out": "anything", "cases/sum/check.py": check})
    (solution,) = sums.popzero("sum", "--cases", "more", "--json").json["solutions"]
    assert [case["verdict"] for case in solution["cases"]] == ["AC"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("sun", "did you mean 'sum'"),
        ("bnech", "did you mean 'bench'"),
        ("sum/god", "did you mean 'good'"),
        ("missing.py", "no file 'missing.py'"),
        ("sum --case 3", "no case '3'"),
        ("sum --cases nowhere", "no folder 'nowhere'"),
        ("sum --cases solutions", "no cases in solutions"),
        ("--timelimit 1", "did you mean '--time-limit'"),
        ("--tolerance 1e6", "such as 1e-6"),
        ("--time-limit -1", "--time-limit"),
        ("--compare line", "did you mean 'lines'"),
        ("-j 0", "whole number"),
        ("sum --scale", "it belongs to bench"),
        ("test sum", "did you mean 'run'"),
        ("run good", "a variant is written sum/good"),
        ("bench sum --against sum/good", "takes a git revision"),
    ],
)
def test_mistakes_on_the_command_line(sums, words, complaint):
    assert sums.popzero(*words.split()).refused(complaint)


def test_nothing_to_run_is_status_2(project):
    assert project.popzero().refused("no workspace")
    project.write({"solutions/.keep": "", "cases/.keep": ""})
    finished = project.popzero("--json")
    assert finished.refused("nothing to run")
    assert finished.json["ok"] is False


def test_a_problem_without_cases_is_not_a_success(sums):
    finished = sums.write({"solutions/empty/a.py": SUM}).popzero()
    assert finished.status == 1
    assert "no cases in cases/empty" in finished.out


def test_an_expected_failure_is_quiet(sums):
    assert expecting(sums, "print(3)", ["WA"]) == (0, "WA", ["AC", "WA"])
    finished = sums.popzero()
    assert (finished.status, "rerun" in finished.out) == (0, False)


def test_an_expected_failure_that_passes_is_reported(sums):
    assert expecting(sums, SUM, ["WA"]) == (1, "AC", ["AC", "AC"])
    assert "expected WA, but it passed every case" in sums.popzero().words
    assert expecting(sums, "print(3)", ["WA"], "--case", "1") == (0, "AC", ["AC"])


def test_an_expected_limit_stops_the_variant_unless_all(sums):
    sums.write({"cases/sum/3.in": "1 2", "cases/sum/3.out": "3"})
    source = SLOW_ON_2 + "print(3)"
    assert expecting(sums, source, ["TLE"]) == (0, "TLE", ["AC", "TLE", "SKIPPED"])
    assert expecting(sums, source, ["TLE"], "--all") == (0, "TLE", ["AC", "TLE", "AC"])


def test_an_expected_limit_does_not_excuse_a_wrong_answer(sums):
    assert expecting(sums, SLOW_ON_2 + "print(0)", ["TLE"]) == (1, "WA", ["WA", "TLE"])


def test_the_worst_case_gives_the_verdict(sums):
    assert expecting(sums, SLOW_ON_2 + "exit(1)", ["AC"]) == (1, "TLE", ["RE", "TLE"])
    assert expecting(sums, "exit(input() != '1 2')", ["AC"]) == (1, "RE", ["WA", "RE"])


def test_a_failure_shows_the_place_and_a_command_that_repeats_it(project):
    source = "import os\nfor n in range(20000): print(n, n + (n == 12344))\nos.write(2, b'oops')"
    project.judge(source, input="the input", answer="".join(f"{n} {n}\n" for n in range(20000)))
    finished = project.popzero("a.py", "--cases", "tests", "--time-limit", "3")
    for part in (
        "line 12345, token 2: expected '12344', found '12345'",
        "12344 | 12343 12343",
        "the input",
        "oops",
    ):
        assert part in finished.out
    assert len(finished.out.splitlines()) < 35
    rerun = shlex.split(re.search("rerun: popzero (.*)", finished.out)[1])
    assert rerun == ["run", "a.py", "--case", "1", "--cases", "tests", "--time-limit", "3"]
    assert project.popzero(*rerun).status == 1


def test_output_is_shown_as_text(project):
    project.judge(
        r"import os; os.write(1, b'\x1b[2J\xff'); os.write(2, b'\x1b]0;x\x07\xc2\x9b'); exit(1)"
    )
    project.write({"tests/\x1b[1m.in": "", "tests/\x1b[1m.out": ""})
    screen = project.popzero("a.py").out
    assert r"\x1b[2J\xff" in screen
    assert screen.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def f(): f()\nf()", "setrecursionlimit"),
        ("input(); input()", "past the end of the input"),
        ("import sys\ninput(); int(sys.stdin.readline())", "past the end of the input"),
        ("import time\nwhile time.process_time() < 0.83: pass\nprint(3)", "% of the time limit"),
        ("held = b'x' * (78 << 20)\nprint(3)", "% of the memory limit"),
    ],
)
def test_advice(project, source, advice):
    assert advice in project.judge(source, "--time-limit", "1", "--memory-limit", "100")["message"]


def test_a_traceback_shows_only_the_solutions_lines(project):
    project.judge("1 / 0")
    assert re.findall(
        r'File ".*?(\w+\.py)"', project.popzero("a.py", env={"COLUMNS": "300"}).out
    ) == ["a.py"]


def test_a_narrow_screen_loses_no_column(sums):
    sums.write({f"solutions/sum/variant_{n}.py": "print('x' * 99)" for n in range(5)})
    lines = sums.popzero(env={"COLUMNS": "36"}).out.splitlines()
    assert max(len(line) for line in lines if "rerun" not in line) <= 36
    assert " ".join(line for line in lines if "verdict" in line).count("WA") == 5


def test_many_cases_are_folded_but_failures_stay(project):
    project.write({f"tests/c{n}.{end}": f"{n}" for n in range(45) for end in ("in", "out")})
    screen = project.write({"a.py": SUM, "tests/c44.out": "0"}).popzero("a.py").out
    assert "(30 more cases)" in screen
    assert re.search(r"c44 +WA", screen)


def on_a_terminal(project, **env):
    ours, theirs = pty.openpty()
    with project.start(stdout=theirs, stderr=theirs, env={"TERM": "xterm", "NO_COLOR": ""} | env):
        os.close(theirs)
        chunks = []
        with pytest.raises(OSError):
            while chunk := os.read(ours, 4096):
                chunks.append(chunk)
    os.close(ours)
    return b"".join(chunks)


def test_colour_and_progress_are_for_terminals_only(sums):
    coloured = re.compile(rb"\x1b\[[\d;]*m")
    assert coloured.search(screen := on_a_terminal(sums))
    assert b"0 of 2" in screen
    assert not coloured.search(on_a_terminal(sums, NO_COLOR="1"))
    piped = sums.popzero()
    assert "\x1b" not in piped.out + piped.err


@pytest.mark.parametrize("fd", [0, 1, 2])
def test_a_closed_stream_changes_no_status(sums, fd):
    assert sums.popzero(preexec_fn=lambda: os.close(fd)).status == 0
    assert sums.popzero("no/such.py", preexec_fn=lambda: os.close(fd)).status == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_full_disk_is_status_2(sums, flags):
    with open("/dev/full", "w") as full:
        finished = sums.popzero(*flags, stdout=full)
    assert (finished.status, finished.err) == (2, "error: No space left on device\n")


def test_a_loose_file_is_not_judged_on_every_problems_cases(sums):
    assert sums.write({"a.py": SUM}).popzero("a.py").refused("--cases PROBLEM")
    assert sums.popzero("a.py", "--cases", "sum").status == 0


def test_two_interpreters_are_for_bench(sums):
    assert sums.popzero("--python", "python3,pypy3").refused("pick one")
