"""The domain of a field. A bound may be an earlier count, or the number just before it."""

from collections.abc import Sequence
from typing import NamedTuple

from popzero.spec.expression import Expression, combined, constant, variable
from popzero.spec.grammar import UNSTATED, Domain, Letters, Range
from popzero.spec.guess import columns
from popzero.spec.guess.columns import Column, GuessedDomain, Looser

# A bound is trusted when at least this many values satisfy it.
_SURE_INDICES, _SURE_NEIGHBOURS, _SURE_VALUES = 3, 4, 12
_SMALL_SET, _LOOSE_HIGH, _GUESSED_COUNT, _LOOSE_COUNT = 4, 20, 10, 40
_ONE = constant(1)


class Name(NamedTuple):
    """An earlier single token."""

    text: str
    is_number: bool = False
    may_bound: bool = False  # it is a count, or the first number of its test
    is_count: bool = False
    domain: Domain = UNSTATED


class _Bound(NamedTuple):
    strict: Expression
    loose: Expression | None = None
    needs: str = ""  # what only the loose one allows
    is_likely_real: bool = False


def domain_of(
    name: str,
    column: Column,
    names: Sequence[Name],
    has_neighbour: bool,
    indexes: set[int],
    is_first: bool = False,
) -> GuessedDomain:
    """`indexes` has the positions of the lengths of lists that a number might index.

    `is_first` is for the token that opens the input.
    """
    tokens, kind = columns.tokens_of(column), columns.kind_of(column)
    if kind is int:
        return _number_range(name, column, names, has_neighbour, indexes, is_first)
    if kind is float:
        return GuessedDomain(columns.decimals(tokens))
    position = columns.length_position(column)
    if position is not None and names[position].is_number:
        return columns.strings(tokens, variable(names[position].text))
    if words := columns.words_or_none(tokens):
        return GuessedDomain(words)
    lengths = set(map(len, tokens))
    if len(lengths) == 1 and (len(tokens) > 1 or lengths == {1}):
        return columns.strings(tokens, constant(max(lengths)))
    longest = _longest(f"a length of {name}", constant(max(lengths)), max(lengths))
    domain = Letters(columns.alphabet_of(tokens), longest.strict, True, True, shortest=1)
    looser = columns.with_other_letters(domain, tokens).looser
    if longest.loose:
        looser += (Looser(domain._replace(length=longest.loose), longest.needs),)
    return GuessedDomain(domain, looser)


def count_range(name: str, values: Sequence[int], fewest: int) -> GuessedDomain:
    """`fewest` is the smallest value that makes sense for this count."""
    # Where n must be 3 or more, as for a polygon or a circle of people, no sample has less.
    lowest = min(*values, max(fewest, 3 if len(set(values)) > 1 else 2))
    low = _Bound(constant(lowest))
    if lowest > fewest:
        low = _Bound(constant(lowest), constant(fewest), _below(name, lowest, fewest))
    return _between(low, _longest(name, up_to_most(values).high, max(values)))


def _below(name: str, lowest: int, fewest: int) -> str:
    return f"{name} = {fewest}" if lowest == fewest + 1 else f"{name} below {lowest}"


def up_to_most(counts: Sequence[int]) -> Range:
    return Range(_ONE, _rounded_up(max(*counts, _GUESSED_COUNT)), is_guess=True)


def _longest(name: str, high: Expression, seen: int) -> _Bound:
    """Samples never show the limit of a count, but a few dozen is nearly always allowed."""
    if seen >= _LOOSE_COUNT:
        return _Bound(high)
    return _Bound(high, constant(_LOOSE_COUNT), f"{name} above {high.text}")


def _between(low: _Bound, high: _Bound) -> GuessedDomain:
    domain = Range(low.strict, high.strict, is_guess=True)
    looser = []
    if low.loose:
        looser.append(Looser(domain._replace(low=low.loose), low.needs, low.is_likely_real))
    if high.loose:
        looser.append(Looser(domain._replace(high=high.loose), high.needs, high.is_likely_real))
    return GuessedDomain(domain, tuple(looser))


def _number_range(
    name: str,
    column: Column,
    names: Sequence[Name],
    has_neighbour: bool,
    indexes: set[int],
    is_first: bool,
) -> GuessedDomain:
    values = [int(token) for token, _ in column]
    low, high = _low_bound(name, values, is_first), _highest(name, values)
    position = _bounding_position(column, names, indexes) if min(values) >= 0 else None
    is_index = position in indexes and len(values) >= _SURE_INDICES
    is_small_set = high.loose is None and max(values) <= _SMALL_SET
    if position is not None and (is_index or not is_small_set):
        room, bound = min(_gaps(column, position)), variable(names[position].text)
        if min(values) == 0 and room > 0:
            bound = combined(bound, "-", _ONE)
        is_sure = room <= 1 and (is_index or len(values) >= _SURE_VALUES)
        is_sure |= has_neighbour and not indexes and len(values) > 1  # as k in `n k` usually is
        is_sure |= position in indexes and not has_neighbour  # and the first number of a query
        loose = constant(max(_LOOSE_HIGH, *values))
        high = _Bound(bound, loose, f"{name} above {bound.text}", is_sure)
    if has_neighbour and names[-1].is_number and not names[-1].is_count and len(values) > 1:
        before, gaps = variable(names[-1].text), _gaps(column, len(names) - 1)
        above = combined(before, "+", _ONE)
        is_sure = is_index or len(values) >= _SURE_NEIGHBOURS
        if max(gaps) < 0 and is_sure:
            unordered = _Bound(above, _lowest(values), f"{name} below {before.text}", True)
            low = _Bound(above, before, f"{name} = {before.text}")
            guessed, other = _between(low, high), _between(unordered, _Bound(high.strict))
            return guessed._replace(looser=guessed.looser + other.looser)
        if max(gaps) < 0:
            low = _Bound(above, low.strict, f"{name} that is not above {before.text}")
        elif max(gaps) == 0:
            low = _Bound(before, low.strict, f"{name} below {before.text}", is_sure)
        elif min(*gaps, *values) >= 0 and position is None and len(values) >= _SURE_INDICES:
            high = _Bound(before, high.strict, f"{name} above {before.text}", is_sure)
    return _between(low, high)


def _bounding_position(column: Column, names: Sequence[Name], indexes: set[int]) -> int | None:
    """The position of an earlier number that bounds every value. A list's length is preferred."""
    rooms = {at: min(_gaps(column, at)) for at, name in enumerate(names) if name.may_bound}
    fitting = [at for at, room in rooms.items() if room >= 0]
    return min(fitting, key=lambda at: (at not in indexes, rooms[at] > 0, at), default=None)


def _gaps(column: Column, position: int) -> list[int]:
    return [(numbers[position] or 0) - int(token) for token, numbers in column]


def _low_bound(name: str, values: Sequence[int], is_first: bool) -> _Bound:
    """Values that huddle far from zero, as years do, probably have to. A size is often above 1."""
    least, different = min(values), len(set(values))
    if different > 2 and least > 4 * (max(values) - least):
        return _Bound(constant(least), _ONE, _below(name, least, 1))
    if is_first and different > 1 and least > 1:
        return _Bound(constant(2), _ONE, _below(name, 2, 1))
    return _Bound(_lowest(values))


def _lowest(values: Sequence[int]) -> Expression:
    if min(values) >= 0:
        return constant(min(*values, 1))
    if min(values) == -1 and len(values) > _SURE_INDICES:  # it often stands for "none"
        return constant(-1)
    widest = _rounded_up(max(map(abs, values)))
    return constant(-widest.value({}), f"-{widest.text}")


def _highest(name: str, values: Sequence[int]) -> _Bound:
    """If each of a few small values was seen several times, there are probably no others."""
    high = max(*map(abs, values), 1)
    if high >= _LOOSE_HIGH or (high <= _SMALL_SET and len(values) >= 3 * high + 2):
        return _Bound(_rounded_up(high))
    return _Bound(constant(high), constant(_LOOSE_HIGH), f"{name} above {high}")


def _rounded_up(number: int) -> Expression:
    zeros = len(str(number)) - 1
    if zeros < 3:
        return constant(number)
    first = -(-number // 10**zeros)
    return constant(first * 10**zeros, f"1e{zeros + 1}" if first == 10 else f"{first}e{zeros}")
