"""Giving a format's tokens their names, and the domains and rules that all the samples satisfy."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from popzero.core.model import group_by
from popzero.spec.expression import Expression, constant, expression_from, renamed, variable
from popzero.spec.grammar import Block, Field, Line, Part, Range, Repeat, fixed_word
from popzero.spec.guess import columns, domains, edges
from popzero.spec.guess.columns import Column, GuessedDomain, GuessedRule, column_of, tokens_of
from popzero.spec.guess.counts import OPEN, formula_of, name_at, positions_in
from popzero.spec.guess.domains import Name
from popzero.spec.guess.fit import (
    Address,
    Sample,
    Seen,
    all_parts,
    around_array,
    count_of,
    evidence_for,
    is_one_token,
)
from popzero.spec.read import as_number

_TESTS, _COUNTS, _ARRAYS, _STRINGS, _NUMBERS = "t", "nmqk", "abcd", "srp", "xyzw"
_WIDEST = 6  # more single tokens than this are written as an array


class Doubt(NamedTuple):
    """A pattern that the samples may show by chance."""

    looser: Field | Repeat  # what replaces the node of the same name, to drop the pattern
    needs: str  # what only that allows


def describe(format: Block, samples: Sequence[Sample]) -> tuple[Block, list[Doubt]]:
    describer = _Describer(format, samples)
    return describer.block(format, (), []), describer.doubts


class _Describer:
    """`names` has one entry for each single token so far. The methods append to it."""

    def __init__(self, format: Block, samples: Sequence[Sample]) -> None:
        self._parts, self._seen = dict(all_parts(format)), evidence_for(format, samples)
        self._taken: set[str] = set()
        self._unnamed = (f"#{number}" for number in itertools.count(1))
        self.doubts: list[Doubt] = []

    def block(self, format: Block, at: Address, names: list[Name]) -> Block:
        parts: list[Part] = []
        for index, part in enumerate(format):
            address = (*at, index)
            parts += self._blank_before(address)
            if isinstance(part, Repeat):
                parts += self._repeat(part, address, [*names])
            else:
                parts.append(self._line(part, address, names))
        return tuple(parts)

    def _blank_before(self, at: Address) -> Block:
        seen = self._seen[at]
        return (Line(()),) if len(seen) > 1 and all(line.follows_blank for line in seen) else ()

    def _repeat(self, format: Repeat, at: Address, names: list[Name]) -> list[Part]:
        """The rows, with the hidden counts before them and the sentinel after them."""
        hidden: list[Field] = []
        heights = [int(rows.tokens[0]) for rows in self._seen[at]]
        count = self._count(format.rows, names, heights, hidden)
        repeat = format._replace(name=next(self._unnamed), rows=count)
        body = format.kinds[0]
        if len(format.kinds) > 1:
            blank = self._blank_before((*at, 0))
            kinds = tuple(blank + kind for kind in self._kinds((*at, 0), names))
            repeat = repeat._replace(kinds=kinds)
        elif len(body) == 1 and isinstance(body[0], Line) and not around_array(body[0])[1]:
            repeat = self._table(repeat, body[0], at, names, hidden)
        else:
            repeat = repeat._replace(kinds=(self.block(body, at, names),))
        parts: list[Part] = [*(Line((field,)) for field in hidden), repeat]
        if format.sentinel:
            words = [fixed_word(next(self._unnamed), word) for word in format.sentinel]
            parts.append(Line(tuple(words)))
        return parts

    def _table(
        self, repeat: Repeat, line: Line, at: Address, names: list[Name], hidden: list[Field]
    ) -> Repeat:
        """Rows of single tokens: edges, queries, a grid, or anything else."""
        row_at, width = (*at, 0), len(line.fields)
        seen = self._seen[row_at]
        if graph := self._graph(at, names):
            vertices, rules = graph
            fields = [Field(self._new_name("uv"), vertices) for _ in range(2)]
            names += [Name(end.name) for end in fields]
            fields += self._tokens(seen, range(2, width), names, row_at)
            repeat = repeat._replace(vertices=vertices)
        elif _are_queries(seen) and self._follows_a_list(at):
            return repeat._replace(kinds=self._kinds(row_at, names))
        elif width == 1 and _is_a_grid(seen):
            once = columns.letters_once([_firsts(group) for group in _groups(seen)])
            domain = columns.strings(_firsts(seen), self._grid_width(seen, names, hidden), once)
            fields = [self._field(self._new_name(_STRINGS), domain)]
            rules = [GuessedRule("once")] if once else []
        else:
            fields, rules = list(self._line(line, row_at, names).fields), []
            if width == 2 and _are_distinct(seen) and "distinct" not in fields[0].rules:
                rules = [GuessedRule("distinct", "two equal rows")]
        return self._with_rules(repeat._replace(kinds=((Line(tuple(fields)),),)), rules)

    def _graph(self, at: Address, names: list[Name]) -> tuple[Range, list[GuessedRule]] | None:
        """The vertices and the rules, if the rows are edges."""
        pairs: dict[object, list[tuple[int, int]]] = {}
        for row in self._seen[(*at, 0)]:
            if len(row.tokens) < 2 or None in map(as_number, row.tokens[:2]):
                return None
            pairs.setdefault(row.group, []).append((int(row.tokens[0]), int(row.tokens[1])))
        count = count_of(self._parts[at])
        for position, name in enumerate(names):
            if not name.may_bound:
                continue
            graphs = [
                edges.Graph(rows.numbers[position] or 0, pairs.get(rows.group, []))
                for rows in self._seen[at]
            ]
            formula = formula_of(count) if count and positions_in(count) == [position] else ""
            # Pairs with l < r that follow an array are more likely to be ranges.
            are_ranges = self._follows_a_list(at) and edges.have(graphs, "ordered")
            is_unlikely = (formula == "n" or are_ranges) and not edges.have(graphs, "connected")
            if not is_unlikely and (first := edges.first_vertex(graphs)) is not None:
                rules = edges.graph_rules(graphs, has_tree_count=formula == "n-1")
                return _labels(first, variable(name.text)), list(rules)
        return None

    def _follows_a_list(self, at: Address) -> bool:
        earlier = [address for address in self._parts if address < at and address[:-1] == at[:-1]]
        has_string = _STRINGS[0] in self._taken
        return has_string or any(count_of(self._parts[address]) for address in earlier)

    def _grid_width(
        self, seen: Sequence[Seen], names: list[Name], hidden: list[Field]
    ) -> Expression:
        position = columns.length_position(column_of(seen, 0, len(names)))
        if position is not None:
            return variable(names[position].text)
        widths = sorted(set(map(len, _firsts(seen))))
        if len(widths) == 1 and (len(_groups(seen)) > 1 or names):
            return constant(widths[0])
        name = self._new_name("w")
        hidden.insert(0, Field(name, domains.up_to_most(widths), is_hidden=True))
        return variable(name)

    def _kinds(self, at: Address, names: list[Name]) -> tuple[Block, ...]:
        kinds = []
        for same in sorted(group_by(self._seen[at], lambda line: line.tokens[0]), key=_firsts):
            lines = [
                line._replace(numbers=(*line.numbers[: len(names)], *map(as_number, line.tokens)))
                for line in same
            ]
            tokens = same[0].tokens
            fields = self._tokens(lines, range(1, len(tokens)), [*names, Name("")], at)
            kinds.append((Line((fixed_word(next(self._unnamed), tokens[0]), *fields)),))
        return tuple(kinds)

    def _line(self, format: Line, at: Address, names: list[Name]) -> Line:
        seen = self._seen[at]
        before, array, after = around_array(format)
        leading = range(len(names), len(names) + _WIDEST)
        if before > _WIDEST and not any(self._counts_using(at, position) for position in leading):
            field = self._array(constant(before), seen, slice(None), names)
            names += [Name("")] * before
            return Line((field,))
        fields = self._tokens(seen, range(before), names, at)
        if array:
            length = self._count(array, names, [len(line.tokens) for line in seen], fields)
            fields.append(self._array(length, seen, slice(before, -after or None), names))
        return Line((*fields, *self._tokens(seen, range(-after, 0), names, at)))

    def _count(
        self, count: Expression, names: list[Name], seen: list[int], fields: list[Field]
    ) -> Expression:
        """The count in the final names. For an open count, add a hidden field to `fields`."""
        if count is not OPEN:
            return renamed(count, {name_at(at): names[at].text for at in positions_in(count)})
        fields.append(Field(next(self._unnamed), domains.up_to_most(seen), is_hidden=True))
        return variable(fields[-1].name)

    def _tokens(
        self, seen: Sequence[Seen], indices: range, names: list[Name], at: Address
    ) -> list[Field]:
        holder = self._parts.get(at[:-1])
        is_row, indexes = False, set[int]()
        if isinstance(holder, Repeat) and len(holder.kinds[0]) == 1:
            is_row, indexes = True, set(range(len(names))).difference(positions_in(holder.rows))
        fields = []
        for index in indices:
            column = column_of(seen, index, len(names))
            rules: Iterable[GuessedRule] = ()
            if counts := self._counts_using(at, len(names)):
                name, domain = self._counter(column, counts, at)
            elif self._is_one_test(at, column):
                names.append(Name(""))
                return [fixed_word(next(self._unnamed), "1", is_guess=True)]
            else:
                kind = columns.kind_of(column)
                is_first = not is_row and not any(earlier.may_bound for earlier in names)
                text = self._new_name(_STRINGS if kind is str else _NUMBERS)
                name = Name(text, is_number=kind is int, may_bound=kind is int and is_first)
                domain = domains.domain_of(text, column, names, index > indices.start, indexes)
                if is_row and kind is int and index == 0:
                    groups = [list(map(int, _firsts(group))) for group in _groups(seen)]
                    rules = columns.order_rules(text, groups)
            names.append(name)
            fields.append(self._field(name.text, domain, rules=rules))
        return fields

    def _is_alone_on_top(self, at: Address) -> bool:
        return at == (0,) and is_one_token(self._parts[at])

    def _is_one_test(self, at: Address, column: Column) -> bool:
        """A first line that is always 1 probably counts tests."""
        is_always_one = set(tokens_of(column)) == {"1"}
        return is_always_one and self._is_alone_on_top(at) and (2,) in self._parts

    def _counter(
        self, column: Column, counts: Sequence[Expression], at: Address
    ) -> tuple[Name, GuessedDomain]:
        """A single token on which these counts depend."""
        values, following = list(map(int, tokens_of(column))), self._parts.get((1,))
        tests_follow = isinstance(following, Repeat) and len(following.kinds[0]) > 1
        if tests_follow and self._is_alone_on_top(at) and len(counts) == 1:
            name = Name(self._new_name(_TESTS), is_number=True)
            return name, GuessedDomain(domains.up_to_most(values))
        name = Name(self._new_name(_COUNTS), is_number=True, may_bound=True, is_count=True)
        return name, domains.count_range(name.text, values, max(map(_fewest_for, counts)))

    def _array(
        self, length: Expression, seen: Sequence[Seen], part: slice, names: list[Name]
    ) -> Field:
        name = self._new_name(_ARRAYS)
        column: list[tuple[str, tuple[int | None, ...]]] = []
        for line in seen:
            numbers = line.numbers[: len(names)]
            column += ((token, numbers) for token in line.tokens[part])
        domain = domains.domain_of(name, column, names, has_neighbour=False, indexes=set())
        if columns.kind_of(column) is not int:
            return self._field(name, domain, length)
        groups = [list(map(int, line.tokens[part])) for line in seen]
        first, is_open = columns.permutation_start(groups), length.name.startswith("#")
        may_be_parents = re.fullmatch(r"\w-1", length.text) and len(column) >= 3
        if first is not None and not is_open:
            domain = GuessedDomain(_labels(first, length))
            rules = [columns.permutation_rule(name, groups)]
        elif may_be_parents and all(map(columns.are_parents, groups)):
            domain, rules = GuessedDomain(_labels(1, length)), [GuessedRule("parents")]
        else:
            rules = list(columns.order_rules(name, groups))
        return self._field(name, domain, length, rules)

    def _field(
        self,
        name: str,
        guessed: GuessedDomain,
        length: Expression | None = None,
        rules: Iterable[GuessedRule] = (),
    ) -> Field:
        rules = list(rules)
        field = Field(name, guessed.domain, length, {rule.name: True for rule in rules})
        for domain, needs in guessed.looser:
            self.doubts.append(Doubt(field._replace(domain=domain), needs))
        self._doubt_rules(field, rules)
        return field

    def _with_rules(self, repeat: Repeat, rules: Sequence[GuessedRule]) -> Repeat:
        repeat = repeat._replace(rules={rule.name: True for rule in rules})
        self._doubt_rules(repeat, rules)
        return repeat

    def _doubt_rules(self, node: Field | Repeat, rules: Sequence[GuessedRule]) -> None:
        for rule in rules:
            if rule.needs:
                others = {name: True for name in node.rules if name != rule.name}
                self.doubts.append(Doubt(node._replace(rules=others), rule.needs))

    def _counts_using(self, at: Address, position: int) -> list[Expression]:
        """The counts, and the lengths of strings, that depend on this single token."""
        found = []
        for address, part in self._parts.items():
            if address >= at and address[: len(at) - 1] == at[:-1]:
                counts = [count_of(part), *self._string_lengths(part, address)]
                found += [count for count in counts if count and name_at(position) in count.names]
        return found

    def _string_lengths(self, part: Part, at: Address) -> Iterator[Expression]:
        if isinstance(part, Repeat):
            return
        seen, (before, _, after) = self._seen[at], around_array(part)
        first = len(seen[0].numbers) - before - after
        for index in range(min(before, _WIDEST)):
            position = columns.length_position(column_of(seen, index, first + index))
            if position is not None:
                yield variable(name_at(position))

    def _new_name(self, letters: str) -> str:
        numbered = (f"{letter}{number}" for number in itertools.count(2) for letter in letters)
        name = next(name for name in itertools.chain(letters, numbered) if name not in self._taken)
        self._taken.add(name)
        return name


def _labels(first: int, count: Expression) -> Range:
    """As many numbers as the count says, from 0 or from 1."""
    last = count if first else expression_from(f"{count.text}-1".replace("-1-1", "-2"))
    return Range(constant(first), last, is_guess=True)


def _fewest_for(count: Expression) -> int:
    """The smallest value of its names for which the count is positive."""
    return next(n for n in itertools.count(1) if count.value(dict.fromkeys(count.names, n)) > 0)


def _are_queries(seen: Sequence[Seen]) -> bool:
    tags = _firsts(seen)
    is_usual = set(tags) in ({"0", "1"}, {"1", "2"}, {"1", "2", "3"})
    return is_usual and len(seen[0].tokens) >= 3 and len(tags) > len(set(tags)) + 1


def _are_distinct(seen: Sequence[Seen]) -> bool:
    different = {(line.group, *line.tokens) for line in seen}
    return len(different) == len(seen) > 3


def _is_a_grid(seen: Sequence[Seen]) -> bool:
    column, rows = column_of(seen, 0, -1), _firsts(seen)
    is_rectangle = all(len(set(map(len, _firsts(group)))) == 1 for group in _groups(seen))
    if not is_rectangle or len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    are_words = columns.length_position(column) is None and columns.words_or_none(rows)
    return columns.kind_of(column) is str and not are_words


def _groups(seen: Sequence[Seen]) -> list[list[Seen]]:
    return group_by(seen, lambda line: line.group)


def _firsts(seen: Sequence[Seen]) -> list[str]:
    return [line.tokens[0] for line in seen]
