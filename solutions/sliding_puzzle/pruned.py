"""Sliding puzzle by a parity test, then breadth-first search from both ends.

Half of all boards cannot reach the goal, and parity tells which without any search. For the rest,
two searches take turns to grow by one layer, and the first board they share is on a shortest path.

Time and memory O(b^(d/2)) for a solution of d moves, where one search needs O(b^d). Each layer is
b times the last: about 1.6 on the 8-puzzle and 2 on the 15-puzzle.
"""

from __future__ import annotations

import sys
from collections import deque

BLANK = 0


def solve(columns: int, start: bytes, goal: bytes) -> list[int] | None:
    """The tiles to slide in a shortest solution, or None if there is none."""
    if not is_solvable(columns, start, goal):
        return None
    neighbours = neighbour_table(len(start) // columns, columns)
    from_start, from_goal = {start: BLANK}, {goal: BLANK}
    forward, backward = deque([start]), deque([goal])
    meeting = start if start == goal else None
    while meeting is None:
        if len(forward) <= len(backward):  # the smaller layer is cheaper to grow
            meeting = grow(forward, from_start, from_goal, neighbours)
        else:
            meeting = grow(backward, from_goal, from_start, neighbours)
    return retrace(from_start, meeting)[::-1] + retrace(from_goal, meeting)


def grow(
    queue: deque[bytes],
    arrived_by: dict[bytes, int],
    other_side: dict[bytes, int],
    neighbours: list[list[int]],
) -> bytes | None:
    """Advance one search by a whole layer, stopping at a board that the other has reached."""
    for _ in range(len(queue)):
        board = queue.popleft()
        for cell in neighbours[board.index(BLANK)]:
            after = slide(board, cell)
            if after not in arrived_by:
                arrived_by[after] = board[cell]
                if after in other_side:
                    return after
                queue.append(after)
    return None


def is_solvable(columns: int, start: bytes, goal: bytes) -> bool:
    """A move swaps two cells and takes the blank one step, so swaps and steps agree in parity."""
    homes = [goal.index(tile) for tile in start]
    inversions = sum(earlier > home for cell, home in enumerate(homes) for earlier in homes[:cell])
    return inversions % 2 == distance(start.index(BLANK), goal.index(BLANK), columns) % 2


def slide(board: bytes, cell: int) -> bytes:
    """The board after the tile on this cell slides into the blank."""
    after = bytearray(board)
    after[board.index(BLANK)], after[cell] = board[cell], BLANK
    return bytes(after)


def retrace(arrived_by: dict[bytes, int], board: bytes) -> list[int]:
    """The tiles that lead from this board back to where the search began."""
    tiles = []
    while (tile := arrived_by[board]) != BLANK:
        tiles.append(tile)
        board = slide(board, board.index(tile))  # sliding a tile again undoes its move
    return tiles


def neighbour_table(rows: int, columns: int) -> list[list[int]]:
    """For each cell, numbered in reading order, the cells that touch it."""
    cells = range(rows * columns)
    return [[other for other in cells if distance(cell, other, columns) == 1] for cell in cells]


def distance(cell: int, other: int, columns: int) -> int:
    return abs(cell // columns - other // columns) + abs(cell % columns - other % columns)


def read_puzzle() -> tuple[int, bytes, bytes]:
    """The number of columns, the start and the goal. A board lists its tiles in reading order."""
    rows, columns, *tiles = map(int, sys.stdin.read().split())
    size = rows * columns
    return columns, bytes(tiles[:size]), bytes(tiles[size:] or [*range(1, size), BLANK])


def main() -> None:
    tiles = solve(*read_puzzle())
    if tiles is None:
        print("Impossible")
    else:
        print(len(tiles))
        print(*tiles)


if __name__ == "__main__":
    main()
