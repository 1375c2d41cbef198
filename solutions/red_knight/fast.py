"""Red Knight without a search: a formula gives the distance, and the distance gives the path.

Crossing 2v rows takes v vertical moves. Each also shifts the knight one column either way, so
together they cover up to v columns, of the same parity as v. Any columns beyond that take one R
or L for every two. The board's edges never lengthen a path, since a zigzag needs only two columns.
At each step, take the first move that stays on the board and lowers the distance.

Time O(n), memory O(n).
"""

from __future__ import annotations

import sys

# Each move's change of (row, column), in the order that breaks ties.
MOVES = {"UL": (-2, -1), "UR": (-2, 1), "R": (0, 2), "LR": (2, 1), "LL": (2, -1), "L": (0, -2)}


def distance(square: tuple[int, int], end: tuple[int, int]) -> int | None:
    """The fewest moves from square to end, or None if parity keeps them apart."""
    rows, columns = abs(end[0] - square[0]), abs(end[1] - square[1])
    vertical = rows // 2
    if rows % 2 or (columns - vertical) % 2:
        return None
    return vertical + max(0, columns - vertical) // 2


def shortest_path(n: int, start: tuple[int, int], end: tuple[int, int]) -> list[str] | None:
    """The moves that lead from start to end, or None if there are none."""
    length = distance(start, end)
    if length is None:
        return None
    path = []
    row, column = start
    for remaining in reversed(range(length)):
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < n and 0 <= c < n and distance((r, c), end) == remaining:
                path.append(move)
                row, column = r, c
                break
    return path


def main() -> None:
    n, start_row, start_column, end_row, end_column = map(int, sys.stdin.read().split())
    path = shortest_path(n, (start_row, start_column), (end_row, end_column))
    if path is None:
        print("Impossible")
    else:
        print(len(path))
        if path:
            print(" ".join(path))


if __name__ == "__main__":
    main()
