"""Formats: which tokens each line holds, and which earlier number counts what.

A format has no ranges. Its cost says how unusual it is among contest problems.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Tokens = list[str]
Numbers = tuple[int | None, ...]  # each single token so far; None if it is not a whole number
_MOST_NAMES = 8  # only this many of the latest numbers are tried as counts


class Count(NamedTuple):
    template: str  # such as "{0}-1"
    uses: tuple[int, ...]  # positions among the numbers so far
    cost: float
    function: Callable[..., int]

    def value(self, numbers: Numbers) -> int:
        """Negative if it cannot be a count."""
        if len(self.uses) == 1:  # this is most of the search's work
            value = numbers[self.uses[0]]
            return -1 if value is None or value < 0 else self.function(value)
        values = [numbers[at] for at in self.uses]
        is_usable = all(value is not None and value >= 0 for value in values)
        return self.function(*values) if is_usable else -1


class LineFormat(NamedTuple):
    """Single tokens, then perhaps an array, and then more single tokens."""

    before: int
    array: Count | None = None
    after: int = 0
    is_open: bool = False  # the array takes the rest of the line


class Kinds(NamedTuple):
    """Lines whose first word says how many tokens follow."""

    widths: tuple[tuple[str, int], ...]


class RowsFormat(NamedTuple):
    length: Count | None  # if None, the rows continue to the sentinel or to the end
    body: tuple["Part", ...]
    sentinel: tuple[str, ...] = ()


Part = LineFormat | Kinds | RowsFormat
Address = tuple[int, ...]  # the indices of the rows that hold a part, and then the part's own


class Seen(NamedTuple):
    """One line of a sample, as a part of a format read it."""

    tokens: Tokens
    numbers: Numbers  # the earlier numbers, and its own single tokens
    group: object  # the same for all lines of one repeat in one test
    follows_blank: bool = False


class Sample(NamedTuple):
    lines: list[Tokens]  # without the blank ones
    after_blank: frozenset[int]


class Cursor(NamedTuple):
    sample: Sample
    line: int = 0
    numbers: Numbers = ()

    @property
    def tokens(self) -> Tokens:
        return self.sample.lines[self.line] if self.left else []

    @property
    def left(self) -> int:
        return len(self.sample.lines) - self.line


_FORMULAS: tuple[tuple[str, float, Callable[..., int]], ...] = (
    ("{0}", 0, lambda n: n),
    ("{0}-1", 1.2, lambda n: n - 1),
    ("{0}+1", 2.8, lambda n: n + 1),
    ("2*{0}", 2.8, lambda n: 2 * n),
    ("2^{0}", 3.4, lambda n: 2 ** min(n, 40)),
    ("3*{0}", 3.8, lambda n: 3 * n),
    ("{0}-2", 4.4, lambda n: n - 2),
    ("2*{0}-1", 4.6, lambda n: 2 * n - 1),
    ("2*{0}+1", 4.8, lambda n: 2 * n + 1),
    ("2^{0}-1", 5.2, lambda n: 2 ** min(n, 40) - 1),
    ("2*{0}-2", 5.6, lambda n: 2 * n - 2),
    ("{0}*({0}-1)/2", 5.6, lambda n: n * (n - 1) // 2),
    ("{0}+{1}", 3.6, lambda n, m: n + m),
    ("{0}*{1}", 4.2, lambda n, m: n * m),
    ("{0}+{1}+{2}", 5.8, lambda n, m, k: n + m + k),
)


def counts_from(numbers: Sequence[Numbers], most: int) -> list[Count]:
    """Every count that could be made of these numbers, the cheapest first."""
    usable = [
        at
        for at in range(len(numbers[0]))
        if all((one := own[at]) is not None and 0 <= one <= most for own in numbers)
    ]
    return _counts_from(tuple(usable[-_MOST_NAMES:]))


@functools.cache
def _counts_from(usable: tuple[int, ...]) -> list[Count]:
    found = [
        Count(template, uses, cost, function)
        for template, cost, function in _FORMULAS
        for uses in itertools.combinations(usable, function.__code__.co_argcount)
    ]
    return sorted(found, key=lambda count: count.cost)


def count_of(part: Part) -> Count | None:
    """The count of the part's array, or of its rows."""
    if isinstance(part, RowsFormat):
        return part.length
    return part.array if isinstance(part, LineFormat) else None


def has_open_array(part: Part) -> bool:
    if isinstance(part, RowsFormat):
        return any(map(has_open_array, part.body))
    return isinstance(part, LineFormat) and part.is_open


def fixed_count(number: int) -> Count:
    return Count(str(number), (), 5.0, lambda: number)


def as_number(token: str) -> int | None:
    """Digits with a leading zero are a string."""
    digits = token.removeprefix("-")
    is_plain = digits.isascii() and digits.isdigit() and (digits[0] != "0" or token == "0")
    return int(token) if is_plain and len(digits) <= 19 else None


def advance(
    part: Part, cursor: Cursor, seen: dict[Address, list[Seen]], at: Address, group: object
) -> Cursor | None:
    """Read one part, and note its lines in `seen`. None if it does not fit."""
    if isinstance(part, RowsFormat):
        return _advance_rows(part, cursor, seen, at)
    tokens, numbers = cursor.tokens, cursor.numbers
    if isinstance(part, Kinds):
        if not tokens or (tokens[0], len(tokens)) not in part.widths:
            return None
    else:
        numbers += tuple(map(as_number, tokens[: part.before]))
        if len(tokens) < (singles := part.before + part.after):
            return None
        length = part.array.value(numbers) if part.array else 0
        if not (length or singles or part.is_open):
            tokens = []  # an empty array has no line
        elif (
            length < 0
            or not tokens
            or (len(tokens) != part.before + length + part.after and not part.is_open)
        ):
            return None
        numbers += tuple(map(as_number, tokens[len(tokens) - part.after :]))
    follows_blank = cursor.line in cursor.sample.after_blank
    seen.setdefault(at, []).append(Seen(tokens, numbers, group, follows_blank))
    return Cursor(cursor.sample, cursor.line + bool(tokens), numbers)


def _advance_rows(
    rows: RowsFormat, start: Cursor, seen: dict[Address, list[Seen]], at: Address
) -> Cursor | None:
    count = rows.length.value(start.numbers) if rows.length else start.left - bool(rows.sentinel)
    if not 0 <= count <= start.left:
        return None
    cursor, group, done = start, object(), 0
    while done < count and (rows.length or cursor.left > bool(rows.sentinel)):
        for index, part in enumerate(rows.body):
            if not (moved := advance(part, cursor, seen, (*at, index), group)):
                return None
            cursor = moved
        cursor, done = cursor._replace(numbers=start.numbers), done + 1
    seen.setdefault(at, []).append(Seen([str(done)], start.numbers, group))
    if rows.sentinel and tuple(cursor.tokens) != rows.sentinel:
        return None
    return cursor._replace(line=cursor.line + bool(rows.sentinel))


def read_all(parts: Sequence[Part], samples: Sequence[Sample]) -> dict[Address, list[Seen]]:
    """The lines that each part reads. The format must fit."""
    seen: dict[Address, list[Seen]] = {}
    for sample in samples:
        cursor: Cursor | None = Cursor(sample)
        for index, part in enumerate(parts):
            assert cursor
            cursor = advance(part, cursor, seen, (index,), object())
    return seen


def all_parts(parts: Sequence[Part], at: Address = ()) -> Iterator[tuple[Address, Part]]:
    for index, part in enumerate(parts):
        yield (*at, index), part
        if isinstance(part, RowsFormat):
            yield from all_parts(part.body, (*at, index))
