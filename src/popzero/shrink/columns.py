"""Dropping tokens or characters from a line, or from every line of a grid at once."""

from collections.abc import Iterator
from dataclasses import dataclass

from popzero.shrink.draft import Draft, Line, Lines, Place, lowered, number, numbers_in

_MOST_GUESSES = 4


@dataclass(frozen=True)
class _Cells:
    """What a line is made of: its tokens, or the characters of one of them."""

    token: int | None = None

    def width(self, line: Line) -> int:
        if self.token is None:
            return len(line)
        return len(line[self.token]) if self.token < len(line) else 0

    def without(self, line: Line, span: range) -> Line:
        if self.token is None:
            return line[: span.start] + line[span.stop :]
        word = line[self.token]
        shorter = word[: span.start] + word[span.stop :]
        return [*line[: self.token], shorter, *line[self.token + 1 :]]


def drop_tokens(draft: Draft) -> None:
    row = 0
    while row < len(draft.lines):
        _narrow(draft, row, _Cells())
        row += 1


def drop_characters(draft: Draft) -> None:
    row = 0
    while row < len(draft.lines):
        for column, token in enumerate(line := draft.lines[row]):
            if number(token) is None or len(line) == 1:  # alone, it may be a string of digits
                _narrow(draft, row, _Cells(column))
        row += 1


def _narrow(draft: Draft, top: int, cells: _Cells) -> None:
    def without(span: range) -> Iterator[Lines]:
        grid = _grid_from(draft.lines, top, cells)
        if len(grid) > 1:
            yield from _narrowed(draft.lines, grid, span, cells)
        yield from _narrowed(draft.lines, range(top, top + 1), span, cells)

    draft.cut(lambda: cells.width(draft.lines[top]), without)


def _grid_from(lines: Lines, top: int, cells: _Cells) -> range:
    """The run of equally wide lines that starts here. A header may be that wide by chance."""
    width, bottom = cells.width(lines[top]), top + 1
    if top < 2 or any(cells.width(line) != width for line in lines[top - 2 : top]):
        while bottom < len(lines) and cells.width(lines[bottom]) == width:
            bottom += 1
    return range(top, bottom)


def _narrowed(lines: Lines, rows: range, span: range, cells: _Cells) -> Iterator[Lines]:
    width = cells.width(lines[rows.start])
    for counts in _counts_of(lines, rows.start, width):
        edited = lowered(lines, counts, len(span))
        above, below = edited[: rows.start], edited[rows.stop :]
        grid = [cells.without(edited[row], span) for row in rows]
        yield above + grid + below
        if len(rows) == width:  # it may have to stay square
            yield above + grid[: span.start] + grid[span.stop :] + below
        if cells.token is None and (first := _first_of_permutation(lines[rows.start])) is not None:
            yield above + [_ranked(line, first) for line in grid] + below


def _counts_of(lines: Lines, top: int, width: int) -> list[list[Place]]:
    """Guesses at which numbers give this width: one of them, all of them, or none."""
    headers = dict.fromkeys(row for row in (top - 1, top - 2, 0, 1) if 0 <= row < top)
    # A list of parents, or of gaps, is one shorter than its count.
    places = [place for place, value in numbers_in(lines, headers) if value in (width, width + 1)]
    if number(lines[top][0]) in (width - 1, width):
        places.append((top, 0))
    places = places[:_MOST_GUESSES]
    return [*([place] for place in places), *([places] if len(places) > 1 else []), []]


def _first_of_permutation(line: Line) -> int | None:
    values = set(map(number, line))
    return next((first for first in (0, 1) if values == set(range(first, first + len(line)))), None)


def _ranked(line: Line, first: int) -> Line:
    in_order = sorted(line, key=lambda token: (len(token), token))
    ranks = {token: b"%d" % rank for rank, token in enumerate(in_order, first)}
    return [ranks[token] for token in line]
