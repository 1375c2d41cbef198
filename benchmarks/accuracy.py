"""Whether `bench` tells the truth about programs whose costs are known."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import POPZERO, Command, Row, cost_of, race, write

TRIALS = 20
WORKING = """
def work(steps):
    total = 0
    for step in range(steps):
        total ^= step & 255
n = int(input())
{work}
print(n)
"""


def false_alarms(folder: Path) -> Iterator[Row]:
    works = {"a.py": "work(n)", "copy.py": "work(n)", "more.py": "work(n * 6 // 5)"}
    write(folder, {name: WORKING.format(work=work) for name, work in works.items()})
    write(folder, {"tests/1.in": "4000000\n", "tests/1.out": "4000000\n"})

    def called_slower(other: str) -> list[str]:
        trials = (_bench(folder, "a.py", other)["groups"][0]["variants"] for _ in range(TRIALS))
        return [one["solution"] for variants in trials for one in variants if not one["tied"]]

    alarms, caught = len(called_slower("copy.py")), called_slower("more.py").count("more.py")
    measured = f"called different {alarms} times in {TRIALS}"
    yield Row("bench: two copies of one program", measured, "at most 1", alarms <= 1)
    measured = f"caught {caught} times in {TRIALS}"
    yield Row("bench: a program that does 20% more work", measured, "at least 18", caught >= 18)


def growth(folder: Path) -> Iterator[Row]:
    works = {"linear": "for _ in range(5000): work(n)", "quadratic": "for _ in range(n): work(n)"}
    write(folder, {f"{name}.py": WORKING.format(work=work) for name, work in works.items()})
    write(folder, {"gen.py": "import sys\nprint(sys.argv[2])"})
    for exponent, name in enumerate(works, 1):
        (scaling,) = _bench(folder, f"{name}.py", "--scale", "--generator", "gen.py")["scaling"]
        (found,) = scaling["variants"]
        write(folder, {"far.in": str(scaling["predicted_at"])})
        far = Command([sys.executable, f"{name}.py"], folder, stdin=folder / "far.in")
        miss = (found["predicted_s"] or 0) / race({name: far}, rounds=3)[name].cpu_s - 1
        measured = f"exponent {found['exponent']:.2f}; off by {miss:+.0%} at 4x the largest size"
        met = abs(found["exponent"] - exponent) <= 0.2 and abs(miss) <= 0.3
        yield Row(f"bench --scale: a {name} program", measured, "within 0.2; within 30%", met)


def _bench(folder: Path, *arguments: str) -> Any:
    cost_of(
        Command([*POPZERO, "bench", *arguments, "--json"], folder, stdout=folder / "bench.json")
    )
    return json.loads((folder / "bench.json").read_text())
