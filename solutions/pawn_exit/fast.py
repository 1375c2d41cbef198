"""Pawn Exit by breadth-first search from both ends, with as little Python per cell as possible.

The grid is one flat list with a wall around it. A cell is then a number, a move is an addition,
and one look-up rules out the edge, an obstacle and a visited cell together. The two searches take
turns of many cells, and look for each other only between turns.

A turn may stop in mid-level, so the other search's queue can hold cells at two distances, and the
first of them reached could give a path one step too long. But colour the grid like a chessboard:
all paths between two cells have the same parity, so none is exactly one step too long.

Time O(N), memory O(N), for N cells, whatever the maze.
"""

from __future__ import annotations

import sys
from itertools import islice

PAWN, EXIT, OBSTACLE = "R", "E", "O"
OPPOSITE = str.maketrans("UDLR", "DURL")
# What a search knows of a cell. A cell that it has reached holds the move that led there.
FREE, WALL, START, UP, DOWN, LEFT, RIGHT = b"\0#*UDLR"
TURN = 8192  # cells that one search expands before the other has its go


class Search:
    """A breadth-first search that can pause."""

    def __init__(self, walls: bytes, stride: int, start: tuple[int, int]) -> None:
        origin = (start[0] + 1) * stride + start[1]
        self.stride = stride
        self.marks = list(walls)  # CPython indexes a list faster than a bytearray
        self.marks[origin] = START
        self.queue = [origin]

    def advance(self, other: Search) -> int | None:
        """Take one turn. Return the cell at which this meets the other, if it does."""
        marks, queue, stride = self.marks, self.queue, self.stride
        # The loop also sees the cells that it appends. The four moves are written out for speed.
        for cell in islice(queue, TURN):
            near = cell - stride
            if not marks[near]:
                marks[near] = UP
                queue.append(near)
            near = cell + stride
            if not marks[near]:
                marks[near] = DOWN
                queue.append(near)
            near = cell - 1
            if not marks[near]:
                marks[near] = LEFT
                queue.append(near)
            near = cell + 1
            if not marks[near]:
                marks[near] = RIGHT
                queue.append(near)
        # The only way into the other's territory is through a cell in its queue.
        if any(marks[cell] for cell in other.queue):
            return next(cell for cell in queue if other.marks[cell])
        del queue[:TURN]  # one shift for a whole turn's worth of pop(0)
        return None

    def path_to(self, cell: int) -> str:
        """Undo moves from the cell back to the start, then turn them around."""
        marks = self.marks
        offsets = {UP: -self.stride, DOWN: self.stride, LEFT: -1, RIGHT: 1}
        path = []
        while (move := marks[cell]) != START:
            path.append(move)
            cell -= offsets[move]
        return bytes(path)[::-1].decode()


def flatten(grid: list[str]) -> bytes:
    """The rows end to end, with a wall between each two, and a row of walls above and below."""
    border = OBSTACLE * len(grid[0])
    table = bytes(WALL if byte == ord(OBSTACLE) else FREE for byte in range(256))
    return OBSTACLE.join([border, *grid, border]).encode().translate(table)


def shortest_path(grid: list[str], start: tuple[int, int], end: tuple[int, int]) -> str | None:
    """The moves that lead from start to end, or None if there are none."""
    walls, stride = flatten(grid), len(grid[0]) + 1
    forward, backward = Search(walls, stride, start), Search(walls, stride, end)
    search, other = forward, backward
    while (meeting := search.advance(other)) is None:
        if not search.queue:
            return None
        search, other = other, search
    return forward.path_to(meeting) + backward.path_to(meeting)[::-1].translate(OPPOSITE)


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
