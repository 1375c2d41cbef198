"""The JSON document of `bench`. Its keys are a promise: add to them, and never rename one."""

from collections.abc import Mapping, Sequence

from popzero import stats
from popzero.bench.history import Change
from popzero.bench.race import Race, Timing
from popzero.bench.scale import Growth, Scaling
from popzero.bench.startup import Startup
from popzero.model import Solution, Verdict
from popzero.report.documents import FORMAT, Document


def races_document(
    races: Sequence[Race], startups: Mapping[Solution, Startup], changes: Sequence[Change]
) -> Document:
    groups = [
        {
            "problem": race.problem.name,
            "case": race.case,
            "variants": [_variant(one, startups.get(one.solution)) for one in race.timings],
        }
        for race in races
    ]
    return {"format": FORMAT, "groups": groups, "changes": [_change(one) for one in changes]}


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


def _variant(timing: Timing, startup: Startup | None) -> Document:
    return {
        "solution": timing.solution.name,
        "verdict": timing.result.verdict,
        "samples_s": timing.samples_s,
        "median_s": timing.median_s if timing.ratio else None,
        **_ratio(timing.ratio),
        "tied": bool(timing.ratio and timing.ratio.is_tie),
        "memory_mib": round(timing.memory_mib, 1) if timing.ratio else None,
        "startup_s": startup.cpu_s if startup else None,
        "message": timing.result.message,
    }


def _change(change: Change) -> Document:
    return {
        "problem": change.solution.problem.name,
        "solution": change.solution.name,
        "case": change.case,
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
