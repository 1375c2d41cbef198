"""The tree that says what an input looks like, and the values that one input gives to it.

The parser and the guesser build the tree. The printer, the generator, the reader and the shrinker
walk it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from popzero.spec.expression import Expression, Names

# Each name has a number, a word, or a list of those. A repeat has a list of Values, one per row.
Values = dict[str, Any]
KIND = "|"  # the key under which a row holds the index of its kind; the default is 0
Rules = Mapping[str, bool]  # for each rule, such as `sorted`, whether it is marked as a guess


class Range(NamedTuple):
    """Decimals and their bounds are stored as whole numbers: with 2 places, 1.25 is 125."""

    low: Expression
    high: Expression
    places: int = 0
    is_guess: bool = False

    @property
    def names(self) -> frozenset[str]:
        return self.low.names | self.high.names

    @property
    def text(self) -> str:
        return f"{self.low.text}..{self.high.text}"

    def bounds(self, names: Names) -> tuple[int, int]:
        return self.low.value(names), self.high.value(names)

    def written(self, number: int) -> str:
        if not self.places:
            return str(number)
        whole, fraction = divmod(abs(number), 10**self.places)
        sign = "-" if number < 0 else ""
        return f"{sign}{whole}.{fraction:0{self.places}}"


class Letters(NamedTuple):
    alphabet: str
    length: Expression
    is_guess: bool = False
    length_is_guess: bool = False
    once: str = ""  # the letters that must appear once, by a rule of the field or of its repeat
    shortest: int | None = None  # the words of an array may be shorter than `length`

    @property
    def names(self) -> frozenset[str]:
        return self.length.names

    @property
    def usual(self) -> str:
        """The letters that may repeat. A dot comes first, because it is a grid's open cell."""
        letters = (letter for letter in self.alphabet if letter not in self.once)
        return "".join(sorted(letters, key=lambda letter: letter != "."))


class Words(NamedTuple):
    words: tuple[str, ...]
    is_guess: bool = False

    @property
    def names(self) -> frozenset[str]:
        return frozenset()


class Unstated(NamedTuple):
    """Any token. The parser and the guesser use it until they know better."""

    names: frozenset[str] = frozenset()


UNSTATED = Unstated()
Domain = Range | Letters | Words | Unstated


class Field(NamedTuple):
    """One token, or an array. In a repeat, a single token's rules apply to its whole column."""

    name: str
    domain: Domain
    length: Expression | None = None  # of an array
    rules: Rules = {}
    is_hidden: bool = False  # a count that is not in the input

    @property
    def names(self) -> frozenset[str]:
        return self.domain.names | (self.length.names if self.length else frozenset())


class Line(NamedTuple):
    fields: tuple[Field, ...]

    @property
    def is_hidden(self) -> bool:
        return bool(self.fields) and all(field.is_hidden for field in self.fields)


class Sum(NamedTuple):
    term: Expression
    limit: Expression
    is_guess: bool


class Repeat(NamedTuple):
    name: str
    rows: Expression
    kinds: tuple["Block", ...]
    rules: Rules = {}
    vertices: Range | None = None  # if the first two fields of each row are an edge
    sums: tuple[Sum, ...] = ()
    sentinel: tuple[str, ...] = ()  # the line that ends the rows, if the input has no count

    @property
    def columns(self) -> list[Field]:
        """The single tokens that every row has."""
        fields = fields_of(self.kinds[0]) if len(self.kinds) == 1 else []
        return [field for field in fields if not field.length and not field.is_hidden]

    def vertex_count(self, names: Names) -> int:
        assert self.vertices
        low, high = self.vertices.bounds(names)
        return high - low + 1

    def kind_of(self, row: Values) -> "Block":
        kind: int = row.get(KIND, 0)
        return self.kinds[kind]


Part = Line | Repeat
Block = tuple[Part, ...]


class Spec(NamedTuple):
    text: str
    block: Block
    counts: frozenset[str]  # the names on which the number of tokens or of letters depends
    sizes: frozenset[str]  # the counts, and the numbers that bound others, such as a board's side
    has_guesses: bool

    @property
    def has_guessed_limits(self) -> bool:
        domains = (field.domain for field in all_fields(self.block))
        return any(isinstance(domain, Range) and domain.is_guess for domain in domains)

    def free_columns(self, repeat: Repeat) -> list[Field]:
        """The columns that are independent of the other fields in their row."""
        if repeat.sentinel or "distinct" in repeat.rules:
            return []
        inner = all_fields(repeat.kinds[0])
        own = {field.name for field in inner}
        used = self.sizes.union(*(field.names for field in inner))
        return [
            field for field in repeat.columns if not field.names & own and field.name not in used
        ]

    def is_of_tests(self, repeat: Repeat) -> bool:
        """Whether each row is a whole test, with a size of its own."""
        body = [part for part in repeat.kinds[0] if not (isinstance(part, Line) and part.is_hidden)]
        has_size = any(field.name in self.counts for field in fields_of(repeat.kinds[0]))
        return bool(repeat.sums) or (repeat in self.block and len(body) > 1 and has_size)


def fixed_word(name: str, word: str, is_guess: bool = False) -> Field:
    return Field(name, Words((word,), is_guess))


def with_node(block: Block, new: Field | Repeat) -> Block:
    """The tree with `new` in place of each field or repeat that has its name."""
    parts: list[Part] = []
    for part in block:
        if isinstance(part, Line) and isinstance(new, Field):
            parts.append(Line(tuple(new if old.name == new.name else old for old in part.fields)))
        elif isinstance(part, Line):
            parts.append(part)
        elif isinstance(new, Repeat) and part.name == new.name:
            parts.append(new)
        else:
            parts.append(part._replace(kinds=tuple(with_node(kind, new) for kind in part.kinds)))
    return tuple(parts)


def fields_of(block: Block) -> list[Field]:
    fields: list[Field] = []
    for part in block:
        if isinstance(part, Line):
            fields += part.fields
    return fields


def repeats_of(block: Block) -> list[Repeat]:
    return [part for part in block if isinstance(part, Repeat)]


def all_blocks(block: Block) -> Iterator[Block]:
    yield block
    for repeat in repeats_of(block):
        for kind in repeat.kinds:
            yield from all_blocks(kind)


def all_fields(block: Block) -> list[Field]:
    return [field for inner in all_blocks(block) for field in fields_of(inner)]


def all_repeats(block: Block) -> list[Repeat]:
    return [repeat for inner in all_blocks(block) for repeat in repeats_of(inner)]


def as_input(block: Block, values: Values) -> bytes:
    return "".join(f"{line}\n" for line in lines_of(block, values)).encode()


def lines_of(block: Block, values: Values) -> Iterator[str]:
    for part in block:
        if isinstance(part, Repeat):
            for row in values[part.name]:
                yield from lines_of(part.kind_of(row), row)
        elif not part.is_hidden:
            shown = [field for field in part.fields if not field.is_hidden]
            texts = [_written(field, values[field.name]) for field in shown]
            yield " ".join(filter(None, texts))


def _written(field: Field, value: Any) -> str:
    domain = field.domain
    write = domain.written if isinstance(domain, Range) and domain.places else str
    return " ".join(map(write, value)) if field.length else write(value)
