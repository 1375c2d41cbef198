"""Describe a Labyrinth answer for `popzero show`: draw.py INPUT OUTPUT."""

import json
import sys
from typing import Any

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
MOST_BYTES = 1_100_000  # enough for the largest grid, and for a path through all of it


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        return stream.read(MOST_BYTES).decode("utf-8-sig", "replace").split()


def find(grid: list[str], letter: str) -> tuple[int, int]:
    return divmod("".join(grid).index(letter), len(grid[0]))


def walk(grid: list[str], letters: str) -> dict[str, Any]:
    """The legal steps, and the first illegal one or else a caption."""
    row, column = find(grid, "A")
    path: list[tuple[int, int]] = []
    moves = [{"piece": "walker", "path": path}]
    for letter in letters:
        down, right = MOVES.get(letter, (0, 0))
        row, column = row + down, column + right
        if letter not in MOVES:
            fault = f"{letter!a} is not U, D, L or R"
        elif not (0 <= row < len(grid) and 0 <= column < len(grid[0])):
            fault = f"{letter} leaves the map"
        elif grid[row][column] == "#":
            fault = f"{letter} hits the wall at row {row + 1}, column {column + 1}"
        else:
            path.append((row, column))
            continue
        mistake = {"caption": f"Move {len(path) + 1:,}: {fault}", "at": (row, column)}
        return {"moves": moves, "mistake": {**mistake, "piece": "walker"}}
    outcome = "Reaches B in" if grid[row][column] == "B" else "Is not on B after"
    return {"moves": moves, "caption": f"{outcome} {len(path):,} move{'s' * (len(path) != 1)}"}


def main() -> None:
    given, answer = map(read_tokens, sys.argv[1:3])
    grid = given[2:]
    walker = {"color": "#2563eb", "label": "A", "trail": ["#f59e0b", "#f43f5e", "#a855f7"]}
    scene = {
        "format": 1,
        "grid": [row.translate(str.maketrans("AB", "..")) for row in grid],
        "styles": {".": {"color": "#f1f5f9"}, "#": {"color": "#475569"}},
        "pieces": {
            "goal": {"at": find(grid, "B"), "color": "#16a34a", "label": "B", "shape": "ring"},
            "walker": {"at": find(grid, "A"), **walker},
        },
    }
    if answer[:1] == ["NO"]:
        scene["caption"] = "Says that B cannot be reached"
    else:
        scene |= walk(grid, "".join(answer[2:]))
    print(json.dumps(scene, separators=(",", ":")))


if __name__ == "__main__":
    main()
