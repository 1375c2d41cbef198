"""Judge solutions on their cases. With no target, judge the whole workspace.

examples:
  popzero run red_knight
  popzero run red_knight/deque --case 'sample*' --watch
  popzero run pawn_exit/naive --profile
  popzero run a.py --cases tests --tolerance 1e-6
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from popzero.cli import console
from popzero.cli.options import Context, Judging, Shared, flag
from popzero.cli.results import exit_status, judge
from popzero.errors import UserError, explain
from popzero.judge.scheduler import Scheduler, at_an_expected_limit, never
from popzero.judge.worker import Worker
from popzero.languages.program import Program
from popzero.model import Solution, SolutionResult
from popzero.report.run_json import Document, run_document
from popzero.targets import Catalog


class Options(NamedTuple):
    targets: list[str] = Shared.targets
    case: list[str] = Shared.case
    all: bool = flag("go on past a limit that was expected to be exceeded")
    debug: bool = flag("add sanitizers, and show accepted runs' output too")
    watch: bool = flag("judge again whenever a file is saved")
    profile: bool = flag("show Python's hottest lines on the slowest case")
    jobs: int = Shared.jobs
    json: bool = Shared.json
    html: Path | None = Shared.html
    force: bool = Shared.force
    judging: Judging = Shared.judging


def execute(options: Options, context: Context) -> int:
    console.require_free(options.html, options.force, "jinja2", "matplotlib")
    open_catalog = partial(context.catalog, options.case, **options.judging._asdict())
    if options.watch:
        _watch(open_catalog, options, context)
    catalog = open_catalog()
    return _run(catalog, catalog.solutions(options.targets), options, context)


def _run(
    catalog: Catalog,
    solutions: Sequence[Solution],
    options: Options,
    context: Context,
    on_built: Callable[[Iterable[Program]], None] = lambda _: None,
) -> int:
    catalog.require_cases(solutions)
    solutions = [solution._replace(debug=options.debug) for solution in solutions]
    rerun = partial(context.rerun, options.judging)
    stop = never if options.all else at_an_expected_limit
    with Scheduler(catalog.workspace.toolchain, options.jobs, stop) as scheduler:
        results = scheduler.judge(solutions) if options.json else judge(solutions, scheduler, rerun)
        profiles = _profile(results, scheduler.worker, options) if options.profile else None
    on_built(scheduler.builder.built.values())
    if options.html:
        from popzero.report.html_page import render_page

        console.save(options.html, render_page(results, rerun), options.force or options.watch)
    if options.json:
        console.show_json(run_document(results, profiles))
    return exit_status(results)


def _watch(open_catalog: Callable[[], Catalog], options: Options, context: Context) -> NoReturn:
    from popzero.watch import Watcher

    if options.json:
        raise UserError("--json prints one document, and --watch never ends; use one of them")
    watcher = Watcher(open_catalog, options.targets)
    for saved in watcher.saves():
        if console.is_terminal(sys.stdout):
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            _run(*watcher.select(saved), options, context, watcher.note)
        except (UserError, OSError) as error:  # the next save may mend it
            console.fail(explain(error))
        console.show([console.screen().paint("waiting for a save; Ctrl-C ends", "dim")])
    raise KeyboardInterrupt


def _profile(results: Sequence[SolutionResult], worker: Worker, options: Options) -> list[Document]:
    from popzero.profiling import profile_slowest_case
    from popzero.report.profile import profile_document, profile_lines

    documents = []
    for index, result in enumerate(results):
        with console.Live() as live:
            live.progress(index / len(results), f"profiling {result.solution.target}")
            profile = profile_slowest_case(result, worker)
        if profile:
            documents.append(profile_document(result.solution, profile))
        if not options.json:
            console.show(["", *profile_lines(result.solution, profile, console.screen())])
    return documents
