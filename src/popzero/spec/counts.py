"""Which names of a tree say how large its input is."""

from collections.abc import Iterator

from popzero.spec.grammar import Block, Field, Letters, Range, all_fields, all_repeats, fields_of


def counts_and_sizes(block: Block) -> tuple[frozenset[str], frozenset[str]]:
    """As a Spec has them. A row's number is neither, because it is not chosen."""
    counts = frozenset(_counts(block)) & {field.name for field in all_fields(block)}
    return counts, counts | frozenset(_bounding_names(block)) or _first_number(block)


def _counts(block: Block) -> Iterator[str]:
    for field in all_fields(block):
        if field.length:
            yield from field.length.names
        if isinstance(field.domain, Letters):
            yield from field.domain.names
    for repeat in all_repeats(block):
        yield from repeat.rows.names
        if repeat.vertices:
            yield from repeat.vertices.names
        for total in repeat.sums:
            yield from total.term.names


def _bounding_names(block: Block) -> list[str]:
    """The top-level numbers that have fixed bounds and are an upper bound of another number."""
    bounding: set[str] = set()
    for field in all_fields(block):
        if isinstance(field.domain, Range):
            bounding |= field.domain.high.names
    return [field.name for field in fields_of(block) if field.name in bounding and _is_fixed(field)]


def _is_fixed(field: Field) -> bool:
    return not field.domain.names and not (field.length and field.length.names)


def _first_number(block: Block) -> frozenset[str]:
    return frozenset([field.name for field in fields_of(block) if field.is_whole_number][:1])
