"""Making a failing input smaller, knowing nothing of its format.

The passes guess: that a number counts the lines below it, say. The caller's test asks the
problem's validator, so a wrong guess costs one run and never gives an invalid input.
"""

from collections.abc import Callable

from popzero.shrink import columns, labels, numbers, rows
from popzero.shrink.draft import Draft

_PASSES = (
    rows.drop_lines,
    rows.drop_tests,
    columns.drop_tokens,
    columns.drop_characters,
    labels.renumber,
    labels.contract_edges,
    numbers.lower_together,
    numbers.lower_singly,
)


def shrink(text: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """Edit until no edit helps. Each text that `still_fails` accepts is the smallest so far."""
    draft, before = Draft(text, still_fails), None
    while draft.text != before:
        before = draft.text
        for reduce in _PASSES:
            reduce(draft)
    return draft.text
