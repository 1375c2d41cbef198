"""Pawn Exit by breadth-first search, with a deque as the queue.

Cells leave the queue in order of distance, so the first path to reach a cell is a shortest one.
Each cell remembers only the move that reached it, which is enough to rebuild the path at the end.

Time O(N), memory O(N), for N cells: each popleft() takes constant time.
"""

from __future__ import annotations

import sys
from collections import deque

# Each move's change of (row, column).
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
PAWN, EXIT, OBSTACLE = "R", "E", "O"


def shortest_path(grid: list[str], start: tuple[int, int], end: tuple[int, int]) -> str | None:
    """The moves that lead from start to end, or None if there are none."""
    height, width = len(grid), len(grid[0])
    via = [[""] * width for _ in range(height)]  # the move that reached each cell, if any
    via[start[0]][start[1]] = "start"
    queue = deque([start])
    while queue:
        row, column = cell = queue.popleft()
        if cell == end:
            return retrace(via, end)
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < height and 0 <= c < width and grid[r][c] != OBSTACLE and not via[r][c]:
                via[r][c] = move  # marked as it joins the queue, so it joins only once
                queue.append((r, c))
    return None


def retrace(via: list[list[str]], end: tuple[int, int]) -> str:
    """Undo moves from the end back to the start, then turn them around."""
    path = []
    row, column = end
    while (move := via[row][column]) != "start":
        path.append(move)
        down, right = MOVES[move]
        row, column = row - down, column - right
    return "".join(reversed(path))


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
