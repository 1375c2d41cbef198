"""Edits for inputs whose first number, n, bounds the others: vertices, positions, coordinates."""

from collections.abc import Iterator

from popzero.shrink.draft import (
    Draft,
    Lines,
    Place,
    lowered,
    number,
    numbers_in,
    rewritten,
    without_rows,
)

Labels = dict[Place, int]


def renumber(draft: Draft) -> None:
    """Lower n, and move the labels down to make room."""
    while draft.offer(_renumbered(draft.lines)):
        pass


def contract_edges(draft: Draft) -> None:
    """Drop a line `u v`, and make its ends one vertex. A tree stays a tree."""
    row = len(draft.lines) - 1
    while row > _header(draft.lines):
        draft.offer(_contracted(draft.lines, row))
        row = min(row, len(draft.lines)) - 1


def _renumbered(lines: Lines) -> Iterator[Lines]:
    top, n = _header(lines), _bound(lines)
    for labels in _guesses(lines):
        first = min(1, *labels.values())
        used = sorted({first, n - 1 + first, *labels.values()})  # the ends often have a role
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
