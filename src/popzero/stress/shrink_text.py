"""Making a failing input smaller, knowing nothing of its format.

The passes make guesses, such as that a number counts the lines below it. The caller's test runs
the validator, so a wrong guess costs one run and never gives an invalid input.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import isqrt
from typing import NamedTuple

Line = list[bytes]
Lines = list[Line]  # edits make new lists, and share the unchanged lines
Place = tuple[int, int]  # a token's row and column
Labels = dict[Place, int]

_NUMBER = re.compile(rb"0|-?[1-9]\d{0,39}")
_MOST_LINE_COUNTS, _MOST_WIDTH_COUNTS = 5, 4  # guesses at which number counts something


def shrink(text: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """Edit until no edit helps. Each text that `still_fails` accepts is the smallest so far."""
    passes = (
        drop_lines,
        drop_tests,
        drop_tokens,
        drop_characters,
        renumber,
        contract_edges,
        lower_together,
        lower_singly,
    )
    smallest, before = SmallestInput(text, still_fails), None
    while smallest.text != before:
        before = smallest.text
        for reduce in passes:
            reduce(smallest)
    return smallest.text


class SmallestInput:
    """The smallest failing text so far."""

    def __init__(self, text: bytes, still_fails: Callable[[bytes], bool]) -> None:
        self.text = text
        self.lines = [line.rstrip(b" ").split(b" ") for line in text.splitlines()]
        self._still_fails = still_fails
        self._tried: set[int] = set()

    def try_first(self, candidates: Iterable[Lines]) -> bool:
        """Keep the first candidate that is smaller and still fails. False if there is none."""
        for lines in candidates:
            text = b"".join(b" ".join(line) + b"\n" for line in lines)
            if is_smaller(text, self.text) and hash(text) not in self._tried:
                self._tried.add(hash(text))
                if self._still_fails(text):
                    self.text, self.lines = text, lines
                    return True
        return False

    def cut(self, length: Callable[[], int], without: Callable[[range], Iterable[Lines]]) -> None:
        """Try to remove spans of a sequence: its halves, then its quarters, and so on."""
        width = length()
        while width > 1:
            width, start = (width + 1) // 2, 0
            while start < (end := length()):
                span = range(start, min(start + width, end))
                if len(span) == end or not self.try_first(without(span)):
                    start += width


def is_smaller(text: bytes, other: bytes) -> bool:
    """Shorter, or else earlier in the alphabet. With this order, shrinking always ends."""
    return (len(text), text) < (len(other), other)


def number(token: bytes) -> int | None:
    return int(token) if _NUMBER.fullmatch(token) else None


def numbers_in(lines: Lines, rows: Iterable[int]) -> Iterator[tuple[Place, int]]:
    for row in rows:
        for column, token in enumerate(lines[row]):
            if (value := number(token)) is not None:
                yield (row, column), value


def rewritten(lines: Lines, values: Mapping[Place, int]) -> Lines:
    edited = list(lines)
    for (row, column), value in values.items():
        if edited[row] is lines[row]:
            edited[row] = list(lines[row])
        edited[row][column] = b"%d" % value
    return edited


def lowered(lines: Lines, places: Iterable[Place], by: int) -> Lines:
    return rewritten(lines, {(row, at): int(lines[row][at]) - by for row, at in places})


def without_rows(lines: Lines, span: range) -> Lines:
    return lines[: span.start] + lines[span.stop :]


# Dropping whole lines, and lowering the number that counts them.


def drop_lines(smallest: SmallestInput) -> None:
    def without(span: range) -> Iterator[Lines]:
        rest = without_rows(smallest.lines, span)
        for count in _line_counts(smallest.lines, span):
            yield lowered(rest, [count], len(span))
        yield rest

    smallest.cut(lambda: len(smallest.lines), without)


def drop_tests(smallest: SmallestInput) -> None:
    """For an input whose first line counts tests, or other records, of several lines each."""
    row = 1
    while row < len(smallest.lines) and _test_count(smallest.lines) > 1:
        spans = (range(row, row + height) for height in _heights_from(smallest.lines, row))
        if not smallest.try_first(
            lowered(without_rows(smallest.lines, span), [(0, 0)], 1) for span in spans
        ):
            row += 1


def _line_counts(lines: Lines, span: range) -> list[Place]:
    """The numbers above these lines that could be counting them, likeliest first."""

    def could_count(row: int, value: int) -> bool:
        reaches = row == 0 or row + value + 1 >= span[-1]
        return reaches and len(span) <= value <= len(lines) - row

    def unlikeliness(place: Place) -> tuple[bool, bool, int]:
        row = place[0]
        return row > 0, len(lines[row]) == len(lines[span.start]), -row

    above = numbers_in(lines, range(span.start))
    places = [place for place, value in above if could_count(place[0], value)]
    return sorted(places, key=unlikeliness)[:_MOST_LINE_COUNTS]


def _test_count(lines: Lines) -> int:
    count = number(b" ".join(lines[0])) or 0
    return count if 2 * count < len(lines) else 0


def _heights_from(lines: Lines, row: int) -> list[int]:
    """How many lines a test that starts here could have."""
    sizes = [value for _, value in numbers_in(lines, [row])][:3]
    heights = {2, 3, 4, *(size + extra for size in (*sizes, sum(sizes)) for extra in (0, 1, 2))}
    return sorted(height for height in heights if 2 <= height <= len(lines) - row)


# Dropping tokens or characters from a line, or from every line of a grid at once.


class _Cells(NamedTuple):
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


def drop_tokens(smallest: SmallestInput) -> None:
    row = 0
    while row < len(smallest.lines):
        _narrow(smallest, row, _Cells())
        row += 1


def drop_characters(smallest: SmallestInput) -> None:
    row = 0
    while row < len(smallest.lines):
        for column, token in enumerate(line := smallest.lines[row]):
            if number(token) is None or len(line) == 1:  # alone, it may be a string of digits
                _narrow(smallest, row, _Cells(column))
        row += 1


def _narrow(smallest: SmallestInput, top: int, cells: _Cells) -> None:
    def without(span: range) -> Iterator[Lines]:
        grid = _grid_from(smallest.lines, top, cells)
        if len(grid) > 1:
            yield from _narrowed(smallest.lines, grid, span, cells)
        yield from _narrowed(smallest.lines, range(top, top + 1), span, cells)

    smallest.cut(lambda: cells.width(smallest.lines[top]), without)


def _grid_from(lines: Lines, top: int, cells: _Cells) -> range:
    """The run of equally wide lines that starts here. A header may be that wide by chance."""
    width, bottom = cells.width(lines[top]), top + 1
    if top < 2 or any(cells.width(line) != width for line in lines[top - 2 : top]):
        while bottom < len(lines) and cells.width(lines[bottom]) == width:
            bottom += 1
    return range(top, bottom)


def _narrowed(lines: Lines, rows: range, span: range, cells: _Cells) -> Iterator[Lines]:
    width = cells.width(lines[rows.start])
    for counts in _width_counts(lines, rows.start, width):
        edited = lowered(lines, counts, len(span))
        above, below = edited[: rows.start], edited[rows.stop :]
        grid = [cells.without(edited[row], span) for row in rows]
        yield above + grid + below
        if len(rows) == width:  # it may have to stay square
            yield above + grid[: span.start] + grid[span.stop :] + below
        if cells.token is None and (first := _first_of_permutation(lines[rows.start])) is not None:
            yield above + [_ranked(line, first) for line in grid] + below


def _width_counts(lines: Lines, top: int, width: int) -> list[list[Place]]:
    """Guesses at which numbers give this width: one of them, all of them, or none."""
    headers = dict.fromkeys(row for row in (top - 1, top - 2, 0, 1) if 0 <= row < top)
    # A list of parents, or of gaps, is one shorter than its count.
    places = [place for place, value in numbers_in(lines, headers) if value in (width, width + 1)]
    if number(lines[top][0]) in (width - 1, width):
        places.append((top, 0))
    places = places[:_MOST_WIDTH_COUNTS]
    return [*([place] for place in places), *([places] if len(places) > 1 else []), []]


def _first_of_permutation(line: Line) -> int | None:
    values = set(map(number, line))
    return next((first for first in (0, 1) if values == set(range(first, first + len(line)))), None)


def _ranked(line: Line, first: int) -> Line:
    in_order = sorted(line, key=lambda token: (len(token), token))
    ranks = {token: b"%d" % rank for rank, token in enumerate(in_order, first)}
    return [ranks[token] for token in line]


# Edits for inputs whose first number, n, bounds the others: vertices, positions, coordinates.


def renumber(smallest: SmallestInput) -> None:
    """Lower n, and move the labels down to make room."""
    while smallest.try_first(_renumbered(smallest.lines)):
        pass


def contract_edges(smallest: SmallestInput) -> None:
    """Drop a line `u v`, and make its ends one vertex. A tree stays a tree."""
    row = len(smallest.lines) - 1
    while row > _header(smallest.lines):
        smallest.try_first(_contracted(smallest.lines, row))
        row = min(row, len(smallest.lines)) - 1


def _renumbered(lines: Lines) -> Iterator[Lines]:
    top, n = _header(lines), _bound(lines)
    for labels in _guesses(lines):
        first = min(1, *labels.values())
        used = sorted({first, n - 1 + first, *labels.values()})  # always keep the first and last
        ranks = {label: rank for rank, label in enumerate(used, first)}
        packed = {place: ranks[label] for place, label in labels.items()}
        yield rewritten(lines, packed | {(top, 0): len(used)})
        for gone in used[1:]:
            yield rewritten(lines, _merged(labels, gone, gone - 1) | {(top, 0): n - 1})


def _contracted(lines: Lines, row: int) -> Iterator[Lines]:
    top, n = _header(lines), _bound(lines)
    for labels in _guesses(lines):
        if (row, 0) in labels and (row, 1) in labels:
            kept, gone = sorted((labels[row, 0], labels[row, 1]))
            merged = rewritten(lines, _merged(labels, gone, kept) | {(top, 0): n - 1})
            rest = without_rows(merged, range(row, row + 1))
            if row > top + 1 and (top + 1, 0) not in labels and len(rest[top + 1]) == n:
                values, at = rest[top + 1], gone - min(1, *labels.values())
                rest[top + 1] = values[:at] + values[at + 1 :]  # each vertex has a value
            yield rest
            for place, _ in list(numbers_in(rest, [top]))[1:3]:  # one may count the edges
                yield lowered(rest, [place], 1)


def _guesses(lines: Lines) -> Iterator[Labels]:
    """The labels may be all the numbers below the header, or only the ends of edges."""
    top, n = _header(lines), _bound(lines)
    body = dict(numbers_in(lines, range(top + 1, len(lines))))
    ends = {(row, at): v for (row, at), v in body.items() if at < 2 and len(lines[row]) in (2, 3)}
    later_ends = {place: value for place, value in ends.items() if place[0] > top + 1}
    for labels in (ends, body, later_ends):
        if n > 1 and labels and all(0 <= label <= n for label in labels.values()):
            yield labels


def _merged(labels: Labels, gone: int, kept: int) -> Labels:
    return {
        place: kept if label == gone else label - (label > gone) for place, label in labels.items()
    }


def _header(lines: Lines) -> int:
    """The row of n: the second, if the first says that there is one test."""
    return int(len(lines) > 1 and lines[0] == [b"1"])


def _bound(lines: Lines) -> int:
    return (number(lines[_header(lines)][0]) or 0) if lines else 0


# Moving numbers towards zero.


def lower_together(smallest: SmallestInput) -> None:
    """Lower several numbers at once, because a failure often depends on how they compare."""
    for rows in (range(1, len(smallest.lines)), *([row] for row in range(len(smallest.lines)))):
        found = dict(numbers_in(smallest.lines, rows))
        ranks = {value: rank for rank, value in enumerate(sorted(set(found.values())))}
        smallest.try_first(
            rewritten(
                smallest.lines,
                {place: ranks[value] * step + first for place, value in found.items()},
            )
            for step in (0, 1)
            for first in (0, 1)
        )
    places_of: dict[int, list[Place]] = defaultdict(list)
    for place, value in numbers_in(smallest.lines, range(1, len(smallest.lines))):
        places_of[value].append(place)
    for value, places in places_of.items():
        if len(places) > 1:
            _lower(smallest, places, value)


def lower_singly(smallest: SmallestInput) -> None:
    for place, value in list(numbers_in(smallest.lines, range(len(smallest.lines)))):
        _lower(smallest, [place], value)


def _lower(smallest: SmallestInput, places: list[Place], value: int) -> None:
    def try_value(smaller: int) -> bool:
        return smallest.try_first([rewritten(smallest.lines, dict.fromkeys(places, smaller))])

    if any(
        try_value(small)
        for small in (0, 1, -1, 2)
        if abs(small) < abs(value) and small * value >= 0
    ):
        return
    if value < 0 and try_value(-value):
        value = -value
    sign = -1 if value < 0 else 1
    passes, fails = 2, abs(value)
    while fails - passes > 1:
        # If the bounds are far apart, use their geometric mean: the threshold is usually small.
        middle = isqrt(passes * fails) if fails > 4 * passes else (passes + fails) // 2
        if try_value(sign * middle):
            fails = middle
        else:
            passes = middle
