"""From a tree to the text of its spec. This is the reverse of parse.py."""

import re
import string
from typing import assert_never

from popzero.spec.conditions import Condition
from popzero.spec.expression import Expression
from popzero.spec.grammar import (
    Block,
    Field,
    Letters,
    Line,
    Member,
    Range,
    Repeat,
    Rules,
    Unstated,
    Words,
)

_RUNS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


def notation_of(block: Block) -> str:
    return _Printer().block(block)


class _Printer:
    def __init__(self) -> None:
        # A hidden count with no name of its own is written where it is first used: `a[1..9]`.
        self._waiting: dict[str, Range] = {}
        self._edge_ends: set[str] = set()

    def block(self, block: Block) -> str:
        texts = [
            self._repeat(part) if isinstance(part, Repeat) else self._line(part) for part in block
        ]
        return "; ".join(filter(None, texts))

    def _line(self, line: Line) -> str:
        if not line.fields:
            return "blank"
        texts = []
        for field in line.fields:
            if field.is_hidden and not field.name.isidentifier():
                assert isinstance(field.domain, Range)
                self._waiting[field.name] = field.domain
            else:
                texts.append(self._field(field))
        if texts and line.is_hidden:
            texts.insert(0, "let")
        return " ".join(texts)

    def _field(self, field: Field) -> str:
        domain, text = field.domain, field.name
        if isinstance(domain, Words) and not field.name.isidentifier():
            return _fixed_word(domain.words[0]) + _mark(domain.is_guess)
        if field.name in self._edge_ends:
            self._edge_ends.remove(field.name)
            return text
        if field.length:
            text += f"[{self._count(field.length)}]"
        match domain:
            case Range():
                text += f":{_range(domain)}"
            case Letters():
                text += f":{self._letters(domain)}"
            case Words(words, is_guess):
                text += f":{{{','.join(map(_listed_word, words))}}}{_mark(is_guess)}"
            case Member():
                text += f":in({domain.source}){_mark(domain.is_guess)}"
            case Unstated():
                pass
            case _:
                assert_never(domain)
        return text + _rules(field.rules, [field], None) + _conditions(field.where)

    def _letters(self, domain: Letters) -> str:
        alphabet = re.sub(r"[\\\]\-^]", r"\\\g<0>", domain.alphabet)
        for run in _RUNS:
            alphabet = alphabet.replace(run, f"{run[0]}-{run[-1]}")
        length = self._count(domain.length)
        if domain.shortest:
            length = f"{domain.shortest}..{length}"
        if domain.length_is_guess and not length.endswith("?"):
            length += "?"
        return f"[{alphabet}]{_mark(domain.is_guess)}{{{length}}}"

    def _repeat(self, repeat: Repeat) -> str:
        count = self._count(repeat.rows)
        if not re.fullmatch(r"\w+|\([^()]*\)", count):
            count = f"({count})"
        if repeat.vertices:
            self._edge_ends = {field.name for field in repeat.columns[:2]}
        kinds = " | ".join(map(self.block, repeat.kinds))
        text = f"{count}*({kinds}){_rules(repeat.rules, repeat.columns, repeat.vertices)}"
        text += _conditions(repeat.where)
        for total in repeat.sums:
            text += f"; sum {total.term.text}<={total.limit.text}{_mark(total.is_guess)}"
        return text

    def _count(self, count: Expression) -> str:
        if count.name in self._waiting:
            return _range(self._waiting.pop(count.name))
        return count.text


def _rules(rules: Rules, fields: list[Field], vertices: Range | None) -> str:
    text = ""
    for rule, is_guess in rules.items():
        text += f" {rule}"
        if rule == "once":
            text += _letters_once(fields)
        elif vertices and rule in ("tree", "graph"):
            text += f"({vertices.text.removeprefix('1..')})"
        text += _mark(is_guess)
    return text


def _conditions(where: tuple[Condition, ...]) -> str:
    return "".join(f" where {condition.text}{_mark(condition.is_guess)}" for condition in where)


def _letters_once(fields: list[Field]) -> str:
    grid = next(field.domain for field in fields if isinstance(field.domain, Letters))
    return "".join(
        f" {_quoted(letter)}" if letter in ";|()?\"'" else f" {letter}" for letter in grid.once
    )


def _range(domain: Range) -> str:
    return domain.text + _mark(domain.is_guess)


def _mark(is_guess: bool) -> str:
    return "?" if is_guess else ""


def _fixed_word(word: str) -> str:
    return word if re.fullmatch(r"0|-?[1-9][0-9]*", word) else _quoted(word)


def _listed_word(word: str) -> str:
    return _quoted(word) if re.search(r"[,|{}]", word) else word


def _quoted(word: str) -> str:
    return f"'{word}'" if '"' in word else f'"{word}"'
