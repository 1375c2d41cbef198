"""How unlikely a format is. Each number is in rough bits, tuned on samples from real contests."""

from collections.abc import Iterator, Mapping, Sequence

from popzero.spec.guess.columns import length_position
from popzero.spec.guess.formats import (
    Address,
    Count,
    Kinds,
    LineFormat,
    Part,
    RowsFormat,
    Seen,
    all_parts,
    as_number,
    count_of,
    has_open_array,
)
from popzero.spec.read import DECIMAL

MOST_SAVED = 1.5  # the most that cost_of_evidence can take off a format's cost
_TOKEN, _ARRAY, _OPEN_ARRAY, _OPEN_ROWS, _MIXED = 0.5, 0.7, 9.0, 12.0, 4.0
_ONE_ROW, _EDGES, _USED_AGAIN, _LATER, _FROM_OUTSIDE = 2.5, 0.3, 0.25, 0.03, 2.0
_UNUSED, _OPEN_END = 2.0, 4.0
_WIDEST = 5  # more single tokens than this are as likely as an array of fixed length
_CHANCE_LENGTH = {0: 4.0, 1: 2.0, 2: 0.25}


def cost_of(part: Part) -> float:
    if isinstance(part, RowsFormat):
        count = part.length.cost if part.length else _OPEN_ROWS - 4 * bool(part.sentinel)
        is_nested = any(isinstance(inner, RowsFormat) for inner in part.body) or part.body[1:]
        inner = sum(cost_of(one) + _OPEN_ARRAY * has_open_array(one) for one in part.body)
        return 0.9 + 0.6 * bool(is_nested) + count + inner
    if isinstance(part, Kinds):
        return 2.0 + 0.8 * len(part.widths)
    array = part.array.cost + _ARRAY if part.array else _OPEN_ARRAY * part.is_open
    return (
        1
        + _TOKEN * min(part.before, _WIDEST)
        + 1.5 * part.after
        + array
        + 1.5 * bool(part.array and part.before)
    )


def cost_of_evidence(parts: Sequence[Part], seen: Mapping[Address, list[Seen]]) -> float:
    """The extra cost from the samples. For example, a constant count may fit by chance."""
    cost, saved, used = 0.0, 0.0, set[tuple[Address, int]]()
    for at, part in all_parts(parts):
        lines, count, is_row = seen.get(at, []), count_of(part), _is_a_row(parts, at)
        names = [
            (_scope(at, position, seen), position) for position in (count.uses if count else ())
        ]
        if isinstance(part, LineFormat):
            cost += sum(_MIXED for column in _columns(part, lines) if _is_mixed(column))
            is_unusual = not used.isdisjoint(names) or (is_row and ((), 0) in names)
            cost += _cost_of_chance_length(part, lines, is_row + is_unusual)
            if (position := _string_length(part, lines)) is not None:
                saved = MOST_SAVED
                used.add((_scope(at, position, seen), position))
        elif isinstance(part, RowsFormat) and count:
            cost += _ONE_ROW * all(int(line.tokens[0]) <= 1 for line in lines)
            cost -= _EDGES * _are_edges(count, seen.get((*at, 0), []))
        for scope, position in names:
            # The counts of a header are usually used in their order, once each, and close by.
            cost += _USED_AGAIN * ((scope, position) in used) + _LATER * position
            cost += _FROM_OUTSIDE * (len(scope) < len(at) - 1 and not is_row)
        used.update(names)
    is_first_unused = parts[0] == LineFormat(1) and used and ((), 0) not in used
    has_unexplained_end = isinstance(parts[-1], RowsFormat) and not parts[-1].length and parts[1:]
    return cost - saved + _UNUSED * bool(is_first_unused) + _OPEN_END * bool(has_unexplained_end)


def _scope(at: Address, position: int, seen: Mapping[Address, list[Seen]]) -> Address:
    """The address of the rows whose body holds the number at this position."""
    scope = at[:-1]
    while scope and seen.get(scope) and position < len(seen[scope][0].numbers):
        scope = scope[:-1]
    return scope


def _is_a_row(parts: Sequence[Part], at: Address) -> bool:
    """Whether it is the only line of a repeat."""
    holder = dict(all_parts(parts)).get(at[:-1])
    return isinstance(holder, RowsFormat) and len(holder.body) == 1


def _cost_of_chance_length(part: LineFormat, lines: Sequence[Seen], doubts: int) -> float:
    widths = {len(line.tokens) for line in lines}
    if not part.array or len(widths) != 1:
        return 0.0
    if part.before or part.after:
        return 3.0
    width = widths.pop()
    return _CHANCE_LENGTH.get(width, 0) + (
        0.7 * doubts + 0.7 * (width == 4) if doubts and width <= 4 else 0
    )


def _columns(part: LineFormat, lines: Sequence[Seen]) -> Iterator[list[str]]:
    for index in (*range(part.before), *range(-part.after, 0)):
        yield [line.tokens[index] for line in lines]
    yield [
        one for line in lines for one in line.tokens[part.before : len(line.tokens) - part.after]
    ]


def _is_mixed(column: Sequence[str]) -> bool:
    return len({bool(DECIMAL.fullmatch(token)) for token in column}) > 1


def _string_length(part: LineFormat, lines: Sequence[Seen]) -> int | None:
    if part.before != 1 or part.array:
        return None
    return length_position([(line.tokens[0], line.numbers[:-1]) for line in lines])


def _are_edges(count: Count, rows: Sequence[Seen]) -> bool:
    """In `n m`, it is m that counts edges between n vertices."""
    if (
        not rows
        or not count.uses
        or not count.uses[0]
        or any(len(row.tokens) not in (2, 3) for row in rows)
    ):
        return False
    ends = [
        (as_number(end), row.numbers[count.uses[0] - 1]) for row in rows for end in row.tokens[:2]
    ]
    return all(end is not None and limit is not None and 0 <= end <= limit for end, limit in ends)
