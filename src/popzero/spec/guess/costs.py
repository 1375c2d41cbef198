"""How unlikely a format is. Each number is in rough bits, tuned on samples from real contests."""

from collections.abc import Iterator, Sequence

from popzero.spec.expression import Expression
from popzero.spec.grammar import Block, Line, Part, Repeat
from popzero.spec.guess.columns import column_of, length_position
from popzero.spec.guess.counts import OPEN, cost_of_count, positions_in
from popzero.spec.guess.fit import (
    Address,
    Evidence,
    Seen,
    all_parts,
    around_array,
    count_of,
    has_open_array,
    is_one_token,
)
from popzero.spec.guess.patterns import are_symmetric
from popzero.spec.read import DECIMAL, as_number

MOST_SAVED = 1.5  # the most that cost_of_evidence can take off a format's cost
_TOKEN, _ARRAY, _OPEN_ARRAY, _BESIDE_ARRAY, _MIXED = 0.5, 0.7, 9.0, 1.5, 4.0
_ROWS, _NESTED, _OPEN_ROWS, _ROWS_TO_SENTINEL, _KINDS, _KIND = 0.9, 0.6, 12.0, 8.0, 2.0, 0.8
_ONE_ROW, _EDGES, _USED_AGAIN, _LATER, _FROM_OUTSIDE = 2.5, 0.3, 0.25, 0.03, 2.0
_UNUSED, _OPEN_END, _TRIANGLE = 2.0, 4.0, 0.5
_WIDEST = 5  # more single tokens than this are as likely as an array of fixed length
_CHANCE_LENGTH = {0: 4.0, 1: 2.0, 2: 0.25}

_Number = tuple[Address, int]  # the rows whose body holds a number, and the number's position
_FIRST_NUMBER: _Number = ((), 0)


def cost_of(part: Part) -> float:
    if isinstance(part, Repeat):
        return _cost_of_rows(part)
    before, array, after = around_array(part)
    cost = 1 + _TOKEN * min(before, _WIDEST) + _BESIDE_ARRAY * after
    if array is OPEN:
        cost += _OPEN_ARRAY
    elif array:
        cost += cost_of_count(array) + _ARRAY
        if before:
            cost += _BESIDE_ARRAY
    return cost


def _cost_of_rows(repeat: Repeat) -> float:
    body, cost = repeat.kinds[0], _ROWS
    if len(body) > 1 or any(isinstance(part, Repeat) for part in body):
        cost += _NESTED
    if repeat.is_numbered:
        cost += _TRIANGLE
    if repeat.rows is OPEN:
        cost += _ROWS_TO_SENTINEL if repeat.sentinel else _OPEN_ROWS
    else:
        cost += cost_of_count(repeat.rows)
    if len(repeat.kinds) > 1:
        return cost + (_KINDS + _KIND * len(repeat.kinds))
    return cost + sum(cost_of(part) + (_OPEN_ARRAY if has_open_array(part) else 0) for part in body)


def cost_of_evidence(block: Block, seen: Evidence) -> float:
    """The extra cost from the samples. For example, a constant count may fit by chance."""
    parts = dict(all_parts(block))
    used: set[_Number] = set()
    cost = saved = 0.0
    for at, part in parts.items():
        lines, count, holder = seen.get(at, []), count_of(part), parts.get(at[:-1])
        is_row = isinstance(holder, Repeat) and len(holder.kinds[0]) == 1
        positions = positions_in(count) if count else []
        numbers = [_number_at(at, position, seen) for position in positions]
        if isinstance(part, Line):
            cost += sum(_MIXED for column in _columns(part, lines) if _is_mixed(column))
            is_unusual = not used.isdisjoint(numbers) or (is_row and _FIRST_NUMBER in numbers)
            if not (is_row and _is_a_symmetric_matrix(lines)):
                cost += _cost_of_chance_length(part, lines, doubts=is_row + is_unusual)
            if (length := _string_length(part, lines)) is not None:
                saved = MOST_SAVED
                used.add(_number_at(at, length, seen))
        elif count:
            if all(int(line.tokens[0]) <= 1 for line in lines):
                cost += _ONE_ROW
            if _are_edges(count, seen.get((*at, 0), [])):
                cost -= _EDGES
        for scope, position in numbers:
            # The counts of a header are usually used in their order, once each, and close by.
            cost += _LATER * position + (_USED_AGAIN if (scope, position) in used else 0)
            if len(scope) < len(at) - 1 and not is_row:
                cost += _FROM_OUTSIDE
        used.update(numbers)
    cost -= saved
    if is_one_token(block[0]) and used and _FIRST_NUMBER not in used:
        cost += _UNUSED
    if len(block) > 1 and isinstance(block[-1], Repeat) and block[-1].rows is OPEN:
        cost += _OPEN_END
    return cost


def _number_at(at: Address, position: int, seen: Evidence) -> _Number:
    scope = at[:-1]
    while scope and seen.get(scope) and position < len(seen[scope][0].numbers):
        scope = scope[:-1]
    return scope, position


def _cost_of_chance_length(line: Line, lines: Sequence[Seen], doubts: int) -> float:
    widths = {len(seen.tokens) for seen in lines}
    if not count_of(line) or len(widths) != 1:
        return 0.0
    if len(line.fields) > 1:
        return 3.0
    width = widths.pop()
    cost = _CHANCE_LENGTH.get(width, 0)
    if doubts and width <= 4:
        cost += 0.7 * doubts + (0.7 if width == 4 else 0)
    return cost


def _is_a_symmetric_matrix(lines: Sequence[Seen]) -> bool:
    """That shows that the width is the count of rows, even if every sample has the same."""
    matrix = [line.tokens for line in lines if line.group is lines[0].group]
    return all(len(row) == len(matrix) for row in matrix) and are_symmetric([matrix])


def _columns(line: Line, lines: Sequence[Seen]) -> Iterator[list[str]]:
    before, _, after = around_array(line)
    for index in (*range(before), *range(-after, 0)):
        yield [seen.tokens[index] for seen in lines]
    yield [token for seen in lines for token in seen.tokens[before : len(seen.tokens) - after]]


def _is_mixed(column: Sequence[str]) -> bool:
    return len({bool(DECIMAL.fullmatch(token)) for token in column}) > 1


def _string_length(line: Line, lines: Sequence[Seen]) -> int | None:
    return length_position(column_of(lines, 0, -1)) if is_one_token(line) else None


def _are_edges(count: Expression, rows: Sequence[Seen]) -> bool:
    """In `n m`, it is m that counts edges between n vertices."""
    position = min(positions_in(count), default=0)
    if not rows or not position:
        return False
    return all(_is_an_edge(row.tokens, row.numbers[position - 1]) for row in rows)


def _is_an_edge(tokens: Sequence[str], vertices: int | None) -> bool:
    if len(tokens) not in (2, 3) or vertices is None:
        return False
    return all(end is not None and 0 <= end <= vertices for end in map(as_number, tokens[:2]))
