"""8 Puzzle (Aizu ALDS1_13_B) by breadth-first search from both ends, a whole layer at a time.

A board is one integer with four bits to a cell, and a layer keeps a set of boards for each cell of
the blank, so one comprehension makes the same move on all of them. Every move changes the blank's
colour on a chessboard, so a move from one layer can only reach the layer before or the one after.

Time and memory O(b^(d/2)) for d moves, with b about 1.6: under 20,000 of the 181,440 boards.
"""

from __future__ import annotations

import sys

SIDE = 3
CELLS = range(SIDE * SIDE)
BLANK = 0
GOAL = [*CELLS[1:], BLANK]
# Each (blank, cell) such that the tile on the cell can slide into the blank.
MOVES = [
    (blank, cell)
    for blank in CELLS
    for cell in CELLS
    if abs(blank // SIDE - cell // SIDE) + abs(blank % SIDE - cell % SIDE) == 1
]


def layer_of(tiles: list[int]) -> list[set[int]]:
    """The layer that holds only this board."""
    board = sum(tile << 4 * cell for cell, tile in enumerate(tiles))
    return [{board} if tile == BLANK else set() for tile in tiles]


def next_layer(layer: list[set[int]], previous: list[set[int]]) -> list[set[int]]:
    following: list[set[int]] = [set() for _ in CELLS]
    for blank, cell in MOVES:
        shift, step = 4 * cell, 16**blank - 16**cell
        following[cell].update([board + (board >> shift & 15) * step for board in layer[blank]])
    return [boards - old for boards, old in zip(following, previous)]


def fewest_moves(tiles: list[int]) -> int:
    near, far = layer_of(tiles), layer_of(GOAL)
    behind_near: list[set[int]] = [set() for _ in CELLS]
    behind_far = behind_near
    moves = 0
    while all(ours.isdisjoint(theirs) for ours, theirs in zip(near, far)):
        if not any(near):
            raise ValueError("the board cannot be solved")
        near, behind_near = next_layer(near, behind_near), near
        near, behind_near, far, behind_far = far, behind_far, near, behind_near  # take turns
        moves += 1
    return moves


def main() -> None:
    print(fewest_moves([int(token) for token in sys.stdin.read().split()]))


if __name__ == "__main__":
    main()
