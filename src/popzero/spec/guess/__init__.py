"""Guessing a spec from sample inputs: first the format, and then its ranges and rules."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from popzero.core.errors import UserError
from popzero.spec.generate import generate
from popzero.spec.guess.columns import Piece
from popzero.spec.guess.describe import describe
from popzero.spec.guess.formats import Sample
from popzero.spec.guess.search import find_formats
from popzero.spec.parse import parse_spec
from popzero.spec.read import misfit_of, split_lines

_MOST_GUESSES = 4
_CLOSE = 0.6  # another guess within this cost of the best is shown to the user
_MOST_SAMPLES, _MOST_LINES, _MOST_TOKENS = 12, 600, 6000  # but the smallest input is always used


class Loosened(NamedTuple):
    """A guess without one pattern that the samples may show by chance."""

    spec: str
    needs: str  # what it allows that no sample has


class Guess(NamedTuple):
    spec: str
    loosened: tuple[Loosened, ...]
    is_close: bool  # it explains the samples almost as well as the best guess

    @property
    def fixed_rules(self) -> list[str]:
        """Those that the samples show so clearly that no looser spec drops them."""
        specs = self.spec, *(one.spec for one in self.loosened)
        rules = "sorted", "distinct", "perm"
        return [rule for rule in rules if all(f" {rule}?" in spec for spec in specs)]


def guess_specs(inputs: Iterable[bytes]) -> list[Guess]:
    """The guesses, best first. Empty if none fits."""
    used = _smallest(inputs)
    samples = [sample for sample in map(_sample, used) if sample.lines]
    formats = find_formats(samples) if samples else []
    guesses: dict[str, Guess] = {}
    for cost, parts in formats[: 2 * _MOST_GUESSES]:
        pieces = describe(parts, samples)
        spec = "".join(piece.text for piece in pieces)
        if _works(spec) and not any(
            misfit_of(parse_spec(spec), one) for one in used if one.strip()
        ):
            guesses.setdefault(
                spec, Guess(spec, _loosened(pieces), cost < formats[0].cost + _CLOSE)
            )
        if len(guesses) == _MOST_GUESSES:
            break
    return list(guesses.values())


def _smallest(inputs: Iterable[bytes]) -> list[bytes]:
    used: list[bytes] = []
    for input in sorted(set(inputs), key=lambda input: (len(input), input))[:_MOST_SAMPLES]:
        together = b"".join([*used, input])
        if used and (together.count(b"\n") > _MOST_LINES or len(together.split()) > _MOST_TOKENS):
            break
        used.append(input)
    return used


def _sample(input: bytes) -> Sample:
    lines, after_blank = [], set()
    for tokens in split_lines(input):
        if tokens:
            lines.append(tokens)
        else:
            after_blank.add(len(lines))
    return Sample(lines, frozenset(after_blank))


def _loosened(pieces: Sequence[Piece]) -> tuple[Loosened, ...]:
    texts = [piece.text for piece in pieces]
    found = (
        Loosened("".join([*texts[:at], piece.loose, *texts[at + 1 :]]), piece.needs)
        for at, piece in enumerate(pieces)
        if piece.loose is not None
    )
    return tuple(one for one in found if _works(one.spec))


def _works(spec: str) -> bool:
    try:
        generate(parse_spec(spec), 1, 3)
    except UserError:
        return False
    return True
