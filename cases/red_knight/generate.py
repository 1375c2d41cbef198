"""Print one Red Knight input: generate.py SEED SIZE [FAMILY].

SIZE is the board's side. Without a family, the squares are random and made to find bugs.
"""

import sys
from random import Random

MIN_SIDE, MAX_SIDE = 5, 2000

Square = tuple[int, int]


def reachable(start: Square, end: Square) -> bool:
    rows, columns = end[0] - start[0], end[1] - start[1]
    return rows % 2 == 0 and (rows // 2 + columns) % 2 == 0


def near_top_left(start: Square) -> Square:
    """The square nearest the top left corner that the knight can reach."""
    corner = [(0, 0), (0, 1), (1, 0), (1, 1)]
    return next(square for square in corner if reachable(start, square))


def far_corner(n: int, rng: Random) -> tuple[Square, Square]:
    """Corner to corner: a search visits nearly every square that it can reach."""
    start = (n - 1, n - 1)
    return start, near_top_left(start)


def from_centre(n: int, rng: Random) -> tuple[Square, Square]:
    """Centre to corner: half of the board lies the wrong way, and pruning skips it."""
    start = (n // 2, n // 2)
    return start, near_top_left(start)


def same_row(n: int, rng: Random) -> tuple[Square, Square]:
    """Straight across the middle row."""
    return (n // 2, 0), (n // 2, (n - 1) // 2 * 2)


def unreachable(n: int, rng: Random) -> tuple[Square, Square]:
    """One column off a reachable square: a search must run dry to say so."""
    row, column = near_top_left((n - 1, n - 1))
    return (n - 1, n - 1), (row, 1 - column)


def varied(n: int, rng: Random) -> tuple[Square, Square]:
    """Mostly reachable pairs, often on or beside an edge, where ties break differently."""

    def coordinate() -> int:
        return (
            rng.choice([0, 0, 1, n - 2, n - 1, n - 1]) if rng.random() < 0.5 else rng.randrange(n)
        )

    must_be_reachable = rng.random() < 0.85
    while True:
        start, end = (coordinate(), coordinate()), (coordinate(), coordinate())
        if reachable(start, end) or not must_be_reachable:
            return start, end


FAMILIES = {
    "far_corner": far_corner,
    "from_centre": from_centre,
    "same_row": same_row,
    "unreachable": unreachable,
}


def main() -> None:
    try:
        seed, size = map(int, sys.argv[1:3])
        family = FAMILIES[sys.argv[3]] if sys.argv[3:] else varied
    except (ValueError, KeyError):
        sys.exit(f"usage: generate.py SEED SIZE [FAMILY]; the families are {', '.join(FAMILIES)}")
    n = min(max(size, MIN_SIDE), MAX_SIDE)
    start, end = family(n, Random(seed))
    print(n)
    print(*start, *end)


if __name__ == "__main__":
    main()
