"""The loose tree, which reads any input as lines of tokens, and hints at what counts what in it."""

from popzero.spec.edits import Path
from popzero.spec.expression import constant, variable
from popzero.spec.grammar import UNSTATED, Field, Line, Range, Repeat, Spec, Values

HEIGHT, _WIDTH, _LINES, _TOKENS = "height", "width", "lines", "tokens"
FIRST_TOKEN: Path = (_LINES, 0, _TOKENS, 0)
_MOST_COUNTERS = 4


def _loose_spec() -> Spec:
    any_count = Range(constant(1), constant(10**9))
    height, width = (Field(name, any_count, is_hidden=True) for name in (HEIGHT, _WIDTH))
    line = Line((width, Field(_TOKENS, UNSTATED, variable(_WIDTH))))
    block = Line((height,)), Repeat(_LINES, variable(HEIGHT), ((line,),))
    counts = frozenset([HEIGHT, _WIDTH])
    return Spec("", block, counts, counts, has_guesses=True)


SPEC = _loose_spec()


def likely_counters(values: Values, path: Path, span: range) -> list[Path]:
    """Numbers that may count a span of the tokens of the line at `path`, or else of the lines."""
    lines = values[_LINES]
    row = int(path[1]) if path else span.start

    def may_count(above: int, number: int) -> bool:
        if path:  # a list of parents, or of gaps, is one shorter than its count
            return bool(abs(number - lines[row][_WIDTH]) <= 1)
        reaches = above == 0 or above + number + 1 >= span[-1]
        return above < row and reaches and len(span) <= number <= len(lines) - above

    counters: list[Path] = []
    for above in (0, *range(row, 0, -1)):
        for column, token in enumerate(lines[above][_TOKENS][:_MOST_COUNTERS]):
            if isinstance(token, int) and may_count(above, token):
                counters.append((_LINES, above, _TOKENS, column))
        if len(counters) >= _MOST_COUNTERS:
            break
    return counters


def likely_tests(values: Values, row: int) -> list[range]:
    """The lines of a test that may start at this row, if the first line may count tests."""
    lines = values[_LINES]
    tests, *others = lines[0][_TOKENS]
    if others or not isinstance(tests, int) or not 2 < 2 * tests < len(lines):
        return []
    sizes = [token for token in lines[row][_TOKENS][:3] if isinstance(token, int)]
    heights = {2, 3, 4, 5}
    for size in (*sizes, sum(sizes)):
        heights |= {size, size + 1, size + 2}
    return [
        range(row, row + height) for height in sorted(heights) if 2 <= height <= len(lines) - row
    ]
