"""Another way to see the samples, in which a line of words is one token of free text."""

from collections.abc import Sequence

from popzero.spec.guess.fit import Sample, Tokens
from popzero.spec.read import DECIMAL

TEXT_COST = 4.0  # so that words stay tokens wherever a count or a fixed width explains them


def with_text(samples: Sequence[Sample]) -> list[Sample]:
    """Empty unless lines of words differ in length, as sentences do."""
    widths = {len(line) for sample in samples for line in sample.lines if _is_text(line)}
    if len(widths) < 2:
        return []
    joined = []
    for sample in samples:
        lines = [[" ".join(line)] if _is_text(line) else line for line in sample.lines]
        joined.append(sample._replace(lines=lines))
    return joined


def _is_text(line: Tokens) -> bool:
    """A sentence may hold a number, but a command such as `add 5` is not one."""
    numbers = sum(bool(DECIMAL.fullmatch(token)) for token in line)
    return 4 * numbers < len(line) and not DECIMAL.fullmatch(line[0])
