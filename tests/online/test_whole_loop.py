"""From the browser's payload to the online judge's verdict."""

import re
import subprocess
import sys

import httpx

from online.judges import Kattis

SOLUTION = """
    from algebra import fold as f

    print(f.total(map(int, input().split())))
"""


def test_a_problem_arrives_and_is_solved_with_a_library_and_accepted(user, serve, tmp_path):
    server = serve(Kattis)
    payload = {
        "name": "Hello",
        "group": "Kattis",
        "url": server.origin + server.problem_path,
        "timeLimit": 2000,
        "memoryLimit": 256,
        "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "batch": {"id": "b", "size": 1},
    }
    library = {"lib/algebra/__init__.py": "", "lib/algebra/fold.py": "total = sum\n"}
    user.write(library | {"pyproject.toml": "tool.popzero.libraries = ['lib']"})
    for folder in ("cases", "solutions"):
        (user.project.root / folder).mkdir()

    with user.project.start("listen", "--port", 0) as listener:
        try:
            port = re.search(r"localhost:(\d+)", listener.stdout.readline())[1]
            httpx.post(f"http://127.0.0.1:{port}/", json=payload, trust_env=False)
        finally:
            listener.terminate()
            listener.communicate(timeout=30)
    [solution] = user.project.root.glob("solutions/hello/*.py")
    user.write({solution: SOLUTION})
    assert user.popzero("run", "hello").status == 0

    user.is_logged_in(server)
    finished = user.popzero("submit", "hello", "--yes")
    assert finished.status == 0
    assert "Kattis: Accepted (3 of 3 cases run, 0.25 s)" in finished.out

    [(name, content)] = server.received
    assert content.decode() == user.popzero("bundle", "hello").out
    (tmp_path / name).write_bytes(content)
    argv = [sys.executable, "-I", tmp_path / name]
    assert subprocess.run(argv, input=b"20 22\n", capture_output=True).stdout == b"42\n"
