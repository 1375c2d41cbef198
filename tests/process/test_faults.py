"""Solutions that misbehave. Each ends by itself within seconds, even if nothing kills it."""

import os
import signal

import pytest

from support import SUM, eventually, needs, recorded, recording_pid, survivors

pytestmark = pytest.mark.usefixtures("each_backend")

SPIN = "import time\nwhile time.process_time() < 8: pass\n"
QUICK = ("--time-limit", "0.3")
SMALL = ("--memory-limit", "100")


@pytest.mark.parametrize(
    "source",
    [
        SPIN,
        "import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n" + SPIN,
        "print(3, flush=True)\n" + SPIN,
        "import os\nif os.fork(): os.wait()\n" + SPIN,
    ],
    ids=["spins", "ignores_sigterm", "answers_first", "child_spins"],
)
def test_spinning_is_cut_off_at_the_cpu_limit(project, source):
    case = project.judge(source, *QUICK)
    assert (case["verdict"], case["message"]) == ("TLE", "over the time limit of 0.3 s")
    assert 0.3 < case["cpu_s"] < 2


def test_sleeping_is_cut_off_at_twice_the_limit_plus_a_second(project):
    case = project.judge("import time\ntime.sleep(9)\nprint(3)", *QUICK)
    assert (case["verdict"], case["message"]) == ("TLE", "idle past the wall limit of 1.6 s")
    assert case["wall_s"] >= 1.6


def test_sleeping_does_not_count_as_cpu_time(project):
    case = project.judge("import time\ntime.sleep(0.5)\nprint(3)", *QUICK)
    assert case["verdict"] == "AC"
    assert case["cpu_s"] < 0.3 < case["wall_s"]


@pytest.mark.parametrize(
    "detach", ["pass", "os.setsid()", "os.setsid(); os.fork() and os._exit(0)"]
)
def test_children_left_behind_are_killed(project, detach):
    log = project.root / "pids"
    source = f"""
        import os, time
        ready, tell = os.pipe()
        if not os.fork():
            {detach}
            {recording_pid(log)}
            os.write(tell, b"x")
            time.sleep(9)
            os._exit(0)
        os.read(ready, 1)
        print(3)
    """
    assert project.judge(source)["verdict"] == "AC"
    assert len(recorded(log)) == 1
    assert survivors(log) == []


def heed_signals():
    """nohup, and a shell's background jobs, ignore these."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_stopping_the_judge_stops_everything(project, number):
    log, scratch = project.root / "pids", project.home / "tmp"
    scratch.mkdir()
    source = f"import os, time\nif not os.fork(): os.setsid()\n{recording_pid(log)}\ntime.sleep(9)"
    project.write(
        {"a.py": source} | {f"tests/{n}.{e}": "1" for n in range(6) for e in ("in", "out")}
    )
    flags = "--cases", "tests", "--time-limit", "20", "-j", "2"
    with project.start(
        "a.py", *flags, env={"TMPDIR": str(scratch)}, preexec_fn=heed_signals
    ) as judge:
        assert eventually(lambda: len(recorded(log)) == 4)
        judge.send_signal(number)
        _, err = judge.communicate(timeout=8)
    assert judge.returncode == (130 if number == signal.SIGINT else -number)
    assert "Traceback" not in err
    assert eventually(lambda: not survivors(log), seconds=4)
    assert len(recorded(log)) == 4
    assert eventually(lambda: not os.listdir(scratch))


@pytest.mark.parametrize(
    "source",
    [
        "for _ in range(10**5): print('x' * 1000)",
        "import sys\nfor _ in range(10**5): print('x' * 1000, file=sys.stderr)",
        "import os\ntry:\n    for _ in range(99): os.write(1, bytes(10**6))\nexcept OSError: pass\n"
        + SPIN,
    ],
    ids=["stdout", "stderr", "ignores_the_error"],
)
def test_printing_without_end(project, source):
    project.write({"tests/problem.toml": "output_limit = 2"})
    assert project.judge(source)["verdict"] == "OLE"


@pytest.mark.parametrize(("extra", "verdict"), [(0, "AC"), (1, "OLE")])
def test_the_output_limit_is_exact(project, extra, verdict):
    project.write({"tests/problem.toml": "output_limit = 1"})
    assert project.judge(f"print('3'.ljust(2**20 - 1 + {extra}))")["verdict"] == verdict


def test_megabytes_on_stderr_leave_the_verdict_and_show_their_end(project):
    noise = "import sys\nsys.stderr.write('noise\\n' * 10**6 + 'last words\\n')\n"
    assert project.judge(noise + SUM)["verdict"] == "AC"
    assert project.judge(noise + "print(4)")["verdict"] == "WA"
    screen = project.popzero("a.py", "--cases", "tests").out
    assert "last words" in screen
    assert len(screen.splitlines()) < 50


def test_memory_is_enforced_while_it_sleeps(project):
    source = "import time\nheld = b'x' * (150 << 20)\ntime.sleep(9)"
    case = project.judge(source, *SMALL, "--time-limit", "20")
    assert case["verdict"] == "MLE"
    assert case["wall_s"] < 9


def test_a_peak_just_before_the_exit_counts_and_beats_a_crash(project):
    case = project.judge("import os\nheld = b'x' * (96 << 20)\nos._exit(1)", *SMALL)
    assert case["verdict"] == "MLE"


def test_the_memory_limit_covers_all_its_processes(project):
    source = "import os, time\nos.fork(); os.fork()\nheld = b'x' * (40 << 20)\ntime.sleep(5)"
    assert project.judge(source, *SMALL, "--time-limit", "9")["verdict"] == "MLE"


def test_pages_shared_with_a_fork_count_once(project):
    source = """
        import os, time
        held = b'x' * (60 << 20)
        if not os.fork():
            time.sleep(0.2)
            os._exit(0)
        os.wait()
        print(3)
    """
    assert project.judge(source, *SMALL)["verdict"] == "AC"


def test_address_space_that_is_never_touched_is_free(project):
    source = """
        import threading
        threading.stack_size(512 << 20)
        threading.Thread(target=print, args=[3]).start()
    """
    assert project.judge(source, *SMALL)["verdict"] == "AC"


def test_an_allocation_that_is_refused_is_mle(project):
    assert project.judge("[0] * 10**15")["verdict"] == "MLE"


@needs("gcc")
def test_a_small_program_is_not_charged_with_its_parents_memory(project):
    project.write({"a.c": 'int puts(const char *); int main() { puts("3"); }'})
    project.write({"tests/1.in": "", "tests/1.out": "3"})
    large = "held = b'x' * (300 << 20)\nfrom popzero.__main__ import main\nmain()"
    project.write({"large/parent.py": large})
    path = f"{project.env['PYTHONPATH']}{os.pathsep}large"
    finished = project.popzero(
        "a.c", "--cases", "tests", "--json", module="parent", env={"PYTHONPATH": path}
    )
    (case,) = finished.json["solutions"][0]["cases"]
    assert case["verdict"] == "AC"
    assert 0 < case["memory_mib"] < 20


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("exit(1)", "exit status 1"), ("import ctypes; ctypes.string_at(0)", "killed by SIGSEGV")],
)
def test_a_crash_beats_a_right_answer(project, ending, cause):
    case = project.judge(f"print(3, flush=True)\n{ending}")
    assert (case["verdict"], case["message"]) == ("RE", cause)


def test_a_crash_beats_a_wrong_answer(project):
    assert project.judge("print(4)\nexit(2)")["verdict"] == "RE"


def test_input_may_be_left_unread(project):
    assert project.judge("print(3)", input=b"1234567\n" * 2_500_000)["verdict"] == "AC"


def test_stdout_may_be_closed_early(project):
    source = "import os, time\nos.write(1, b'3')\nos.close(1)\ntime.sleep(0.1)\nos._exit(0)"
    assert project.judge(source)["verdict"] == "AC"


@needs("gcc")
def test_the_stack_may_grow_to_the_memory_limit(project):
    source = """
        #include <stdio.h>
        int depth(int n) { volatile char frame[64] = {1}; return n ? depth(n - 1) + frame[0] : 0; }
        int main() { int n; scanf("%d", &n); printf("%d", depth(n)); }
    """
    limit = "--memory-limit", "256"
    assert (
        project.judge(source, *limit, input="1000000", answer="1000000", name="a.c")["verdict"]
        == "AC"
    )
    assert project.judge(source, *limit, input="100000000", name="a.c")["verdict"] == "MLE"


def test_each_run_has_an_empty_folder_of_its_own(project):
    source = """
        import os, time
        found, word = os.listdir(), input()
        open("note", "w").write(word)
        os.mkdir("locked"); open("locked/file", "w"); os.chmod("locked", 0)
        time.sleep(0.05)
        print(open("note").read(), *found)
    """
    project.write(
        {"a.py": source} | {f"tests/{n}.{e}": f"{n}" for n in range(6) for e in ("in", "out")}
    )
    assert project.popzero("a.py", "--cases", "tests", "-j", "2").status == 0
    assert sorted(os.listdir(project.root)) == ["a.py", "tests"]


def test_the_users_python_settings_do_not_reach_it(project):
    project.env |= {"PYTHONOPTIMIZE": "1", "PYTHONUNBUFFERED": "1", "FORCE_COLOR": "1"}
    source = (
        "import os\nprint(__debug__, 'PYTHONUNBUFFERED' in os.environ, 'FORCE_COLOR' in os.environ)"
    )
    assert project.judge(source, answer="True False False")["verdict"] == "AC"


def test_waiting_for_a_busy_core_is_not_idling(project, each_backend):
    if each_backend == "portable":
        pytest.skip("only Linux says how long a process waited for a core")
    source = "import time\nwhile time.process_time() < 0.12: pass\nprint(1)"
    project.write(
        {"a.py": source} | {f"tests/{n}.{e}": "1" for n in range(16) for e in ("in", "out")}
    )
    one_core = lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # noqa: E731
    flags = "--cases", "tests", "--time-limit", "0.2", "-j", "16"
    assert project.popzero("a.py", *flags, preexec_fn=one_core).status == 0
