"""A forked program must behave as one that is started cold. The cold run is the oracle."""

import textwrap
from pathlib import Path

import pytest

from popzero.core.cache import Cache
from popzero.core.model import Limits
from popzero.languages.builder import Builder
from popzero.languages.toolchain import Toolchain
from popzero.process.runner import Runner
from popzero.process.start_supervisor import uses_linux_backend
from support import eventually

pytestmark = pytest.mark.skipif(not uses_linux_backend(), reason="the fork server needs Linux")

LIMITS = Limits(cpu_s=10, wall_s=20, memory_mib=1024, output_mib=1)
PROGRAMS = {
    "open_0": "print(open(0).read().split())",
    "stdin_buffer": "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()[::-1])",
    "input": "print(ascii(input()), input())",
    "whole_file_read": "import os; print(os.read(0, os.fstat(0).st_size))",
    "big_stack_thread": """
        import functools, sys, threading, time
        sys.setrecursionlimit(10**6)
        threading.stack_size(256 << 20)
        depth = functools.cache(lambda n: n and depth(n - 1) + 1)
        deep = 30_000 if sys.version_info < (3, 12) else 300
        threading.Thread(target=lambda: (time.sleep(0.05), print(depth(deep)))).start()
    """,
    "atexit": """
        import atexit, io, os, sys
        sys.stdout = held = io.StringIO()
        atexit.register(lambda: os.write(1, held.getvalue().encode()))
        atexit.register(print, "registered last, run first")
        print("main")
    """,
    "os_exit": "import os; print('kept', flush=True); print('lost'); os._exit(7)",
    "file_left_open": "out = open(1, 'w'); out.write('never flushed')",
    "replaced_stdout": "import sys; print(1); sys.stdout = open(1, 'w', closefd=False); print(2)",
    "closed_stdout": "import sys; print(1); sys.stdout.close()",
    "finalizer": """
        class Writer:
            def __del__(self):
                print("from __del__")
        writer = Writer()
    """,
    "exit_builtin": "print(1); exit()",
    "exit_with_text": "raise SystemExit('bad input')",
    "exit_with_number": "raise SystemExit(-1)",
    "exception": "print(1); [][0]",
    "signal": "import os, signal; os.kill(os.getpid(), signal.SIGTERM); print('survived')",
    "main_module": """
        import pickle, sys
        class Point: pass
        print(sorted(globals()), __name__, __file__, sys.argv, sys.path)
        print(type(pickle.loads(pickle.dumps(Point()))))
    """,
    "descriptors": "import os; print(os.listdir('/proc/self/fd'), os.getsid(0) == os.getpid())",
    "streams": """
        import sys
        for s in sys.stdin, sys.stdout, sys.stderr:
            print(s.fileno(), s.mode, s.encoding, s.errors, s.line_buffering, s.seekable())
    """,
    "too_much_output": "while True: print('x' * 9999)",
}


@pytest.fixture(scope="module")
def runners():
    with Runner() as cold, Runner(fork=True) as warm:
        yield cold, warm


@pytest.fixture
def run(tmp_path):
    path, input = tmp_path / "a.py", tmp_path / "1.in"
    input.write_bytes("1 é\r\n3 4\n".encode())

    def run(source, runner, limits=LIMITS):
        if source:
            path.write_text(textwrap.dedent(source))
        builder = Builder(Toolchain(Cache(tmp_path / "cache")))
        request = builder.build(path, runner).request(runner, "a", limits, ["x y"], stdin=input)
        result = runner.run(request)
        if result.exceeded:  # it may be killed, or may just have ended
            return None, result.exceeded, b"", []
        last_error = request.stderr.read_bytes().splitlines()[-1:]
        return result.status, result.exceeded, request.stdout.read_bytes(), last_error

    return run


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_forked_run_matches_a_cold_one(name, run, runners):
    cold, warm = runners
    expected = run(PROGRAMS[name], cold)
    assert expected != (0, None, b"", [])
    assert run(None, warm) == expected


def test_it_really_forks(run, runners):
    source = "import sys; print('popzero' in sys.modules)"
    assert [run(source, runner)[2] for runner in runners] == [b"False\n", b"True\n"]


@pytest.mark.parametrize(("seeding", "different"), [("", 4), ("random.seed(1)", 1)])
def test_random_numbers_differ_unless_seeded(seeding, different, run, runners):
    cold, warm = runners
    first = run(f"import random\n{seeding}\nprint(random.random())", cold)[2]
    assert len({first, *(run(None, warm)[2] for _ in range(3))}) == different


def test_one_run_leaves_nothing_to_the_next(run, runners):
    run("import math; print(math.pi); math.pi = 3", runners[1])
    assert run(None, runners[1])[2] == b"3.141592653589793\n"


def test_an_edit_is_seen(run, runners):
    assert run("print(1)", runners[1])[2] == b"1\n"
    assert run("print(22)", runners[1])[2] == b"22\n"


@pytest.mark.parametrize(
    ("source", "exceeded"), [("while True: pass", "cpu"), ("x = b'x' * (99 << 20)", "memory")]
)
def test_limits_hold(source, exceeded, run, runners):
    limits = Limits(0.1 if exceeded == "cpu" else 10, 20, memory_mib=64, output_mib=1)
    assert run(source, runners[1], limits)[1] == exceeded


def test_its_children_are_killed(run, runners):
    source = "import subprocess as s; print(s.Popen(['sleep', '60'], start_new_session=True).pid)"
    pid = int(run(source, runners[1])[2])
    assert eventually(lambda: not Path(f"/proc/{pid}").exists())
