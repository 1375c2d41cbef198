"""Validate the Labyrinth input on stdin: exit 0 if it is valid, or 3 with the reason."""

import sys

MAX_SIDE = 1000
INVALID = 3


def fault_in(data: bytes) -> str | None:
    header, *rows = [line.rstrip() for line in data.rstrip().splitlines()] or [b""]
    sides = {b"%d" % side: side for side in range(1, MAX_SIDE + 1)}
    try:
        height, width = (sides[token] for token in header.split())
    except (KeyError, ValueError):
        return f"line 1: expected the height and the width, each from 1 to {MAX_SIDE}"
    if len(rows) != height:
        return f"expected {height} rows, found {len(rows)}"
    for number, row in enumerate(rows, 2):
        if len(row) != width:
            return f"line {number}: expected {width} cells, found {len(row)}"
        if strays := row.translate(None, b".#AB"):
            return f"line {number}: expected only '.', '#', 'A' and 'B', found {chr(strays[0])!a}"
    starts, ends = data.count(b"A"), data.count(b"B")
    if (starts, ends) != (1, 1):
        return f"expected one A and one B, found {starts} and {ends}"
    return None


def main() -> None:
    if fault := fault_in(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
        sys.exit(INVALID)


if __name__ == "__main__":
    main()
