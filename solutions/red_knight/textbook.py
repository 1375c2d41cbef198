"""Red Knight by breadth-first search as tutorials write it: right, but slow on large boards.

Three habits cost time. The queue is a list, so pop(0) shifts all of it. A square is marked only
when it leaves the queue, so it can join several times. And every entry carries its own copy of
the path so far, which costs the most.

Time O(n^3), memory O(n^2): O(n^2) entries each copy a path of O(n) moves.
"""

from __future__ import annotations

import sys

# Each move's change of (row, column), in the order that breaks ties.
MOVES = {"UL": (-2, -1), "UR": (-2, 1), "R": (0, 2), "LR": (2, 1), "LL": (2, -1), "L": (0, -2)}


def shortest_path(n: int, start: tuple[int, int], end: tuple[int, int]) -> list[str] | None:
    """The moves that lead from start to end, or None if there are none."""
    seen = set()
    queue: list[tuple[tuple[int, int], list[str]]] = [(start, [])]
    while queue:
        square, path = queue.pop(0)
        if square == end:
            return path
        if square in seen:
            continue
        seen.add(square)
        row, column = square
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < n and 0 <= c < n and (r, c) not in seen:
                queue.append(((r, c), [*path, move]))
    return None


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
