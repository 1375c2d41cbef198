"""The text that is being shrunk, as lines of tokens."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

Line = list[bytes]
Lines = list[Line]  # edits make new lists, and share the lines that they leave alone
Place = tuple[int, int]  # a token's row and column

_NUMBER = re.compile(rb"0|-?[1-9]\d{0,39}")


class Draft:
    """The smallest failing text so far."""

    def __init__(self, text: bytes, still_fails: Callable[[bytes], bool]) -> None:
        self.text = text
        self.lines = [line.rstrip(b" ").split(b" ") for line in text.splitlines()]
        self._still_fails = still_fails
        self._tried: set[int] = set()

    def offer(self, candidates: Iterable[Lines]) -> bool:
        """Take the first that is smaller and still fails, if one is."""
        for lines in candidates:
            text = b"".join(b" ".join(line) + b"\n" for line in lines)
            if is_smaller(text, self.text) and hash(text) not in self._tried:
                self._tried.add(hash(text))
                if self._still_fails(text):
                    self.text, self.lines = text, lines
                    return True
        return False

    def cut(self, length: Callable[[], int], without: Callable[[range], Iterable[Lines]]) -> None:
        """Try to do without spans of something: its halves, then its quarters, and so on."""
        width = length()
        while width > 1:
            width, start = (width + 1) // 2, 0
            while start < (end := length()):
                span = range(start, min(start + width, end))
                if len(span) == end or not self.offer(without(span)):
                    start += width


def is_smaller(text: bytes, other: bytes) -> bool:
    """Shorter, or else earlier in the alphabet. No chain of such steps is endless."""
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
