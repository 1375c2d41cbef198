"""Reading an input by its spec, and saying where it does not fit."""

import re
from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any

from popzero.core.errors import UserError
from popzero.spec import graphs
from popzero.spec.conditions import Condition
from popzero.spec.expression import Expression, Impossible
from popzero.spec.grammar import (
    KIND,
    ROW,
    Block,
    Field,
    Letters,
    Line,
    Member,
    Range,
    Repeat,
    Rules,
    Spec,
    Unstated,
    Values,
    Words,
    fields_of,
    inside,
    lines_of,
)

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,3999}")
_ANY_INTEGER = re.compile(r"[+-]?[0-9]{1,4000}")
DECIMAL = re.compile(r"[+-]?([0-9]{1,300}\.?[0-9]{0,300}|\.[0-9]{1,300})([eE][+-]?[0-9]{1,3})?")
Place = tuple[int, int]  # a line and a token, from 0


class Strictness(Enum):
    FORMAT = "only the lines, the counts, and which tokens are numbers"
    TYPED = "all that is not marked as a guess"
    ALL = "the guesses too"


class Misfit(UserError):
    def __init__(self, place: Place, rule: str) -> None:
        super().__init__(f"line {place[0] + 1}, token {place[1] + 1}: {rule}")
        self.place = place


def read_input(spec: Spec, input: bytes, strictness: Strictness = Strictness.TYPED) -> Values:
    reader = _Reader(_texts(input), strictness)
    try:
        values = reader.block(spec.block)
    except Impossible as error:
        raise Misfit((reader.line, 0), str(error)) from None
    if tokens := reader.next_tokens():
        raise Misfit((reader.line, 0), f"expected the end of the input, found {_short(tokens[0])}")
    return values


def misfit_of(spec: Spec, input: bytes, strictness: Strictness = Strictness.TYPED) -> str:
    """Empty if it fits."""
    try:
        read_input(spec, input, strictness)
    except Misfit as misfit:
        return str(misfit)
    return ""


def split_lines(input: bytes) -> list[list[str]]:
    return [text.split() for text in _texts(input)]


def _texts(input: bytes) -> list[str]:
    lines = input.removeprefix(b"\xef\xbb\xbf").splitlines()
    return [line.decode(errors="replace") for line in lines]


def as_number(token: str) -> int | None:
    """For a token of no known domain. Digits with a leading zero are a string."""
    digits = token.removeprefix("-")
    is_plain = digits.isascii() and digits.isdigit() and (digits[0] != "0" or token == "0")
    return int(token) if is_plain and len(digits) <= 19 else None


class _Reader:
    def __init__(self, texts: list[str], strictness: Strictness) -> None:
        self._texts, self._strictness = texts, strictness
        self._lines = [text.split() for text in texts]
        self._sets: dict[str, tuple[object, set[Any]]] = {}  # for `in`, each with its list
        self.line = 0
        self._names: Values = {}
        self._places: dict[str, Place] = {}  # where each field was last read
        self._unmeasured: dict[str, tuple[Field, Values]] = {}

    def next_tokens(self) -> list[str]:
        """Blank lines are skipped. At the end of the input there are no tokens."""
        while self.line < len(self._lines) and not self._lines[self.line]:
            self.line += 1
        return self._lines[self.line] if self.line < len(self._lines) else []

    def block(self, block: Block) -> Values:
        values: Values = {}
        for part in block:
            if isinstance(part, Repeat):
                values[part.name] = self._rows(part)
            else:
                self._read_line(part, values)
        return values

    def _read_line(self, line: Line, values: Values) -> None:
        for field in line.fields:
            if field.is_hidden:
                self._unmeasured[field.name] = field, values
        is_blank = self._lines[self.line : self.line + 1] in ([], [[]])
        may_be_empty = self._may_be_empty(line, values, is_blank)
        tokens, at = [] if may_be_empty else self.next_tokens(), 0
        for index, field in enumerate(line.fields):
            if field.is_hidden:
                self._set_to_lowest(field, values)
                continue
            if field.is_text and at < len(tokens):
                tokens = self._texts[self.line].strip().split(maxsplit=at)
            later = sum(not other.is_hidden for other in line.fields[index + 1 :])
            count = self._token_count(field, len(tokens) - at - later, (self.line, at))
            if at + count > len(tokens):
                wanted = f"{count} values of {field.name}" if field.length else _label(field)
                end = "line" if tokens else "input"
                raise Misfit((self.line, len(tokens)), f"expected {wanted}, but the {end} ends")
            found = self._values(field, tokens[at : at + count], (self.line, at))
            value = found if field.length else next(iter(found), "")
            values[field.name] = self._names[field.name] = value
            self._check_where(field.where, field.name, found, (self.line, at))
            at += count
        if at < len(tokens):
            raise Misfit(
                (self.line, at), f"expected the end of the line, found {_short(tokens[at])}"
            )
        self.line += bool(tokens) or (is_blank and not line.is_hidden)

    def _check_where(
        self, where: Sequence[Condition], name: str, items: Sequence[Any], place: Place
    ) -> None:
        for condition in where:
            if not self._enforces(condition.is_guess):
                continue
            names = dict(self._names)
            for at in range(len(items) if condition.item else 1):
                names[condition.item] = at + 1
                if not condition.holds(names):
                    which = f"{name}[{at + 1}]" if condition.item else name
                    raise Misfit((place[0], place[1] + at), f"{which} must have {condition.text}")

    def _set_to_lowest(self, field: Field, values: Values) -> None:
        assert isinstance(field.domain, Range)
        values[field.name] = self._names[field.name] = field.domain.low.value(self._names)

    def _may_be_empty(self, line: Line, values: Values, is_blank: bool) -> bool:
        """The line of an empty array or string may be blank, or be left out."""
        for field in line.fields:
            size = field.length
            if not size and isinstance(field.domain, Letters):
                size = field.domain.length
            if field.is_hidden and not field.names - self._names.keys():
                self._set_to_lowest(field, values)
            elif (
                not size
                or size.value(self._names)
                or (size.name in self._unmeasured and not is_blank)
            ):
                return False
        return True

    def _token_count(self, field: Field, left: int, place: Place) -> int:
        if field.length:
            self._measure(field.length, max(left, 0), place)
            return self._count(field.length, place)
        if isinstance(field.domain, Letters) and not field.domain.length.value(self._names):
            return int(field.domain.length.name in self._unmeasured and left > 0)
        return 1

    def _count(self, count: Expression, place: Place) -> int:
        if (value := count.value(self._names)) < 0:
            raise Misfit(place, f"the count {count.text} is {value}, which is negative")
        return value

    def _measure(self, count: Expression, found: int, place: Place) -> None:
        """Set a hidden count to the length that is found at its first use."""
        if count.name in self._unmeasured:
            field, values = self._unmeasured.pop(count.name)
            values[field.name] = self._names[field.name] = found
            self._values(field, [str(found)], place)

    def _values(self, field: Field, tokens: list[str], place: Place) -> list[Any]:
        def refuse(index: int, rule: str) -> Misfit:
            found = f"{_label(field)} is {_short(tokens[index])}"
            return Misfit((place[0], place[1] + index), f"{found}, but must {rule}")

        self._places[field.name] = place
        values: list[Any] = tokens
        match field.domain:
            case Range() as domain:
                values = self._numbers(domain, tokens, refuse)
            case Letters() as domain:
                self._check_letters(domain, tokens, place, refuse)
            case Words(words, is_guess):
                is_format = len(words) == 1 and not is_guess
                if is_format or self._enforces(is_guess):
                    for index, token in enumerate(tokens):
                        if token not in words:
                            raise refuse(index, f"be {' or '.join(words)}")
            case Member() as domain:
                values = self._members(domain, tokens, refuse)
            case Unstated():
                values = [token if as_number(token) is None else int(token) for token in tokens]
        if "once" in field.rules and self._enforces(field.rules["once"]):
            _check_once(field, values, [place])
        if field.length and field.rules:
            self._check_order(field, values, lambda index: (place[0], place[1] + index))
        return values

    def _numbers(
        self, domain: Range, tokens: list[str], refuse: Callable[[int, str], Misfit]
    ) -> list[Any]:
        is_enforced = self._enforces(domain.is_guess)
        pattern, wanted = DECIMAL, "be a number"
        if not domain.places:
            pattern, wanted = _INTEGER if is_enforced else _ANY_INTEGER, "be a plain whole number"
        for index, token in enumerate(tokens):
            if not pattern.fullmatch(token):
                raise refuse(index, wanted)
        numbers: list[Any]
        if domain.places:
            numbers = [Fraction(token) * 10**domain.places for token in tokens]
        else:
            numbers = list(map(int, tokens))
        if is_enforced and numbers:
            low, high = domain.bounds(self._names)
            for index, number in enumerate(numbers):
                if not low <= number <= high:
                    here = f", here {domain.written(low)}..{domain.written(high)}"
                    raise refuse(index, f"be in {domain.text}{here if domain.names else ''}")
        return list(map(round, numbers)) if domain.places else numbers

    def _members(
        self, domain: Member, tokens: list[str], refuse: Callable[[int, str], Misfit]
    ) -> list[Any]:
        holder = domain.holder(self._names)
        if self._sets.get(domain.source, (None,))[0] is not holder:
            self._sets[domain.source] = holder, set(map(str, domain.choices(self._names)))
        for index, token in enumerate(tokens):
            if self._enforces(domain.is_guess) and token not in self._sets[domain.source][1]:
                raise refuse(index, f"be one of the values of {domain.source}")
            if domain.is_number and not _ANY_INTEGER.fullmatch(token):
                raise refuse(index, "be a plain whole number")
        return list(map(int, tokens)) if domain.is_number else tokens

    def _check_letters(
        self, domain: Letters, tokens: list[str], place: Place, refuse: Callable[[int, str], Misfit]
    ) -> None:
        self._measure(domain.length, len(tokens[0]) if tokens else 0, place)
        length = domain.length.value(self._names)
        lengths = range(domain.shortest or length, length + 1)
        is_format = bool(domain.length.names) and not domain.length_is_guess
        for index, token in enumerate(tokens):
            if (is_format or self._enforces(domain.length_is_guess)) and len(token) not in lengths:
                wanted = f"{lengths.start} to {length}" if len(lengths) > 1 else length
                raise refuse(index, f"have {wanted} letters, not {len(token)}")
            if self._enforces(domain.is_guess) and (others := set(token) - set(domain.alphabet)):
                raise refuse(index, f"not have the letter {min(others, key=token.index)!r}")

    def _check_order(self, field: Field, values: list[Any], place: Callable[[int], Place]) -> None:
        rules, seen = self._enforced(field.rules), set()
        first = field.domain.low.value(self._names) if isinstance(field.domain, Range) else 0
        for index, value in enumerate(values):
            fault = ""
            if "sorted" in rules and index and value < values[index - 1]:
                fault = "must be sorted, but this is less than the value before it"
            elif "perm" in rules and (value in seen or not first <= value < first + len(values)):
                fault = f"must be a permutation (perm), but {value} is repeated or out of range"
            elif "distinct" in rules and value in seen:
                fault = "must be distinct, but this value is repeated"
            elif "parents" in rules and not first <= value <= first + index:
                fault = f"holds parents, but {value} is not a vertex before {first + index + 1}"
            if fault:
                raise Misfit(place(index), f"{field.name} {fault}")
            seen.add(value)

    def _rows(self, repeat: Repeat) -> list[Values]:
        rows: list[Values] = []
        with inside(repeat, rows, self._names):
            places = self._read_rows(repeat, rows)
        self._measure(repeat.rows, len(rows), (self.line, 0))
        self._check_rows(repeat, rows, places or [{"": (self.line, 0)}])
        return rows

    def _read_rows(self, repeat: Repeat, rows: list[Values]) -> list[dict[str, Place]]:
        """Adds to `rows`. Returns where each row, and each of its fields, is."""
        places: list[dict[str, Place]] = []
        is_open = repeat.rows.name in self._unmeasured
        count = 0 if is_open else self._count(repeat.rows, (self.line, 0))
        totals = [0] * len(repeat.sums)
        while self._has_open_row(repeat) if is_open else len(rows) < count:
            start = self.line
            if repeat.is_numbered:
                self._names[ROW] = len(rows) + 1
            rows.append(self._row(repeat))
            self._check_where(repeat.where, "this row", (), (start, 0))
            if self.line == start and (is_open or len(rows) > len(self._lines) + 10**5):
                raise Misfit((start, 0), "expected a row, but the spec's rows are empty here")
            places.append({**self._places, "": (start, 0)})
            for index, (term, limit, is_guess) in enumerate(repeat.sums):
                totals[index] += term.value(self._names)
                if self._enforces(is_guess) and totals[index] > limit.value(self._names):
                    rule = f"the sum of {term.text} reaches {totals[index]}, above {limit.text}"
                    raise Misfit((start, 0), rule)
        return places

    def _has_open_row(self, repeat: Repeat) -> bool:
        return tuple(self.next_tokens()) not in ((), repeat.sentinel)

    def _row(self, repeat: Repeat) -> Values:
        """Read the first kind that fits. If none does, report the kind that read the most."""
        start, misfits = self.line, []
        for index, kind in enumerate(repeat.kinds):
            try:
                return self.block(kind) | {KIND: index}
            except Misfit as misfit:
                self.line = start
                misfits.append(misfit)
        furthest = max(misfits, key=lambda misfit: misfit.place)
        if len(misfits) > 1 and (tokens := self.next_tokens()) and furthest.place == (self.line, 0):
            raise Misfit(furthest.place, f"no kind of row starts with {_short(tokens[0])}")
        raise furthest

    def _check_rows(
        self, repeat: Repeat, rows: list[Values], places: list[dict[str, Place]]
    ) -> None:
        rules = self._enforced(repeat.rules)
        for field in repeat.columns:
            column = [row[field.name] for row in rows]
            at = [place.get(field.name, place[""]) for place in places]
            if field.rules:
                self._check_order(field, column, at.__getitem__)
            if "once" in rules and "once" not in field.rules:
                _check_once(field, column, at)
        if "distinct" in rules:
            first: dict[tuple[str, ...], int] = {}
            for index, row in enumerate(rows):
                if first.setdefault(tuple(lines_of(repeat.kind_of(row), row)), index) != index:
                    raise Misfit(places[index][""], "the rows must be distinct; this is repeated")
        if "symmetric" in rules:
            name = fields_of(repeat.kinds[0])[0].name
            _check_symmetry([row[name] for row in rows], [place[""] for place in places])
        if repeat.vertices:
            u, v = (field.name for field in repeat.columns[:2])
            # These two rules allow more inputs, so they apply even when they are guesses.
            rules |= repeat.rules.keys() & {"multi", "directed"}
            edges = [(row[u], row[v]) for row in rows]
            if fault := graphs.fault_in(edges, repeat.vertex_count(self._names), rules):
                raise Misfit(places[fault[0]][""], fault[1])

    def _enforces(self, is_guess: bool) -> bool:
        return self._strictness is Strictness.ALL or (
            self._strictness is Strictness.TYPED and not is_guess
        )

    def _enforced(self, rules: Rules) -> set[str]:
        return {name for name, is_guess in rules.items() if self._enforces(is_guess)}


def _check_once(field: Field, strings: Sequence[str], places: Sequence[Place]) -> None:
    if not isinstance(field.domain, Letters):
        return
    for letter in field.domain.once:
        found: list[int] = []
        for index, string in enumerate(strings):
            found += [index] * string.count(letter)
        if len(found) != 1:
            rule = f"{letter} must appear once, but appears {len(found)} times"
            raise Misfit(places[found[1] if found else -1], rule)


def _check_symmetry(matrix: Sequence[Sequence[Any]], places: Sequence[Place]) -> None:
    for at, (row, column) in enumerate(zip(matrix, zip(*matrix, strict=False), strict=False)):
        if tuple(row[:at]) != column[:at]:
            raise Misfit(places[at], "the rows must be symmetric, but this differs from its column")


def _label(field: Field) -> str:
    if field.name[0] != "#":
        return field.name
    return "the number of rows" if field.is_hidden else "a fixed word"


def _short(token: str) -> str:
    return repr(token if len(token) <= 30 else f"{token[:27]}...")
