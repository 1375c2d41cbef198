"""Judge solutions on their cases. With no target, judge the whole workspace.

examples:
  popzero run red_knight
  popzero run red_knight/deque --case 'sample*'
  popzero run a.py --cases tests --tolerance 1e-6
"""

import argparse

from popzero.cli import console, options
from popzero.cli.judge import exit_status, judge_and_report
from popzero.judging.workers import Workers
from popzero.report.documents import run_document


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", metavar="TARGET", nargs="*", help=options.TARGET_HELP)
    options.add_case(parser)
    parser.add_argument(
        "--all",
        action="store_true",
        help="go on after a limit that a variant was expected to exceed",
    )
    options.add_jobs_and_json(parser)
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    catalog = options.catalog_of(args)
    solutions = catalog.solutions(args.targets)
    with Workers(catalog.workspace.toolchain, args.jobs) as workers:
        results = judge_and_report(solutions, workers, args)
    if args.json:
        console.show_json(run_document(results))
    return exit_status(results)
