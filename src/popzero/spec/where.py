"""Parsing `where`: which names a condition may use, and which field it belongs to."""

import re
from collections.abc import Iterable, Iterator

from popzero.spec.conditions import Condition, Type, parse_condition
from popzero.spec.expression import NAME
from popzero.spec.grammar import ROW, Field, Letters, Member, Range, Words
from popzero.spec.scanner import NOT_A_NAME, Scanner

WHERE = rf"where\b{NOT_A_NAME}"
_ITEM = "j"  # the item's number, where `i` is needed for the row's


def parse_where(
    scanner: Scanner, scope: Iterable[Field], has_row: bool, array: str = ""
) -> Iterator[Condition]:
    """Each condition that comes next. With `array`, they are about each of its items."""
    types = {field.name: _type_of(field) for field in scope}
    declared = set(types)
    if has_row:
        types.setdefault(ROW, Type())
    while scanner.take(WHERE):
        start, index = scanner.skip_spaces(), ""
        if array:
            index = _index(scanner, types, declared)
        condition = parse_condition(scanner, types, index)
        if array and not index:
            raise scanner.error(f"i is a name in this spec, so write {array}[j] for an item", start)
        yield condition._replace(is_guess=bool(scanner.take(r"\?")))


def with_condition(fields: list[Field], condition: Condition) -> list[Field]:
    """Of names that share a domain, it goes to the last that it uses, which can then be redrawn."""
    at = len(fields) - 1
    for index, field in enumerate(fields):
        if field.name in condition.names:
            at = index if bool(field.length) == bool(fields[-1].length) else len(fields) - 1
    field = fields[at]._replace(where=(*fields[at].where, condition))
    return [*fields[:at], field, *fields[at + 1 :]]


def _index(scanner: Scanner, types: dict[str, Type], declared: set[str]) -> str:
    if _ITEM not in declared:
        ahead = Scanner(scanner.text)
        ahead.at = scanner.at
        text = parse_condition(ahead, {ROW: Type(), **types}, _ITEM).text
        if _ITEM in re.findall(NAME, text):
            return _ITEM
    return "" if ROW in declared else ROW


def _type_of(field: Field) -> Type:
    domain = field.domain
    is_word = isinstance(domain, Letters | Words)
    if isinstance(domain, Member):
        is_word = not domain.is_number
    return Type(bool(field.length), is_word, domain.places if isinstance(domain, Range) else 0)
