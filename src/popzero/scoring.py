"""Subtasks, and the score that a solution's results give."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

RULES: dict[str, Callable[[Sequence[float]], float]] = {
    "min": min,
    "sum": math.fsum,
    "max": max,
    "mean": lambda scores: math.fsum(scores) / len(scores),
}
_ROUNDING = 6  # decimal places; three cases of 100/3 must make 100


class Points(NamedTuple):
    """What a checker gave for one case."""

    amount: float
    is_share: bool = False  # the amount is a fraction, from 0 to 1, of what the case is worth


class Mark(NamedTuple):
    is_accepted: bool
    points: Points | None = None


class Subtask(NamedTuple):
    name: str
    members: tuple["str | Subtask", ...]  # cases and subtasks, in order
    rule: str = "min"
    full_score: float | None = None  # None if it has no limit
    worth: Mapping[str, float] = {}  # the points for each of its own cases
    failed_case_score: float = 0
    needs: tuple[str, ...] = ()  # it scores only if these subtasks pass
    stops: bool = False  # nothing after its first failed member counts
    passes_if: str = "all"  # "all" or "any" of its members pass, or "always"

    @property
    def cases(self) -> list[str]:
        return [case for one in self.with_inner() for case in one.worth]

    def with_inner(self) -> Iterator["Subtask"]:
        yield self
        for member in self.members:
            yield from member.with_inner() if isinstance(member, Subtask) else ()

    def worth_of(self, case: str) -> float:
        return max(one.worth.get(case, 0) for one in self.with_inner())

    def decided_by(self, failed: str) -> set[str]:
        """The cases that can no longer change the score, after this one has scored nothing."""
        holders = [one for one in self.with_inner() if one.worth]
        idle = [one._idle_after(failed) for one in holders]
        needed = (one.worth.keys() - own for one, own in zip(holders, idle, strict=True))
        return set[str]().union(*idle).difference(*needed)

    def _idle_after(self, failed: str) -> set[str]:
        cases = list(self.worth)
        if failed in cases and self.stops:
            return set(cases[cases.index(failed) :])
        is_lost = failed in cases and (self.rule, self.passes_if) == ("min", "all")
        return set(cases) if is_lost else set()


class ScoreRange(NamedTuple):
    """The score that a solution is expected to get."""

    low: float = -math.inf
    high: float = math.inf
    is_partial: bool = False  # above zero, and below the full score

    def holds(self, score: float, full_score: float | None) -> bool:
        if self.is_partial:
            return 0 < score < (math.inf if full_score is None else full_score)
        return round(self.low, _ROUNDING) <= score <= round(self.high, _ROUNDING)

    @property
    def text(self) -> str:
        if self.is_partial:
            return "a partial score"
        return f"a score of {self.low:g}" + f" to {self.high:g}" * (self.high != self.low)


def scores_of(whole: Subtask, marks: Mapping[str, Mark]) -> dict[str, float]:
    """The score of each subtask, by name. A case with no mark was skipped, and counts as failed."""
    subtasks, failed = {one.name: one for one in whole.with_inner()}, Mark(False)

    def passes(member: str | Subtask, asking: tuple[str, ...] = ()) -> bool:
        """A subtask also fails if a subtask that it needs fails."""
        if isinstance(member, str):
            return marks.get(member, failed).is_accepted
        asking += (member.name,)
        if not all(passes(subtasks[name], asking) for name in member.needs if name not in asking):
            return False
        results = [passes(one, asking) for one in member.members]
        if member.passes_if == "any":
            return any(results[:1] if member.stops else results)
        return member.passes_if == "always" or all(results)

    def score_of_case(case: str, subtask: Subtask) -> float:
        is_accepted, points = marks.get(case, failed)
        if points:
            return points.amount * (subtask.worth[case] if points.is_share else 1)
        return subtask.worth[case] if is_accepted else subtask.failed_case_score

    def score(subtask: Subtask, counts: bool) -> float:
        counts = counts and all(passes(subtasks[name]) for name in subtask.needs)
        parts, goes_on = [], counts
        for member in subtask.members:
            own = (
                score_of_case(member, subtask)
                if isinstance(member, str)
                else score(member, goes_on)
            )
            parts += [own] * goes_on
            goes_on &= not subtask.stops or passes(member)
        total = RULES[subtask.rule](parts) if parts else 0.0
        scores[subtask.name] = round(total, _ROUNDING)
        return total

    scores: dict[str, float] = {}
    score(whole, True)
    return scores
