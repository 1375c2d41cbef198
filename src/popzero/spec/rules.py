"""Attaching rules such as `sorted` or `tree(n)` to what they follow, if they make sense there."""

from collections.abc import Sequence
from typing import NamedTuple

from popzero.spec.expression import constant
from popzero.spec.grammar import (
    ROW,
    UNSTATED,
    Block,
    Field,
    Letters,
    Member,
    Range,
    Repeat,
    Words,
    fields_of,
    with_node,
)
from popzero.spec.scanner import Scanner

FIELD_RULES = ("sorted", "distinct", "perm", "parents", "once")
GRAPH_RULES = ("tree", "graph", "connected", "directed", "acyclic", "ordered", "multi")
ROW_RULES = (*FIELD_RULES, *GRAPH_RULES, "symmetric")


class TypedRule(NamedTuple):
    name: str
    is_guess: bool
    at: int  # in the spec's text
    letters: str = ""  # of `once`
    vertices: Range | None = None  # of `tree` and `graph`


def with_field_rules(
    field: Field, rules: Sequence[TypedRule], scanner: Scanner, is_top: bool = False
) -> Field:
    for rule in rules:
        if rule.name == "once":
            field = _with_once(field, rule, scanner)
        elif is_top and not field.length:
            raise scanner.error(
                f"{rule.name} is for an array, as in a[n]:1..9 {rule.name}", rule.at
            )
        elif rule.name in ("perm", "parents") and isinstance(
            field.domain, Letters | Words | Member
        ):
            raise scanner.error(f"{rule.name} is for whole numbers", rule.at)
        field = field._replace(rules={**field.rules, rule.name: rule.is_guess})
        if "parents" in field.rules and len(field.rules) > 1:
            raise scanner.error("parents does not go with another rule", rule.at)
    if field.length and field.domain is UNSTATED and field.rules.keys() & {"perm", "parents"}:
        is_guess = all(field.rules.values())
        return field._replace(domain=Range(constant(1), field.length, is_guess=is_guess))
    if field.length and field.domain is UNSTATED and rules:
        raise scanner.error(f"give {field.name} a range before this rule", rules[0].at)
    return field


def with_row_rules(repeat: Repeat, rules: Sequence[TypedRule], scanner: Scanner, at: int) -> Repeat:
    """A field rule moves to the first column, except `distinct` on rows of several tokens."""
    for rule in sorted(rules, key=lambda rule: not rule.vertices):
        columns = repeat.columns
        grids = [field for field in columns if isinstance(field.domain, Letters)]
        if rule.name == "symmetric":
            _require_a_square(repeat, rule, scanner)
        elif not columns and rule.name != "distinct":
            raise scanner.error(f"{rule.name} is for rows of one kind, of single tokens", rule.at)
        if rule.vertices:
            repeat = _with_vertices(repeat, rule, scanner)
        elif rule.name in GRAPH_RULES and not repeat.vertices:
            raise scanner.error(f"{rule.name} goes with graph(n); add that too", rule.at)
        elif rule.name in FIELD_RULES and repeat.vertices:
            raise scanner.error(f"{rule.name} does not go with a graph", rule.at)
        elif rule.name == "once":
            repeat = _replaced(repeat, _with_once((grids or columns)[0], rule, scanner))
        elif rule.name in FIELD_RULES and (rule.name != "distinct" or _is_one_token(repeat)):
            repeat = _replaced(repeat, with_field_rules(columns[0], [rule], scanner))
            continue
        repeat = repeat._replace(rules={**repeat.rules, rule.name: rule.is_guess})
    kinds = (_completed(repeat, kind, scanner, at) for kind in repeat.kinds)
    return repeat._replace(kinds=tuple(kinds))


def _require_a_square(repeat: Repeat, rule: TypedRule, scanner: Scanner) -> None:
    fields, width = fields_of(repeat.kinds[0]), None
    if len(repeat.kinds) == len(repeat.kinds[0]) == len(fields) == 1:
        domain = fields[0].domain
        width = fields[0].length or (domain.length if isinstance(domain, Letters) else None)
    if not width or width.text.strip("()") != repeat.rows.text.strip("()"):
        raise scanner.error("symmetric is for a square, as in n*(a[n]:0..9) symmetric", rule.at)


def _own_names(repeat: Repeat, kind: Block) -> set[str]:
    names = {field.name for field in fields_of(kind)}
    return names | {ROW} if repeat.is_numbered else names


def _is_one_token(repeat: Repeat) -> bool:
    kind = repeat.kinds[0]
    return len(kind) == 1 and bool(repeat.columns) and len(fields_of(kind)) == 1


def _with_once(field: Field, rule: TypedRule, scanner: Scanner) -> Field:
    domain = field.domain
    if not isinstance(domain, Letters) or field.length or not rule.letters or domain.once:
        raise scanner.error("once needs a string and letters, as in s:[.AB]{n} once A B", rule.at)
    alphabet = "".join(dict.fromkeys(domain.alphabet + rule.letters))
    once = "".join(dict.fromkeys(rule.letters))
    if len(once) == len(alphabet):
        raise scanner.error("at least one letter must be allowed to repeat", rule.at)
    return field._replace(domain=domain._replace(alphabet=alphabet, once=once))


def _with_vertices(repeat: Repeat, rule: TypedRule, scanner: Scanner) -> Repeat:
    """`u,v:0..n-1` says where the vertices start, as `tree(0..n-1)` does."""
    ends = repeat.columns[:2]
    typed = [field.domain for field in ends if field.domain is not UNSTATED]
    numeric = [domain for domain in typed if isinstance(domain, Range)]
    ranges = {domain.text: domain for domain in numeric if not domain.places}
    is_plain = not typed or (len(ranges) == 1 and numeric == typed)
    if len(ends) < 2 or not is_plain or repeat.vertices or any(end.rules for end in ends):
        message = f"each row must start with two plain vertices, as in (u v) {rule.name}(n)"
        raise scanner.error(message, rule.at)
    assert rule.vertices
    vertices = next(iter(ranges.values()), rule.vertices._replace(is_guess=rule.is_guess))
    if vertices.names & _own_names(repeat, repeat.kinds[0]):
        raise scanner.error("for edges with u < v, write (u v) graph(n) ordered", rule.at)
    if any(end.where for end in ends):
        raise scanner.error("put an edge's condition last, as in (u v) graph(n) where u>1", rule.at)
    for end in ends:
        repeat = _replaced(repeat, end._replace(domain=vertices))
    return repeat._replace(vertices=vertices)


def _completed(repeat: Repeat, kind: Block, scanner: Scanner, at: int) -> Block:
    """Give a domain to each name that has none yet."""
    fields = fields_of(kind)
    own = _own_names(repeat, kind)
    for field in fields:
        is_column = not field.length and field.rules.keys() - {"once"}
        if is_column and (len(repeat.kinds) > 1 or field.domain.names & own):
            message = f"{field.name} has a rule, so its rows must be of one kind, with fixed bounds"
            raise scanner.error(message, at)
        if field.domain is not UNSTATED:
            continue
        if field.rules.keys() & {"perm", "parents"}:
            domain = Range(constant(1), repeat.rows, is_guess=all(field.rules.values()))
            kind = with_node(kind, field._replace(domain=domain))
        elif len(repeat.kinds) > 1 and field is fields[0]:  # as in (push x:1..9 | pop)
            kind = with_node(kind, field._replace(domain=Words((field.name,))))
        else:
            message = f"'{field.name}' has no range; give it one, or add a rule such as tree(n)"
            raise scanner.error(message, scanner.text.find(field.name, scanner.text.find("(", at)))
    return kind


def _replaced(repeat: Repeat, field: Field) -> Repeat:
    return repeat._replace(kinds=(with_node(repeat.kinds[0], field),))
