"""Pawn Exit by breadth-first search from both ends at once.

One search starts at the pawn and one at the exit. The one with the shorter queue advances by a
whole level, until it steps on a cell that the other has reached. They had not met a level earlier,
so the path through that cell is a shortest one. If either search runs dry, there is no path.

Time O(N), memory O(N), for N cells. It gains most where one end branches far more than the other
or is shut in, and nothing between opposite corners of an open grid.
"""

from __future__ import annotations

import sys
from collections import deque

# Each move's change of (row, column).
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
OPPOSITE = str.maketrans("UDLR", "DURL")
PAWN, EXIT, OBSTACLE = "R", "E", "O"


class Search:
    """A breadth-first search that can pause after each level."""

    def __init__(self, grid: list[str], start: tuple[int, int]) -> None:
        self.grid = grid
        self.via = [[""] * len(line) for line in grid]  # the move that reached each cell, if any
        self.via[start[0]][start[1]] = "start"
        self.queue = deque([start])

    def advance(self, other: Search) -> tuple[int, int] | None:
        """Go one level further. Return the cell at which this meets the other, if it does."""
        grid, via, queue = self.grid, self.via, self.queue
        height, width = len(grid), len(grid[0])
        for _ in range(len(queue)):
            row, column = queue.popleft()
            for move, (down, right) in MOVES.items():
                r, c = row + down, column + right
                if 0 <= r < height and 0 <= c < width and grid[r][c] != OBSTACLE and not via[r][c]:
                    via[r][c] = move
                    if other.via[r][c]:
                        return r, c
                    queue.append((r, c))
        return None


def shortest_path(grid: list[str], start: tuple[int, int], end: tuple[int, int]) -> str | None:
    """The moves that lead from start to end, or None if there are none."""
    forward, backward = Search(grid, start), Search(grid, end)
    while forward.queue and backward.queue:
        if len(forward.queue) <= len(backward.queue):
            meeting = forward.advance(backward)
        else:
            meeting = backward.advance(forward)
        if meeting is not None:
            from_start = retrace(forward.via, meeting)
            from_end = retrace(backward.via, meeting)
            return from_start + from_end[::-1].translate(OPPOSITE)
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
