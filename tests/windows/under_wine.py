"""Check the judge's verdicts on Windows Python under Wine: `make test-windows`.

The first run downloads that Python and psutil into .wine/. Delete the folder to start afresh.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
HOME = REPOSITORY / ".wine"
PYTHON = HOME / "python"
TOOLS = {
    "wine": "Wine (Debian: apt install wine wine64)",
    "micromamba": "micromamba (https://mamba.readthedocs.io)",
}
ENVIRONMENT = os.environ | {"WINEPREFIX": str(HOME / "prefix"), "WINEDEBUG": "-all"}

SUM = "print(sum(map(int, input().split())))\n"
# It would leave this file after two seconds, unless it were killed first.
LEFTOVER = """\
import subprocess, sys
late = "import sys, time; time.sleep(2); open(sys.argv[1], 'w')"
subprocess.Popen([sys.executable, "-c", late, __file__ + ".survived"], creationflags=0x208)
open(__file__ + ".started", "w").close()
"""
CHECKER = """\
import sys
total = sum(map(int, open(sys.argv[2]).read().split()))
sys.exit(0 if total == int(open(sys.argv[1]).read()) else 1)
"""
INTERACTOR = """\
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
sys.exit(0 if sys.stdin.readline().strip() == "42" else 1)
"""
# problem: (its files, {solution: (source, verdict)})
PROBLEMS = {
    "sum": (
        {"1.in": "1 2\r\n", "1.out": "3\n", "problem.toml": "memory_limit = 128\noutput_limit = 4"},
        {
            "right.py": (SUM, "AC"),
            "wrong.py": ("print(4)", "WA"),
            "spins.py": ("import time\nwhile time.process_time() < 20: pass", "TLE"),
            "sleeps.py": ("import time\ntime.sleep(20)", "TLE"),
            "raises.py": (SUM + "1 / 0", "RE"),
            "faults.py": (SUM + "import faulthandler\nfaulthandler._read_null()", "RE"),
            "hoards.py": ("import time\nhoard = b'x' * (300 << 20)\ntime.sleep(20)", "MLE"),
            "floods.py": ("for _ in range(10**5): print('x' * 1000)", "OLE"),
            "garbled.py": ("print(", "CE"),
            "leaves_a_child.py": (LEFTOVER + SUM, "AC"),
        },
    ),
    "accents": (
        {"é 1.in": "né 世界\n", "é 1.out": "5 NÉ 世界\n", "problem.toml": 'compare = "exact"'},
        {"it's (é).py": ("text = input()\nprint(len(text), text.upper())", "AC")},
    ),
    "split": (
        {"1.in": "10\n", "1.out": "5 5\n", "check.py": CHECKER},
        {"another_way.py": ("print(3, 7)", "AC"), "wrong.py": ("print(3, 8)", "WA")},
    ),
    "double": (
        {"1.in": "21\n", "interact.py": INTERACTOR},
        {
            "right.py": ("print(2 * int(input()), flush=True)", "AC"),
            "wrong.py": ("print(input(), flush=True)", "WA"),
            "never_flushes.py": ("import sys\nprint(2 * int(input()))\nsys.stdin.read()", "TLE"),
            "crashes.py": ("input()\n1 / 0", "RE"),
        },
    ),
}


def install():
    if (HOME / "installed").exists():
        return
    shutil.rmtree(PYTHON, ignore_errors=True)
    psutil = re.search(r"^psutil==\S+", (REPOSITORY / "requirements.lock").read_text(), re.M)[0]
    conda = ["--platform", "win-64", "--override-channels", "-c", "conda-forge", "python=3.11"]
    places = ["--root-prefix", HOME / "mamba", "--prefix", PYTHON]
    subprocess.run([require("micromamba"), "create", "-qy", *places, *conda], check=True)
    wheel = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", psutil]
    target = ["--target", PYTHON / "Lib" / "site-packages"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *target, *wheel], check=True)
    (HOME / "installed").touch()


def require(tool):
    return shutil.which(tool) or sys.exit(f"error: '{tool}' was not found; install {TOOLS[tool]}")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def start_judge(folder, *arguments):
    # Pipes, because under Wine Python cannot use every kind of stream that it might inherit.
    return subprocess.Popen(
        ["wine", PYTHON / "python.exe", f"Z:{REPOSITORY / 'judge.py'}", "run", *arguments],
        cwd=folder,
        env=ENVIRONMENT | {"LC_ALL": "C.UTF-8"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def check_verdicts(folder):
    """Yields what was checked, what was expected and what was found."""
    for problem, (files, solutions) in PROBLEMS.items():
        for name, text in files.items():
            write(folder / "cases" / problem / name, text)
        for name, (source, _) in solutions.items():
            write(folder / "solutions" / problem / name, source)
    out, err = start_judge(folder, "--json", "-j1").communicate(timeout=300)
    if b'"solutions"' not in out or b"Traceback" in err:
        sys.exit(f"error: the judge failed under Wine:\n{err.decode(errors='replace')}")
    results = {(one["problem"], one["solution"]): one for one in json.loads(out)["solutions"]}
    for problem, (_, solutions) in PROBLEMS.items():
        for name, (_, verdict) in solutions.items():
            case = results[problem, name]["cases"][0]
            yield f"{problem}/{name}  {case['message']}", verdict, case["verdict"]
    yield "a solution's child", "killed", fate(folder / "solutions" / "sum" / "leaves_a_child.py")


def check_killed_judge(folder):
    solution = folder / "solutions" / "sum" / "outlasts.py"
    write(solution, LEFTOVER + "import time\ntime.sleep(20)")
    with start_judge(folder, "sum/outlasts", "--time-limit", "20") as judge:
        while judge.poll() is None and not solution.with_suffix(".py.started").exists():
            time.sleep(0.02)
        judge.kill()
    yield "a solution's child, when the judge is killed", "killed", fate(solution)


def fate(solution):
    time.sleep(4)
    if not solution.with_suffix(".py.started").exists():
        return "never started"
    return "survived" if solution.with_suffix(".py.survived").exists() else "killed"


def main():
    require("wine")
    install()
    with tempfile.TemporaryDirectory(prefix="pop zero é ") as folder:
        checks = [*check_verdicts(Path(folder)), *check_killed_judge(Path(folder))]
    for what, expected, found in checks:
        print(f"ok    {found:6}" if found == expected else f"FAIL  {found}, not {expected}:", what)
    return any(found != expected for _, expected, found in checks)


if __name__ == "__main__":
    sys.exit(main())
