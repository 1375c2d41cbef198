"""The shapes of worst cases, and the arrays, strings and grids that have them."""

import itertools
from collections.abc import Collection, Iterator
from operator import itemgetter
from random import Random

from popzero.core.errors import UserError, suggest
from popzero.spec import collisions, graphs
from popzero.spec.expression import Impossible
from popzero.spec.grammar import (
    Letters,
    Range,
    Repeat,
    Spec,
    Values,
    all_fields,
    all_repeats,
    fields_of,
)

SHAPES = {
    "many_tests": "as many tests as there may be",
    "random": "random values",
    "largest_tests": "as many tests of the largest size as their sum allows",
    "sorted": "sorted values",
    "reversed": "values sorted in reverse",
    "largest": "every value at its largest",
    "smallest": "every value at its smallest",
    "equal": "equal values",
    "dict_collisions": "keys that collide in Python's dict",
    "set_collisions": "keys that collide in Python's set",
    "unordered_map_collisions": "keys that collide in g++'s unordered_map",
    "path": "a path",
    "star": "a star",
    "caterpillar": "a caterpillar: a path with a leaf on each vertex",
    "binary": "a binary tree",
    "sparse": "a graph with few edges",
    "dense": "a graph with few vertices and many edges",
    "one_letter": "a string of one letter",
    "periodic": "a periodic string",
    "empty": "a grid of open cells",
    "snake": "a grid with one winding corridor",
    "full_ranges": "queries on the whole range",
}
# These two keep counts random, and are for finding wrong answers.
SMALL_VALUES, WIDE_VALUES = "small_values", "wide_values"
ARRAY_SHAPES = ("equal", "sorted", "reversed")
_COLLISIONS = {
    "dict_collisions": collisions.for_dict,
    "set_collisions": collisions.for_set,
    "unordered_map_collisions": collisions.for_unordered_map,
}


def shapes_of(spec: Spec) -> list[str]:
    """The shapes that make a difference to this spec."""
    found = {"random", *_fitting_shapes(spec)}
    return [shape for shape in SHAPES if shape in found]


def require_shape(spec: Spec, shape: str) -> str:
    if shape not in ("", SMALL_VALUES, WIDE_VALUES, *shapes_of(spec)):
        raise UserError(f"the spec has no shape '{shape}'; {suggest(shape, shapes_of(spec))}")
    return shape


def _fitting_shapes(spec: Spec) -> Iterator[str]:
    ends, columns, grids = set(), set(), set()
    for repeat in all_repeats(spec.block):
        if repeat.vertices:
            ends |= {field.name for field in repeat.columns[:2]}
            yield from graphs.TREE_SHAPES
            if "tree" not in repeat.rules:
                yield from ("sparse", "dense")
        if spec.is_of_tests(repeat):
            yield "many_tests"
            if repeat.sums:
                yield "largest_tests"
            continue
        columns |= {field.name for field in spec.free_columns(repeat)}
        if _may_be_arranged(repeat):
            yield from ("sorted", "reversed")
            if "distinct" not in repeat.rules:
                yield "equal"
        for fields in map(fields_of, repeat.kinds):
            own = {field.name for field in fields}
            strings = (field for field in repeat.columns if not field.is_text)
            grids |= {field.name for field in strings if not field.names & own}
            ranges = (field.domain for field in fields if isinstance(field.domain, Range))
            if any(domain.names & own for domain in ranges):
                yield "full_ranges"
    for field in all_fields(spec.block):
        if isinstance(field.domain, Letters):
            is_grid = field.name in grids and field.domain.length.text != "1"
            yield from ("empty", "snake") if is_grid else ("one_letter", "periodic")
        elif "parents" in field.rules:
            yield from graphs.TREE_SHAPES
        elif "perm" in field.rules:
            yield from ("sorted", "reversed")
        elif isinstance(field.domain, Range) and field.name not in ends | spec.sizes:
            yield from ("largest", "smallest")
            if field.length or field.name in columns:
                yield from ARRAY_SHAPES
                if not field.domain.places:
                    yield from _COLLISIONS


def numbers(
    count: int, low: int, high: int, rules: Collection[str], shape: str, random: Random
) -> list[int]:
    """An array in the given shape, as far as its rules allow that."""
    is_distinct = "distinct" in rules or "perm" in rules
    if high - low + 1 < (count if is_distinct or "parents" in rules else min(count, 1)):
        raise Impossible(f"{low}..{high} has too few numbers for {count} values")
    if "parents" in rules:
        return [low + parent for parent in graphs.parents(count + 1, shape, random)]
    high = low + count - 1 if "perm" in rules else high
    if not count:
        return []
    if shape in _COLLISIONS and "perm" not in rules:
        values = _COLLISIONS[shape](count, low, high)
        if is_distinct:
            keys = dict.fromkeys(values)
            others = (number for number in itertools.count(low) if number not in keys)
            values = [*keys, *itertools.islice(others, count - len(keys))]
    elif shape in ("largest", "smallest", "equal"):
        span = count if is_distinct else 1
        last = high - span + 1
        start = {"largest": last, "smallest": low}.get(shape, random.randint(low, last))
        values = list(range(start, start + count)) if is_distinct else [start] * count
    elif is_distinct:
        values = [low + step for step in graphs.distinct_numbers(high - low + 1, count, random)]
    elif high - low < 2**40:  # this is quicker, but a float has too few bits for wider ranges
        values = random.choices(range(low, high + 1), k=count)
    else:
        values = [random.randint(low, high) for _ in range(count)]
    if "sorted" in rules or shape in ("sorted", "reversed"):
        values.sort(reverse="sorted" not in rules and shape == "reversed")
    return values


def arranged(repeat: Repeat, rows: list[Values], shape: str) -> list[Values]:
    """Rows such as intervals are sorted by their first number, or are all made the same."""
    if not _may_be_arranged(repeat):
        return rows
    if shape in ("sorted", "reversed"):
        return sorted(rows, key=itemgetter(repeat.columns[0].name), reverse=shape == "reversed")
    if shape == "equal" and "distinct" not in repeat.rules:
        return [dict(rows[0]) for _ in rows]
    return rows


def _may_be_arranged(repeat: Repeat) -> bool:
    columns = repeat.columns
    has_rules = repeat.vertices or repeat.is_numbered or any(field.rules for field in columns)
    return bool(columns) and isinstance(columns[0].domain, Range) and not has_rules


def string(length: int, alphabet: str, shape: str, random: Random) -> str:
    if shape in ("one_letter", "empty"):
        return alphabet[0] * length
    if shape == "periodic":
        return (alphabet[:2] * length)[:length]
    return "".join(random.choices(alphabet, k=length))


def snake(widths: list[int], alphabet: str) -> list[str]:
    """Every second row is a wall with one gap. The gaps alternate between right and left."""
    free, wall = alphabet[0], alphabet[:2][-1]
    rows = []
    for index, width in enumerate(widths):
        row = (free + wall * width)[:width] if index % 2 else free * width
        rows.append(row[::-1] if index % 4 == 1 else row)
    return rows


def with_letters_once(strings: list[str], letters: str, random: Random | None) -> list[str]:
    """With no `random`, the first two letters are as far apart as they can be."""
    cells = list("".join(strings))
    if len(cells) < len(letters):
        raise Impossible(f"there is no room for each of {' '.join(letters)}")
    apart = [0, len(cells) - 1, *range(1, len(letters) - 1)]
    places = random.sample(range(len(cells)), len(letters)) if random else apart
    for place, letter in zip(places, letters, strict=False):
        cells[place] = letter
    ends = itertools.accumulate(map(len, strings), initial=0)
    return ["".join(cells[start:end]) for start, end in itertools.pairwise(ends)]
