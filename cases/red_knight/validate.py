"""Validate the Red Knight input on stdin: exit 0 if it is valid, or 3 with the reason."""

import sys

MIN_SIDE, MAX_SIDE = 5, 2000
INVALID = 3


def is_between(token: bytes, low: int, high: int) -> bool:
    """Whether the token is a number in the range, written with no sign and no leading zero."""
    if not token.isdigit() or len(token) > len(str(high)):
        return False
    return token == b"%d" % int(token) and low <= int(token) <= high


def fault_in(data: bytes) -> str | None:
    lines = [line.split() for line in data.rstrip().splitlines()]
    if [len(line) for line in lines] != [1, 4]:
        return "expected two lines: n, then the four coordinates"
    [side], coordinates = lines
    if not is_between(side, MIN_SIDE, MAX_SIDE):
        return f"line 1: n must be an integer from {MIN_SIDE} to {MAX_SIDE}"
    last = int(side) - 1
    for position, token in enumerate(coordinates, 1):
        if not is_between(token, 0, last):
            return f"line 2: coordinate {position} must be an integer from 0 to {last}"
    return None


def main() -> None:
    if fault := fault_in(sys.stdin.buffer.read()):
        print(fault, file=sys.stderr)
        sys.exit(INVALID)


if __name__ == "__main__":
    main()
