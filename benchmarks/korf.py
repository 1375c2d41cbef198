"""sliding_puzzle/fast.py on 15-puzzles of known length, such as Korf's hundred (1985)."""

import csv
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import REPOSITORY, Command, Row, cost_of, write

FILE_HELP = "tab-separated, with the columns optimal and board (16 numbers; the goal is blank-last)"
SIDE = 4
GOAL = [*map(str, range(1, SIDE * SIDE)), "0"]


@dataclass(frozen=True)
class Board:
    tiles: Sequence[str]
    optimal: int


def read_boards(path: Path) -> list[Board]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file, delimiter="\t", restval="")
        boards = [Board(row["board"].split(), int(row["optimal"])) for row in rows]
    if not boards or any(sorted(board.tiles) != sorted(GOAL) for board in boards):
        raise ValueError("a board does not hold each of 0 to 15 once")
    return boards


def solve(boards: Sequence[Board], folder: Path) -> Iterator[Row]:
    """Each board gets a process of its own, so that every run pays for its tables."""
    argv = [sys.executable, str(REPOSITORY / "solutions/sliding_puzzle/fast.py")]
    costs = []
    for board in boards:
        write(folder, {"board": f"{SIDE} {SIDE}\n{' '.join(board.tiles)}\n"})
        cost = cost_of(Command(argv, stdin=folder / "board", stdout=folder / "moves"))
        if is_optimal(board, (folder / "moves").read_text()):
            costs.append(cost)
    in_time = sum(cost.cpu_s <= 10 for cost in costs)
    slowest_s = max((cost.cpu_s for cost in costs), default=0)
    memory_mib = max((cost.memory_mib for cost in costs), default=0)
    measured = f"{len(costs)} optimal, {in_time} within 10 s; "
    measured += f"at worst {slowest_s:.1f} s and {memory_mib:.0f} MiB"
    yield Row(
        f"sliding_puzzle/fast.py, {len(boards)} boards of known length",
        measured,
        "all optimal, 97% within 10 s; 256 MiB",
        len(costs) == len(boards) and in_time >= 0.97 * len(boards) and memory_mib <= 256,
    )


def is_optimal(board: Board, output: str) -> bool:
    """Whether the output has the known length, and its moves are legal and reach the goal."""
    count, *moves = output.split() or [""]
    tiles = list(board.tiles)
    for tile in moves:
        if tile not in tiles:
            return False
        blank, cell = tiles.index("0"), tiles.index(tile)
        if abs(blank // SIDE - cell // SIDE) + abs(blank % SIDE - cell % SIDE) != 1:
            return False
        tiles[blank], tiles[cell] = tile, "0"
    return count == str(board.optimal) == str(len(moves)) and tiles == GOAL
