"""Finding a large repository's problems, and judging only what changed. Times are wall times."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.judge_speed import SUM_C, SUM_PY
from benchmarks.measure import POPZERO, Command, Row, cost_of, race, write


def unchanged(folder: Path) -> Iterator[Row]:
    for number in range(100):
        write(folder / "repository", _problem(number, "main.py", f"{SUM_PY}  # {number}", cases=5))
    command = Command([*POPZERO, "run", "--changed"], folder / "repository")
    firsts, seconds = [], []
    for _ in range(3):
        shutil.rmtree(folder / ".cache", ignore_errors=True)
        firsts.append(cost_of(command).wall_s)
        seconds += [cost_of(command).wall_s for _ in range(5)]
    first, second = statistics.median(firsts), statistics.median(seconds)
    measured = f"{second:.2f} s: {first / second:.1f}x faster than the first run"
    work = "`--changed` with no change, 100 problems of 5 Python cases"
    yield Row(work, measured, "15x faster", first / second >= 15)


def shared_header(folder: Path) -> Iterator[Row]:
    root, users = folder / "repository", range(0, 100, 10)
    write(root, {"library.h": "int unused;\n"})
    for number in range(100):
        include = '#include "../../library.h"\n' * (number in users)
        write(root, _problem(number, "main.c", f"{include}{SUM_C} // {number}", cases=5))
    cost_of(Command([*POPZERO, "run", "--changed"], root))
    write(root, {"library.h": "int edited;\n"})
    argv = [*POPZERO, "run", "--changed", "--json"]
    printed = subprocess.run(argv, cwd=root, capture_output=True, check=True).stdout
    again = {
        one["problem"]
        for one in json.loads(printed)["solutions"]
        if not all(case["cached"] for case in one["cases"])
    }
    work = f"`--changed` after an edit to a header that {len(users)} of 100 C programs use"
    yield Row(work, f"{len(again)} run again", "only its users", again == set(map(_name, users)))


def listing(folder: Path) -> Iterator[Row]:
    commands = {}
    for files in (2_500, 25_000):
        for number in range(files // 5):
            write(folder / str(files), _problem(number, "main.py", SUM_PY, cases=2))
        commands[str(files)] = Command([*POPZERO, "list"], folder / str(files))
    small, large = (cost.wall_s for cost in race(commands, rounds=5).values())
    measured = f"{small:.2f} s; {large / small:.1f}x that on 25,000"
    yield Row("`list` on 2,500 files", measured, "2 s; linear", small < 2 and large / small < 12)


def _name(number: int) -> str:
    return f"contest{number // 5}/task{number % 5}"


def _problem(number: int, file: str, source: str, cases: int) -> dict[str, str]:
    files = {file: source}
    for case in range(cases):
        files |= {f"test/{case}.in": f"{number} {case}\n", f"test/{case}.out": f"{number + case}\n"}
    return {f"{_name(number)}/{name}": text for name, text in files.items()}
