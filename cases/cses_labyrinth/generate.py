"""Print one Labyrinth input: generate.py SEED SIZE [FAMILY].

SIZE is the map's side. Without a family, the map is a random rectangle of up to that side.
"""

import sys
from random import Random

MIN_SIDE, MAX_SIDE = 2, 1000
START, END, WALL, FLOOR = b"AB#."

Grid = list[bytearray]


def rubble(height: int, width: int, percent: int, rng: Random) -> Grid:
    """A map on which about `percent` of the cells are walls."""
    symbols = bytes([WALL] * (256 * percent // 100)).ljust(256, bytes([FLOOR]))
    return [bytearray(rng.randbytes(width).translate(symbols)) for _ in range(height)]


def detour(side: int, rng: Random) -> Grid:
    """Two open halls joined at the far end: heading for B misleads, and every cell is visited."""
    grid = rubble(side, side, 0, rng)
    for row in grid[:-1]:
        row[side // 2] = WALL
    grid[0][0], grid[0][-1] = START, END
    return grid


def split(side: int, rng: Random) -> Grid:
    """Two halls with 10% rubble and no door: neither end is quick to rule a path out."""
    grid = rubble(side, side, 10, rng)
    grid[side // 2][:] = bytes([WALL]) * side
    inset = side // 5
    grid[inset][inset], grid[-1 - inset][-1 - inset] = START, END
    return grid


def spiral(side: int, rng: Random) -> Grid:
    """One corridor that coils from a corner to the centre, through half of all cells."""
    grid = rubble(side, side, 100, rng)
    row, column, down, right = 0, 0, 0, 1
    lengths = [side - 1, *(length for length in range(side - 1, 0, -2) for _ in range(2))]
    for length in lengths:
        for _ in range(length):
            row, column = row + down, column + right
            grid[row][column] = FLOOR
        down, right = right, -down
    grid[0][0], grid[row][column] = START, END
    return grid


def comb(side: int, rng: Random) -> Grid:
    """A corridor along the top, with a dead end hanging from every other column."""
    grid = rubble(side, side, 0, rng)
    for row in grid[1:]:
        row[1::2] = bytes([WALL]) * (side // 2)
    grid[-1][0], grid[-1][-1] = START, END
    return grid


def perfect(side: int, rng: Random) -> Grid:
    """A maze with exactly one route between any two cells, dug by a random depth-first walk."""
    stride = side + 2  # the padding keeps a step off one edge from landing on the other
    cells = bytearray([WALL]) * (side * stride)
    undug = {row * stride + column for row in range(0, side, 2) for column in range(0, side, 2)}
    undug.remove(0)
    steps = (-2 * stride, 2 * stride, -2, 2)
    trail = [0]
    while undug:
        here = trail[-1]
        if rooms := [here + step for step in steps if here + step in undug]:
            room = rooms[int(rng.random() * len(rooms))]
            cells[room] = cells[(here + room) // 2] = FLOOR
            undug.remove(room)
            trail.append(room)
        else:
            trail.pop()
    grid = [cells[first : first + side] for first in range(0, len(cells), stride)]
    grid[0][0] = START
    grid[(side - 1) // 2 * 2][-1] = END
    return grid


def varied(side: int, rng: Random) -> Grid:
    """Any shape and density, with A and B anywhere."""
    short, long = rng.randint(1, side), rng.randint(2, side)
    height, width = rng.choice([(short, long), (long, short), (side, side)])
    grid = rubble(height, width, rng.randrange(0, 51, 10), rng)
    start, end = rng.sample(range(height * width), 2)
    grid[start // width][start % width] = START
    grid[end // width][end % width] = END
    return grid


FAMILIES = {"detour": detour, "split": split, "spiral": spiral, "comb": comb, "perfect": perfect}


def main() -> None:
    try:
        seed, size = map(int, sys.argv[1:3])
        family = FAMILIES[sys.argv[3]] if sys.argv[3:] else varied
    except (ValueError, KeyError):
        sys.exit(f"usage: generate.py SEED SIZE [FAMILY]; the families are {', '.join(FAMILIES)}")
    grid = family(min(max(size, MIN_SIDE), MAX_SIDE), Random(seed))
    sys.stdout.buffer.write(b"%d %d\n%b\n" % (len(grid), len(grid[0]), b"\n".join(grid)))


if __name__ == "__main__":
    main()
