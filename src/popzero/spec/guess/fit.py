"""Fitting a format to the lines of a sample, one part at a time.

A format is a tree whose tokens have no domains yet. It says only which tokens each line holds,
and which earlier number counts what. A line has at most one array.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec.expression import Expression
from popzero.spec.grammar import UNSTATED, Block, Field, Line, Part, Repeat, fixed_word
from popzero.spec.guess.counts import OPEN, Numbers, name_at, value_of
from popzero.spec.read import as_number, split_lines

Tokens = list[str]
Address = tuple[int, ...]  # the indices of the rows that hold a part, and then the part's own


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


class Seen(NamedTuple):
    """One line of a sample, as a part read it. For rows, the only token is how many there were."""

    tokens: Tokens
    numbers: Numbers  # the earlier numbers, and its own single tokens
    group: object  # the same for all lines of one repeat in one test
    follows_blank: bool = False


Evidence = dict[Address, list[Seen]]


def sample_of(input: bytes) -> Sample:
    lines, after_blank = [], set()
    for tokens in split_lines(input):
        if tokens:
            lines.append(tokens)
        else:
            after_blank.add(len(lines))
    return Sample(lines, frozenset(after_blank))


@functools.lru_cache(1024)
def line_of(first: int, before: int, array: Expression | None = None, after: int = 0) -> Line:
    """Single tokens around an array. `first` is the position of the first single token."""
    fields = [Field(name_at(first + index), UNSTATED) for index in range(before + after)]
    if array:
        fields.insert(before, Field("array", UNSTATED, array))
    return Line(tuple(fields))


def tagged_line(tag: str, width: int) -> Line:
    return Line((fixed_word("#tag", tag), *line_of(0, width - 1).fields))


def around_array(line: Line) -> tuple[int, Expression | None, int]:
    """How many single tokens come before the array, its count, and how many come after it."""
    for index, field in enumerate(line.fields):
        if field.length:
            return index, field.length, len(line.fields) - index - 1
    return len(line.fields), None, 0


def count_of(part: Part) -> Expression | None:
    """The count of the part's array, or of its rows, unless that is open."""
    count = part.rows if isinstance(part, Repeat) else around_array(part)[1]
    return None if count is OPEN else count


def is_one_token(part: Part) -> bool:
    return isinstance(part, Line) and around_array(part) == (1, None, 0)


def has_open_array(part: Part) -> bool:
    if isinstance(part, Repeat):
        return any(map(has_open_array, part.kinds[0]))
    return around_array(part)[1] is OPEN


def all_parts(block: Block, at: Address = ()) -> Iterator[tuple[Address, Part]]:
    """Rows of several kinds count as one part."""
    for index, part in enumerate(block):
        yield (*at, index), part
        if isinstance(part, Repeat) and len(part.kinds) == 1:
            yield from all_parts(part.kinds[0], (*at, index))


def evidence_for(block: Block, samples: Sequence[Sample]) -> Evidence:
    """The lines that each part reads. The format must fit."""
    seen: Evidence = {}
    for sample in samples:
        _advance_block(block, Cursor(sample), seen, (), object())
    return seen


def advance(
    part: Part, cursor: Cursor, seen: Evidence, at: Address, group: object
) -> Cursor | None:
    """Read one part, and note its lines in `seen`. None if it does not fit."""
    if isinstance(part, Repeat):
        return _advance_rows(part, cursor, seen, at)
    before, array, after = around_array(part)
    tokens = cursor.tokens
    if len(tokens) < before + after:
        return None
    numbers = cursor.numbers + tuple(map(as_number, tokens[:before]))
    if array is OPEN:
        if not tokens:
            return None
    else:
        length = value_of(array, numbers) if array else 0
        if before == length == after == 0:
            tokens = []  # an empty array has no line
        elif length < 0 or len(tokens) != before + length + after:
            return None
    if after:
        numbers += tuple(map(as_number, tokens[-after:]))
    return _noted(cursor, tokens, numbers, seen, at, group)


def _advance_block(
    block: Block, cursor: Cursor, seen: Evidence, at: Address, group: object
) -> Cursor | None:
    for index, part in enumerate(block):
        moved = advance(part, cursor, seen, (*at, index), group)
        if not moved:
            return None
        cursor = moved
    return cursor


def _advance_rows(repeat: Repeat, start: Cursor, seen: Evidence, at: Address) -> Cursor | None:
    """A sentinel is read together with the rows that it ends."""
    is_open, sentinels = repeat.rows is OPEN, int(bool(repeat.sentinel))
    count = start.left - sentinels if is_open else value_of(repeat.rows, start.numbers)
    if not 0 <= count <= start.left:
        return None
    cursor, group, done = start, object(), 0
    while done < count and (not is_open or cursor.left > sentinels):
        if repeat.is_numbered:
            cursor = cursor._replace(numbers=(*start.numbers, done + 1))
        moved = _advance_row(repeat, cursor, seen, at, group)
        if not moved:
            return None
        cursor = Cursor(start.sample, moved.line, start.numbers)
        done += 1
    seen.setdefault(at, []).append(Seen([str(done)], start.numbers, group))
    if repeat.sentinel and tuple(cursor.tokens) != repeat.sentinel:
        return None
    return cursor._replace(line=cursor.line + sentinels)


def _advance_row(
    repeat: Repeat, cursor: Cursor, seen: Evidence, at: Address, group: object
) -> Cursor | None:
    if len(repeat.kinds) == 1:
        return _advance_block(repeat.kinds[0], cursor, seen, at, group)
    tokens = cursor.tokens
    if not tokens or (tagged_line(tokens[0], len(tokens)),) not in repeat.kinds:
        return None
    return _noted(cursor, tokens, cursor.numbers, seen, (*at, 0), group)


def _noted(
    cursor: Cursor, tokens: Tokens, numbers: Numbers, seen: Evidence, at: Address, group: object
) -> Cursor:
    follows_blank = cursor.line in cursor.sample.after_blank
    seen.setdefault(at, []).append(Seen(tokens, numbers, group, follows_blank))
    return Cursor(cursor.sample, cursor.line + 1 if tokens else cursor.line, numbers)
