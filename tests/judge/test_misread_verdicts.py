"""Programs and files whose meaning is easy to misread. None of them may give a wrong verdict."""

import json
import re

import pytest

from support import SUM, needs


def saying(text, status=0):
    return f"import sys\nprint({text!r}, file=sys.stderr)\nexit({status})"


@pytest.mark.parametrize("role", ["check.py", "interact.py"])
@pytest.mark.parametrize(
    ("text", "status", "verdict"),
    [
        ("partially correct (0) nothing is right", 0, "WA"),
        ("partially correct (0) " + "long " * 2000, 0, "WA"),
        ("a note\npartially correct (3) nearly", 3, "WA"),
        ("wrong answer its wrapper lost the status", 0, "WA"),
        ("FAIL its wrapper lost the status", 0, "JE"),
        ("ok not a wrong answer at all", 0, "AC"),
    ],
    ids=["zero_points", "long", "three_points", "lost_wa", "lost_fail", "ok"],
)
def test_what_testlib_says_counts_as_well_as_its_status(project, role, text, status, verdict):
    flag = "--checker" if role == "check.py" else "--interactor"
    assert project.write({role: saying(text, status)}).judge("", flag, role)["verdict"] == verdict


COPIES = "import sys\nopen(sys.argv[2], 'w').write(input())"


@pytest.mark.parametrize(
    ("interactor", "answer", "verdict"),
    [(COPIES, "3", "WA"), (COPIES, "4", "AC"), (COPIES, "\n", "AC"), ("input()", "3", "AC")],
    ids=["differs", "equal", "blank_answer", "no_outfile"],
)
def test_an_interactors_outfile_is_compared_when_there_is_no_checker(
    project, interactor, answer, verdict
):
    case = project.write({"tests/interact.py": interactor}).judge("print(4)", answer=answer)
    assert case["verdict"] == verdict
    assert verdict == "AC" or re.search(
        "OUTFILE .* stored answer.*expected '3', found '4'", case["message"]
    )


def test_a_cms_checker_never_accepts_with_zero(project):
    task = {
        "task.yaml": "name: t\ninfile: ''\noutfile: ''",
        "input/input0.txt": "1",
        "output/output0.txt": "1",
        "check/checker.py": "print(0.0)",
    }
    project.write({f"t/{name}": text for name, text in task.items()} | {"a.py": "print(2)"})
    assert project.verdicts("a.py", "--cases", "t") == {"a.py": {"0": "WA"}}
    case = project.judge("print(2)", "--checker", "t/check/checker.py")
    assert (case["verdict"], "CMS" in case["message"]) == ("JE", True)


def test_a_blank_answer_in_cph_is_no_answer(project):
    tests = [{"input": "1 2", "output": output} for output in ("3", "", " \n")]
    problem = {"name": "p", "tests": tests, "srcPath": "/home/a.py"}
    project.write({"old/.cph/.a.py_1.prob": json.dumps(problem), "old/a.py": SUM})
    project.popzero("init", ".", "--empty")
    project.popzero("import", "old")
    assert list(project.verdicts()["a.py"].values()) == ["AC", "UNCHECKED", "UNCHECKED"]


@needs("gcc")
@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (
            "for (int i = 0; i < 300; i++) { memset(p = malloc(1 << 20), 1, 1 << 20); free(p); }",
            "AC",
        ),
        ("for (int i = 0; i < 1500000; i++) { p = malloc(20); p[0] = 1; }", "AC"),
        ("for (int i = 0; i < 1500000; i++) { p = malloc(20); p[0] = 1; } p[20] = 1;", "RE"),
        ("p = malloc(99 << 20); memset(p, 1, 99 << 20);", "MLE"),
    ],
    ids=["frees", "many_small_blocks", "and_then_a_real_error", "really_too_large"],
)
def test_the_sanitizers_memory_is_not_the_solutions(project, body, verdict):
    headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    source = f'{headers}char *volatile p; int main() {{ {body} puts("3"); }}'
    flags = "--debug", "--memory-limit", "64", "--time-limit", "10"
    assert project.judge(source, *flags, name="a.c")["verdict"] == verdict


@needs("gcc")
def test_a_program_too_small_to_measure_is_shown_as_a_bound(project):
    project.write({"a.c": 'int main() { __builtin_puts("3"); }'})
    project.write({f"tests/{n}.{suffix}": "3" for n in range(9) for suffix in ("in", "out")})
    shown = re.findall(r"(<?)(\d+)M", project.popzero("a.c").out)
    assert len(shown) == 10
    assert all(bound or int(mib) < 4 for bound, mib in shown)
    large = project.judge("held = b'x' * (30 << 20)\nprint(3)")
    assert (large["memory_mib"] > 30, large["memory_is_upper_bound"]) == (True, False)


@pytest.mark.parametrize(
    ("printed", "grows"),
    [
        ("1, 2", False),
        ("random.randrange(10, 99), 10", False),
        ("*[7] * min(size, 50)", False),
        ("size", True),
        ("*[1] * size", True),
    ],
)
def test_the_slowest_input_must_grow_with_the_size(project, printed, grows):
    prelude = "import random, sys\nrandom.seed(sys.argv[1])\nsize = int(sys.argv[2])\n"
    project.write({"a.py": "", "gen.py": f"{prelude}print({printed})"})
    flags = (
        "--generator",
        "gen.py",
        "--slowest",
        "--max-size",
        "200000",
        "--runs",
        "2",
        "--seed",
        "1",
    )
    words = project.popzero("stress", "a.py", *flags).words
    assert ("OK: no failure at size 200,000" in words) == grows
    assert bool(re.search(r"does not grow with the size: it has \d+ bytes", words)) != grows


def test_a_search_says_when_the_generator_ignores_the_size(project):
    project.write({"a.py": SUM, "b.py": SUM, "gen.py": "print(1, 2)"})
    finished = project.popzero(
        "stress",
        "a.py",
        "--against",
        "b.py",
        "--generator",
        "gen.py",
        "--runs",
        "80",
        "--seed",
        "1",
    )
    assert (finished.status, "does not grow" in finished.words) == (2, True)


WANTS_CRLF = """
    import sys
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.endswith(b"\\r\\n"):
            sys.exit(f"FAIL Expected EOLN (stdin, line {number})")
        if b"-" in line:
            sys.exit(f"FAIL it is negative (stdin, line {number})")
"""


def test_a_testlib_validator_that_wants_crlf_gets_it(project):
    project.write({"tests/validate.py": WANTS_CRLF})
    assert project.judge(SUM, input="1 2\n0\n")["verdict"] == "AC"
    assert "negative (stdin, line 2)" in project.judge(SUM, input="1 2\n-1\n")["message"]


@pytest.mark.parametrize(
    ("printed", "tolerance", "verdict"),
    [
        ("1.0000000000000001", "1e-18", "WA"),
        ("1.0000000000000001", "1e-16", "AC"),
        ("1.00000000000000000001", "0", "WA"),
        ("1.000", "0", "AC"),
    ],
)
def test_a_tolerance_finer_than_a_double(project, printed, tolerance, verdict):
    case = project.judge(f"print('{printed}')", "--tolerance", tolerance, answer="1.0")
    assert case["verdict"] == verdict


@needs("gcc")
def test_file_names_that_a_macro_makes(project):
    source = """
        #include <stdio.h>
        #define FILES(x) freopen(#x ".in", "r", stdin), freopen(#x ".out", "w", stdout)
        int main() { int a, b; FILES(herd); scanf("%d %d", &a, &b); printf("%d", a + b); }
    """
    assert project.judge(source, name="a.c")["verdict"] == "AC"


@needs("javac")
def test_java_without_main_says_so(project):
    case = project.judge("class Main {}", "--time-limit", "20", name="Main.java")
    assert "Main method not found in class Main" in case["message"]


def test_output_stays_text_in_githubs_log(project):
    project.judge("import sys; sys.exit('::error::mine\\n  ##[warning]mine')")
    finished = project.popzero(env={"GITHUB_ACTIONS": "true"})
    *log, annotation = finished.out.splitlines()
    assert annotation.startswith("::error file=a.py")
    assert [line for line in log if line.lstrip().startswith("::") or "##[" in line] == []
    assert "error::mine" in "".join(log)
