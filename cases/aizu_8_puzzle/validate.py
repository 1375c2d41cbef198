"""Validate the 8-puzzle on stdin: exit 0 if it is valid, or 3 with the reason."""

import sys

SIDE = 3
SIZE = SIDE * SIDE
NUMBERS = {b"%d" % number: number for number in range(SIZE)}
INVALID = 3


def steps_from_home(tile: int, cell: int) -> int:
    home = (tile - 1) % SIZE
    return abs(cell // SIDE - home // SIDE) + abs(cell % SIDE - home % SIDE)


def is_solvable(board: list[int]) -> bool:
    """A move swaps two cells and takes the blank one step, so swaps and steps agree in parity."""
    homes = [(tile - 1) % SIZE for tile in board]
    inversions = sum(earlier > home for cell, home in enumerate(homes) for earlier in homes[:cell])
    return inversions % 2 == steps_from_home(0, board.index(0)) % 2


def fault_in(tokens: list[bytes]) -> str | None:
    for position, token in enumerate(tokens, 1):
        if token not in NUMBERS:
            found = ascii(token[:20].decode("latin-1"))
            return f"token {position}: expected a number from 0 to {SIZE - 1}, found {found}"
    board = [NUMBERS[token] for token in tokens]
    if len(board) != SIZE:
        return f"expected {SIZE} tiles, found {len(board)}"
    if missing := set(range(SIZE)) - set(board):
        return f"expected each of 0 to {SIZE - 1} once, found no {min(missing)}"
    if not is_solvable(board):
        return "expected a board that can be solved, found one of the wrong parity"
    return None


def main() -> None:
    if fault := fault_in(sys.stdin.buffer.read().split()):
        print(fault, file=sys.stderr)
        sys.exit(INVALID)


if __name__ == "__main__":
    main()
