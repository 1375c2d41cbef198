"""Bundle a solution, judge the bundle here, and send it to the judge that its problem's url names.

CSES, Aizu, Kattis and DOMjudge are asked for the verdict. For any other judge the source goes
to the clipboard and the page opens, and you press submit there.

examples:
  popzero submit cses_labyrinth/fast
  popzero submit red_knight/fast --dry-run
  popzero submit a.py --url https://open.kattis.com/problems/hello --yes
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from popzero.bundle.make import make_bundle
from popzero.bundle.model import Bundle, is_python
from popzero.cli import console, options, sending
from popzero.cli.judge import exit_status, judge_and_report
from popzero.config import values
from popzero.config.settings import Settings
from popzero.errors import UserError
from popzero.files import shown
from popzero.judge.scheduler import Scheduler, core_count
from popzero.languages.toolchain import Toolchain
from popzero.model import Solution, Verdict
from popzero.report import submission
from popzero.submit import table
from popzero.submit.destination import Destination, destination_of
from popzero.submit.prepare import keep, upload_of
from popzero.submit.python_version import too_new


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="problem/variant, or a source file")
    add("-y", "--yes", action="store_true", help="do not ask first")
    add("--force", action="store_true", help="send it even if it fails here, or is too large")
    add("--dry-run", action="store_true", help="check it and show the plan, but send nothing")
    add("--url", help="the problem's page, in place of url in problem.toml")
    add(
        "--wait",
        metavar="SECONDS",
        type=options.argument(values.seconds),
        default=180.0,
        help="how long to wait for the verdict (180)",
    )
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    catalog = options.catalog_of(args)
    solution, toolchain = catalog.solution(args.target), catalog.workspace.toolchain
    destination = _destination(solution, catalog.workspace.settings, args)
    account = sending.account_for(destination, required=not args.dry_run)
    if not (args.yes or args.dry_run or (sys.stdin and sys.stdin.isatty())):
        raise UserError("there is no terminal to ask on; add --yes to submit, or --dry-run to look")

    with Scheduler(toolchain) as scheduler:
        bundle = make_bundle(solution, scheduler.worker)
    upload = upload_of(solution, bundle, destination)
    path = keep(upload, solution.path.suffix, toolchain.cache)
    status = max(_judge_here(solution, path, toolchain, args), _check_size(bundle, destination))
    sources = [solution.path, *bundle.inlined]
    for warning in (*bundle.warnings, *_too_new(sources, bundle, destination)):
        console.warn(f"warning: {warning}")
    if status and not args.force:
        console.warn(f"not fit to send; --force goes on anyway (the bundle is {shown(path)})")
        return status

    console.show(
        ["", *submission.plan(upload, sources, destination, account, console.screen()), ""]
    )
    if args.dry_run:
        console.say(f"dry run: nothing was sent; the bundle is {shown(path)}")
        return 0
    if not args.yes and not _confirmed("Submit it?" if account else "Copy it and open the page?"):
        console.say("not submitted")
        return 1
    if account is None:
        return sending.hand_over(upload, path, destination)
    return sending.send(upload, destination, account, args.wait)


def _destination(solution: Solution, settings: Settings, args: argparse.Namespace) -> Destination:
    problem = solution.problem
    if not (url := args.url or problem.url):
        raise UserError(
            f"{solution.target} has no url, so its judge is not known; add --url URL, "
            f'or put url = "..." in {shown(problem.folder / "problem.toml")}'
        )
    return destination_of(problem, url, table.configured(settings))


def _judge_here(
    solution: Solution, path: Path, toolchain: Toolchain, args: argparse.Namespace
) -> int:
    """The exit status of judging the bundle, which must pass whatever [expect] says."""
    bundled = replace(solution, path=path, expected=(Verdict.AC,))
    try:
        with Scheduler(replace(toolchain, alone=path), core_count()) as scheduler:
            return exit_status(judge_and_report([bundled], scheduler, args))
    except UserError as error:
        if not args.force:
            raise UserError(f"{error}\nadd --force to submit it unjudged") from None
        console.warn(f"warning: not judged here: {error}")
        return 2


def _check_size(bundle: Bundle, destination: Destination) -> int:
    size, limit = len(bundle.content), destination.judge.size_limit
    if not limit or size <= limit * 1024:
        return 0
    console.warn(f"it has {size:,} bytes, over the limit of {limit} KiB at {destination.title}")
    return 1


def _too_new(sources: list[Path], bundle: Bundle, destination: Destination) -> list[str]:
    version = destination.judge.python_version
    return [
        f"{shown(path)}:{line}: {remark}, and {destination.title} may have only {version}"
        for path in (sources if is_python(bundle.language) else ())
        for line, remark in too_new(path.read_bytes(), version)
    ]


def _confirmed(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
