"""The loose tree, which reads any input as lines of tokens, and hints at what counts what in it."""

from popzero.spec.edits import Path
from popzero.spec.expression import constant, variable
from popzero.spec.grammar import UNSTATED, Field, Line, Range, Repeat, Spec, Values

HEIGHT, WIDTH, LINES, TOKENS = "height", "width", "lines", "tokens"
FIRST_TOKEN: Path = (LINES, 0, TOKENS, 0)
ANY_COUNT = Range(constant(1), constant(10**9))
_MOST_COUNTERS = 4


def _loose_spec() -> Spec:
    height, width = (Field(name, ANY_COUNT, is_hidden=True) for name in (HEIGHT, WIDTH))
    line = Line((width, Field(TOKENS, UNSTATED, variable(WIDTH))))
    block = Line((height,)), Repeat(LINES, variable(HEIGHT), ((line,),))
    counts = frozenset([HEIGHT, WIDTH])
    return Spec("", block, counts, counts, has_guesses=True)


SPEC = _loose_spec()


def likely_counters(values: Values, path: Path, span: range) -> list[Path]:
    """Numbers that may count a span of the tokens of the line at `path`, or else of the lines."""
    lines = values[LINES]
    row = int(path[1]) if path else span.start

    def may_count(above: int, number: int) -> bool:
        if path:  # a list of parents, or of gaps, is one shorter than its count
            return bool(abs(number - lines[row][WIDTH]) <= 1)
        reaches = above == 0 or above + number + 1 >= span[-1]
        return above < row and reaches and len(span) <= number <= len(lines) - above

    counters: list[Path] = []
    for above in (0, *range(row, 0, -1)):
        for column, token in enumerate(lines[above][TOKENS][:_MOST_COUNTERS]):
            if isinstance(token, int) and may_count(above, token):
                counters.append((LINES, above, TOKENS, column))
        if len(counters) >= _MOST_COUNTERS:
            break
    return counters


def likely_tests(values: Values, row: int) -> list[range]:
    """The lines of a test that may start at this row, if the first line may count tests."""
    lines = values[LINES]
    tests, *others = lines[0][TOKENS]
    if others or not isinstance(tests, int) or not 2 < 2 * tests < len(lines):
        return []
    sizes = [token for token in lines[row][TOKENS][:3] if isinstance(token, int)]
    heights = {2, 3, 4, 5}
    for size in (*sizes, sum(sizes)):
        heights |= {size, size + 1, size + 2}
    return [
        range(row, row + height) for height in sorted(heights) if 2 <= height <= len(lines) - row
    ]
