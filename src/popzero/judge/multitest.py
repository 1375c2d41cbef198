"""Finding the test that failed, in an input that holds several and starts with their number."""

import itertools
from collections.abc import Sequence

from popzero.core.model import CaseFiles

_LARGEST = 4 << 20


def failed_test(case: CaseFiles, line: int) -> tuple[int, int, bytes] | None:
    """Which test the answer's `line` belongs to, of how many, and its input. None if in doubt."""
    if not case.answer or max(case.input.stat().st_size, case.answer.stat().st_size) > _LARGEST:
        return None
    first, *lines = case.input.read_bytes().rstrip().splitlines() or [b""]
    total = int(first) if first.strip().isdigit() and len(first) < 9 else 0
    answered = len(case.answer.read_bytes().rstrip().splitlines())
    if not 2 <= total <= min(answered, len(lines)) or answered % total or line > answered:
        return None
    index = (line - 1) // (answered // total)
    # A test has a fixed number of lines, and perhaps as many more as a number on its first line.
    shapes = itertools.product(range(6), (None, 0, 1, 2))
    splits = (_starts(lines, total, fixed, column) for fixed, column in shapes)
    found = {(starts[index], starts[index + 1]) for starts in splits if starts}
    if len(found) != 1:
        return None
    return index + 1, total, b"\n".join(lines[slice(*found.pop())])[:4096]


def _starts(lines: Sequence[bytes], total: int, fixed: int, column: int | None) -> list[int]:
    """Where each test starts, and where the last ends. Empty if the input has another shape."""
    starts = [0]
    for _ in range(total):
        if starts[-1] >= len(lines):
            return []
        count = b"0" if column is None else b"".join(lines[starts[-1]].split()[column : column + 1])
        if not count.isdigit() or len(count) > 8:
            return []
        starts.append(starts[-1] + fixed + int(count))
    return starts if starts[-1] == len(lines) else []
