"""Moving numbers towards zero."""

from collections import defaultdict
from math import isqrt

from popzero.shrink.draft import Draft, Place, numbers_in, rewritten


def lower_together(draft: Draft) -> None:
    """A failure often rests on how numbers compare, so that no one of them can move alone."""
    for rows in (range(1, len(draft.lines)), *([row] for row in range(len(draft.lines)))):
        found = dict(numbers_in(draft.lines, rows))
        ranks = {value: rank for rank, value in enumerate(sorted(set(found.values())))}
        draft.offer(
            rewritten(
                draft.lines, {place: ranks[value] * step + first for place, value in found.items()}
            )
            for step in (0, 1)
            for first in (0, 1)
        )
    places_of: dict[int, list[Place]] = defaultdict(list)
    for place, value in numbers_in(draft.lines, range(1, len(draft.lines))):
        places_of[value].append(place)
    for value, places in places_of.items():
        if len(places) > 1:
            _lower(draft, places, value)


def lower_singly(draft: Draft) -> None:
    for place, value in list(numbers_in(draft.lines, range(len(draft.lines)))):
        _lower(draft, [place], value)


def _lower(draft: Draft, places: list[Place], value: int) -> None:
    def offer(smaller: int) -> bool:
        return draft.offer([rewritten(draft.lines, dict.fromkeys(places, smaller))])

    if any(
        offer(small) for small in (0, 1, -1, 2) if abs(small) < abs(value) and small * value >= 0
    ):
        return
    if value < 0 and offer(-value):
        value = -value
    sign = -1 if value < 0 else 1
    passes, fails = 2, abs(value)
    while fails - passes > 1:
        # Far apart, halve the number of digits: a threshold is seldom near the top.
        middle = isqrt(passes * fails) if fails > 4 * passes else (passes + fails) // 2
        if offer(sign * middle):
            fails = middle
        else:
            passes = middle
