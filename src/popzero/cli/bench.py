"""Compare the timings of correct variants. Every run is checked, and runs one at a time.

examples:
  popzero bench pawn_exit
  popzero bench a.py b.py --cases tests --python python3,pypy3
  popzero bench red_knight --scale --predict 5000 --plot growth.png
  popzero bench pawn_exit/fast --against HEAD
"""

import argparse
import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from popzero.bench.survey import survey
from popzero.cli import console, options, outputs
from popzero.cli.bench_modes import Findings, race_variants, scale_variants
from popzero.cli.judge import exit_status, require_cases
from popzero.config import values
from popzero.errors import UserError
from popzero.judge.scheduler import Scheduler, at_any_limit, never
from popzero.model import Solution, SolutionResult
from popzero.report import summary
from popzero.report.text import as_markdown


def configure(parser: argparse.ArgumentParser) -> None:
    add, size = parser.add_argument, options.at_least(1)
    add("targets", metavar="TARGET", nargs="*", help=options.TARGET_HELP)
    options.add_case(parser)
    add(
        "--budget",
        metavar="SECONDS",
        type=options.argument(values.seconds),
        help="start no extra round after this long (20 for each case, 60 at most)",
    )
    options.add_jobs_and_json(parser)
    add("--markdown", metavar="FILE", type=Path, help="write the tables")
    add("--plot", metavar="FILE", type=Path, help="write a .png or .svg picture")
    outputs.add_html(parser)
    add = parser.add_argument_group("growth").add_argument
    add("--scale", action="store_true", help="fit how each variant's time grows with size")
    add(
        "--family", metavar="NAME", help="the generator's family (that of the largest [[generate]])"
    )
    add(
        "--max-size",
        metavar="N",
        type=size,
        help="the largest size (that under [[generate]], if any)",
    )
    add("--predict", metavar="SIZE", type=size, help="the size to predict for (4 times the last)")
    add(
        "--generator",
        metavar="FILE",
        type=options.existing,
        help="called as FILE SEED SIZE [FAMILY]",
    )
    add = parser.add_argument_group("history").add_argument
    add("--against", metavar="REV", help="race each solution with itself at this git revision")
    add("--threshold", metavar="PERCENT", type=_percent, help="the slowdown that fails (10)")
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    _check(args)
    catalog = options.catalog_of(args)
    solutions = _with_interpreters(catalog.solutions(args.targets), args.python)
    if not args.scale:
        require_cases(solutions, args)
    stop = never if args.case else at_any_limit
    with (
        Scheduler(catalog.workspace.toolchain, args.jobs, stop) as scheduler,
        console.Live() as live,
    ):
        results = survey(solutions, scheduler, live.progress)
        findings = (scale_variants if args.scale else race_variants)(results, scheduler, live, args)
    # A failure that came only while timing counts like one in the survey.
    results = [
        replace(result, cases=findings.with_failures(result))
        for result in results
        if result.cases or not args.scale or findings.with_failures(result)
    ]
    _report(findings, results, args)
    return exit_status(results) or int(findings.has_slowdown)


def _percent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?%?", text):
        raise argparse.ArgumentTypeError(f"expected a percentage such as 10, found {text!r}")
    return float(text.removesuffix("%"))


def _check(args: argparse.Namespace) -> None:
    if args.scale and args.against:
        raise UserError("--scale and --against do not go together; use one at a time")
    needs = dict.fromkeys(("family", "max_size", "predict", "generator"), "scale")
    for flag, mode in (needs | {"threshold": "against"}).items():
        if getattr(args, flag) is not None and not getattr(args, mode):
            raise UserError(f"--{flag.replace('_', '-')} goes with --{mode}; add that too")
    outputs.check(args)


def _with_interpreters(solutions: list[Solution], listed: str | None) -> list[Solution]:
    """With `--python a,b`, each Python variant is entered once for each."""
    names = list(dict.fromkeys(name.strip() for name in (listed or "").split(",")))
    if len(names) == 1:
        return solutions
    entered = []
    for one in solutions:
        if one.path.suffix == ".py":
            entered += [replace(one, python=name, name=f"{one.name} [{name}]") for name in names]
        else:
            entered.append(replace(one, python=None))
    return entered


def _report(
    findings: Findings, results: Sequence[SolutionResult], args: argparse.Namespace
) -> None:
    rerun = functools.partial(options.rerun_command, args)
    if args.json:
        console.show_json(findings.document)
    else:
        console.show(summary.unexpected(results, rerun, console.screen()))
    if args.markdown:
        console.save(args.markdown, "\n".join(map(as_markdown, findings.sections)).encode())
    if args.plot or args.html:
        from popzero.report import plots

        panels = [
            *map(plots.race_panel, findings.races),
            *map(plots.scaling_panel, findings.scalings),
        ]
        if args.plot and panels:
            console.save(args.plot, plots.render(panels, args.plot.suffix[1:].lower()))
        if args.html:
            from popzero.report.html_page import render_page

            timings = list(zip(findings.sections, panels, strict=True))
            console.save(args.html, render_page(results, rerun, timings))
