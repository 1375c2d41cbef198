"""Validate the Pawn Exit input on stdin: exit 0 if it is valid, or 3 with the reason."""

import sys

MAX_SIDE = 1000
INVALID = 3


def fault_in(data: bytes) -> str | None:
    lines = (line.rstrip() for line in data.splitlines())
    rows = [(number, line) for number, line in enumerate(lines, 1) if line]
    if not 1 <= len(rows) <= MAX_SIDE:
        return f"expected 1 to {MAX_SIDE} rows, found {len(rows)}"
    width = len(rows[0][1])
    if width > MAX_SIDE:
        return f"expected at most {MAX_SIDE} columns, found {width}"
    for number, row in rows:
        if strays := row.translate(None, b"REOX"):
            return f"line {number}: expected only R, E, O and X, found {chr(strays[0])!a}"
        if len(row) != width:
            return f"line {number}: expected {width} cells, as in the first row, found {len(row)}"
    for symbol in "RE":
        if (count := data.count(ord(symbol))) != 1:
            return f"expected exactly one {symbol}, found {count}"
    return None


def main() -> None:
    if fault := fault_in(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
        sys.exit(INVALID)


if __name__ == "__main__":
    main()
