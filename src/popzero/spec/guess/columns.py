"""What the samples show about the tokens of one field: their kind, range, letters and order."""

import itertools
import math
import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec.guess.formats import Numbers, as_number
from popzero.spec.read import DECIMAL

Column = Sequence[tuple[str, Numbers]]  # each token, with the numbers that came before it
_SURE_BITS = 6  # a pattern is doubtful if it appears by chance more than 1 time in 2**6
_FEW_WORDS = 6


class Piece(NamedTuple):
    """A part of a guessed spec. If the samples may show it by chance, it has a looser form."""

    text: str
    loose: str | None = None
    needs: str = ""  # what only the looser form allows


def length_position(column: Column) -> int | None:
    """Which earlier number is the length of each string, if one is."""
    lengths = {len(token) for token, _ in column}
    are_numbers = all(DECIMAL.fullmatch(token) for token, _ in column)
    are_bits = all(not token.strip("01") for token, _ in column)
    if not column or max(lengths) < 2:
        return None
    if are_numbers and not (len(lengths) > 2 or max(lengths) >= (3 if are_bits else 5)):
        return None
    positions = range(len(column[0][1]))
    fitting = [at for at in positions if all(len(token) == own[at] for token, own in column)]
    return fitting[-1] if fitting else None  # in `h w`, it is w


def kind_of(column: Column) -> type:
    tokens = [token for token, _ in column]
    is_long_binary = all(not one.strip("01") for one in tokens) and any(
        len(one) > 3 and one.count("1") > 1 for one in tokens
    )
    if length_position(column) is not None or is_long_binary:
        return str
    if all(as_number(token) is not None for token in tokens):
        return int
    is_decimal = all(re.fullmatch(r"-?(0|[1-9]\d{0,30})(\.\d{1,30})?", token) for token in tokens)
    return float if is_decimal and any("." in token for token in tokens) else str


def decimals(tokens: Sequence[str]) -> Piece:
    places = max(len(token.partition(".")[2]) for token in tokens)
    values = [*map(float, tokens)]
    high = math.ceil(max(map(abs, values)))
    low = -high if min(values) < 0 else 10**-places if min(values) else 0
    return Piece(f"{low:.{places}f}..{high:.{places}f}?")


def words_or_none(tokens: Sequence[str]) -> Piece | None:
    """A list of allowed words, if a few words repeat or all have a pattern such as 12:30."""
    words = sorted(set(tokens))
    is_few = (
        len(words) <= _FEW_WORDS and 2 * len(words) <= len(tokens) and all(map(str.isalpha, words))
    )
    has_pattern = all(re.search(r"\d[^\w?]+\d", word) for word in words)
    if not ((is_few and max(map(len, words)) > 1) or has_pattern) or re.search(
        r"[\"']", "".join(words)
    ):
        return None
    shown = (word if re.fullmatch(r"[^,|{}]+", word) else f'"{word}"' for word in words[:20])
    return Piece(f"{{{','.join(shown)}}}?")


def alphabet(tokens: Sequence[str]) -> Piece:
    """If few letters are seen, allow only those. If many are seen, allow the whole alphabet."""
    letters = {letter for token in tokens for letter in token if letter.isprintable()} or {"a"}
    shown = ""
    for run, fewest in (
        (string.ascii_lowercase, 5),
        (string.ascii_uppercase, 8),
        (string.digits, 5),
    ):
        if len(letters.intersection(run)) >= fewest:
            shown += f"{run[0]}-{run[-1]}"
            letters -= set(run)
    shown += "".join(re.sub(r"[\\\]\-^]", r"\\\g<0>", letter) for letter in sorted(letters))
    if shown in ("a", "ab", "abc") and sum(map(len, tokens)) < 12:
        return Piece(f"[{shown}]?", "[a-z]?", "other letters")
    return Piece(f"[{shown}]?")


def letters_once(grids: Sequence[Sequence[str]]) -> str:
    """The marks of a grid, such as its start and its goal."""
    texts = ["".join(grid) for grid in grids]
    letters = sorted(set("".join(texts)))
    once = [one for one in letters if all(text.count(one) == 1 for text in texts)]
    is_plain = len(once) < len(letters) <= 7 and max(map(len, texts)) >= 6
    marks = [one for one in once if one.isalnum() or one in "@*$"]
    return " ".join(marks) if is_plain and len(marks) <= 4 else ""


def order_rules(name: str, groups: Sequence[Sequence[int]]) -> Iterator[Piece]:
    """`sorted` and `distinct`, where every group has them."""
    if max(map(len, groups), default=0) < 3:
        return
    if all(a <= b for group in groups for a, b in itertools.pairwise(group)):
        # People write 1 2 3 4 whether or not the order is promised.
        telling = [
            one for one in groups if one and list(one) != [*range(one[0], one[0] + len(one))]
        ]
        bits = sum(math.log2(math.factorial(min(len(set(one)), 20))) for one in telling)
        yield _rule("sorted", bits, f"values of {name} that are not sorted")
    if all(len(set(group)) == len(group) for group in groups):
        bits = sum(_bits_of_distinct(len(one), max(one) - min(one) + 1) for one in groups if one)
        yield _rule("distinct", bits / 2, f"equal values in {name}")


def permutation_start(groups: Sequence[Sequence[int]]) -> int | None:
    for start in (1, 0) if max(map(len, groups), default=0) >= 3 else ():
        if all(sorted(group) == [*range(start, start + len(group))] for group in groups):
            return start
    return None


def permutation_rule(name: str, groups: Sequence[Sequence[int]]) -> Piece:
    shuffled = [group for group in groups if list(group) != sorted(group)]
    bits = sum(_bits_of_distinct(len(group), len(group)) for group in shuffled)
    return _rule("perm", 2 * bits, f"equal values in {name}")


def _bits_of_distinct(count: int, choices: int) -> float:
    return -sum(math.log2(1 - taken / choices) for taken in range(min(count, 200)))


def _rule(rule: str, bits: float, needs: str) -> Piece:
    return Piece(f" {rule}?") if bits >= _SURE_BITS else Piece(f" {rule}?", "", needs)
