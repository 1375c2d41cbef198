"""Pawn Exit by breadth-first search as tutorials write it: right, but only on tiny grids.

A cell is marked when it leaves the queue, and nothing checks whether it has left before. So it is
expanded once for every shortest path that leads to it, and an open grid has exponentially many.
On top of that, slicing off the head copies the queue, and every entry copies its path.

Time and memory exponential in the length of the path.
"""

from __future__ import annotations

import sys

# Each move's change of (row, column).
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
PAWN, EXIT, OBSTACLE = "R", "E", "O"


def shortest_path(grid: list[str], start: tuple[int, int], end: tuple[int, int]) -> str | None:
    """The moves that lead from start to end, or None if there are none."""
    height, width = len(grid), len(grid[0])
    seen = set()
    queue: list[tuple[tuple[int, int], list[str]]] = [(start, [])]
    while queue:
        cell, path = queue[0]
        queue = queue[1:]
        if cell == end:
            return "".join(path)
        seen.add(cell)  # too late: other copies of this cell are in the queue already
        row, column = cell
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < height and 0 <= c < width and grid[r][c] != OBSTACLE and (r, c) not in seen:
                queue.append(((r, c), [*path, move]))
    return None


def find(grid: list[str], symbol: str) -> tuple[int, int]:
    """The (row, column) at which the symbol stands."""
    return next((row, line.index(symbol)) for row, line in enumerate(grid) if symbol in line)


def main() -> None:
    grid = sys.stdin.read().split()
    path = shortest_path(grid, find(grid, PAWN), find(grid, EXIT))
    if path is None:
        print("Impossible")
    else:
        print(len(path))
        print(path)


if __name__ == "__main__":
    main()
