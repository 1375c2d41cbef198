"""Dropping whole lines, and lowering the number that counts them."""

from collections.abc import Iterator

from popzero.shrink.draft import Draft, Lines, Place, lowered, number, numbers_in, without_rows

_MOST_GUESSES = 5


def drop_lines(draft: Draft) -> None:
    def without(span: range) -> Iterator[Lines]:
        rest = without_rows(draft.lines, span)
        for count in _counts_of(draft.lines, span):
            yield lowered(rest, [count], len(span))
        yield rest

    draft.cut(lambda: len(draft.lines), without)


def drop_tests(draft: Draft) -> None:
    """For an input whose first line counts tests, or other records, of several lines each."""
    row = 1
    while row < len(draft.lines) and _test_count(draft.lines) > 1:
        spans = (range(row, row + height) for height in _heights_from(draft.lines, row))
        if not draft.offer(lowered(without_rows(draft.lines, span), [(0, 0)], 1) for span in spans):
            row += 1


def _counts_of(lines: Lines, span: range) -> list[Place]:
    """The numbers above these lines that could be counting them, likeliest first."""

    def could_count(row: int, value: int) -> bool:
        reaches = row == 0 or row + value + 1 >= span[-1]
        return reaches and len(span) <= value <= len(lines) - row

    def unlikeliness(place: Place) -> tuple[bool, bool, int]:
        row = place[0]
        return row > 0, len(lines[row]) == len(lines[span.start]), -row

    above = numbers_in(lines, range(span.start))
    places = [place for place, value in above if could_count(place[0], value)]
    return sorted(places, key=unlikeliness)[:_MOST_GUESSES]


def _test_count(lines: Lines) -> int:
    count = number(b" ".join(lines[0])) or 0
    return count if 2 * count < len(lines) else 0


def _heights_from(lines: Lines, row: int) -> list[int]:
    """How many lines a test that starts here could have."""
    sizes = [value for _, value in numbers_in(lines, [row])][:3]
    heights = {2, 3, 4, *(size + extra for size in (*sizes, sum(sizes)) for extra in (0, 1, 2))}
    return sorted(height for height in heights if 2 <= height <= len(lines) - row)
