"""Run solutions/sliding_puzzle/fast.py on 15-puzzles of known length, such as Korf's hundred.

The file is tab-separated, with the header "id optimal board". A board is 16 numbers in reading
order, and the goal has the blank last. Exits 1 if any answer is not optimal.
"""

import argparse
import csv
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SOLUTION = Path(__file__).resolve().parents[1] / "solutions" / "sliding_puzzle" / "fast.py"
SIDE = 4
GOAL = (*range(1, SIDE * SIDE), 0)
TARGET_CPU_S = 10
MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Instance:
    name: str
    optimal: int
    board: tuple[int, ...]


@dataclass(frozen=True)
class Result:
    instance: Instance
    is_optimal: bool
    cpu_s: float
    memory_mib: float


def read_instances(path: Path) -> list[Instance]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        instances = [
            Instance(row["id"], int(row["optimal"]), tuple(map(int, row["board"].split())))
            for row in csv.DictReader(file, delimiter="\t", restval="")
        ]
    if not instances:
        raise ValueError("it holds no boards")
    for instance in instances:
        if sorted(instance.board) != sorted(GOAL):
            raise ValueError(f"board {instance.name} does not hold each of 0 to 15 once")
    return instances


def is_optimal(instance: Instance, output: str) -> bool:
    """Whether the output has the known length, and its moves are legal and reach the goal."""
    count, *tiles = output.split() or [""]
    if count != str(instance.optimal) or len(tiles) != instance.optimal:
        return False
    board = list(map(str, instance.board))
    for tile in tiles:
        if tile not in board:
            return False
        blank, cell = board.index("0"), board.index(tile)
        if abs(blank // SIDE - cell // SIDE) + abs(blank % SIDE - cell % SIDE) != 1:
            return False
        board[blank], board[cell] = tile, "0"
    return tuple(map(int, board)) == GOAL


def measure(instance: Instance) -> Result:
    """Solve one board in a process of its own, so that every run pays for its tables."""
    command = [sys.executable, "-I", str(SOLUTION)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdin and run.stdout
        print(SIDE, SIDE, *instance.board, file=run.stdin)
        run.stdin.close()
        output = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
    return Result(
        instance,
        is_optimal=run.returncode == 0 and is_optimal(instance, output),
        cpu_s=usage.ru_utime + usage.ru_stime,
        memory_mib=usage.ru_maxrss / MAXRSS_PER_MIB,
    )


def describe(result: Result) -> str:
    return (
        f"{result.instance.name:>4}  {result.instance.optimal:2} moves  {result.cpu_s:6.2f} s  "
        f"{result.memory_mib:4.0f} MiB  {'optimal' if result.is_optimal else 'WRONG'}"
    )


def summarize(results: list[Result]) -> str:
    optimal = [result for result in results if result.is_optimal]
    in_time = sum(result.cpu_s <= TARGET_CPU_S for result in optimal)
    slowest = max(results, key=lambda result: result.cpu_s)
    return (
        f"optimal: {len(optimal)} of {len(results)}\n"
        f"within {TARGET_CPU_S} s of CPU: {in_time} of {len(results)}\n"
        f"slowest: {slowest.cpu_s:.2f} s (board {slowest.instance.name})\n"
        f"total: {sum(result.cpu_s for result in results):.1f} s\n"
        f"peak memory: {max(result.memory_mib for result in results):.0f} MiB"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the boards and their optimal lengths")
    parser.add_argument("--shortest", type=int, metavar="N", help="take only the N shortest")
    arguments = parser.parse_args()
    if arguments.shortest is not None and arguments.shortest < 1:
        parser.error("--shortest must be at least 1")
    try:
        instances = read_instances(arguments.file)
    except KeyError as column:
        parser.error(f"cannot read {arguments.file}: it has no column {column}")
    except (OSError, ValueError, csv.Error) as error:
        parser.error(f"cannot read {arguments.file}: {error}")
    results = []
    for instance in sorted(instances, key=lambda instance: instance.optimal)[: arguments.shortest]:
        results.append(measure(instance))
        print(describe(results[-1]), flush=True)
    print(summarize(results))
    return 0 if all(result.is_optimal for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
