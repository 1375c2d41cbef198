"""Systems and builds of Python that lack something optional."""

import os
import sys

import pytest

from support import NO_SETSID, patch_supervisors, recorded, recording_pid, survivors

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these imitate other Linuxes")

NO_CTYPES = "import sys; sys.modules['_ctypes'] = None"
NO_SUBREAPER = "import ctypes; ctypes.CDLL.prctl = lambda *_: -1"


def hiding(*names):
    return f"""
        import builtins, os
        def hidden(path): return any(name in str(path) for name in {names!r})
        os.path.exists = lambda path, real=os.path.exists: not hidden(path) and real(path)
        builtins.open = lambda path, *rest, real=open, **options: real(
            "/nowhere" if hidden(path) else path, *rest, **options
        )
    """


@pytest.fixture(autouse=True)
def linux_backend(project):
    project.env["POPZERO_BACKEND"] = "linux"


@pytest.mark.parametrize(
    "lack", [NO_SETSID, NO_CTYPES, NO_SUBREAPER], ids=["setsid", "ctypes", "prctl"]
)
def test_a_tle_leaves_no_process_and_stress_works(project, lack):
    patch_supervisors(project, lack)
    log = project.root / "pids"
    source = f"""
        import os, time
        if not os.fork():
            os.setsid()
            os.fork() and os._exit(0)
        {recording_pid(log)}
        while time.process_time() < 8: pass
    """
    assert project.judge(source, "--time-limit", "0.5")["verdict"] == "TLE"
    assert (len(recorded(log)), survivors(log)) == (2, [])
    project.write({"a.py": "print(1)", "b.py": "print(2)", "gen.py": "print(1)"})
    found = project.popzero(
        "stress", "a.py", "--against", "b.py", "--generator", "gen.py", "--json"
    )
    assert found.json["verdict"] == "WA"


def test_without_setsid_a_program_gets_the_same_start(project):
    script = "#!/bin/sh\ngrep -E 'SigIgn|SigBlk' /proc/$$/status | cut -c 18-\nls /proc/self/fd\n"
    script += "test $(cut -d ' ' -f 6 /proc/$$/stat) = $$ && echo leader"
    project.write({"a.sh": script, "tests/1.in": ""})
    (project.root / "a.sh").chmod(0o755)
    usual = project.popzero("a.sh").out.partition("output:")[2].partition("rerun")[0]
    patch_supervisors(project, NO_SETSID)
    assert "leader" in usual
    assert usual in project.popzero("a.sh").out


def test_without_setsid_a_program_that_cannot_start_is_named(project):
    patch_supervisors(project, NO_SETSID)
    project.write({"a.sh": "#!/no/such/shell\n", "tests/1.in": ""})
    (project.root / "a.sh").chmod(0o755)
    assert project.popzero("a.sh").refused("cannot run", "a.sh: No such file")


@pytest.mark.parametrize("name", ["smaps_rollup", "smaps"])
def test_the_memory_of_several_processes_is_added_without_smaps(project, name):
    patch_supervisors(project, hiding(name))
    source = "import os, time\nos.fork(); os.fork()\nheld = b'x' * (40 << 20)\ntime.sleep(5)"
    assert project.judge(source, "--memory-limit", "100", "--time-limit", "9")["verdict"] == "MLE"


def test_waiting_for_a_core_is_estimated_without_schedstat(project):
    patch_supervisors(project, hiding("schedstat"))
    source = "import time\nwhile time.process_time() < 0.36: pass\nprint(1)"
    project.write(
        {"a.py": source} | {f"tests/{n}.{e}": "1" for n in range(6) for e in ("in", "out")}
    )
    core = min(os.sched_getaffinity(0))
    flags = "--time-limit", "0.45", "-j", "6"
    finished = project.popzero("a.py", *flags, preexec_fn=lambda: os.sched_setaffinity(0, [core]))
    assert finished.status == 0, finished.out


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (hiding("/proc/"), "/proc is missing"),
        (NO_CTYPES + "; sys.modules['psutil'] = None", "pip install psutil"),
        ("import os; os.wait4 = lambda *_: 1 / 0", "failed: ZeroDivisionError: division by zero"),
        ("import os; os.kill(os.getpid(), 9)", "was killed"),
    ],
    ids=["no_proc", "no_psutil", "crash", "killed"],
)
def test_a_supervisor_that_dies_gives_its_real_error(project, fault, message):
    patch_supervisors(project, fault)
    assert project.sum_workspace().popzero().refused("supervises runs", message)
