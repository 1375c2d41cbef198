"""Bounds and counts: integer expressions of earlier names, such as `n*(n-1)/2`."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from popzero.core.errors import JudgeError, suggest
from popzero.spec.scanner import Scanner

Names = Mapping[str, Any]  # the value of each name so far
_Function = Callable[[Names], int]

NAME = r"[A-Za-z_]\w*"
_MOST_BITS = 10_000
# In `a:1..n -1`, the minus starts the next item.
_PLUS_OR_MINUS = r"\+|(?<!\s)-|-(?=\s)"
# In `n*(u v)`, the brackets hold rows. They hold a factor only if an operator follows them.
_TIMES_IN_COUNT = r"\*(?!\s*\()|\*(?=\s*\([\w\s+\-*/^]*\)\s*[-+*/^])|//?|%"
_TIMES = r"\*|//?|%"


class Impossible(JudgeError):
    """With the values chosen so far, the rest of the spec cannot be met."""


class Expression(NamedTuple):
    text: str
    names: frozenset[str]
    value: _Function

    @property
    def name(self) -> str:
        """The name, if the expression is a single name. Otherwise empty."""
        return self.text if self.text in self.names else ""


def constant(number: int, text: str = "") -> Expression:
    return Expression(text or str(number), frozenset(), lambda _: number)


def variable(name: str) -> Expression:
    return Expression(name, frozenset([name]), operator.itemgetter(name))


def combined(left: Expression, sign: str, right: Expression) -> Expression:
    text = f"{left.text}{sign}{right.text}"
    return Expression(text, left.names | right.names, _apply(sign, left.value, right.value))


def expression_from(text: str) -> Expression:
    """Any name may be used in it."""
    return parse_expression(Scanner(text), re.findall(NAME, text))


def renamed(expression: Expression, names: Mapping[str, str]) -> Expression:
    return expression_from(re.sub(NAME, lambda old: names.get(old[0], old[0]), expression.text))


def parse_expression(
    scanner: Scanner, known: Collection[str], is_row_count: bool = False
) -> Expression:
    start, parser = scanner.skip_spaces(), ExpressionParser(scanner, known)
    function = parser.sum(_TIMES_IN_COUNT if is_row_count else _TIMES)
    text = "".join(scanner.text[start : scanner.at].split())
    if text.strip("()") in parser.names:
        return variable(text.strip("()"))
    try:
        if not parser.names:
            return constant(function({}), text)
    except Impossible as error:
        raise scanner.error(str(error), start) from None
    return Expression(text, frozenset(parser.names), function)


class ExpressionParser:
    def __init__(self, scanner: Scanner, known: Collection[str]) -> None:
        self._scanner, self._known = scanner, known
        self.names: set[str] = set()

    def sum(self, times: str = _TIMES) -> _Function:
        left = self._product(times)
        while sign := self._scanner.take(_PLUS_OR_MINUS):
            left = _apply(sign, left, self._product(times))
        return left

    def _product(self, times: str) -> _Function:
        left = self._power()
        while sign := self._scanner.take(times):
            left = _apply(sign[0], left, self._power())
        return left

    def _power(self) -> _Function:
        if self._scanner.take("-"):
            return _apply("-", lambda _: 0, self._power())
        base = self._atom()
        return _apply("^", base, self._power()) if self._scanner.take(r"\^|\*\*") else base

    def _atom(self) -> _Function:
        scanner = self._scanner
        if scanner.take(r"abs\("):
            signed = self.sum()
            scanner.expect(r"\)", "')'")
            return lambda names: abs(signed(names))
        if opening := scanner.take(r"\(|min\(|max\("):
            inner = self.sum()
            while opening != "(" and scanner.take(","):
                inner = _apply(opening[:3], inner, self.sum())
            scanner.expect(r"\)", "')'")
            return inner
        if scanner.sees(r"\d"):
            number = self._number()
            return lambda _: number
        return self._name()

    def _name(self) -> _Function:
        scanner, start = self._scanner, self._scanner.skip_spaces()
        name = scanner.expect(rf"len\({NAME}\)|{NAME}", "a number or a name")
        if name not in self._known:
            hint = f"; {suggest(name, self._known)}" if self._known else ""
            raise scanner.error(f"no whole number named '{name}' comes before this{hint}", start)
        self.names.add(name)
        return operator.itemgetter(name)

    def _number(self) -> int:
        scanner, start = self._scanner, self._scanner.at
        text = scanner.take(r"\d{1,999}(_\d{3}){0,99}(\.\d{1,99})?([eE]\d{1,3})?")
        digits, _, exponent = text.lower().replace("_", "").partition("e")
        whole, _, fraction = digits.partition(".")
        number: int = int(whole + fraction) * 10 ** int(exponent or 0)
        if number % 10 ** len(fraction):
            raise scanner.error("expected a whole number here", start)
        if scanner.text[scanner.at : scanner.at + 1].replace("_", "a").isalnum():
            raise scanner.error("a letter cannot follow a number; write 2e5, or 2*n")
        return int(number // 10 ** len(fraction))


def _divide(left: int, right: int) -> int:
    if not right:
        raise Impossible("a bound divides by zero")
    return left // right


def _remainder(left: int, right: int) -> int:
    return left - right * _divide(left, right)


def _raise(base: int, exponent: int) -> int:
    if exponent < 0 or exponent * base.bit_length() > _MOST_BITS:
        raise Impossible("a power is too large, or has a negative exponent")
    return int(base**exponent)


_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "^": _raise,
    "min": min,
    "max": max,
}


def _apply(sign: str, left: _Function, right: _Function) -> _Function:
    function = _OPERATORS[sign]
    return lambda names: function(left(names), right(names))
