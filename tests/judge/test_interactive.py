"""Interactive problems: the solution must guess the number in the input."""

import pytest

from support import recorded, recording_pid, survivors

pytestmark = pytest.mark.usefixtures("each_backend")

INTERACTOR = """
import sys
secret = int(open(sys.argv[1]).read())
print(100, flush=True)
for _ in range(7):
    guess = int(input())
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit({accept})
print("too many guesses", file=sys.stderr)
sys.exit({reject})
"""
TESTLIB = INTERACTOR.format(accept=0, reject=1)
KATTIS = INTERACTOR.format(accept=42, reject=43)
SEARCH = """
low, high, reply = 1, int(input()), ""
while reply != "=":
    middle = (low + high) // 2
    print(middle, flush=True)
    reply = input()
    low, high = (low, middle - 1) if reply == "<" else (middle + 1, high)
"""
STUBBORN = "input()\nwhile True: print(1, flush=True); input()"
SPIN = "\nimport time\nwhile time.process_time() < 8: pass\n"


def play(project, solution, interactor=TESTLIB, settings=""):
    settings = f"time_limit = 0.3\nmemory_limit = 100\noutput_limit = 4\n{settings}"
    files = {"tests/interact.py": interactor, "tests/problem.toml": settings, "tests/1.in": "37"}
    project.write(files | {"a.py": solution})
    return project.popzero("a.py", "--cases", "tests", "--json").json["solutions"][0]["cases"][0]


@pytest.mark.parametrize(
    ("interactor", "convention"),
    [(TESTLIB, "testlib"), (KATTIS, "kattis")],
    ids=["testlib", "kattis"],
)
@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        pytest.param(SEARCH, "AC", id="right"),
        pytest.param(STUBBORN, "WA", id="rejected_then_crashes"),
        pytest.param("input()\n1 / 0", "RE", id="crashes_first"),
        pytest.param(SEARCH + "exit(3)", "RE", id="right_then_exits_3"),
    ],
)
def test_both_conventions(project, solution, verdict, interactor, convention):
    assert play(project, solution, interactor, f"convention = '{convention}'")["verdict"] == verdict


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        pytest.param(SEARCH + SPIN, "TLE", id="right_then_spins"),
        pytest.param(SPIN, "TLE", id="spins"),
        pytest.param("print('1\\n' * 7, flush=True)" + SPIN, "WA", id="rejected_then_spins"),
        pytest.param("held = b'x' * (120 << 20)\n" + SEARCH, "MLE", id="memory"),
        pytest.param("for _ in range(999): print(end=' ' * 10**5)", "OLE", id="output"),
        pytest.param("def f(:", "CE", id="syntax"),
    ],
)
def test_limits(project, solution, verdict):
    assert play(project, solution)["verdict"] == verdict


def test_a_missing_flush_gets_a_hint(project):
    project.env["PYTHONUNBUFFERED"] = "1"
    case = play(project, "import sys\nsys.stdin.readline()\nprint(37)\nsys.stdin.readline()")
    assert case["verdict"] == "TLE"
    assert "flush" in case["message"]


@pytest.mark.parametrize(
    "interactor",
    ["1 / 0", "import time; time.sleep(9)", SPIN, "exit(3)"],
    ids=["crash", "hang", "spin", "fail"],
)
def test_a_broken_interactor_is_never_the_solutions_fault(project, interactor):
    case = play(project, SEARCH, interactor, "checker_time_limit = 0.5")
    assert case["verdict"] == "JE"
    assert "interact.py" in case["message"]


def test_the_interactors_time_is_not_the_solutions(project):
    slow = "import time\nwhile time.process_time() < 1.8: pass\n" + TESTLIB
    # One that is not named would be run again, to see whether it can reject.
    case = play(project, SEARCH, slow, "interactor = 'interact.py'")
    assert case["verdict"] == "AC", case["message"]


def test_both_sides_may_write_a_lot_before_they_read(project):
    both = "print('x' * 10**6, flush=True)\nexit(len(input()) != 10**6)"
    assert play(project, both, both)["verdict"] == "AC"


def test_either_side_may_read_to_the_end_of_its_input(project):
    interactor = (
        "import os, sys\nos.write(1, b'5')\nos.close(1)\nos._exit(sys.stdin.read() != '5\\n')"
    )
    assert play(project, "import sys\nprint(sys.stdin.read())", interactor)["verdict"] == "AC"


def test_a_child_that_holds_the_pipe_is_killed(project):
    log = project.root / "pids"
    leaver = f"""
import os, time
if not os.fork():
    os.setsid(); {recording_pid(log)}; time.sleep(9); os._exit(0)
while not os.path.exists({str(log)!r}) or not os.path.getsize({str(log)!r}): time.sleep(0.01)
print(1)
"""
    case = play(project, leaver, "import sys\nexit(sys.stdin.read() != '1\\n')")
    assert case["verdict"] == "AC"
    assert (len(recorded(log)), survivors(log)) == (1, [])


def test_a_checker_reads_what_a_testlib_interactor_wrote(project):
    project.write({"tests/check.py": "import sys\nexit(open(sys.argv[2]).read() != '7')"})
    interactor = "import sys\nopen(sys.argv[2], 'w').write(input())"
    assert play(project, "print(7)", interactor)["verdict"] == "AC"
    assert play(project, "print(8)", interactor)["verdict"] == "WA"


def test_a_failure_shows_the_transcript(project):
    assert play(project, STUBBORN)["message"] == "too many guesses"
    screen = project.popzero("a.py", "--cases", "tests").words
    assert "solution > 1 interactor < > solution > 1" in screen


def test_without_its_interactor_nothing_is_accepted(project):
    project.write({"tests/problem.toml": "interactive = true"})
    case = project.judge("print(3)")
    assert case["verdict"] == "UNCHECKED"
    assert "interact.py" in case["message"]
