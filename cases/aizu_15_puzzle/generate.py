"""Print one 15-puzzle that takes at most SIZE moves, up to 45: generate.py SEED SIZE [FAMILY].

At size 45, a `far` board needs 40 moves on average. A `tangled` one needs 33, but its tiles stay
nearer their homes, which misleads an estimate more.
"""

import sys
from random import Random

Board = tuple[int, ...]  # the tiles in reading order

SIDE = 4
CELLS = range(SIDE * SIDE)
BLANK = 0
GOAL = (*CELLS[1:], BLANK)
MAX_MOVES = 45


def steps_between(cell: int, other: int) -> int:
    return abs(cell // SIDE - other // SIDE) + abs(cell % SIDE - other % SIDE)


NEIGHBOURS = [[cell for cell in CELLS if steps_between(at, cell) == 1] for at in CELLS]


def slide(board: Board, cell: int) -> Board:
    after = list(board)
    after[board.index(BLANK)], after[cell] = board[cell], BLANK
    return tuple(after)


def scramble(moves: int, outward_odds: int, rng: Random) -> Board:
    """A walk that never undoes its last move, and may favour taking a tile away from its home."""
    board: Board = GOAL
    previous = None
    for _ in range(moves):
        blank = board.index(BLANK)
        choices = []
        for cell in NEIGHBOURS[blank]:
            if cell != previous:
                home = GOAL.index(board[cell])
                outward = steps_between(blank, home) > steps_between(cell, home)
                choices += [cell] * (outward_odds if outward else 1)
        board, previous = slide(board, rng.choice(choices)), blank
    return board


def far(moves: int, rng: Random) -> Board:
    return scramble(moves, 6, rng)


def tangled(moves: int, rng: Random) -> Board:
    return scramble(moves, 1, rng)


def varied(moves: int, rng: Random) -> Board:
    """Either family. It may stop one short, to vary the parity."""
    return rng.choice([far, tangled])(moves - rng.randint(0, 1), rng)


FAMILIES = {"far": far, "tangled": tangled}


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
