"""Check a sliding-puzzle answer by replaying its moves: check.py INPUT OUTPUT ANSWER.

As in testlib, exit 0 accepts, 1 rejects, and 3 says that the jury's own data is at fault.
"""

import sys

ACCEPTED, WRONG, JURY_FAULT = 0, 1, 3
BLANK = "0"
IMPOSSIBLE = float("inf")  # as a number of moves

Puzzle = tuple[int, list[str], list[str]]  # the number of columns, the start and the goal


class BadAnswer(Exception):
    """An answer is malformed, or its moves do not solve the puzzle."""


def read_tokens(file: str) -> list[str]:
    with open(file, "rb") as stream:
        data = stream.read().removeprefix(b"\xef\xbb\xbf")  # a byte order mark
    return [token.decode(errors="replace") for token in data.split()]


def parse_puzzle(tokens: list[str]) -> Puzzle:
    rows, columns, *numbers = map(int, tokens)
    size, tiles = rows * columns, list(map(str, numbers))
    if min(rows, columns) < 1 or len(tiles) not in (size, 2 * size):
        raise ValueError(f"the input does not hold one or two boards of {rows} by {columns}")
    ordered = [*map(str, range(1, size)), BLANK]
    start, goal = tiles[:size], tiles[size:] or ordered
    if not sorted(start) == sorted(goal) == sorted(ordered):
        raise ValueError(f"a board in the input does not hold each of 0 to {size - 1} once")
    return columns, start, goal


def quote(tokens: list[str], index: int) -> str:
    """A token as a message shows it: short, and on one line."""
    if index >= len(tokens):
        return "the end of the output"
    return ascii(tokens[index][:20]) + ("..." if len(tokens[index]) > 20 else "")


def cells_next_to(blank: int, rows: int, columns: int) -> list[int]:
    row, column = divmod(blank, columns)
    around = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return [r * columns + c for r, c in around if 0 <= r < rows and 0 <= c < columns]


def replay(puzzle: Puzzle, tiles: list[str]) -> None:
    """Slide the tiles in turn, and raise BadAnswer unless that is legal and reaches the goal."""
    columns, start, goal = puzzle
    board = start.copy()
    neighbours = [cells_next_to(cell, len(board) // columns, columns) for cell in range(len(board))]
    blank = board.index(BLANK)
    for index, tile in enumerate(tiles):
        movable = {board[cell]: cell for cell in neighbours[blank]}
        if tile not in movable:
            raise BadAnswer(
                f"move {index + 1}: expected a tile next to the blank ({', '.join(movable)}), "
                f"found {quote(tiles, index)}"
            )
        board[blank], board[movable[tile]] = tile, BLANK
        blank = movable[tile]
    if board != goal:
        raise BadAnswer(
            f"after move {len(tiles)}: expected the board {' '.join(goal)}, found {' '.join(board)}"
        )


def moves_in(puzzle: Puzzle, tokens: list[str]) -> float:
    """How many moves an answer takes, once they have proved to solve the puzzle."""
    if tokens[:1] == ["Impossible"]:
        if tokens[1:]:
            raise BadAnswer(f"token 2: expected nothing more, found {quote(tokens, 1)}")
        return IMPOSSIBLE
    if not tokens or not tokens[0].isdecimal():
        raise BadAnswer(f"token 1: expected a count or 'Impossible', found {quote(tokens, 0)}")
    count, *tiles = tokens
    if count != str(len(tiles)):
        raise BadAnswer(
            f"token 1: expected {len(tiles)}, the number of tiles that follow, "
            f"found {quote(tokens, 0)}"
        )
    replay(puzzle, tiles)
    return len(tiles)


def describe(moves: float) -> str:
    return "'Impossible'" if moves == IMPOSSIBLE else f"a solution of length {moves}"


def judge(puzzle: Puzzle, output: list[str], answer: list[str]) -> tuple[int, str]:
    try:
        expected = moves_in(puzzle, answer)
    except BadAnswer as fault:
        return JURY_FAULT, f"the stored answer is bad: {fault}"
    try:
        found = moves_in(puzzle, output)
    except BadAnswer as fault:
        return WRONG, str(fault)
    if found > expected:
        return WRONG, f"token 1: expected {describe(expected)}, found {describe(found)}"
    if found < expected:
        return JURY_FAULT, f"the stored answer is {describe(expected)}, but found {describe(found)}"
    return ACCEPTED, f"ok: {describe(found)}"


def main() -> None:
    try:
        given, output, answer = map(read_tokens, sys.argv[1:4])
        puzzle = parse_puzzle(given)
    except (OSError, ValueError) as error:
        status, message = JURY_FAULT, f"usage: check.py INPUT OUTPUT ANSWER ({error})"
    else:
        status, message = judge(puzzle, output, answer)
    print(message, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main()
