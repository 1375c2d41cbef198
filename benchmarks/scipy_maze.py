"""A maze solver on scipy's compiled BFS, for either maze problem: the peer of fast.py."""

import sys

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order


def main() -> None:
    rows = sys.stdin.buffer.read().split()
    is_labyrinth = rows[0].isdigit()
    rows, (wall, start_mark, goal_mark) = (rows[2:], b"#AB") if is_labyrinth else (rows, b"ORE")
    width = len(rows[0]) + 1  # a wall ends each row, so that no step wraps round
    flat = bytes([wall]).join([*rows, b""])
    start, goal = flat.index(start_mark), flat.index(goal_mark)
    free = np.frombuffer(flat, np.uint8) != wall
    across = np.flatnonzero(free[:-1] & free[1:])
    down = np.flatnonzero(free[:-width] & free[width:])
    edges = np.concatenate([across, down]), np.concatenate([across + 1, down + width])
    graph = csr_array((np.ones(len(edges[0])), edges), shape=(len(flat), len(flat)))
    previous = breadth_first_order(graph, start, directed=False)[1].tolist()
    if previous[goal] < 0:
        print("NO" if is_labyrinth else "Impossible")
        return
    letters, path, cell = {1: "R", -1: "L", width: "D", -width: "U"}, [], goal
    while cell != start:
        path.append(letters[cell - previous[cell]])
        cell = previous[cell]
    print(*["YES"][:is_labyrinth], len(path), "".join(reversed(path)), sep="\n")


if __name__ == "__main__":
    main()
