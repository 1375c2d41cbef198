"""For each pattern of a guess, the node that is left without it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from popzero.spec.grammar import Field, Repeat
from popzero.spec.guess.columns import GuessedDomain, GuessedRule
from popzero.spec.guess.patterns import GuessedCondition


class Doubt(NamedTuple):
    looser: Field | Repeat  # what replaces the node of the same name, to drop the pattern
    needs: str  # what only that allows
    is_likely_real: bool = False


class Doubts(list[Doubt]):
    """Its methods put guesses on a node, and note how to drop each of them."""

    def field(
        self,
        field: Field,
        guessed: GuessedDomain,
        rules: Iterable[GuessedRule] = (),
        where: Iterable[GuessedCondition] = (),
    ) -> Field:
        rules, where = list(rules), list(where)
        field = field._replace(
            rules={rule.name: True for rule in rules},
            where=tuple(guess.condition for guess in where),
        )
        for looser in guessed.looser:
            loose = field._replace(domain=looser.domain)
            self.append(Doubt(loose, looser.needs, looser.is_likely_real))
        for rule in rules:
            loose = field._replace(rules=_without(rule, rules))
            self.append(Doubt(loose, rule.needs, rule.is_likely_real))
        for guess in where:
            others = tuple(other.condition for other in where if other != guess)
            self.append(Doubt(field._replace(where=others), guess.needs, guess.is_likely_real))
        return field

    def rows(self, repeat: Repeat, rules: Sequence[GuessedRule]) -> Repeat:
        repeat = repeat._replace(rules={rule.name: True for rule in rules})
        for rule in rules:
            if not rule.needs:  # it forbids nothing
                continue
            loose = repeat._replace(rules=_without(rule, rules))
            if rule.name == "tree":
                loose = loose._replace(rules={"graph": True, **loose.rules})
            elif rule.name == "graph":
                loose = loose._replace(rules={}, vertices=None)
            self.append(Doubt(loose, rule.needs, rule.is_likely_real))
        return repeat


def _without(dropped: GuessedRule, rules: Sequence[GuessedRule]) -> dict[str, bool]:
    return {rule.name: True for rule in rules if rule != dropped}
