"""What all the samples have in common, and which of those patterns an input breaks.

With no validator, that is the only sign of whether the problem allows the input.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.core.errors import UserError
from popzero.spec.expression import constant
from popzero.spec.generate import generate
from popzero.spec.grammar import Range, Spec, all_fields, with_node
from popzero.spec.guess import Guess, Loosened
from popzero.spec.mutate import extremes_of
from popzero.spec.notation import notation_of
from popzero.spec.parse import parse_spec
from popzero.spec.read import Strictness, misfit_of

LARGE_VALUES = "values as large as 1e9"
_LARGE, _SMALL_SET = 10**9, 4


class Departure(NamedTuple):
    """How an input differs from every sample."""

    looser: Loosened | None = None  # the spec that it fits, if it does not fit the guess
    smaller: tuple[str, ...] = ()  # the sizes that are less than in any sample

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        """The lower, the likelier it is that the problem allows the input."""
        looser = self.looser
        return bool(looser and looser.is_likely_real), bool(looser), bool(self.smaller)

    @property
    def needs(self) -> list[str]:
        return [*([self.looser.needs] if self.looser else []), *self.smaller]


class Patterns:
    def __init__(self, guess: Guess, samples: Sequence[bytes], may_overflow: bool) -> None:
        self.spec = parse_spec(guess.spec)
        self.loosened = list(guess.loosened)
        if may_overflow:
            self.loosened += _with_large_values(self.spec)
        self._least_sizes: dict[str, int] = {}
        for sample in samples:
            for name, least in self._sizes_in(sample):
                self._least_sizes[name] = min(least, self._least_sizes.get(name, least))

    def departure_of(self, input: bytes, looser: Loosened | None = None) -> Departure | None:
        """None if it fits neither the guess nor the looser spec."""
        if not misfit_of(self.spec, input, Strictness.ALL):
            looser = None
        elif not looser or misfit_of(parse_spec(looser.spec), input, Strictness.ALL):
            return None
        smaller = []
        for name, least in self._sizes_in(input):
            if least < self._least_sizes.get(name, least):
                smaller.append(f"{name} below {self._least_sizes[name]}")
        return Departure(looser, tuple(smaller))

    def _sizes_in(self, input: bytes) -> Iterator[tuple[str, int]]:
        """A problem that has several tests in one input nearly always allows just one."""
        for name, (least, _) in extremes_of(input, self.spec).items():
            if name in self.spec.sizes and name != "t" and not name.startswith("#"):
                yield name, least


def _with_large_values(spec: Spec) -> list[Loosened]:
    """Samples are small so that people can check them, but most limits are near 1e9."""
    block = spec.block
    for field in all_fields(block):
        domain = field.domain
        if not isinstance(domain, Range) or domain.places or domain.high.names:
            continue
        if field.name not in spec.counts and _SMALL_SET < domain.high.value({}) < _LARGE:
            large = domain._replace(high=constant(_LARGE, "1e9"))
            block = with_node(block, field._replace(domain=large))
    try:
        text = notation_of(block)
        generate(parse_spec(text), 1, 3)
    except UserError:
        return []
    return [] if block == spec.block else [Loosened(text, LARGE_VALUES)]
