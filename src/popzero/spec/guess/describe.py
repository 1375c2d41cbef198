"""Writing a format as a spec, with the ranges and rules that all the samples satisfy."""

import itertools
import re
from collections.abc import Iterator, Sequence

from popzero.core.model import group_by
from popzero.spec.guess import bounds, columns, edges
from popzero.spec.guess.bounds import Name
from popzero.spec.guess.columns import Column, Piece
from popzero.spec.guess.formats import (
    Address,
    Count,
    Kinds,
    LineFormat,
    Part,
    RowsFormat,
    Sample,
    Seen,
    all_parts,
    as_number,
    count_of,
    read_all,
)

_TESTS, _COUNTS, _ARRAYS, _STRINGS, _NUMBERS = "t", "nmqk", "abcd", "srp", "xyzw"
_WIDEST = 6  # more single tokens than this are written as an array


def describe(parts: Sequence[Part], samples: Sequence[Sample]) -> list[Piece]:
    return _Writer(parts, samples).block(parts, (), [])


class _Writer:
    """`names` has one entry for each single token so far. The methods append to it."""

    def __init__(self, parts: Sequence[Part], samples: Sequence[Sample]) -> None:
        self._parts, self._seen = dict(all_parts(parts)), read_all(parts, samples)
        self._taken: set[str] = set()

    def block(self, parts: Sequence[Part], at: Address, names: list[Name]) -> list[Piece]:
        lines: list[list[Piece]] = []
        for index, part in enumerate(parts):
            address = (*at, index)
            seen = self._seen[address]
            if len(seen) > 1 and all(line.follows_blank for line in seen):
                lines.append([Piece("blank")])
            if isinstance(part, RowsFormat):
                lines.append(self._rows(part, address, [*names]))
            elif isinstance(part, Kinds):
                lines.append(self._kinds(address, names))
            else:
                lines.append(self._line(part, address, names))
        return _joined("; ", lines)

    def _rows(self, rows: RowsFormat, at: Address, names: list[Name]) -> list[Piece]:
        line, seen = rows.body[0], self._seen[(*at, 0)]
        most = bounds.most_of([int(one.tokens[0]) for one in self._seen[at]])
        count = _written(rows.length, names) if rows.length else f"1..{most}?"
        start, rules = f"{count}*(" if count.isalnum() else f"({count})*(", list[Piece]()
        if rows.body[1:] or not isinstance(line, LineFormat) or line != LineFormat(line.before):
            body = self.block(rows.body, at, names)
        elif rules := self._graph_rules(rows, at, names):
            ends = [self._new_name("uv") for _ in range(2)]
            others = self._tokens(seen, range(2, line.before), [*names, *map(Name, ends)], (*at, 0))
            body = _joined(" ", [[Piece(end)] for end in ends] + others)
        elif _are_queries(seen) and self._follows_a_list(at):
            body = self._kinds((*at, 0), names)
        elif line.before == 1 and _is_a_grid(seen):
            hidden, body, rules = self._grid(seen, names)
            start = hidden + start
        else:
            body = self._line(line, (*at, 0), names)
            are_distinct = all(len({*map(tuple, _texts(one))}) == len(one) for one in _groups(seen))
            if line.before == 2 and len(seen) > 3 and are_distinct and "distinct" not in str(body):
                rules = [Piece(" distinct?", "", "two equal rows")]
        sentinel = "; " + " ".join(map(_literal, rows.sentinel)) if rows.sentinel else ""
        return [Piece(start), *body, Piece(")"), *rules, Piece(sentinel)]

    def _graph_rules(self, rows: RowsFormat, at: Address, names: list[Name]) -> list[Piece]:
        """Nothing if the rows are not edges. Pairs with l < r that follow an array are ranges."""
        seen = self._seen[(*at, 0)]
        if any(len(one.tokens) < 2 or None in map(as_number, one.tokens[:2]) for one in seen):
            return []
        pairs = {
            group[0].group: [(int(row[0]), int(row[1])) for row in _texts(group)]
            for group in _groups(seen)
        }
        for position in (at for at, name in enumerate(names) if name.may_bound):
            graphs = [
                edges.Graph(one.numbers[position] or 0, pairs.get(one.group, []))
                for one in self._seen[at]
            ]
            count = rows.length.template if rows.length and rows.length.uses == (position,) else ""
            are_ranges = self._follows_a_list(at) and edges.have(graphs, "ordered")
            is_unlikely = (count == "{0}" or are_ranges) and not edges.have(graphs, "connected")
            if not is_unlikely and (first := edges.first_vertex(graphs)) is not None:
                vertices = names[position].text if first else f"0..{names[position].text}-1"
                return list(edges.graph_rules(graphs, vertices, has_tree_count=count == "{0}-1"))
        return []

    def _follows_a_list(self, at: Address) -> bool:
        earlier = [one for one in self._parts if one < at and one[:-1] == at[:-1]]
        return _STRINGS[0] in self._taken or any(count_of(self._parts[one]) for one in earlier)

    def _grid(
        self, seen: Sequence[Seen], names: list[Name]
    ) -> tuple[str, list[Piece], list[Piece]]:
        """Returns the `let` of a hidden width if one is needed, the row, and the rules."""
        column = _column(seen, 0, len(names))
        widths, hidden = {len(token) for token, _ in column}, ""
        if (position := columns.length_position(column)) is not None:
            width = names[position].text
        elif len(widths) == 1 and (len(_groups(seen)) > 1 or names):
            width = f"{max(widths)}?"
        else:
            width = self._new_name("w")
            hidden = f"let {width}:1..{bounds.most_of([*widths])}?; "
        letters = columns.alphabet([token for token, _ in column])
        once = columns.letters_once([[line.tokens[0] for line in group] for group in _groups(seen)])
        rules = [Piece(f" once {once}?")] if once and not letters.text.startswith("[a-z") else []
        return (
            hidden,
            [Piece(f"{self._new_name(_STRINGS)}:"), letters, Piece(f"{{{width}}}")],
            rules,
        )

    def _kinds(self, at: Address, names: list[Name]) -> list[Piece]:
        kinds = []
        for same in sorted(group_by(self._seen[at], lambda line: line.tokens[0]), key=_texts):
            tag, *others = same[0].tokens
            lines = [
                one._replace(numbers=(*one.numbers[: len(names)], *map(as_number, one.tokens)))
                for one in same
            ]
            fields = self._tokens(lines, range(1, 1 + len(others)), [*names, Name("")], at)
            kinds.append(_joined(" ", [[Piece(_literal(tag))], *fields]))
        return _joined(" | ", kinds)

    def _line(self, line: LineFormat, at: Address, names: list[Name]) -> list[Piece]:
        seen, first = self._seen[at], len(names)
        has_count = any(
            self._counts_using(at, first + index) for index in range(line.before)[:_WIDEST]
        )
        if line.before > _WIDEST and not has_count:
            array = self._array(str(line.before), seen, slice(None), names)
            names += [Name("")] * line.before
            return array
        fields = self._tokens(seen, range(line.before), names, at)
        if line.array or line.is_open:
            most = bounds.most_of([len(one.tokens) for one in seen])
            length = _written(line.array, names) if line.array else f"1..{most}?"
            fields.append(self._array(length, seen, slice(line.before, -line.after or None), names))
        return _joined(" ", fields + self._tokens(seen, range(-line.after, 0), names, at))

    def _tokens(
        self, seen: Sequence[Seen], indices: range, names: list[Name], at: Address
    ) -> list[list[Piece]]:
        rows = self._parts.get(at[:-1])
        is_row = isinstance(rows, RowsFormat) and len(rows.body) == 1
        own_count = count.uses if rows and (count := count_of(rows)) else ()
        indexes = set(range(len(names))).difference(own_count) if is_row else set()
        fields = []
        for index in indices:
            column = _column(seen, index, len(names))
            if counts := self._counts_using(at, len(names)):
                name, domain = self._count(column, counts, at)
            elif self._is_one_test(at, column):
                names.append(Name(""))
                return [[Piece("1?")]]
            else:
                kind = columns.kind_of(column)
                is_first = kind is int and not is_row and not any(one.may_bound for one in names)
                name = Name(
                    self._new_name(_STRINGS if kind is str else _NUMBERS), kind is int, is_first
                )
                domain = _domain(name.text, column, names, index > indices.start, indexes)
                if is_row and kind is int and index == 0:
                    groups = [[int(row[0]) for row in _texts(group)] for group in _groups(seen)]
                    domain += columns.order_rules(name.text, groups)
            names.append(name)
            fields.append([Piece(f"{name.text}:"), *domain])
        return fields

    def _is_one_test(self, at: Address, column: Column) -> bool:
        """A first line that is always 1 probably counts tests."""
        is_first_line = at == (0,) and self._parts[at] == LineFormat(1) and (2,) in self._parts
        return is_first_line and all(token == "1" for token, _ in column)

    def _count(
        self, column: Column, counts: Sequence[Count], at: Address
    ) -> tuple[Name, list[Piece]]:
        values, following = [int(token) for token, _ in column], self._parts.get((1,))
        is_alone = self._parts[at] == LineFormat(1) and at == (0,) and len(counts) == 1
        if is_alone and isinstance(following, RowsFormat) and following.body[1:]:
            return Name(self._new_name(_TESTS), True), [Piece(f"1..{bounds.most_of(values)}?")]
        name = Name(self._new_name(_COUNTS), True, True, True)
        fewest = next(
            n for n in (1, 2, 3) if all(one.function(*[n] * len(one.uses)) > 0 for one in counts)
        )
        return name, bounds.count_range(name.text, values, fewest)

    def _array(
        self, length: str, seen: Sequence[Seen], part: slice, names: list[Name]
    ) -> list[Piece]:
        name = self._new_name(_ARRAYS)
        column = [(one, line.numbers[: len(names)]) for line in seen for one in line.tokens[part]]
        start, domain = Piece(f"{name}[{length}]:"), _domain(name, column, names, False, set())
        if columns.kind_of(column) is not int:
            return [start, *domain]
        groups = [[*map(int, line.tokens[part])] for line in seen]
        if (first := columns.permutation_start(groups)) is not None and ".." not in length:
            numbers = f"1..{length}?" if first else f"0..{length}-1?".replace("-1-1", "-2")
            return [start, Piece(numbers), columns.permutation_rule(name, groups)]
        are_parents = all(1 <= one <= at for group in groups for at, one in enumerate(group, 1))
        if re.fullmatch(r"\w-1", length) and len(column) >= 3 and are_parents:
            return [start, Piece(f"1..{length}? parents?")]
        return [start, *domain, *columns.order_rules(name, groups)]

    def _counts_using(self, at: Address, position: int) -> list[Count]:
        """The counts, and the lengths of strings, that depend on this single token."""
        found = []
        for address, part in self._parts.items():
            if address >= at and address[: len(at) - 1] == at[:-1]:
                counts = [count_of(part), *self._string_lengths(part, address)]
                found += [count for count in counts if count and position in count.uses]
        return found

    def _string_lengths(self, part: Part, at: Address) -> Iterator[Count]:
        for index in range(min(part.before, _WIDEST)) if isinstance(part, LineFormat) else ():
            assert isinstance(part, LineFormat)
            seen = self._seen[at]
            column = _column(seen, index, len(seen[0].numbers) - part.before - part.after + index)
            if (position := columns.length_position(column)) is not None:
                yield Count("{0}", (position,), 0, lambda length: length)

    def _new_name(self, letters: str) -> str:
        numbered = (f"{letter}{n}" for n in itertools.count(2) for letter in letters)
        name = next(one for one in itertools.chain(letters, numbered) if one not in self._taken)
        self._taken.add(name)
        return name


def _domain(
    name: str, column: Column, names: Sequence[Name], has_neighbour: bool, indexes: set[int]
) -> list[Piece]:
    tokens, kind = [token for token, _ in column], columns.kind_of(column)
    if kind is int:
        return bounds.number_range(name, column, names, has_neighbour, indexes)
    if kind is float:
        return [columns.decimals(tokens)]
    lengths, position = {*map(len, tokens)}, columns.length_position(column)
    if position is not None and names[position].is_number:
        return [columns.alphabet(tokens), Piece(f"{{{names[position].text}}}")]
    if words := columns.words_or_none(tokens):
        return [words]
    is_fixed = len(lengths) == 1 and (len(tokens) > 1 or lengths == {1})
    if is_fixed:
        return [columns.alphabet(tokens), Piece(f"{{{max(lengths)}?}}")]
    longest = bounds.longest(f"a length of {name}", str(max(lengths)), max(lengths))
    return [columns.alphabet(tokens), Piece("{1.."), longest, Piece("?}")]


def _are_queries(seen: Sequence[Seen]) -> bool:
    tags = [line.tokens[0] for line in seen]
    is_usual = set(tags) in ({"0", "1"}, {"1", "2"}, {"1", "2", "3"})
    return is_usual and len(seen[0].tokens) >= 3 and len(tags) > len(set(tags)) + 1


def _is_a_grid(seen: Sequence[Seen]) -> bool:
    column = _column(seen, 0, len(seen[0].numbers) - 1)
    widths = [{len(line.tokens[0]) for line in group} for group in _groups(seen)]
    is_rectangle = all(len(one) == 1 for one in widths) and max(map(max, widths)) > 1
    has_width = columns.length_position(column) is not None
    are_words = not has_width and columns.words_or_none([token for token, _ in column])
    return is_rectangle and len(seen) > 1 and columns.kind_of(column) is str and not are_words


def _column(seen: Sequence[Seen], index: int, position: int) -> Column:
    return [(line.tokens[index], line.numbers[:position]) for line in seen]


def _groups(seen: Sequence[Seen]) -> list[list[Seen]]:
    return group_by(seen, lambda line: line.group)


def _texts(seen: Sequence[Seen]) -> list[list[str]]:
    return [line.tokens for line in seen]


def _written(count: Count, names: Sequence[Name]) -> str:
    return count.template.format(*(names[position].text for position in count.uses))


def _literal(word: str) -> str:
    return word if as_number(word) is not None else f"'{word}'" if '"' in word else f'"{word}"'


def _joined(separator: str, groups: Sequence[Sequence[Piece]]) -> list[Piece]:
    return [piece for group in groups for piece in (Piece(separator), *group)][1:]
