"""Making a failing input smaller by editing its values. Only inputs that fit the spec are tried."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from popzero.spec.expression import Impossible
from popzero.spec.grammar import (
    Block,
    Field,
    Letters,
    Range,
    Repeat,
    Spec,
    Values,
    as_input,
    fields_of,
    repeats_of,
)
from popzero.spec.graphs import DisjointSets
from popzero.spec.read import Misfit, Strictness, read_input

Path = tuple[str | int, ...]  # the keys that lead from an input's values to one part of them
_MOST_POSITIONS = 64  # above this, a size that is not a count is lowered like any other number


def shrink(
    spec: Spec, input: bytes, still_fails: Callable[[bytes], bool], on_step: Callable[[], None]
) -> bytes:
    """Edit until no edit helps. `on_step` may raise, to end it early."""
    shrinker, before = _Shrinker(spec, input, still_fails, on_step), None
    while shrinker.input != before:
        before = shrinker.input
        shrinker.lower_counts(spec.block, ())
        shrinker.lower_numbers()
        shrinker.lower_letters()
    return shrinker.input


class _Shrinker:
    def __init__(
        self,
        spec: Spec,
        input: bytes,
        still_fails: Callable[[bytes], bool],
        on_step: Callable[[], None],
    ) -> None:
        self._spec, self._still_fails, self._on_step = spec, still_fails, on_step
        self.input, self._values = input, read_input(spec, input, Strictness.ALL)
        self._tried = {hash(input)}

    def lower_counts(self, block: Block, path: Path) -> None:
        """For each count, try to remove half of its items, then a quarter, and so on."""
        for name in (field.name for field in fields_of(block) if field.name in self._spec.sizes):
            width = self._at((*path, name))
            while width > 0 and (name in self._spec.counts or width <= _MOST_POSITIONS):
                start = 0
                while start < (count := self._at((*path, name))):
                    span = range(start, min(start + width, count))
                    if not any(
                        self._try_without(block, path, _Removal(name, span, merges))
                        for merges in (True, False)
                    ):
                        start += width
                width = (width + 1) // 2 if width > 1 else 0
        for repeat in repeats_of(block):
            index = 0
            while index < len(rows := self._at((*path, repeat.name))):
                self.lower_counts(repeat.kind_of(rows[index]), (*path, repeat.name, index))
                index += 1

    def lower_numbers(self) -> None:
        """Lower all numbers together, then each group of equal numbers, then each one alone."""
        paths = [path for path, field in self._tokens(Range) if field.name not in self._spec.counts]
        free = [
            path
            for path, field in self._tokens(Range)
            if not field.domain.names and field.name not in self._spec.sizes
        ]
        ranks = sorted({0, *(abs(self._at(path)) for path in free)})
        rank = {number: index for index, number in enumerate(ranks)}
        self._try(
            {path: rank[abs(one := self._at(path))] * (1 if one > 0 else -1) for path in free}
        )
        for group in (free, paths):
            while self._try(
                {path: int(self._at(path) / 2) for path in group if abs(self._at(path)) < 2**53}
            ):
                pass
            self._try({path: self._at(path) - 1 for path in group if self._at(path) > 0})
        equal = defaultdict(list)
        for path in paths:
            equal[self._at(path)].append(path)
        for group in (
            *(same for same in equal.values() if len(same) > 1),
            *([one] for one in paths),
        ):
            self._lower(group)

    def lower_letters(self) -> None:
        for path, field in self._tokens(Letters):
            assert isinstance(field.domain, Letters)
            first, kept = field.domain.usual[0], field.domain.usual[0] + field.domain.once
            for at in reversed(range(len(self._at(path)) if field.domain.shortest else 0)):
                self._try({path: self._at(path)[:at] + self._at(path)[at + 1 :]})
            for letter in sorted(set(self._at(path)) - set(kept)):
                for lower in field.domain.usual[:3].partition(letter)[0]:
                    self._try({path: self._at(path).replace(letter, lower)})
            for at in range(len(self._at(path))):
                if (string := self._at(path))[at] not in kept:
                    self._try({path: string[:at] + first + string[at + 1 :]})

    def _lower(self, paths: Sequence[Path]) -> None:
        """Try 0, 1, 2 and 3, and then move towards zero by bisection."""
        if self._try(dict.fromkeys(paths, 0)):
            return
        sign, passes = (1 if self._at(paths[0]) > 0 else -1), 0
        for small in (1, 2, 3):
            if small < abs(self._at(paths[0])) + (sign < 0) and self._try(
                dict.fromkeys(paths, small)
            ):
                return
        while (fails := abs(self._at(paths[0]))) - passes > 1:
            middle = (passes + fails) // 2
            if not self._try(dict.fromkeys(paths, sign * middle)):
                passes = middle

    def _tokens(self, domain: type) -> list[tuple[Path, Field]]:
        found = _tokens(self._spec.block, self._values, ())
        return [(path, field) for path, field in found if isinstance(field.domain, domain)]

    def _at(self, path: Path) -> Any:
        return _at(self._values, path)

    def _try(self, changes: dict[Path, Any]) -> bool:
        values = _copy(self._values)
        for path, value in changes.items():
            _at(values, path[:-1])[path[-1]] = value
        return self._keep_if_it_fails(values, may_cut=False)

    def _try_without(self, block: Block, path: Path, removal: "_Removal") -> bool:
        values = _copy(self._values)
        scope = _at(values, path)
        scope[removal.name] -= len(removal.span)
        removal.apply(block, scope, self._spec)
        return self._keep_if_it_fails(values, may_cut=True)

    def _keep_if_it_fails(self, values: Values, may_cut: bool) -> bool:
        self._on_step()
        try:
            _repair(self._spec.block, values, {}, frozenset() if may_cut else self._spec.counts)
            input = as_input(self._spec.block, values)
            if hash(input) in self._tried or len(input) > len(self.input):
                return False
            self._tried.add(hash(input))
            values = read_input(self._spec, input, Strictness.ALL)
        except (Impossible, Misfit):
            return False
        if not self._still_fails(input):
            return False
        self.input, self._values = input, values
        return True


class _Removal(NamedTuple):
    """Removes some positions from everything that one name counts or bounds."""

    name: str
    span: range  # counted from 0
    merges: bool  # indices move down and edges are contracted; otherwise edges are deleted

    def apply(self, block: Block, values: Values, spec: Spec) -> None:
        for field in fields_of(block):
            items = values[field.name] if field.length else [values[field.name]]
            if field.length and self.name in field.length.names:
                items = self._without(items)
            if self.name in field.domain.names and isinstance(field.domain, Letters):
                items = [self._without(item) for item in items]
            elif (
                self.name in field.domain.names
                and self.merges
                and field.name not in spec.counts
                and "perm" not in field.rules
            ):
                assert isinstance(field.domain, Range)
                first = 1 if field.domain.low.names else field.domain.low.value({})
                items = [first + self._moved(item - first) for item in items]
            values[field.name] = items if field.length else items[0]
        for repeat in repeats_of(block):
            if (
                repeat.vertices
                and self.name in repeat.vertices.names
                and not repeat.vertices.low.names
            ):
                values[repeat.name] = self._without_vertices(repeat, values[repeat.name])
                if repeat.rows.name in values and repeat.rows.name != self.name:
                    values[repeat.rows.name] = len(values[repeat.name])
                continue
            if self.name in repeat.rows.names:
                values[repeat.name] = self._without(values[repeat.name])
            for row in values[repeat.name]:
                self.apply(repeat.kind_of(row), row, spec)

    def _without(self, items: Any) -> Any:
        """A list of n-1 items loses as many items as a list of n."""
        start = max(min(self.span.start, len(items) - len(self.span)), 0)
        return items[:start] + items[start + len(self.span) :]

    def _moved(self, index: int) -> int:
        return (
            index
            if index < self.span.start
            else max(index - len(self.span), self.span.start - 1, 0)
        )

    def _without_vertices(self, repeat: Repeat, rows: list[Values]) -> list[Values]:
        assert repeat.vertices
        first = repeat.vertices.low.value({})
        u, v = (field.name for field in repeat.columns[:2])
        merged, kept = DisjointSets(), {}
        for row in rows if self.merges else ():
            ends = sorted(
                (merged.find(row[end] - first) for end in (u, v)), key=self.span.__contains__
            )
            if ends[1] in self.span:
                merged.join(*ends)
        for index, row in enumerate(rows):
            ends = [merged.find(row[end] - first) for end in (u, v)]
            if ends[0] != ends[1] and not any(end in self.span for end in ends):
                ends = [first + self._moved(end) for end in ends]
                row[u], row[v] = sorted(ends) if "ordered" in repeat.rules else ends
                edge = (row[u], row[v]) if "directed" in repeat.rules else frozenset(ends)
                kept[index if "multi" in repeat.rules else edge] = row
        return list(kept.values())


def _repair(block: Block, values: Values, names: Values, fixed: frozenset[str]) -> None:
    """Bring each value into its range, cut what is too long, and re-rank permutations."""
    for part in block:
        if isinstance(part, Repeat):
            rows = values[part.name] = values[part.name][: max(part.rows.value(names), 0)]
            for field in part.columns:
                if "perm" in field.rules:
                    for row, rank in zip(
                        rows, _ranks([row[field.name] for row in rows], field, names), strict=True
                    ):
                        row[field.name] = rank
            for row in rows:
                _repair(part.kind_of(row), row, names, fixed)
            continue
        for field in part.fields:
            value = values[field.name]
            items = value[: max(field.length.value(names), 0)] if field.length else [value]
            if field.length and "perm" in field.rules:
                items = _ranks(items, field, names)
            elif isinstance(field.domain, Range) and field.name not in fixed:
                low, high = field.domain.bounds(names)
                items = [max(low, min(high, item)) for item in items]
            elif isinstance(field.domain, Letters):
                items = [item[: field.domain.length.value(names)] for item in items]
            values[field.name] = names[field.name] = items if field.length else items[0]


def _ranks(items: list[int], field: Field, names: Values) -> list[int]:
    assert isinstance(field.domain, Range)
    order = sorted(range(len(items)), key=items.__getitem__)
    rank = {index: rank for rank, index in enumerate(order, field.domain.low.value(names))}
    return [rank[index] for index in range(len(items))]


def _tokens(block: Block, values: Values, path: Path) -> Iterator[tuple[Path, Field]]:
    for field in fields_of(block):
        if field.length:
            yield from (((*path, field.name, at), field) for at in range(len(values[field.name])))
        else:
            yield (*path, field.name), field
    for repeat in repeats_of(block):
        for index, row in enumerate(values[repeat.name]):
            yield from _tokens(repeat.kind_of(row), row, (*path, repeat.name, index))


def _at(values: Any, path: Path) -> Any:
    for key in path:
        values = values[key]
    return values


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _copy(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_copy(row) for row in value] if value and isinstance(value[0], dict) else value[:]
    return value
