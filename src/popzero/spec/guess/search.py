"""Finding the formats that fit all the samples, the cheapest first.

This is a best-first search. A step adds one part, which must fit the next lines of every sample.
Rows of several lines are built on the first row of each sample, and then tried on the others.
"""

import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from popzero.spec.expression import Expression, constant
from popzero.spec.grammar import Block, Line, Part, Repeat
from popzero.spec.guess.costs import MOST_SAVED, cost_of, cost_of_evidence
from popzero.spec.guess.counts import OPEN, cost_of_count, counts_from, row_lengths, value_of
from popzero.spec.guess.fit import (
    Cursor,
    Evidence,
    Sample,
    advance,
    evidence_for,
    has_open_array,
    line_of,
    tagged_line,
)
from popzero.spec.read import as_number

_MOST_STEPS = 50_000  # about half a second; a deadline would make guesses differ between runs
RIVAL_MARGIN = 2.0  # a format that costs this much more than the best is dropped
_MOST_COST = 36.0
_MOST_WAYS, _MOST_WAYS_IN_ROWS = 6, 200
_AROUND_ARRAY = ((1, 0), (2, 0), (3, 0), (1, 1), (0, 1), (2, 1))  # single tokens before and after
_MOST_KINDS, _FEWEST_IN_TRIANGLE = 6, 3
_RARE_COUNT = 3.5  # a count that costs this or more is tried only where all samples can check it

Counts = Sequence[Expression]


class Format(NamedTuple):
    cost: float
    block: Block


class _State(NamedTuple):
    block: Block
    cursors: tuple[Cursor, ...]
    cost_of_block: float = 0.0
    rows: Repeat | None = None  # unfinished rows of several lines; `inner` reads the first row
    inner: tuple[Cursor, ...] = ()

    @property
    def cost(self) -> float:
        return self.cost_of_block + (cost_of(self.rows) if self.rows else 0)

    def followed_by(self, part: Part, cursors: tuple[Cursor, ...]) -> "_State":
        return _State((*self.block, part), cursors, self.cost_of_block + cost_of(part))


def find_formats(samples: Sequence[Sample], most_steps: int = _MOST_STEPS) -> list[Format]:
    """The best format, and then those that are almost as good."""
    search, order = _Search(samples), itertools.count()
    queue = [(0.0, 0, _State((), tuple(map(Cursor, samples))))]
    found: list[Format] = []
    limit = _MOST_COST
    while queue and queue[0][0] - MOST_SAVED < limit and search.steps < most_steps:
        _, _, before = heapq.heappop(queue)
        if not search.is_worth_it(before):
            continue
        for state in search.after(before):
            if state.rows or any(cursor.left for cursor in state.cursors):
                heapq.heappush(queue, (state.cost + _least_to_finish(state), next(order), state))
            elif state.cost - MOST_SAVED < limit:
                search.steps += sum(len(sample.lines) for sample in samples)
                evidence = evidence_for(state.block, samples)
                cost = state.cost + cost_of_evidence(state.block, evidence)
                found.append(Format(cost, state.block))
                limit = min(limit, cost + RIVAL_MARGIN)
    found.sort(key=lambda format: format.cost)
    return [format for format in found if format.cost <= limit]


class _Search:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._largest = 2 + max(sum(map(len, sample.lines)) for sample in samples)
        self._visits: Counter[tuple[int, ...]] = Counter()
        self.steps = 0

    def is_worth_it(self, state: _State) -> bool:
        """Only the few cheapest ways to reach the same lines are followed."""
        lines = tuple(cursor.line for cursor in (*state.cursors, *state.inner))
        self._visits[lines] += 1
        return self._visits[lines] <= (_MOST_WAYS_IN_ROWS if state.rows else _MOST_WAYS)

    def after(self, state: _State) -> Iterator[_State]:
        if state.rows:
            yield from self._extend_rows(state, state.rows)
            return
        counts = self._counts(state.cursors)
        for part in (*self._parts(state.cursors, counts), *self._open_rows(state.cursors, counts)):
            if cursors := self._advance(part, state.cursors):
                yield state.followed_by(part, cursors)
        yield from _start_rows(state, counts)

    def _extend_rows(self, state: _State, rows: Repeat) -> Iterator[_State]:
        # The first row alone cannot rule out much, so only the usual counts are tried in it.
        counts = [
            count
            for count in self._counts(state.inner)
            if cost_of_count(count) < _RARE_COUNT and count.names.isdisjoint(rows.rows.names)
        ]
        for part in self._parts(state.inner, counts):
            if has_open_array(part) or not (inner := self._advance(part, state.inner)):
                continue
            body = (*rows.kinds[0], part)
            longer = rows._replace(kinds=(body,))
            yield state._replace(rows=longer, inner=inner)
            has_several_lines = len(body) > 1 or isinstance(part, Repeat)
            if has_several_lines and (cursors := self._advance(longer, state.cursors)):
                yield state.followed_by(longer, cursors)

    def _parts(self, cursors: Sequence[Cursor], counts: Counts) -> Iterator[Part]:
        """One line, or rows of one line each."""
        yield from self._lines(cursors, counts)
        run = min(map(_run_length, cursors))
        fixed = [constant(run)] if run >= 3 else []
        for count in (*counts, *fixed):
            heights = _heights(count, cursors)
            if not heights:
                continue
            cost = cost_of_count(count)
            fewest = 2 if cost > 2 else 1
            if max(heights) < fewest:
                continue
            for kinds in self._rows(cursors, heights, counts):
                rows = Repeat("rows", count, kinds)
                # A rare count of lines of any length would fit too much.
                if not (cost and has_open_array(rows)):
                    yield rows
            if cost < 2 and max(heights) >= _FEWEST_IN_TRIANGLE:
                yield from _triangles(count, cursors, heights)

    def _open_rows(self, cursors: Sequence[Cursor], counts: Counts) -> Iterator[Repeat]:
        for sentinel in _sentinels(cursors):
            heights = [cursor.left - bool(sentinel) for cursor in cursors]
            if max(heights) < 2:
                continue
            for kinds in self._rows(cursors, heights, counts):
                rows = Repeat("rows", OPEN, kinds, sentinel=sentinel)
                if not has_open_array(rows):  # that would fit any text
                    yield rows

    def _rows(
        self, cursors: Sequence[Cursor], heights: Sequence[int], counts: Counts
    ) -> Iterator[tuple[Block, ...]]:
        """Each choice of the kinds of row that could fit so many lines after each cursor."""
        rows: list[Cursor] = []
        for (sample, line, numbers), height in zip(cursors, heights, strict=True):
            rows += (Cursor(sample, line + step, numbers) for step in range(height))
        self.steps += len(rows) // 4
        for only_line in self._lines(rows, counts):
            yield ((only_line,),)
        if kinds := _tagged_kinds(rows):
            yield kinds

    def _lines(self, cursors: Sequence[Cursor], counts: Counts) -> Iterator[Line]:
        self.steps += 1 + len(counts) // 8
        widths = [len(cursor.tokens) for cursor in cursors]
        if not max(widths):
            return
        first = len(cursors[0].numbers)
        for count in counts:
            if _gives_widths(count, cursors, widths):
                yield line_of(first, 0, count)
        is_even = min(widths) == max(widths)
        if is_even:
            yield line_of(first, widths[0])
        if is_even and (len(widths) > 1 or widths[0] < 2):
            return
        for before, after in _AROUND_ARRAY if len(widths) > 1 else _AROUND_ARRAY[:1]:
            if before + after <= min(widths):
                yield from self._with_array(cursors[:8], before, after)
        if min(widths) and not is_even:
            yield line_of(first, 0, OPEN)

    def _with_array(self, cursors: Sequence[Cursor], before: int, after: int) -> Iterator[Line]:
        """Lines with single tokens and an array, such as `k a[k]`."""
        numbers = [(*row.numbers, *map(as_number, row.tokens[:before])) for row in cursors]
        lengths = [len(row.tokens) - before - after for row in cursors]
        self.steps += 4
        if not max(lengths):
            return
        for count in counts_from(numbers, self._largest):
            if cost_of_count(count) >= _RARE_COUNT:
                break
            pairs = zip(numbers, lengths, strict=True)
            if all(value_of(count, known) == length for known, length in pairs):
                yield line_of(len(cursors[0].numbers), before, count, after)

    def _counts(self, cursors: Sequence[Cursor]) -> Counts:
        return counts_from([cursor.numbers for cursor in cursors], self._largest)

    def _advance(self, part: Part, cursors: Sequence[Cursor]) -> tuple[Cursor, ...]:
        """The cursors after the part. Empty if it does not fit every sample, or reads no line."""
        moved = []
        for cursor in cursors:
            seen: Evidence = {}
            after = advance(part, cursor, seen, (), None)
            self.steps += 1 + sum(map(len, seen.values()))
            if not after:
                return ()
            moved.append(after)
        has_moved = any(new.line > old.line for new, old in zip(moved, cursors, strict=True))
        return tuple(moved) if has_moved else ()


def _start_rows(state: _State, counts: Counts) -> Iterator[_State]:
    for count in counts:
        if cost_of_count(count):
            break
        pairs = [(value_of(count, cursor.numbers), cursor) for cursor in state.cursors]
        inner = tuple(cursor for rows, cursor in pairs if rows)
        if inner and all(0 <= 2 * rows <= cursor.left for rows, cursor in pairs):
            yield state._replace(rows=Repeat("rows", count, ((),)), inner=inner)
    if not state.block:
        for sentinel in _sentinels(state.cursors):
            rows = Repeat("rows", OPEN, ((),), sentinel=sentinel)
            yield state._replace(rows=rows, inner=state.cursors)


def _triangles(
    count: Expression, cursors: Sequence[Cursor], heights: Sequence[int]
) -> Iterator[Repeat]:
    """Rows whose length depends on their number. The first two of the most rows must fit."""
    sample, line, numbers = cursors[heights.index(max(heights))]
    widths = [len(tokens) for tokens in sample.lines[line : line + 2]]
    if widths[0] == widths[1]:
        return
    for length in row_lengths(count, len(numbers)):
        if [value_of(length, (*numbers, row)) for row in (1, 2)] == widths:
            body = (line_of(len(numbers) + 1, 0, length),)
            yield Repeat("rows", count, (body,), is_numbered=True)


def _heights(count: Expression, cursors: Sequence[Cursor]) -> list[int]:
    """The count's value in each sample. Empty if some sample has too few lines left."""
    heights = []
    for cursor in cursors:
        height = value_of(count, cursor.numbers)
        if not 0 <= height <= cursor.left:
            return []
        heights.append(height)
    return heights


def _gives_widths(count: Expression, cursors: Sequence[Cursor], widths: Sequence[int]) -> bool:
    """An empty array has no line, so a count of 0 goes with any width."""
    for cursor, width in zip(cursors, widths, strict=True):
        if value_of(count, cursor.numbers) not in (width, 0):
            return False
    return True


def _tagged_kinds(rows: Sequence[Cursor]) -> tuple[Block, ...]:
    """Empty unless the first word of each line says how many tokens follow it."""
    widths = {(row.tokens[0], len(row.tokens)) for row in rows}
    tags = {tag for tag, _ in widths}
    is_tagged = len(tags) == len(widths) <= _MOST_KINDS and len(rows) > len(widths)
    if not is_tagged or len({width for _, width in widths}) < 2:
        return ()
    if not all(re.fullmatch(r"[0-6]|.*\D", tag) for tag in tags):
        return ()
    return tuple((tagged_line(tag, width),) for tag, width in sorted(widths))


def _least_to_finish(state: _State) -> float:
    """Each run of lines of one width needs a part, unless rows of several lines cover them all."""
    if state.rows:
        return 1.5
    rests = (cursor.sample.lines[cursor.line : cursor.line + 50] for cursor in state.cursors)
    runs = max(len(list(itertools.groupby(rest, key=len))) for rest in rests)
    return min(1.5 * runs, 4.5)


def _run_length(cursor: Cursor) -> int:
    """How many lines from here have as many tokens as this one."""
    width = len(cursor.tokens)
    lines = itertools.islice(cursor.sample.lines, cursor.line, None)
    return sum(1 for _ in itertools.takewhile(lambda line: len(line) == width, lines))


def _sentinels(cursors: Sequence[Cursor]) -> list[tuple[str, ...]]:
    """No sentinel, and then the last line if every sample ends with the same usual one."""
    last, *others = {tuple(cursor.sample.lines[-1]) for cursor in cursors}
    is_usual = {word.lower() for word in last} in ({"0"}, {"-1"}, {"end"}, {"#"}, {"*"})
    if is_usual and not others and all(cursor.left for cursor in cursors):
        return [(), last]
    return [()]
