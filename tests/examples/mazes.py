"""An oracle for both maze problems. A maze is a list of rows in Pawn Exit's letters."""

from examples.harness import call

TO_CSES, FROM_CSES = str.maketrans("REOX", "AB#."), str.maketrans("AB#.", "REOX")
PAWN_FAMILIES = ["open", "random", "snake", "walled_off", "h_tree"]
CSES_FAMILIES = ["detour", "split", "spiral", "comb", "perfect"]
STEPS = {"U": -1j, "D": 1j, "L": -1, "R": 1}


def cells(maze, letters):
    """The cells that hold any of the letters, as complex numbers."""
    return {
        complex(x, y) for y, row in enumerate(maze) for x, cell in enumerate(row) if cell in letters
    }


def ripples(maze):
    """The sets of cells at distance 0, 1, 2... from the pawn, found with no queue."""
    dry, ripple = cells(maze, "XE"), cells(maze, "R")
    while ripple:
        yield ripple
        ripple = {cell + step for cell in ripple for step in STEPS.values()} & dry
        dry -= ripple


def distance(maze):
    exits = cells(maze, "E")
    return next((steps for steps, ripple in enumerate(ripples(maze)) if ripple & exits), None)


def is_legal(maze, path):
    floor, (here,) = cells(maze, "RXE"), cells(maze, "R")
    for move in path:
        here += STEPS[move]
        if here not in floor:
            return False
    return here in cells(maze, "E")


def assert_shortest(maze, tokens):
    """`tokens` is [length, path], or empty for an answer that says there is no path."""
    steps = distance(maze)
    if steps is None:
        assert tokens == [], maze
    else:
        length, path = tokens
        assert int(length) == len(path) == steps, maze
        assert is_legal(maze, path), maze


def generate(seed, size, *family):
    """A maze from whichever problem has the family; with none, the two take turns."""
    from_cses = family[0] in CSES_FAMILIES if family else seed % 2
    if from_cses:
        text = call("cases/cses_labyrinth/generate.py", seed, size, *family).stdout
        return text.translate(FROM_CSES).split()[2:]
    return call("cases/pawn_exit/generate.py", seed, size, *family).stdout.split()


def assortment(largest):
    """Seeded random mazes, and every family at every size up to the largest."""
    sizes = range(2, largest + 1)
    return [generate(seed, sizes[seed // 2 % len(sizes)]) for seed in range(400)] + [
        generate(size, size, family) for family in PAWN_FAMILIES + CSES_FAMILIES for size in sizes
    ]
