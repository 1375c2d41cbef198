"""Check a Labyrinth answer by walking its path: check.py INPUT OUTPUT ANSWER.

As in testlib, exit 0 accepts, 1 rejects, and 3 says that the jury's own data is at fault.
"""

import sys

ACCEPTED, WRONG, JURY_FAULT = 0, 1, 3
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


class BadAnswer(Exception):
    """An answer is malformed, or its path is not legal."""


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        data = stream.read().removeprefix(b"\xef\xbb\xbf")  # a byte order mark
    return [token.decode(errors="replace") for token in data.split()]


def quote(tokens: list[str], index: int) -> str:
    """A token as a message shows it: short, and on one line."""
    if index >= len(tokens):
        return "the end of the output"
    return ascii(tokens[index][:20]) + ("..." if len(tokens[index]) > 20 else "")


def parse(tokens: list[str]) -> str | None:
    """The path that an answer gives, or None if it says that there is none."""
    if tokens[:1] == ["NO"]:
        path, used = None, 1
    elif tokens[:1] != ["YES"]:
        raise BadAnswer(f"token 1: expected 'YES' or 'NO', found {quote(tokens, 0)}")
    elif len(tokens) < 3:
        missing = "a length" if len(tokens) == 1 else "a path"
        raise BadAnswer(f"token {len(tokens) + 1}: expected {missing}, found the end of the output")
    else:
        path, used = tokens[2], 3
        if tokens[1] != str(len(path)):
            raise BadAnswer(
                f"token 2: expected {len(path)}, the path's length, found {quote(tokens, 1)}"
            )
    if len(tokens) > used:
        raise BadAnswer(f"token {used + 1}: expected nothing more, found {quote(tokens, used)}")
    return path


def walk(grid: list[str], path: str) -> None:
    """Follow the path from A, and raise BadAnswer unless it ends on B."""
    height, width = len(grid), len(grid[0])
    row, column = divmod("".join(grid).index("A"), width)
    for step, move in enumerate(path, 1):
        if move not in MOVES:
            raise BadAnswer(f"step {step}: expected U, D, L or R, found {move!a}")
        down, right = MOVES[move]
        row, column = row + down, column + right
        if not (0 <= row < height and 0 <= column < width):
            raise BadAnswer(f"step {step}: expected floor, found {move} leaving the map")
        if grid[row][column] == "#":
            raise BadAnswer(
                f"step {step}: expected floor, found a wall at row {row + 1}, column {column + 1}"
            )
    if grid[row][column] != "B":
        raise BadAnswer(
            f"step {len(path)}: expected to end on B, found row {row + 1}, column {column + 1}"
        )


def steps_in(grid: list[str], tokens: list[str]) -> float:
    """The length of an answer's path once it has proved legal; infinite if it gives none."""
    path = parse(tokens)
    if path is None:
        return float("inf")
    walk(grid, path)
    return len(path)


def describe(steps: float) -> str:
    return "'NO'" if steps == float("inf") else f"a path of length {steps}"


def judge(grid: list[str], output: list[str], answer: list[str]) -> tuple[int, str]:
    try:
        expected = steps_in(grid, answer)
    except BadAnswer as fault:
        return JURY_FAULT, f"the stored answer is bad: {fault}"
    try:
        found = expected if output == answer else steps_in(grid, output)
    except BadAnswer as fault:
        return WRONG, str(fault)
    if found > expected:
        return WRONG, f"expected {describe(expected)}, found {describe(found)}"
    if found < expected:
        return JURY_FAULT, f"the stored answer is {describe(expected)}, but found {describe(found)}"
    return ACCEPTED, f"ok: {describe(found)}"


def is_grid(rows: list[str]) -> bool:
    return len(set(map(len, rows))) == 1 and all("".join(rows).count(end) == 1 for end in "AB")


def main() -> None:
    try:
        given, output, answer = map(read_tokens, sys.argv[1:4])
    except (OSError, ValueError) as error:
        status, message = JURY_FAULT, f"usage: check.py INPUT OUTPUT ANSWER ({error})"
    else:
        if is_grid(grid := given[2:]):
            status, message = judge(grid, output, answer)
        else:
            status, message = JURY_FAULT, "the input is not a rectangle with one start and one end"
    print(message, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main()
