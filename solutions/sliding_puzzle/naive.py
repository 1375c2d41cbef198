"""Sliding puzzle by breadth-first search, with a list as the queue.

Boards leave the queue in order of distance, so the first path to reach a board is a shortest one.
No graph is built: a board's successors are made when the search gets to it.

Time O(N * Q), memory O(N), for N boards and a queue of up to Q: each pop(0) shifts the whole queue.
An 8-puzzle has 181,440 boards within reach; a 15-puzzle has ten trillion, far too many for this.
"""

from __future__ import annotations

import sys

BLANK = 0


def solve(columns: int, start: bytes, goal: bytes) -> list[int] | None:
    """The tiles to slide in a shortest solution, or None if there is none."""
    neighbours = neighbour_table(len(start) // columns, columns)
    arrived_by = {start: BLANK}  # the tile whose move first reached each board
    queue = [start]
    while queue:
        board = queue.pop(0)
        if board == goal:
            return retrace(arrived_by, goal)[::-1]
        for cell in neighbours[board.index(BLANK)]:
            after = slide(board, cell)
            if after not in arrived_by:
                arrived_by[after] = board[cell]
                queue.append(after)
    return None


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
