"""What `bench` measured, as JSON and as tables for the terminal, Markdown and HTML."""

from collections.abc import Sequence

from popzero import stats
from popzero.bench.rounds import Benchmark, Change, Timing
from popzero.bench.scale import Growth, Scaling
from popzero.model import CaseResult, Problem, Verdict
from popzero.report.run_json import FORMAT, Document
from popzero.report.text import Cell, Section, duration, peak_memory, times
from popzero.report.verdict_table import tone_of

NOISY = 0.1
STARTUP_DOMINATES = 0.5


def benchmark_section(benchmark: Benchmark) -> Section:
    header = ["variant", "median", "spread", "memory", "ratio", "95% interval", ""]
    rows = [[Cell(name, "bold") for name in header]]
    rows += [_row(timing, benchmark) for timing in benchmark.timings]
    notes = _notes(benchmark) + ([_change_note(benchmark.change)] if benchmark.change else [])
    return Section(f"{benchmark.problem.name} on {benchmark.case}", rows, notes)


def _change_note(change: Change) -> Cell:
    if change.ratio is None:
        what = "it passed then, and is over a limit now" if change.is_slowdown else "no comparison"
    elif change.ratio.low <= 1 <= change.ratio.high:
        what = "too close to call"
    else:
        ratio = change.ratio
        what = f"it takes {times(ratio.value)} the time ({ratio.low:.2f} to {ratio.high:.2f})"
    if change.is_slowdown:
        return Cell(f"SLOWER than at {change.revision}: {what}", "bad")
    return Cell(f"against {change.revision}: {what}")


def ruled_out(result: CaseResult, problem: Problem) -> str:
    """Why a variant has no time."""
    limits = problem.limits
    return {
        Verdict.TLE: f"over {limits.cpu_s:g} s",
        Verdict.MLE: f"over {limits.memory_mib:g} MiB",
        Verdict.OLE: "too much output",
        Verdict.SKIPPED: "known wrong",
    }.get(result.verdict, result.verdict)


def _row(timing: Timing, benchmark: Benchmark) -> list[Cell]:
    name = Cell(timing.solution.name)
    if not timing.ratio:
        result = timing.result
        why = Cell(ruled_out(result, benchmark.problem), tone_of(timing.solution, result.verdict))
        return [name, why, *[Cell("")] * 5]
    fastest, ratio = timing is benchmark.timings[0], timing.ratio
    return [
        name,
        Cell(duration(timing.median_s)),
        Cell(f"{stats.spread(timing.samples_s):.0%}"),
        Cell(peak_memory([timing.largest])),
        Cell(times(ratio.value), "bold"),
        Cell("" if fastest else f"{times(ratio.low)[:-1]} to {times(ratio.high)[:-1]}"),
        _remark(timing, benchmark),
    ]


def _remark(timing: Timing, benchmark: Benchmark) -> Cell:
    ranked = benchmark.ranked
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


def _notes(benchmark: Benchmark) -> list[Cell]:
    elsewhere = [one for one in benchmark.timings if one.result.case not in ("", benchmark.case)]
    notes = [
        Cell(f"{one.solution.name} was ruled out on {one.result.case}", "dim") for one in elsewhere
    ]
    if not benchmark.ranked:
        return [*notes, Cell("no variant was accepted, so none was timed", "warn")]
    timed = [(one, one.startup) for one in benchmark.ranked if one.startup]
    costs = {f"{startup.runtime} starts in {duration(startup.cpu_s)}": 0 for _, startup in timed}
    rounds = f"CPU time over {len(benchmark.ranked[0].samples_s)} checked rounds"
    notes.append(Cell("; ".join([rounds, *costs]), "dim"))
    if light := [one for one, start in timed if start.cpu_s > STARTUP_DOMINATES * one.median_s]:
        names = ", ".join(one.solution.name for one in light)
        notes.append(Cell(f"start-up is most of the time of {names}", "warn"))
    if (
        not benchmark.is_settled
        and max(stats.spread(one.samples_s) for one in benchmark.ranked) > NOISY
    ):
        notes.append(Cell("the machine was noisy: close other programs, or raise --budget", "warn"))
    elif not benchmark.is_settled:
        notes.append(Cell("noise kept some intervals wide: a larger --budget narrows them", "dim"))
    return notes


def scaling_title(scaling: Scaling) -> str:
    return f"{scaling.problem.name}: growth on {scaling.family or 'generated inputs'}"


def scaling_section(scaling: Scaling) -> Section:
    limit = f"{scaling.problem.limits.cpu_s:g} s"
    header = ["variant", "measured", "at size", "exponent"]
    header += [f"predicted at {scaling.target_size:,}", f"predicted size in {limit}"]
    rows = [[Cell(name, "bold") for name in header]]
    rows += [_growth_row(growth, scaling.target_size) for growth in scaling.growths]
    notes = [Cell("time = start-up + c * size^exponent; predictions extend that curve", "dim")]
    notes += [note for growth in scaling.growths for note in _growth_notes(growth)]
    if not scaling.problem.programs.reference and scaling.problem.uses_answers:
        notes.append(
            Cell("there is no reference, so variants were checked only against each other", "warn")
        )
    notes += [Cell(f"{name}: left out, because it is wrong", "dim") for name in scaling.left_out]
    return Section(scaling_title(scaling), rows, notes)


def _growth_row(growth: Growth, target_size: int) -> list[Cell]:
    measured = (
        [duration(growth.points[-1][1]), f"{growth.points[-1][0]:,}"] if growth.points else ["", ""]
    )
    predicted_s, largest = growth.predicted_s(target_size), growth.predicted_largest_size
    too_slow = predicted_s is not None and predicted_s > growth.solution.problem.limits.cpu_s
    return [
        *map(Cell, [growth.solution.name, *measured]),
        Cell(f"{growth.fit.exponent:.2f}", "bold" if growth.fit.is_good else "dim")
        if growth.fit
        else Cell("-", "dim"),
        Cell(f"~{duration(predicted_s)}", "warn" if too_slow else "plain")
        if predicted_s
        else Cell("-", "dim"),
        Cell(f"~{float(f'{largest:.2g}'):,.0f}") if largest else Cell("-", "dim"),
    ]


def _growth_notes(growth: Growth) -> list[Cell]:
    name, notes = growth.solution.name, []
    if growth.stop:
        size, result = growth.stop
        why = ruled_out(result, growth.solution.problem)
        notes.append(Cell(f"{name}: {why} at size {size:,}", "bad" if growth.is_wrong else "dim"))
    if growth.fit and not growth.fit.is_good:
        notes.append(
            Cell(f"{name}: no prediction, because a power law fits its times poorly", "warn")
        )
    elif growth.points and not growth.fit:
        notes.append(
            Cell(f"{name}: no prediction, because too few sizes stand out from start-up", "dim")
        )
    return notes


def benchmarks_document(benchmarks: Sequence[Benchmark]) -> Document:
    groups = [
        {
            "problem": benchmark.problem.name,
            "case": benchmark.case,
            "variants": [_variant(one) for one in benchmark.timings],
        }
        for benchmark in benchmarks
    ]
    changes = [_change(one.change, one.case) for one in benchmarks if one.change]
    return {"format": FORMAT, "groups": groups, "changes": changes}


def scaling_document(scalings: Sequence[Scaling]) -> Document:
    found = [
        {
            "problem": scaling.problem.name,
            "family": scaling.family,
            "predicted_at": scaling.target_size,
            "variants": [_growth(growth, scaling.target_size) for growth in scaling.growths],
        }
        for scaling in scalings
    ]
    return {"format": FORMAT, "groups": [], "scaling": found}


def _variant(timing: Timing) -> Document:
    return {
        "solution": timing.solution.name,
        "verdict": timing.result.verdict,
        "samples_s": timing.samples_s,
        "median_s": timing.median_s if timing.ratio else None,
        **_ratio(timing.ratio),
        "tied": bool(timing.ratio and timing.ratio.is_tie),
        "memory_mib": round(timing.memory_mib, 1) if timing.ratio else None,
        "startup_s": timing.startup.cpu_s if timing.startup else None,
        "message": timing.result.message,
    }


def _change(change: Change, case: str) -> Document:
    return {
        "problem": change.solution.problem.name,
        "solution": change.solution.name,
        "case": case,
        **_ratio(change.ratio),
        "slower": change.is_slowdown,
    }


def _ratio(ratio: stats.Ratio | None) -> Document:
    return {"ratio": ratio and ratio.value, "ratio_ci": ratio and [ratio.low, ratio.high]}


def _growth(growth: Growth, target_size: int) -> Document:
    return {
        "solution": growth.solution.name,
        "verdict": growth.stop[1].verdict if growth.stop else Verdict.AC,
        "startup_s": growth.startup_s,
        "points": [{"size": size, "mean_s": mean_s} for size, mean_s in growth.points],
        "exponent": growth.fit and growth.fit.exponent,
        "predicted_s": growth.predicted_s(target_size),
        "predicted_largest_size": growth.predicted_largest_size,
    }
