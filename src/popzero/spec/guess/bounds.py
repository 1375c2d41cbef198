"""The range of a whole number. A bound may be an earlier count, or the number just before it."""

from collections.abc import Sequence
from typing import NamedTuple

from popzero.spec.guess.columns import Column, Piece

# A bound is trusted when at least this many values satisfy it.
_SURE_INDICES, _SURE_NEIGHBOURS, _SURE_VALUES = 3, 4, 12
_SMALL_SET, _LOOSE_HIGH, _GUESSED_COUNT, _LOOSE_COUNT = 4, 20, 10, 40


class Name(NamedTuple):
    """An earlier single token."""

    text: str
    is_number: bool = False
    may_bound: bool = False  # it is a count, or the first number of its test
    is_count: bool = False


def count_range(name: str, values: Sequence[int], fewest: int) -> list[Piece]:
    """`fewest` is the smallest value that makes sense for this count."""
    low = min(*values, max(fewest, 2))
    first = Piece(str(low), str(fewest), f"{name} = {fewest}") if low > fewest else Piece(str(low))
    return [first, Piece(".."), longest(name, most_of(values), max(values)), Piece("?")]


def longest(name: str, high: str, seen: int) -> Piece:
    """Samples never show the limit of a count, but a few dozen is nearly always allowed."""
    return (
        Piece(high, str(_LOOSE_COUNT), f"{name} above {high}")
        if seen < _LOOSE_COUNT
        else Piece(high)
    )


def most_of(counts: Sequence[int]) -> str:
    return _rounded_up(max(*counts, _GUESSED_COUNT))


def number_range(
    name: str, column: Column, names: Sequence[Name], has_neighbour: bool, indexes: set[int]
) -> list[Piece]:
    """`indexes` has the positions of the lengths of lists that this number might index."""
    values = [int(token) for token, _ in column]
    low, high = Piece(_lowest(values)), _highest(name, values)
    position = _bounding_position(column, names, indexes) if min(values) >= 0 else None
    is_index = position in indexes and len(values) >= _SURE_INDICES
    is_small_set = high.loose is None and max(values) <= _SMALL_SET
    if position is not None and (is_index or not is_small_set):
        room = min(_gaps(column, position))
        bound = names[position].text + "-1" * (min(values) == 0 < room)
        is_sure = room <= 1 and (is_index or len(values) >= _SURE_VALUES)
        is_sure |= has_neighbour and not indexes and len(values) > 1  # as k in `n k` usually is
        is_sure |= position in indexes and not has_neighbour  # and the first number of a query
        loose = None if is_sure else str(max(_LOOSE_HIGH, *values))
        high = Piece(bound, loose, f"{name} above {bound}")
    if has_neighbour and names[-1].is_number and not names[-1].is_count and len(values) > 1:
        before, gaps = names[-1].text, _gaps(column, len(names) - 1)
        is_sure = is_index or len(values) >= _SURE_NEIGHBOURS
        if max(gaps) < 0 and is_sure:
            low = Piece(f"{before}+1", before, f"{name} = {before}")
        elif max(gaps) < 0:
            low = Piece(f"{before}+1", low.text, f"{name} that is not above {before}")
        elif max(gaps) == 0:
            low = Piece(before, None if is_sure else low.text, f"{name} below {before}")
        elif min(*gaps, *values) >= 0 and position is None and len(values) >= _SURE_INDICES:
            high = Piece(before, None if is_sure else high.text, f"{name} above {before}")
    return [low, Piece(".."), high, Piece("?")]


def _bounding_position(column: Column, names: Sequence[Name], indexes: set[int]) -> int | None:
    """The position of an earlier number that bounds every value. A list's length is preferred."""
    rooms = {at: min(_gaps(column, at)) for at, name in enumerate(names) if name.may_bound}
    fitting = [at for at, room in rooms.items() if room >= 0]
    return min(fitting, key=lambda at: (at not in indexes, rooms[at] > 0, at), default=None)


def _gaps(column: Column, position: int) -> list[int]:
    return [(numbers[position] or 0) - int(token) for token, numbers in column]


def _lowest(values: Sequence[int]) -> str:
    if min(values) == -1 and len(values) > _SURE_INDICES:  # it often stands for "none"
        return "-1"
    return f"-{_rounded_up(max(map(abs, values)))}" if min(values) < 0 else str(min(*values, 1))


def _highest(name: str, values: Sequence[int]) -> Piece:
    """If each of a few small values was seen several times, there are probably no others."""
    high = max(*map(abs, values), 1)
    if high >= _LOOSE_HIGH or (high <= _SMALL_SET and len(values) >= 3 * high + 2):
        return Piece(_rounded_up(high))
    return Piece(str(high), str(_LOOSE_HIGH), f"{name} above {high}")


def _rounded_up(number: int) -> str:
    zeros = len(str(number)) - 1
    if zeros < 3:
        return str(number)
    first = -(-number // 10**zeros)
    return f"1e{zeros + 1}" if first == 10 else f"{first}e{zeros}"
