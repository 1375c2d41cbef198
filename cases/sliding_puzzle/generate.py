"""Print one sliding puzzle: generate.py SEED SIZE [FAMILY].

SIZE is the number of moves in the scramble. An `eight` needs exactly that many, up to 31. Other
boards need at most that many: on average, a `fifteen` needs 19 at size 20 and 40 at size 45.
"""

import sys
from collections.abc import Callable
from functools import partial
from random import Random

Board = tuple[int, ...]  # the tiles in reading order
Puzzle = tuple[int, list[Board]]  # the number of columns; the start, then perhaps a goal

BLANK = 0
SHAPES = [(rows, columns) for rows in range(2, 9) for columns in range(2, 16 // rows + 1)]
MAX_MOVES = 200  # more than the farthest board of any shape needs
MAX_VARIED_MOVES = 36  # the reference takes well under a second
OUTWARD_ODDS = 6


def ordered(size: int) -> Board:
    return (*range(1, size), BLANK)


def steps_between(cell: int, other: int, columns: int) -> int:
    return abs(cell // columns - other // columns) + abs(cell % columns - other % columns)


def neighbour_table(size: int, columns: int) -> list[list[int]]:
    cells = range(size)
    return [[cell for cell in cells if steps_between(at, cell, columns) == 1] for at in cells]


def slide(board: Board, cell: int) -> Board:
    after = list(board)
    after[board.index(BLANK)], after[cell] = board[cell], BLANK
    return tuple(after)


def scramble(goal: Board, columns: int, moves: int, rng: Random) -> Board:
    """A walk that never undoes its last move, and favours taking a tile away from its home."""
    neighbours = neighbour_table(len(goal), columns)
    board, previous = goal, None
    for _ in range(moves):
        blank = board.index(BLANK)
        choices = []
        for cell in neighbours[blank]:
            if cell != previous:
                home = goal.index(board[cell])
                outward = steps_between(blank, home, columns) > steps_between(cell, home, columns)
                choices += [cell] * (OUTWARD_ODDS if outward else 1)
        board, previous = slide(board, rng.choice(choices)), blank
    return board


def with_two_tiles_swapped(board: Board, rng: Random) -> Board:
    """No sequence of moves has this effect, so it makes a solvable board unsolvable."""
    first, second = rng.sample(range(1, len(board)), 2)
    return tuple({first: second, second: first}.get(tile, tile) for tile in board)


def eight(moves: int, rng: Random) -> Puzzle:
    """A 3 by 3 board from the layer of a breadth-first search that is this far from the goal."""
    neighbours = neighbour_table(9, 3)
    previous: set[Board] = set()
    layer = {ordered(9)}
    for _ in range(min(moves, 31)):
        reached = {slide(board, cell) for board in layer for cell in neighbours[board.index(BLANK)]}
        previous, layer = layer, reached - previous
    return 3, [rng.choice(sorted(layer))]


def scrambled(rows: int, columns: int, moves: int, rng: Random) -> Puzzle:
    return columns, [scramble(ordered(rows * columns), columns, moves, rng)]


def custom_goal(moves: int, rng: Random) -> Puzzle:
    goal = tuple(rng.sample(range(16), 16))
    return 4, [scramble(goal, 4, moves, rng), goal]


def unsolvable(moves: int, rng: Random) -> Puzzle:
    return 4, [with_two_tiles_swapped(scramble(ordered(16), 4, moves, rng), rng)]


def varied(moves: int, rng: Random) -> Puzzle:
    """Any shape and any goal. Unsolvable only where a search without a parity test can tell."""
    rows, columns = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (4, 4), *SHAPES])
    size, moves = rows * columns, min(moves, MAX_VARIED_MOVES)
    has_goal = rng.random() < 0.4
    goal = tuple(rng.sample(range(size), size)) if has_goal else ordered(size)
    start = scramble(goal, columns, 0 if rng.random() < 0.05 else moves, rng)
    if size <= 6 and rng.random() < 0.4:
        start = with_two_tiles_swapped(start, rng)
    return columns, [start, goal] if has_goal else [start]


FAMILIES: dict[str, Callable[[int, Random], Puzzle]] = {
    "eight": eight,
    "fifteen": partial(scrambled, 4, 4),
    "three_by_five": partial(scrambled, 3, 5),
    "two_by_eight": partial(scrambled, 2, 8),
    "custom_goal": custom_goal,
    "unsolvable": unsolvable,
}


def main() -> None:
    try:
        seed, size = map(int, sys.argv[1:3])
        family = FAMILIES[sys.argv[3]] if sys.argv[3:] else varied
    except (ValueError, KeyError):
        sys.exit(f"usage: generate.py SEED SIZE [FAMILY]; the families are {', '.join(FAMILIES)}")
    columns, boards = family(min(max(size, 1), MAX_MOVES), Random(seed))
    rows = [board[at : at + columns] for board in boards for at in range(0, len(board), columns)]
    lines = [(len(boards[0]) // columns, columns), *rows]
    sys.stdout.buffer.write("".join(" ".join(map(str, line)) + "\n" for line in lines).encode())


if __name__ == "__main__":
    main()
