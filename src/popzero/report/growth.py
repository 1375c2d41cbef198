"""Growth with size, as a table."""

from popzero.bench.scale import Growth, Scaling
from popzero.report.section import Section
from popzero.report.text import Cell, duration
from popzero.report.timings import ruled_out


def scaling_title(scaling: Scaling) -> str:
    return f"{scaling.problem.name}: growth on {scaling.family or 'generated inputs'}"


def scaling_section(scaling: Scaling) -> Section:
    limit = f"{scaling.problem.limits.cpu_s:g} s"
    header = ["variant", "measured", "at size", "exponent"]
    header += [f"predicted at {scaling.target_size:,}", f"predicted size in {limit}"]
    rows = [[Cell(name, "bold") for name in header]]
    rows += [_row(growth, scaling.target_size) for growth in scaling.growths]
    notes = [Cell("time = start-up + c * size^exponent; predictions extend that curve", "dim")]
    notes += [note for growth in scaling.growths for note in _notes(growth)]
    if not scaling.problem.programs.reference and scaling.problem.task.uses_answers:
        notes.append(
            Cell("there is no reference, so variants were checked only against each other", "warn")
        )
    return Section(scaling_title(scaling), rows, notes)


def _row(growth: Growth, target_size: int) -> list[Cell]:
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


def _notes(growth: Growth) -> list[Cell]:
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
