"""Sliding puzzle by breadth-first search as tutorials write it: right, but only for a few moves.

The boards seen so far are kept in a list, so every look-up compares with all of them. That dwarfs
the other costs: a deep copy for each move, a copy of the path in each entry, and pop(0).

Time O(N^2), memory O(N * d), for N boards within d moves of the start.
"""

from __future__ import annotations

import copy
import sys

BLANK = 0
DIRECTIONS = [(-1, 0), (0, -1), (0, 1), (1, 0)]


def solve(columns: int, start: bytes, goal: bytes) -> list[int] | None:
    """The tiles to slide in a shortest solution, or None if there is none."""
    first, target = as_rows(start, columns), as_rows(goal, columns)
    seen = [first]
    queue: list[tuple[list[list[int]], list[int]]] = [(first, [])]
    while queue:
        board, path = queue.pop(0)
        if board == target:
            return path
        for tile, after in successors(board):
            if after not in seen:  # scans the whole list
                seen.append(after)
                queue.append((after, [*path, tile]))
    return None


def successors(board: list[list[int]]) -> list[tuple[int, list[list[int]]]]:
    """Each tile that can slide, with the board that results."""
    row, column = next((r, line.index(BLANK)) for r, line in enumerate(board) if BLANK in line)
    moves = []
    for down, right in DIRECTIONS:
        r, c = row + down, column + right
        if 0 <= r < len(board) and 0 <= c < len(board[0]):
            after = copy.deepcopy(board)
            after[row][column], after[r][c] = board[r][c], BLANK
            moves.append((board[r][c], after))
    return moves


def as_rows(board: bytes, columns: int) -> list[list[int]]:
    return [list(board[cell : cell + columns]) for cell in range(0, len(board), columns)]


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
