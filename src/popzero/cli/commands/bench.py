"""Compare the timings of correct variants. Every run is checked, and runs one at a time.

examples:
  popzero bench pawn_exit
  popzero bench a.py b.py --cases tests --python python3,pypy3
  popzero bench red_knight --scale --predict 5000 --plot growth.png
  popzero bench pawn_exit/fast --against HEAD
"""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from popzero.bench.rounds import Benchmark
from popzero.bench.run import BenchPlan, BenchResult, bench
from popzero.bench.scale import Scaling
from popzero.cli import console
from popzero.cli.options import Context, Judging, Shared, at_least, flag, option
from popzero.cli.results import exit_status, prepared
from popzero.config import values
from popzero.errors import UserError
from popzero.report import bench as report
from popzero.report.failure import unexpected
from popzero.report.text import Section, as_lines, as_markdown
from popzero.report.verdict_table import Rerun

_growth, _history = partial(option, group="growth"), partial(option, group="history")


def _percent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?%?", text):
        raise UserError(f"expected a percentage such as 10, found {text!r}")
    return float(text.removesuffix("%"))


class Options(NamedTuple):
    targets: list[str] = Shared.targets
    case: list[str] = Shared.case
    budget: float | None = option(
        "SECONDS",
        "start no extra round after this long (20 for each case, 60 at most)",
        values.seconds,
    )
    jobs: int = Shared.jobs
    json: bool = Shared.json
    markdown: Path | None = option("FILE", "write the tables", Path)
    plot: Path | None = option("FILE", "write a .png or .svg picture", Path)
    html: Path | None = Shared.html
    force: bool = Shared.force
    scale: bool = flag("fit how each variant's time grows with size", group="growth")
    family: str | None = _growth(
        "NAME", "the generator's family, or the spec's shape (that of the largest [[generate]])"
    )
    max_size: int | None = _growth(
        "N", "the largest size (that under [[generate]], if any)", at_least(1)
    )
    predict: int | None = _growth("SIZE", "the size to predict for (4 times the last)", at_least(1))
    generator: str | None = Shared.generator | {"group": "growth"}
    spec: str | None = Shared.spec | {"group": "growth"}
    against: str | None = _history("REV", "race each solution with itself at this git revision")
    threshold: float | None = _history("PERCENT", "the slowdown that fails (10)", _percent)
    judging: Judging = Shared.judging


def execute(options: Options, context: Context) -> int:
    _check(options)
    catalog = context.catalog(
        options.case, generator=options.generator, spec=options.spec, **options.judging._asdict()
    )
    found = catalog.find(options.targets).required()
    solutions = prepared(found.solutions, catalog.workspace.toolchain, options.jobs)
    if not options.scale:
        catalog.require_cases(solutions)
    plan = BenchPlan(
        jobs=options.jobs,
        every_case=bool(options.case),
        budget_s=options.budget,
        pythons=[*dict.fromkeys(map(str.strip, (options.judging.python or "").split(",")))],
        against=options.against,
        threshold=(10 if options.threshold is None else options.threshold) / 100,
        scale=options.scale,
        family=options.family,
        max_size=options.max_size,
        predict=options.predict,
    )

    def show(ready: Benchmark | Scaling | str) -> None:
        live.clear()
        if isinstance(ready, str):
            console.say(ready)
        else:
            console.show([*as_lines(_section(ready), console.screen()), ""])

    with console.Live() as live:
        on_ready = (lambda _: None) if options.json else show
        result = bench(solutions, catalog.workspace.toolchain, plan, live.progress, on_ready)
    _report(result, options, partial(context.rerun, options.judging))
    for error in found.errors:
        console.fail(error)
    return 2 if found.errors else exit_status(result.verdicts) or int(result.has_slowdown)


def _check(options: Options) -> None:
    if options.scale and options.against:
        raise UserError("--scale and --against do not go together; use one at a time")
    needs = dict.fromkeys(("family", "max_size", "predict", "generator", "spec"), "scale")
    for name, mode in (needs | {"threshold": "against"}).items():
        if getattr(options, name) is not None and not getattr(options, mode):
            raise UserError(f"--{name.replace('_', '-')} goes with --{mode}; add that too")
    console.require_free(options.html, options.force, "jinja2", "matplotlib")
    if options.plot and options.plot.suffix.lower() not in (".png", ".svg"):
        raise UserError(f"--plot: {options.plot} must end in .png or .svg")
    console.require_free(options.plot, options.force, "matplotlib")
    console.require_free(options.markdown, options.force)


def _section(measured: Benchmark | Scaling) -> Section:
    if isinstance(measured, Scaling):
        return report.scaling_section(measured)
    return report.benchmark_section(measured)


def _report(result: BenchResult, options: Options, rerun: Rerun) -> None:
    if options.json and options.scale:
        console.show_json(report.scaling_document(result.scalings))
    elif options.json:
        console.show_json(report.benchmarks_document(result.benchmarks))
    else:
        if result.cases_left_out:
            timed, total = len(result.benchmarks), len(result.benchmarks) + result.cases_left_out
            note = f"{timed} of {total} cases, picked to tell the variants apart"
            console.show(console.screen().wrap(f"{note}; --case picks others", "dim"))
        console.show(unexpected(result.verdicts, rerun, console.screen()))
    measured: list[Benchmark | Scaling] = [*result.benchmarks]
    measured += [one for one in result.scalings if one.growths]
    if options.markdown:
        text = "\n".join(as_markdown(_section(one)) for one in measured)
        console.save(options.markdown, text.encode(), options.force)
    if options.plot or options.html:
        from popzero.report import plots

        timings = [(_section(one), panel) for one in measured if (panel := plots.panel_of(one))]
        if options.plot and timings:
            picture = plots.render([panel for _, panel in timings], options.plot.suffix[1:].lower())
            console.save(options.plot, picture, options.force)
        elif options.plot:
            console.warn(f"nothing was timed, so {options.plot} was not written")
        if options.html:
            from popzero.report.html_page import render_page

            console.save(options.html, render_page(result.verdicts, rerun, timings), options.force)
