"""Races as tables: the rows here serve the terminal, Markdown and HTML alike."""

from collections.abc import Mapping

from popzero import stats
from popzero.bench.history import Change
from popzero.bench.race import Race, Timing
from popzero.bench.startup import Startup
from popzero.model import CaseResult, Problem, Solution, Verdict
from popzero.report.matrix import tone_of
from popzero.report.section import Section
from popzero.report.text import Cell, duration, size, times

NOISY = 0.1
STARTUP_DOMINATES = 0.5


def race_section(race: Race, startups: Mapping[Solution, Startup]) -> Section:
    header = ["variant", "median", "spread", "memory", "ratio", "95% interval", ""]
    rows = [[Cell(name, "bold") for name in header]]
    rows += [_row(timing, race) for timing in race.timings]
    return Section(f"{race.problem.name} on {race.case}", rows, _notes(race, startups))


def change_note(change: Change, revision: str) -> Cell:
    if change.ratio is None:
        what = "it passed then, and is over a limit now" if change.is_slowdown else "no comparison"
    elif change.ratio.low <= 1 <= change.ratio.high:
        what = "too close to call"
    else:
        ratio = change.ratio
        what = f"it takes {times(ratio.value)} the time ({ratio.low:.2f} to {ratio.high:.2f})"
    if change.is_slowdown:
        return Cell(f"SLOWER than at {revision}: {what}", "bad")
    return Cell(f"against {revision}: {what}")


def ruled_out(result: CaseResult, problem: Problem) -> str:
    """Why a variant has no time."""
    limits = problem.limits
    return {
        Verdict.TLE: f"over {limits.cpu_s:g} s",
        Verdict.MLE: f"over {limits.memory_mib:g} MiB",
        Verdict.OLE: "too much output",
        Verdict.SKIPPED: "known wrong",
    }.get(result.verdict, result.verdict)


def _row(timing: Timing, race: Race) -> list[Cell]:
    name = Cell(timing.solution.name)
    if not timing.ratio:
        result = timing.result
        why = Cell(ruled_out(result, race.problem), tone_of(timing.solution, result.verdict))
        return [name, why, *[Cell("")] * 5]
    fastest, ratio = timing is race.timings[0], timing.ratio
    return [
        name,
        Cell(duration(timing.median_s)),
        Cell(f"{stats.spread(timing.samples_s):.0%}"),
        Cell(size(timing.memory_mib)),
        Cell(times(ratio.value), "bold"),
        Cell("" if fastest else f"{times(ratio.low)[:-1]} to {times(ratio.high)[:-1]}"),
        _remark(timing, race),
    ]


def _remark(timing: Timing, race: Race) -> Cell:
    ranked = race.ranked
    place = ranked.index(timing)
    if place == 0:
        ahead = ranked[1:] and not any(one.ratio and one.ratio.is_tie for one in ranked[1:])
        return Cell("fastest" if ahead else "", "good")
    if timing.ratio and timing.ratio.is_tie:
        return Cell("too close to call", "warn")
    above = ranked[place - 1]
    if stats.ratio(timing.samples_s, above.samples_s).is_tie:
        return Cell(f"too close to {above.solution.name}", "dim")
    return Cell("")


def _notes(race: Race, startups: Mapping[Solution, Startup]) -> list[Cell]:
    elsewhere = [one for one in race.timings if one.result.case not in ("", race.case)]
    notes = [
        Cell(f"{one.solution.name} was ruled out on {one.result.case}", "dim") for one in elsewhere
    ]
    if not race.ranked:
        return [*notes, Cell("no variant was accepted, so none was timed", "warn")]
    timed = [(one, startups[one.solution]) for one in race.ranked if one.solution in startups]
    costs = {f"{startup.runtime} starts in {duration(startup.cpu_s)}": 0 for _, startup in timed}
    rounds = f"CPU time over {len(race.ranked[0].samples_s)} checked rounds"
    notes.append(Cell("; ".join([rounds, *costs]), "dim"))
    if light := [one for one, start in timed if start.cpu_s > STARTUP_DOMINATES * one.median_s]:
        names = ", ".join(one.solution.name for one in light)
        notes.append(Cell(f"start-up is most of the time of {names}", "warn"))
    if not race.is_settled and max(stats.spread(one.samples_s) for one in race.ranked) > NOISY:
        notes.append(Cell("the machine was noisy: close other programs, or raise --budget", "warn"))
    elif not race.is_settled:
        notes.append(Cell("noise kept some intervals wide: a larger --budget narrows them", "dim"))
    return notes
