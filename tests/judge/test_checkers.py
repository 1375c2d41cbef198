"""Checkers and validators, in both conventions."""

import pytest

from support import SUM, needs

KATTIS = {"tests/problem.toml": "convention = 'kattis'\nchecker_args = ['slack', '1']"}
KATTIS_CHECKER = """
import sys
_, input, answer, feedback, *flags = sys.argv
assert flags == ["slack", "1"] and open(input).read() == "1 2\\n"
if abs(int(sys.stdin.read()) - int(open(answer).read())) <= 1:
    sys.exit(42)
open(feedback + "judgemessage.txt", "w").write("too far off")
sys.exit(43)
"""


def test_testlib_arguments_and_message(project):
    checker = "import sys\nsys.exit(' '.join(open(name).read().strip() for name in sys.argv[1:]))"
    project.write({"tests/check.py": checker})
    case = project.judge("print('mine')")
    assert (case["verdict"], case["message"]) == ("WA", "1 2 mine 3")


@pytest.mark.parametrize(
    ("checker", "verdict", "message"),
    [
        ("exit(0)", "AC", ""),
        ("exit(2)", "WA", "rejected"),
        ("exit(3)", "JE", "stored answer is wrong"),
        ("exit(7)", "JE", "score"),
        ("exit(42)", "JE", 'convention = "kattis"'),
        ("1 / 0", "JE", "crashed: ZeroDivisionError"),
        ("raise ValueError('x' * 9000)", "JE", "crashed"),
        ("import os; os.abort()", "JE", "SIGABRT"),
        ("import time; time.sleep(9)", "JE", "limit"),
        ("def f(:", "JE", "does not compile"),
    ],
)
def test_testlib_statuses(project, checker, verdict, message):
    settings = "checker = 'check.py'\nchecker_time_limit = 0.5"
    project.write({"tests/check.py": checker, "tests/problem.toml": settings})
    case = project.judge("print('anything')")
    assert case["verdict"] == verdict
    assert message in case["message"]


def test_a_judge_error_is_status_2(project):
    project.write({"a.py": SUM, "tests/1.in": "1", "tests/1.out": "1", "mine.py": "exit(3)"})
    assert project.popzero("a.py", "--checker", "mine.py").refused("checker mine.py")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("check.js", "null.x", marks=needs("node")),
        pytest.param(
            "check.java",
            "class C { public static void main(String[] a) { a[9] = null; } }",
            marks=needs("javac"),
        ),
    ],
    ids=["javascript", "java"],
)
def test_a_crash_that_exits_1_is_not_a_wrong_answer(project, name, source):
    assert project.write({f"tests/{name}": source}).judge(SUM)["verdict"] == "JE"


def test_kattis_checker(project):
    project.write(KATTIS | {"tests/check.py": KATTIS_CHECKER})
    assert project.judge("print(4)")["verdict"] == "AC"
    assert project.judge("print(5)")["message"] == "too far off"
    assert project.write({"tests/check.py": "exit(0)"}).judge(SUM)["verdict"] == "JE"


@needs("gcc")
def test_a_folder_of_c_sources(project):
    main = '#include "limit.h"\nint status(int); int main() { return status(LIMIT); }'
    parts = {
        "main.c": main,
        "status.c": "int status(int n) { return n; }",
        "limit.h": "#define LIMIT 0",
    }
    project.write({f"tests/checker/{name}": source for name, source in parts.items()})
    assert project.write({"tests/problem.toml": "checker = 'checker'"}).judge("")["verdict"] == "AC"
    assert project.write({"tests/checker/limit.h": "#define LIMIT 1"}).judge("")["verdict"] == "WA"


def test_a_folder_of_python_sources(project):
    project.write(
        {"tests/check/a.py": "STATUS = 1", "tests/check/z.py": "import a\nexit(a.STATUS)"}
    )
    assert project.judge(SUM)["verdict"] == "WA"


def test_a_folder_with_build_and_run_scripts(project):
    scripts = {
        "build": "#!/bin/sh\necho 43 > status",
        "run": '#!/bin/sh\nexit $(cat "$(dirname "$0")/status")',
    }
    project.write(KATTIS | {f"tests/check/{name}": text for name, text in scripts.items()})
    assert project.judge(SUM)["verdict"] == "WA"
    assert not (project.root / "tests/check/status").exists()


def test_two_checkers_are_refused(project):
    project.sum_workspace().write({"cases/sum/check.py": "", "cases/sum/checker.cpp": ""})
    assert project.popzero().refused("check.py and checker.cpp")


@pytest.mark.parametrize(("convention", "valid"), [("testlib", 0), ("kattis", 42)])
def test_an_invalid_case_is_not_blamed_on_the_solution(project, convention, valid):
    validator = f"assert len(input().split()) == 2, 'two numbers'\nexit({valid})"
    project.write(
        {"tests/validate.py": validator, "tests/problem.toml": f"convention = '{convention}'"}
    )
    assert project.judge(SUM)["verdict"] == "AC"
    case = project.judge(SUM, input="1 1 1")
    assert case["verdict"] == "JE"
    assert "rejects tests/1.in: AssertionError: two numbers" in case["message"]


def test_a_checker_is_found_in_any_letter_case_and_named_on_the_screen(project):
    project.sum_workspace().write({"cases/sum/Checker.py": "exit(1)", "cases/sum/check.log": ""})
    finished = project.popzero()
    assert (finished.status, "1024 MiB, Checker.py)" in finished.out) == (1, True)


def test_a_solution_is_never_its_own_checker(project):
    project.write({"checker.py": "", "1.in": "1 2", "1.out": "3"})
    assert project.popzero("checker.py", "--cases", ".").refused("checker.py would be its own")


@needs("gcc")
def test_a_sanitizers_report_is_a_crash(project):
    project.write(
        {
            "pyproject.toml": "[tool.popzero.languages.c]\n"
            "compile = 'gcc -fsanitize=address -o {binary} {source}'",
            "tests/check.c": "int main(int count) { char few[2]; return few[count]; }",
        }
    )
    case = project.judge(SUM)
    assert case["verdict"] == "JE"
    assert "stack-buffer-overflow" in case["message"]


READ = "import sys\noutput, answer = (open(path).read().split() for path in sys.argv[2:4])\n"
UNBELIEVABLE = {
    "prints_its_verdict": "print('AC' if output == answer else 'WA')",
    "scorer": "print('Score =', int(output[0]) * 7)",
    "misses_a_short_output": "exit(any(a != b for a, b in zip(output, answer)))",
}


@pytest.mark.parametrize("kind", UNBELIEVABLE)
def test_a_checker_that_nobody_named_must_be_able_to_say_no(project, kind):
    check = f"{READ}sys.argv[2]\n{UNBELIEVABLE[kind]}"
    project.write({"p/main.py": "print(3)", "p/check.py": check, "p/1.in": "", "p/1.out": "3"})
    assert project.popzero().refused("check.py", "0 to accept and 1 to reject")
    assert project.popzero("--checker", "p/check.py").status == 0


def test_a_checker_may_accept_any_number(project):
    project.write({"tests/check.py": f"{READ}exit(not ''.join(output).lstrip('-').isdigit())"})
    assert project.judge("print(8)")["verdict"] == "AC"


def test_an_interactor_that_nobody_named_must_be_able_to_say_no(project):
    project.write({"tests/interact.py": "import sys; print(1, flush=True); sys.stdin.read()"})
    assert project.judge("print(input())")["verdict"] == "JE"


def test_a_crashed_checker_names_its_line(project):
    project.write({"tests/check.py": f"{READ}\nprint(output[5])"})
    assert "(at tests/check.py:4)" in project.judge("print(3)")["message"]


def test_no_points_are_enough_where_the_jury_has_none(project):
    project.write({"c.py": "import sys; print('points 0', file=sys.stderr); exit(7)"})
    assert project.judge("print(3)", "--checker", "c.py")["verdict"] == "AC"
