"""Judge solutions on their cases. With no target, judge the whole workspace.

examples:
  popzero run red_knight
  popzero run red_knight/deque --case 'sample*' --watch
  popzero run pawn_exit/naive --profile
  popzero run a.py --cases tests --tolerance 1e-6
"""

import argparse
import functools
from collections.abc import Sequence
from dataclasses import replace

from popzero.cli import console, options, outputs
from popzero.cli.judge import exit_status, judge_and_report
from popzero.judge.scheduler import Scheduler, at_an_expected_limit, never
from popzero.judge.worker import Worker
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution, SolutionResult
from popzero.report.run_json import Document, run_document


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("targets", metavar="TARGET", nargs="*", help=options.TARGET_HELP)
    options.add_case(parser)
    add("--all", action="store_true", help="go on past a limit that was expected to be exceeded")
    add("--debug", action="store_true", help="add sanitizers, and show accepted runs' output too")
    add("--watch", action="store_true", help="judge again whenever a file is saved")
    add("--profile", action="store_true", help="show Python's hottest lines on the slowest case")
    options.add_jobs_and_json(parser)
    outputs.add_html(parser)
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    outputs.check(args)
    if args.watch:
        from popzero.cli.watch import watch

        watch(args, _run)
    catalog = options.catalog_of(args)
    return _run(catalog.solutions(args.targets), catalog.workspace.toolchain, args)


def _run(solutions: Sequence[Solution], toolchain: Toolchain, args: argparse.Namespace) -> int:
    solutions = [replace(solution, debug=args.debug) for solution in solutions]
    with Scheduler(toolchain, args.jobs, never if args.all else at_an_expected_limit) as scheduler:
        results = judge_and_report(solutions, scheduler, args)
        profiles = {"profiles": _profile(results, scheduler.worker, args)} if args.profile else {}
    if args.html:
        from popzero.report.html_page import render_page

        console.save(
            args.html, render_page(results, functools.partial(options.rerun_command, args))
        )
    if args.json:
        console.show_json(run_document(results) | profiles)
    return exit_status(results)


def _profile(
    results: Sequence[SolutionResult], worker: Worker, args: argparse.Namespace
) -> list[Document]:
    from popzero.profiling import profile_slowest_case
    from popzero.report.profile import profile_document, profile_lines

    documents = []
    for index, result in enumerate(results):
        with console.Live() as live:
            live.progress(index / len(results), f"profiling {result.solution.target}")
            profile = profile_slowest_case(result, worker)
        if profile:
            documents.append(profile_document(result.solution, profile))
        if not args.json:
            console.show(["", *profile_lines(result.solution, profile, console.screen())])
    return documents
