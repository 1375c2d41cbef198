"""Pawn Exit by depth-first search. WRONG: it finds a path, but not always a shortest one.

The pawn takes the first step that leads somewhere new, and backs up at a dead end. That settles
whether the exit can be reached, and it is right in a maze with only one route. Given a choice,
it keeps whichever route it happened to try first.

Time O(N), memory O(N), for N cells.
"""

from __future__ import annotations

import sys

# Each move's change of (row, column).
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
PAWN, EXIT, OBSTACLE = "R", "E", "O"


def shortest_path(grid: list[str], start: tuple[int, int], end: tuple[int, int]) -> str | None:
    """The moves that lead from start to end, or None if there are none."""
    height, width = len(grid), len(grid[0])
    seen = [[False] * width for _ in range(height)]
    path = []
    row, column = start
    while (row, column) != end:
        seen[row][column] = True
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < height and 0 <= c < width and grid[r][c] != OBSTACLE and not seen[r][c]:
                path.append(move)
                row, column = r, c
                break
        else:  # a dead end: take back the last move
            if not path:
                return None
            down, right = MOVES[path.pop()]
            row, column = row - down, column - right
    return "".join(path)  # the bug: nothing made this path a short one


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
