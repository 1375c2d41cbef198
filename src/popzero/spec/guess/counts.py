"""The expressions that may count an array or rows, and how unusual each one is.

While a format is searched for, each single token is named after its position: `_0`, `_1`, ...
"""

import functools
import itertools
from collections.abc import Sequence

from popzero.spec.expression import Expression, Impossible, expression_from, renamed

Numbers = tuple[int | None, ...]  # each single token so far; None if it is not a whole number
# The count of an array that takes the rest of its line, or of rows that go on to the end.
OPEN = Expression("..", frozenset(), lambda _: -1)

_MOST_NAMES = 8  # only this many of the latest numbers are tried as counts
_FIXED_COST, _SHRINKING_COST = 5.0, 1.0  # the second is for a triangle's rows, such as n-i
_COSTS = {
    "n": 0.0,
    "n-1": 1.2,
    "n+1": 2.8,
    "2*n": 2.8,
    "2^n": 3.4,
    "n+m": 3.6,
    "3*n": 3.8,
    "n*m": 4.2,
    "n-2": 4.4,
    "2*n-1": 4.6,
    "2*n+1": 4.8,
    "2^n-1": 5.2,
    "2*n-2": 5.6,
    "n*(n-1)/2": 5.6,
    "n+m+k": 5.8,
}


def name_at(position: int) -> str:
    return f"_{position}"


def positions_in(count: Expression) -> list[int]:
    return sorted(int(name[1:]) for name in count.names)


@functools.cache
def formula_of(count: Expression) -> str:
    """Such as `n-1`, whichever number stands for n."""
    names = map(name_at, positions_in(count))
    return renamed(count, dict(zip(names, "nmk", strict=False))).text


@functools.cache
def cost_of_count(count: Expression) -> float:
    return _COSTS.get(formula_of(count), _SHRINKING_COST) if count.names else _FIXED_COST


def value_of(count: Expression, numbers: Numbers) -> int:
    """Negative if it cannot be a count."""
    known = {}
    for name in count.names:
        number = known[name] = numbers[int(name[1:])]
        if number is None or number < 0:
            return -1
    try:
        return count.value(known)
    except Impossible:
        return -1


@functools.cache
def row_lengths(rows: Expression, position: int) -> list[Expression]:
    """The lengths of a triangle's rows. The number of the row is the token at `position`."""
    names = {"i": name_at(position)}
    formulas = ["i", "i+1", "2*i-1"]
    if rows.names:
        names["n"] = min(rows.names)
        formulas += ["n-i", "n-i+1"]
    return [renamed(expression_from(formula), names) for formula in formulas]


def counts_from(numbers: Sequence[Numbers], most: int) -> list[Expression]:
    """Every count that could be made of these numbers, the cheapest first."""
    usable = [
        name_at(position)
        for position, column in enumerate(zip(*numbers, strict=True))
        if all(number is not None and 0 <= number <= most for number in column)
    ]
    return _counts_of(tuple(usable[-_MOST_NAMES:]))


@functools.cache
def _counts_of(names: tuple[str, ...]) -> list[Expression]:
    counts = []
    for formula in map(expression_from, _COSTS):
        for chosen in itertools.combinations(names, len(formula.names)):
            counts.append(renamed(formula, dict(zip("nmk", chosen, strict=False))))
    return counts
