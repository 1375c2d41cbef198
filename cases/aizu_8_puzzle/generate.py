"""Print one solvable 8-puzzle: generate.py SEED SIZE [FAMILY].

An `exact` board needs SIZE moves, up to 31. Without a family, it needs at most that many.
"""

import sys
from random import Random

Board = tuple[int, ...]  # the tiles in reading order

SIDE = 3
CELLS = range(SIDE * SIDE)
BLANK = 0
GOAL = (*CELLS[1:], BLANK)
MAX_MOVES = 31


def steps_between(cell: int, other: int) -> int:
    return abs(cell // SIDE - other // SIDE) + abs(cell % SIDE - other % SIDE)


NEIGHBOURS = [[cell for cell in CELLS if steps_between(at, cell) == 1] for at in CELLS]


def slide(board: Board, cell: int) -> Board:
    after = list(board)
    after[board.index(BLANK)], after[cell] = board[cell], BLANK
    return tuple(after)


def exact(moves: int, rng: Random) -> Board:
    """A board from the layer of a breadth-first search that is this far from the goal."""
    previous: set[Board] = set()
    layer: set[Board] = {GOAL}
    for _ in range(moves):
        reached = {slide(board, cell) for board in layer for cell in NEIGHBOURS[board.index(BLANK)]}
        previous, layer = layer, reached - previous
    return rng.choice(sorted(layer))


def varied(moves: int, rng: Random) -> Board:
    """A walk that never undoes its last move. It may stop one short, to vary the parity."""
    board, previous = GOAL, None
    for _ in range(moves - rng.randint(0, 1)):
        blank = board.index(BLANK)
        choices = [cell for cell in NEIGHBOURS[blank] if cell != previous]
        board, previous = slide(board, rng.choice(choices)), blank
    return board


FAMILIES = {"exact": exact}


def main() -> None:
    try:
        seed, size = map(int, sys.argv[1:3])
        family = FAMILIES[sys.argv[3]] if sys.argv[3:] else varied
    except (ValueError, KeyError):
        sys.exit(f"usage: generate.py SEED SIZE [FAMILY]; the families are {', '.join(FAMILIES)}")
    board = family(min(max(size, 1), MAX_MOVES), Random(seed))
    rows = (board[at : at + SIDE] for at in CELLS[::SIDE])
    sys.stdout.buffer.write("".join(" ".join(map(str, row)) + "\n" for row in rows).encode())


if __name__ == "__main__":
    main()
