"""Changing generated values until they meet their `where` conditions.

Items are settled from left to right, and one that fits is kept, so that a shape mostly survives.
Any other is replaced by the first candidate that fits.
"""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from popzero.spec.conditions import Condition, NoSuchItem
from popzero.spec.expression import Impossible
from popzero.spec.grammar import Field, Range, Values

_DRAWS, _NEARBY, _MOST_SCANNED = 20, 4, 2000
_Check = tuple[Condition, int]  # with the number of the item that it is about


class Supply(NamedTuple):
    """Where other values come from."""

    draw: Callable[[], Any]
    bounds: tuple[int, int] | None = None  # of a number
    stays_near: bool = False  # a size, or a worst case, should change as little as it can


def satisfied(
    field: Field, items: list[Any], supply: Supply, names: Values, random: Random, index: str = ""
) -> list[Any]:
    """`items` is an array, a single token, or a column whose row number is called `index`."""
    starts = [(items, supply)]
    if len(items) > 1:
        # Random values soon reach the end of the range under a condition such as a[i-1]<a[i].
        near = supply._replace(stays_near=True)
        starts += [(sorted(items), near), (sorted(items, reverse=True), near)]
        starts += [([bound] * len(items), near) for bound in supply.bounds or ()]
    for start, source in starts:
        settler = _Settler(field, source, dict(names), random, index)
        if settler.settle([*start]):
            return settler.settled
    wanted = " and ".join(condition.text for condition in field.where)
    raise Impossible(f"found no {field.name} where {wanted}")


class _Settler:
    def __init__(
        self, field: Field, supply: Supply, names: Values, random: Random, index: str
    ) -> None:
        self._field, self._supply, self._names, self._random = field, supply, names, random
        self._index = index
        self._is_distinct = bool(field.rules.keys() & {"distinct", "perm"})
        self._used: set[Any] = set()
        self._waiting: dict[int, list[_Check]] = {}  # by the later item that they need
        self.settled: list[Any] = []

    def settle(self, items: list[Any]) -> bool:
        for at in range(len(items)):
            checks = [(condition, at + 1) for condition in self._field.where]
            checks += self._waiting.pop(at + 1, [])
            candidates = self._candidates(items, at, checks)
            if not any(self._accepts(value, checks) for value in candidates):
                return False
        return True

    def _candidates(self, items: list[Any], at: int, checks: list[_Check]) -> Iterator[Any]:
        supply = self._supply
        yield items[at]
        stays_near = supply.stays_near or "sorted" in self._field.rules
        if stays_near:
            yield from self._near(items[at], checks)
        if stays_near and self.settled:
            yield from self._near(self.settled[-1], checks)
        if self._is_distinct:  # a swap keeps the values that are still to come
            for _ in range(min(_DRAWS, 2 * (len(items) - at - 1))):
                other = self._random.randrange(at + 1, len(items))
                items[at], items[other] = items[other], items[at]
                yield items[at]
        for _ in range(_DRAWS):
            yield supply.draw()
        yield from self._near(items[at], checks)
        if supply.bounds:
            low, high = supply.bounds
            for _ in range(_DRAWS):
                yield self._random.randint(low, high)
            yield from (low, high)
            yield from range(low, min(high, low + _MOST_SCANNED))

    def _near(self, value: Any, checks: list[_Check]) -> Iterator[Any]:
        """The neighbours of a number, and the values that make two sides of a comparison meet."""
        domain = self._field.domain
        if not isinstance(domain, Range):
            return
        for step in range(_NEARBY + 1):
            yield from (value - step, value + step)
        gaps = []
        self._put(value)
        for condition, number in checks:
            for left, right in condition.sides(self._names_for(condition, number)):
                if isinstance(left, int | Fraction):
                    gaps.append(int((left - right) * 10**domain.places))
        self.settled.pop()
        for gap, sign, step in itertools.product(gaps, (-1, 1), (0, -1, 1)):
            yield value + sign * gap + step

    def _accepts(self, value: Any, checks: list[_Check]) -> bool:
        if not self._keeps_the_rules(value):
            return False
        self._put(value)
        postponed = []
        for condition, number in checks:
            try:
                if not condition.decides(self._names_for(condition, number)):
                    self.settled.pop()
                    return False
            except NoSuchItem as missing:
                postponed.append((missing.number, (condition, number)))
        for needed, check in postponed:
            self._waiting.setdefault(needed, []).append(check)
        self._used.add(value)
        return True

    def _keeps_the_rules(self, value: Any) -> bool:
        rules, settled = self._field.rules, self.settled
        if self._supply.bounds:
            low, high = self._supply.bounds
            if not low <= value <= (low + len(settled) if "parents" in rules else high):
                return False
        if "sorted" in rules and settled and value < settled[-1]:
            return False
        return not (self._is_distinct and value in self._used)

    def _put(self, value: Any) -> None:
        self.settled.append(value)
        self._names[self._field.name] = self.settled if self._field.length else value

    def _names_for(self, condition: Condition, number: int) -> Values:
        index = condition.item or self._index
        return {**self._names, index: number} if index else self._names
