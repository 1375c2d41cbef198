"""Describe a Pawn Exit answer for `popzero show`: draw.py INPUT OUTPUT."""

import json
import sys
from typing import Any

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
MOST_BYTES = 1_100_000  # enough for the largest grid, and for a path through all of it
# fmt: off
PAWN = [
    (.22, .90), (.78, .90), (.78, .82), (.68, .75), (.61, .64), (.58, .51), (.67, .49),
    (.67, .44), (.59, .40), (.64, .34), (.66, .26), (.64, .18), (.58, .12), (.50, .10),
    (.42, .12), (.36, .18), (.34, .26), (.36, .34), (.41, .40), (.33, .44), (.33, .49),
    (.42, .51), (.39, .64), (.32, .75), (.22, .82),
]
# fmt: on


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        return stream.read(MOST_BYTES).decode("utf-8-sig", "replace").split()


def find(grid: list[str], letter: str) -> tuple[int, int]:
    return divmod("".join(grid).index(letter), len(grid[0]))


def walk(grid: list[str], letters: str) -> dict[str, Any]:
    """The legal steps, and the first illegal one or else a caption."""
    row, column = find(grid, "R")
    path: list[tuple[int, int]] = []
    moves = [{"piece": "pawn", "path": path}]
    for letter in letters:
        down, right = MOVES.get(letter, (0, 0))
        row, column = row + down, column + right
        if letter not in MOVES:
            fault = f"{letter!a} is not U, D, L or R"
        elif not (0 <= row < len(grid) and 0 <= column < len(grid[0])):
            fault = f"{letter} leaves the grid"
        elif grid[row][column] == "O":
            fault = f"{letter} hits the obstacle at row {row + 1}, column {column + 1}"
        else:
            path.append((row, column))
            continue
        mistake = {"caption": f"Move {len(path) + 1:,}: {fault}", "at": (row, column)}
        return {"moves": moves, "mistake": {**mistake, "piece": "pawn"}}
    outcome = "Reaches the exit in" if grid[row][column] == "E" else "Is not on the exit after"
    return {"moves": moves, "caption": f"{outcome} {len(path):,} move{'s' * (len(path) != 1)}"}


def main() -> None:
    grid, answer = map(read_tokens, sys.argv[1:3])
    pawn = {"color": "#e11d48", "label": "P", "shape": PAWN}
    scene = {
        "format": 1,
        "grid": [row.translate(str.maketrans("XREO", "...#")) for row in grid],
        "styles": {".": {"color": "#f1f5f9"}, "#": {"color": "#475569"}},
        "pieces": {
            "exit": {"at": find(grid, "E"), "color": "#16a34a", "label": "E", "shape": "ring"},
            "pawn": {"at": find(grid, "R"), "trail": ["#f59e0b", "#f43f5e", "#a855f7"], **pawn},
        },
    }
    if answer[:1] == ["Impossible"]:
        scene["caption"] = "Says that the exit cannot be reached"
    else:
        scene |= walk(grid, "".join(answer[1:]))
    print(json.dumps(scene, separators=(",", ":")))


if __name__ == "__main__":
    main()
