"""What the back end for macOS must work out for itself, having no /proc and no subreaper."""

import os
import sys

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")


@pytest.fixture(autouse=True)
def portable(project):
    project.env["POPZERO_BACKEND"] = "portable"


def test_a_child_with_no_session_or_environment_is_known_by_its_parent(project):
    source = f"""
        import subprocess, sys, time
        nap = [sys.executable, "-c", "import time; time.sleep(8)"]
        child = subprocess.Popen(nap, env={{}}, start_new_session=True)
        open({str(project.root / "pid")!r}, "w").write(str(child.pid))
        time.sleep(0.5)
        print(3)
    """
    assert project.judge(source)["verdict"] == "AC"
    try:
        status = psutil.Process(int((project.root / "pid").read_text())).status()
    except psutil.NoSuchProcess:
        status = psutil.STATUS_DEAD
    assert status in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE)


def test_sharing_a_core_with_a_few_others_is_not_idling(project):
    # Six of these take over 2 s together, and the wall limit is 1.9 s.
    source = "import time\nwhile time.process_time() < 0.36: pass\nprint(1)"
    cases = {f"tests/{n}.{suffix}": "1" for n in range(6) for suffix in ("in", "out")}
    project.write({"a.py": source} | cases)
    core = min(os.sched_getaffinity(0))
    flags = "--cases", "tests", "--time-limit", "0.45", "-j", "6"
    finished = project.popzero("a.py", *flags, preexec_fn=lambda: os.sched_setaffinity(0, [core]))
    assert finished.status == 0, finished.out
