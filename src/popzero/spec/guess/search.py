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

from popzero.spec.guess.costs import MOST_SAVED, cost_of, cost_of_evidence
from popzero.spec.guess.formats import (
    Address,
    Count,
    Cursor,
    Kinds,
    LineFormat,
    Part,
    RowsFormat,
    Sample,
    Seen,
    advance,
    as_number,
    counts_from,
    fixed_count,
    has_open_array,
    read_all,
)

RIVAL_MARGIN = 2.0  # a format that costs this much more than the best is dropped
_MOST_COST = 36.0
_MOST_STEPS = 50_000  # about half a second; a deadline would make guesses differ between runs
_MOST_WAYS, _MOST_WAYS_IN_ROWS = 6, 200
_AROUND_ARRAY = ((1, 0), (2, 0), (3, 0), (1, 1), (0, 1), (2, 1))  # single tokens before and after
_MOST_KINDS = 6
_RARE_COUNT = 3.5  # a count that costs this or more is tried only where all samples can check it


class Format(NamedTuple):
    cost: float
    parts: tuple[Part, ...]


class _State(NamedTuple):
    parts: tuple[Part, ...]
    cursors: tuple[Cursor, ...]
    rows: RowsFormat | None = None  # unfinished rows of several lines; `inner` reads the first row
    inner: tuple[Cursor, ...] = ()

    @property
    def cost(self) -> float:
        return sum(map(cost_of, self.parts)) + (cost_of(self.rows) if self.rows else 0)


def find_formats(samples: Sequence[Sample]) -> list[Format]:
    """The best format, and then those that are almost as good."""
    search, order, found = _Search(samples), itertools.count(), list[Format]()
    queue = [(0.0, 0, _State((), tuple(map(Cursor, samples))))]
    limit = _MOST_COST
    while queue and queue[0][0] - MOST_SAVED < limit and search.steps < _MOST_STEPS:
        if not search.is_worth_it(before := heapq.heappop(queue)[2]):
            continue
        for state in search.after(before):
            if state.rows or any(cursor.left for cursor in state.cursors):
                heapq.heappush(queue, (state.cost + _least_to_finish(state), next(order), state))
            elif state.cost - MOST_SAVED < limit:
                search.steps += sum(len(sample.lines) for sample in samples)
                cost = state.cost + cost_of_evidence(state.parts, read_all(state.parts, samples))
                found.append(Format(cost, state.parts))
                limit = min(limit, cost + RIVAL_MARGIN)
    return sorted((one for one in found if one.cost <= limit), key=lambda one: one.cost)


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
        if not state.rows:
            counts = self._counts(state.cursors)
            for part in (
                *self._parts(state.cursors, counts),
                *self._open_rows(state.cursors, counts),
            ):
                if cursors := self._advance(part, state.cursors):
                    yield _State((*state.parts, part), cursors)
            yield from self._start_rows(state, counts)
            return
        # The first row alone cannot rule out much, so only the usual counts are tried in it.
        own = set(state.rows.length.uses if state.rows.length else ())
        counts = [one for one in self._counts(state.inner) if one.cost < _RARE_COUNT]
        for part in self._parts(state.inner, [one for one in counts if own.isdisjoint(one.uses)]):
            if not has_open_array(part) and (inner := self._advance(part, state.inner)):
                rows = state.rows._replace(body=(*state.rows.body, part))
                yield state._replace(rows=rows, inner=inner)
                is_several = len(rows.body) > 1 or isinstance(part, RowsFormat)
                if is_several and (cursors := self._advance(rows, state.cursors)):
                    yield _State((*state.parts, rows), cursors)

    def _start_rows(self, state: _State, counts: Sequence[Count]) -> Iterator[_State]:
        for count in counts:
            values = [count.value(cursor.numbers) for cursor in state.cursors]
            pairs = list(zip(values, state.cursors, strict=True))
            fits = all(0 <= 2 * value <= cursor.left for value, cursor in pairs)
            if fits and max(values) and not count.cost:
                inner = tuple(cursor for value, cursor in pairs if value)
                yield state._replace(rows=RowsFormat(count, ()), inner=inner)
        if not state.parts:
            for sentinel in {(), _sentinel(state.cursors)}:
                yield state._replace(rows=RowsFormat(None, (), sentinel), inner=state.cursors)

    def _parts(self, cursors: Sequence[Cursor], counts: Sequence[Count]) -> Iterator[Part]:
        """One line, or rows of one line each."""
        yield from self._lines(cursors, counts)
        run = min(map(_run_length, cursors))
        for count in (*counts, *([fixed_count(run)] if run >= 3 else [])):
            values = [count.value(cursor.numbers) for cursor in cursors]
            if max(values) > (count.cost > 2) and all(
                0 <= n <= one.left for n, one in zip(values, cursors, strict=True)
            ):
                lines = self._rows(cursors, values, counts)
                # A rare count of lines of any length would fit too much.
                yield from (
                    RowsFormat(count, (one,))
                    for one in lines
                    if not (count.cost and has_open_array(one))
                )

    def _open_rows(self, cursors: Sequence[Cursor], counts: Sequence[Count]) -> Iterator[Part]:
        for sentinel in {(), _sentinel(cursors)}:
            values = [cursor.left - bool(sentinel) for cursor in cursors]
            for line in self._rows(cursors, values, counts) if max(values) > 1 else ():
                if not has_open_array(line):  # that would fit any text
                    yield RowsFormat(None, (line,), sentinel)

    def _rows(
        self, cursors: Sequence[Cursor], values: Sequence[int], counts: Sequence[Count]
    ) -> Iterator[LineFormat | Kinds]:
        rows = [
            Cursor(cursor.sample, cursor.line + step, cursor.numbers)
            for cursor, value in zip(cursors, values, strict=True)
            for step in range(value)
        ]
        self.steps += len(rows) // 4
        yield from self._lines(rows, counts)
        widths = dict.fromkeys((row.tokens[0], len(row.tokens)) for row in rows)
        tags = {tag for tag, _ in widths}
        is_tagged = len(tags) == len(widths) <= _MOST_KINDS and len(rows) > len(widths)
        are_usual = all(re.fullmatch(r"[0-6]|.*\D", tag) for tag in tags)
        if is_tagged and are_usual and len({width for _, width in widths}) > 1:
            yield Kinds(tuple(sorted(widths)))

    def _lines(self, cursors: Sequence[Cursor], counts: Sequence[Count]) -> Iterator[LineFormat]:
        self.steps += 1 + len(counts) // 8
        widths = [len(cursor.tokens) for cursor in cursors]
        if not max(widths):
            return
        pairs = list(zip(widths, cursors, strict=True))
        for count in counts:
            if all(count.value(one.numbers) in (width, 0) for width, one in pairs):
                yield LineFormat(0, count)
        if min(widths) == max(widths):
            yield LineFormat(widths[0])
        if min(widths) == max(widths) and (len(widths) > 1 or widths[0] < 2):
            return
        for before, after in _AROUND_ARRAY if len(widths) > 1 else _AROUND_ARRAY[:1]:
            if before + after <= min(widths):
                yield from self._with_array(cursors, before, after)
        if min(widths) and min(widths) != max(widths):
            yield LineFormat(0, is_open=True)

    def _with_array(
        self, cursors: Sequence[Cursor], before: int, after: int
    ) -> Iterator[LineFormat]:
        """Lines with single tokens and an array, such as `k a[k]`."""
        numbers = [(*one.numbers, *map(as_number, one.tokens[:before])) for one in cursors[:8]]
        lengths = [len(one.tokens) - before - after for one in cursors[:8]]
        self.steps += 4
        for count in counts_from(numbers, self._largest) if max(lengths) else ():
            if count.cost >= _RARE_COUNT:
                break
            if all(
                count.value(own) == length for own, length in zip(numbers, lengths, strict=True)
            ):
                yield LineFormat(before, count, after)

    def _counts(self, cursors: Sequence[Cursor]) -> list[Count]:
        return counts_from([cursor.numbers for cursor in cursors], self._largest)

    def _advance(self, part: Part, cursors: Sequence[Cursor]) -> tuple[Cursor, ...]:
        """The cursors after the part. Empty if it does not fit every sample, or reads no line."""
        moved = []
        for cursor in cursors:
            seen: dict[Address, list[Seen]] = {}
            after = advance(part, cursor, seen, (), None)
            self.steps += 1 + sum(map(len, seen.values()))
            if not after:
                return ()
            moved.append(after)
        has_moved = any(new.line > old.line for new, old in zip(moved, cursors, strict=True))
        return tuple(moved) if has_moved else ()


def _least_to_finish(state: _State) -> float:
    """Each run of lines of one width needs a part, unless rows of several lines cover them all."""
    if state.rows:
        return 1.5
    rests = (cursor.sample.lines[cursor.line : cursor.line + 50] for cursor in state.cursors)
    runs = max(len(list(itertools.groupby(rest, key=len))) for rest in rests)
    return min(1.5 * runs, 4.5)


def _run_length(cursor: Cursor) -> int:
    """How many lines from here have as many tokens as this one."""
    lines = itertools.islice(cursor.sample.lines, cursor.line, None)
    return sum(1 for _ in itertools.takewhile(lambda line: len(line) == len(cursor.tokens), lines))


def _sentinel(cursors: Sequence[Cursor]) -> tuple[str, ...]:
    last = {tuple(cursor.sample.lines[-1]) for cursor in cursors}
    words = {word.lower() for line in last for word in line}
    is_usual = words in ({"0"}, {"-1"}, {"end"}, {"#"}, {"*"})
    return last.pop() if is_usual and len(last) == 1 and all(one.left for one in cursors) else ()
