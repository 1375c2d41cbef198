"""The value of a size: a number that counts or bounds what comes after it."""

import bisect
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec import graphs
from popzero.spec.expression import Expression, Impossible, Names
from popzero.spec.grammar import (
    ROW,
    Block,
    Field,
    Range,
    Repeat,
    Spec,
    all_fields,
    fields_of,
    repeats_of,
)
from popzero.spec.shapes import SHAPES

_FEW_TESTS = 3


def full_size(spec: Spec) -> int:
    """The size at which every count is at its limit."""
    highest = _highest(all_fields(spec.block), {})
    return max([1, *(highest.get(name, 1) for name in spec.sizes)])


def _highest(fields: Sequence[Field], names: Names, most: float = math.inf) -> dict[str, int]:
    """Each single number at its limit, or at `most`."""
    highest = {name: value for name, value in names.items() if isinstance(value, int)}
    for field in fields:
        if isinstance(field.domain, Range) and not field.length:
            largest = max(highest.values(), default=1)
            try:
                high = field.domain.high.value({ROW: largest} | highest)
            except Impossible:
                high = largest
            highest[field.name] = int(min(high, most))
    return highest


class Share(NamedTuple):
    """The part of a sum's limit that one row may use."""

    term: Expression
    most: int


class SizeChoice:
    """One size that is about to be chosen. `names` has the values that come before it."""

    def __init__(self, spec: Spec, field: Field, block: Block, names: Names) -> None:
        self._spec, self._name, self._block, self._names = spec, field.name, block, names
        fields, self.is_outermost = fields_of(block), block is spec.block
        self._unchosen = fields[fields.index(field) :]

    def wanted(self, size: int, shape: str) -> int:
        """The value to aim for. For counts of tests, edges and vertices, the shape changes it."""
        for repeat in repeats_of(self._block):
            if self._name == repeat.rows.name and self._spec.is_of_tests(repeat):
                if shape == "largest_tests" and repeat.sums:
                    return min(size, self._tests_that_fit(repeat, size))
                few = 1 if shape in SHAPES else _FEW_TESTS
                return size if shape == "many_tests" else min(size, few)
            if repeat.vertices and "tree" not in repeat.rules:
                size = self._wanted_for_graph(repeat, repeat.vertices, size, shape)
        return size

    def allowed(self, low: int, high: int, shares: Sequence[Share]) -> tuple[int, int]:
        """Narrow the range to fit the rules of what this size counts, and its share of each sum."""
        for fewest, most in self._room():
            low, high = max(low, fewest), int(min(high, most))
        if low > high:
            raise Impossible(f"{self._name} must be at least {low}, but can be at most {high}")
        for share in shares:
            if self._name in share.term.names:
                high = self._largest_within(share, range(low, min(high, low + 2**60) + 1))
        return low, high

    def _tests_that_fit(self, tests: Repeat, size: int) -> int:
        """How many tests of the largest size the limits on their sums allow."""
        highest = _highest([*self._unchosen, *fields_of(tests.kinds[0])], self._names, size)
        limits = _highest(self._unchosen, self._names)
        counts = [
            total.limit.value(limits) // max(total.term.value(highest), 1) for total in tests.sums
        ]
        return max(min(counts), 1)

    def _wanted_for_graph(self, graph: Repeat, vertices: Range, size: int, shape: str) -> int:
        if self._name == graph.rows.name:
            if shape in ("sparse", *graphs.TREE_SHAPES) and self._knows(vertices.names):
                return graph.vertex_count(self._names) - 1
            return size if shape in SHAPES else 2 * size
        if self._name in vertices.names and shape == "dense":
            for field in self._unchosen:
                edges = field.domain if field.name == graph.rows.name else None
                if isinstance(edges, Range) and self._knows(edges.high.names):
                    return math.isqrt(2 * max(min(size, edges.high.value(self._names)), 0)) + 2
        return size

    def _room(self) -> Iterator[tuple[int, float]]:
        """The limits that graphs and `distinct` rules put on this size, each as (low, high)."""
        counted = [
            field for field in self._unchosen if field.length and field.length.name == self._name
        ]
        for repeat in repeats_of(self._block):
            if repeat.rows.name == self._name:
                counted += repeat.columns
                if repeat.vertices and self._knows(repeat.vertices.names):
                    yield graphs.edge_counts(repeat.vertex_count(self._names), repeat.rules)
        for domain in (field.domain for field in counted if "distinct" in field.rules):
            if isinstance(domain, Range) and self._knows(domain.names):
                low, high = domain.bounds(self._names)
                yield 0, high - low + 1

    def _largest_within(self, share: Share, values: range) -> int:
        """In a term such as n*m, names not chosen yet are assumed to be as large as this one."""

        def term(value: int) -> int:
            names = dict(self._names)
            for field in self._unchosen:
                if field.name not in self._spec.counts:
                    continue
                names[field.name] = value
                if isinstance(field.domain, Range) and field.domain.names <= names.keys():
                    low, high = field.domain.bounds(names)
                    names[field.name] = max(low, min(high, value))
            return share.term.value(names)

        return values[max(bisect.bisect_right(values, share.most, key=term) - 1, 0)]

    def _knows(self, names: frozenset[str]) -> bool:
        """Whether all these names have values. Values left from an earlier row do not count."""
        return names <= self._names.keys() - {field.name for field in self._unchosen}
