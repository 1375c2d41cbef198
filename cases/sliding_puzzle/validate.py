"""Validate the sliding puzzle on stdin: exit 0 if it is valid, or 3 with the reason."""

import sys

MAX_CELLS = 16
NUMBERS = {b"%d" % number: number for number in range(MAX_CELLS)}
INVALID = 3


def fault_in(tokens: list[bytes]) -> str | None:
    for position, token in enumerate(tokens, 1):
        if token not in NUMBERS:
            found = ascii(token[:20].decode("latin-1"))
            return f"token {position}: expected a number from 0 to {MAX_CELLS - 1}, found {found}"
    if len(tokens) < 2:
        return "expected the numbers of rows and columns, found the end of the input"
    rows, columns, *tiles = (NUMBERS[token] for token in tokens)
    size = rows * columns
    if min(rows, columns) < 2 or size > MAX_CELLS:
        return f"expected at least 2 by 2 and at most {MAX_CELLS} cells, found {rows} by {columns}"
    if len(tiles) not in (size, 2 * size):
        return f"expected {size} tiles, or {2 * size} with a goal, found {len(tiles)}"
    for name, board in ("start", tiles[:size]), ("goal", tiles[size:]):
        if board and (missing := set(range(size)) - set(board)):
            return f"the {name}: expected each of 0 to {size - 1} once, found no {min(missing)}"
    return None


def main() -> None:
    if fault := fault_in(sys.stdin.buffer.read().split()):
        print(fault, file=sys.stderr)
        sys.exit(INVALID)


if __name__ == "__main__":
    main()
