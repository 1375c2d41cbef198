"""Print one Pawn Exit input: generate.py SEED SIZE [FAMILY].

SIZE is the grid's side. Without a family, the grid is a random rectangle of up to that side.
"""

import sys
from functools import cache
from itertools import product
from random import Random

MIN_SIDE, MAX_SIDE = 2, 1000
PAWN, EXIT, OBSTACLE, FREE = b"REOX"

Grid = list[bytearray]


def filled(side: int, symbol: int) -> Grid:
    return [bytearray([symbol]) * side for _ in range(side)]


def scattered(height: int, width: int, density: float, rng: Random) -> Grid:
    """A grid in which each cell is an obstacle with the given probability."""
    table = bytes(OBSTACLE if byte < 256 * density else FREE for byte in range(256))
    return [bytearray(rng.randbytes(width).translate(table)) for _ in range(height)]


def clear(grid: Grid, top: int, bottom: int, left: int, right: int) -> None:
    """Free a rectangle, its last row and column included."""
    span = bytes([FREE]) * (right - left + 1)
    for row in grid[top : bottom + 1]:
        row[left : right + 1] = span


def corner_to_corner(grid: Grid) -> Grid:
    grid[0][0], grid[-1][-1] = PAWN, EXIT
    return grid


def open_field(side: int, rng: Random) -> Grid:
    """No obstacles: the most cells to visit, and the most shortest paths."""
    return corner_to_corner(filled(side, FREE))


def random_field(side: int, rng: Random) -> Grid:
    """30% obstacles, with both corners cleared so that there is almost always a path."""
    grid = scattered(side, side, 0.3, rng)
    margin = min(side // 4, 30)
    clear(grid, 0, margin, 0, margin)
    clear(grid, side - 1 - margin, side - 1, side - 1 - margin, side - 1)
    return corner_to_corner(grid)


def walled_off(side: int, rng: Random) -> Grid:
    """An open field whose exit is shut in: a search from the pawn must run dry to say so."""
    grid = open_field(side, rng)
    grid[-1][-2] = grid[-2][-1] = OBSTACLE
    return grid


def snake(side: int, rng: Random) -> Grid:
    """One corridor that winds through every other row: a very long path and a queue of one."""
    grid = filled(side, FREE)
    turn = side - 1
    for row in grid[1::2]:
        row[:] = bytes([OBSTACLE]) * side
        row[turn] = FREE
        turn = side - 1 - turn
    grid[0][0] = PAWN
    grid[-1][turn if side % 2 else side - 1 - turn] = EXIT
    return grid


@cache
def halves(leaves: range) -> list[range]:
    """Cut at a power of two: even cuts would put the leaves at slightly different depths."""
    if len(leaves) == 1:
        return [leaves]
    cut = 2 ** ((len(leaves) - 1).bit_length() - 1)
    return [leaves[:cut], leaves[cut:]]


@cache
def axis(leaves: range) -> int:
    """The line through a lone leaf, or else the line between the two halves."""
    return halves(leaves)[-1].start - (2 if len(leaves) > 1 else 0)


def depths(leaves: range) -> dict[int, int]:
    """How far the way from the axis to each leaf goes, counting steps along one side only."""
    if len(leaves) == 1:
        return {leaves.start: 0}
    return {
        leaf: abs(axis(half) - axis(leaves)) + depth
        for half in halves(leaves)
        for leaf, depth in depths(half).items()
    }


def draw_h(grid: Grid, rows: range, columns: range) -> None:
    """Draw the tree whose leaves lie where these rows and columns cross."""
    top, bottom = axis(halves(rows)[0]), axis(halves(rows)[-1])
    left, right = axis(halves(columns)[0]), axis(halves(columns)[-1])
    clear(grid, axis(rows), axis(rows), left, right)
    for row in grid[top : bottom + 1]:
        row[left] = row[right] = FREE
    if len(rows) > 2 or len(columns) > 2:
        for row_half, column_half in product(halves(rows), halves(columns)):
            draw_h(grid, row_half, column_half)


def h_tree(side: int, rng: Random) -> Grid:
    """An H with a smaller H on each tip, and so on, with the pawn at the root.

    The leaves lie 4 cells apart and most are equally far from the pawn, so they are in the queue
    together: it grows with the grid's area, not with its side. This is where pop(0) hurts.
    """
    leaves = range(0, side, 4)
    if len(leaves) < 2:
        return open_field(side, rng)
    grid = filled(side, OBSTACLE)
    draw_h(grid, leaves, leaves)
    depth = depths(leaves)
    farthest = (0, 0, 0)  # the depth, row and column of the twig that a search reaches last
    # A leaf sprouts a twig wherever that joins no corridor, which widens the queue by half.
    for row, column in product(leaves[1:-1], repeat=2):
        for down, right in (-1, 0), (1, 0), (0, -1), (0, 1):
            if grid[row + 2 * down][column + 2 * right] == OBSTACLE:
                grid[row + down][column + right] = FREE
                farthest = max(farthest, (depth[row] + depth[column], row + down, column + right))
    _, row, column = farthest
    grid[axis(leaves)][axis(leaves)], grid[row][column] = PAWN, EXIT
    return grid


def varied(side: int, rng: Random) -> Grid:
    """Any shape and density, with the pawn and the exit anywhere."""
    height = width = 1
    while height * width < 2:
        height, width = (max(rng.randint(1, side), rng.randint(1, side)) for _ in range(2))
    grid = scattered(height, width, rng.choice([0, 0.1, 0.2, 0.3, 0.4, 0.5]), rng)
    for symbol, cell in zip((PAWN, EXIT), rng.sample(range(height * width), 2), strict=True):
        grid[cell // width][cell % width] = symbol
    return grid


FAMILIES = {
    "open": open_field,
    "random": random_field,
    "snake": snake,
    "walled_off": walled_off,
    "h_tree": h_tree,
}


def main() -> None:
    try:
        seed, size = map(int, sys.argv[1:3])
        family = FAMILIES[sys.argv[3]] if sys.argv[3:] else varied
    except (ValueError, KeyError):
        sys.exit(f"usage: generate.py SEED SIZE [FAMILY]; the families are {', '.join(FAMILIES)}")
    grid = family(min(max(size, MIN_SIDE), MAX_SIDE), Random(seed))
    sys.stdout.buffer.write(b"\n".join(grid) + b"\n")


if __name__ == "__main__":
    main()
