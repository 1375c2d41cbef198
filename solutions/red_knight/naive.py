"""Red Knight by breadth-first search, with a list as the queue.

Squares leave the queue in order of distance, so the first path to reach a square is a shortest
one. Moves are tried in the order that breaks ties, so it is also the one that the problem wants.

Time O(n^3), memory O(n^2): each pop(0) shifts the whole queue, which holds O(n) squares. So short
a queue shifts quickly, and the cost hardly shows.
"""

from __future__ import annotations

import sys

# Each move's change of (row, column), in the order that breaks ties.
MOVES = {"UL": (-2, -1), "UR": (-2, 1), "R": (0, 2), "LR": (2, 1), "LL": (2, -1), "L": (0, -2)}


def shortest_path(n: int, start: tuple[int, int], end: tuple[int, int]) -> list[str] | None:
    """The moves that lead from start to end, or None if there are none."""
    via = [[""] * n for _ in range(n)]  # the move that reached each square, if any
    via[start[0]][start[1]] = "start"
    queue = [start]
    while queue:
        row, column = square = queue.pop(0)
        if square == end:
            return retrace(via, end)
        for move, (down, right) in MOVES.items():
            r, c = row + down, column + right
            if 0 <= r < n and 0 <= c < n and not via[r][c]:
                via[r][c] = move  # marked as it joins the queue, so it joins only once
                queue.append((r, c))
    return None


def retrace(via: list[list[str]], end: tuple[int, int]) -> list[str]:
    """Undo moves from the end back to the start, then turn them around."""
    path = []
    row, column = end
    while (move := via[row][column]) != "start":
        path.append(move)
        down, right = MOVES[move]
        row, column = row - down, column - right
    return path[::-1]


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
