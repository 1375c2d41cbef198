"""Judge solutions on their cases.

With no target, it judges the whole workspace, or else everything in and below the current folder.

examples:
  popzero run a.py
  popzero run red_knight
  popzero run red_knight/deque --case 'sample*' --watch
  popzero run pawn_exit/naive --profile
  popzero run a.py --cases tests --tolerance 1e-6
  popzero run --changed --baseline baseline.json
"""

import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from popzero.cli import console
from popzero.cli.options import Context, Judging, Shared, flag, option, output_option
from popzero.cli.results import Progress, Tables, exit_status, explanations, prepared
from popzero.cli.run_files import Reports, read_baselines
from popzero.core.errors import UserError, explain
from popzero.core.model import CaseResult, Solution, SolutionResult
from popzero.judge.scheduler import Scheduler, at_an_expected_limit, never
from popzero.judge.worker import Worker
from popzero.languages.program import Program
from popzero.problems.config.workspace import Workspace
from popzero.problems.skipped import Reason
from popzero.problems.targets.cases import replayed
from popzero.problems.targets.catalog import Catalog
from popzero.problems.targets.found import Found
from popzero.report import summary
from popzero.report.run import Run
from popzero.report.run_json import Document, run_document
from popzero.report.verdict_table import closing_line

if TYPE_CHECKING:
    from popzero.judge.baseline import Baseline

_MOST_TABLES = 10  # a run of more problems shows only its failures
_many = partial(flag, group="many problems")
_many_with = partial(option, group="many problems")


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UserError(f"expected I/N with I from 1 to N, such as 2/4; found {text!r}")
    return int(match[1]), int(match[2])


class Options(NamedTuple):
    targets: list[str] = Shared.targets
    case: list[str] = Shared.case
    watch: bool = flag("judge again whenever you save a file")
    debug: bool = flag("add checks that find the line of a crash, and show accepted outputs too")
    local: bool = flag("define LOCAL in place of ONLINE_JUDGE, and show stderr")
    full: bool = flag("show the whole input, output, answer and stderr of each failed case")
    replay: bool = flag("use the sample dialogues of an interactive problem as its cases")
    profile: bool = flag("show which Python lines take the most time on the slowest case")
    all: bool = flag("do not skip the later cases after an expected TLE, MLE or OLE")
    jobs: int = Shared.jobs
    judging: Judging = Shared.judging
    changed: bool = _many("judge only what has changed, and reuse the other results")
    baseline: Path | None = _many_with("FILE", "fail only on what is worse than in FILE", Path)
    save_baseline: Path | None = _many_with("FILE", "record today's verdicts in FILE", Path)
    allow_unchecked: bool = _many("let an input with no answer pass, if the solution ends normally")
    exclude: list[str] = Shared.exclude | {"group": "many problems"}
    shard: tuple[int, int] | None = _many_with(
        "I/N", "split the problems into N parts, and judge part I", _shard
    )
    exitfirst: bool = _many("stop at the first failure", short="-x")
    quiet: bool = _many("print only the failures and the summary", short="-q")
    verbose: bool = _many(
        f"print every table, even if there are more than {_MOST_TABLES} problems", short="-v"
    )
    json: bool = Shared.json
    html: Path | None = Shared.html
    junit: Path | None = output_option("FILE", "write a report in JUnit's XML", Path)
    force: bool = Shared.force


def execute(options: Options, context: Context) -> int:
    Reports(options.html, options.junit, options.force).check()
    if options.save_baseline and options.exitfirst:
        raise UserError("-x would leave the baseline incomplete; use it without --save-baseline")
    open_catalog = partial(context.catalog, options.case, **options.judging._asdict())
    if not options.targets and _is_at_a_terminal(options):
        options = _in_this_problem(options, open_catalog())
    if console.has_piped_input():
        console.warn(
            f"note: run reads cases from files; to run on this input, use `{context.prog} exec`"
        )
    if options.watch:
        _watch(open_catalog, options, context)
    catalog = open_catalog()
    return _run(catalog, _select(options, catalog), options, context)


def _is_at_a_terminal(options: Options) -> bool:
    is_for_a_script = options.json or options.baseline or options.save_baseline or options.shard
    return not is_for_a_script and bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _in_this_problem(options: Options, catalog: Catalog) -> Options:
    """Inside a problem's folder, a person means the solution that they have just saved."""
    from popzero.problems.targets.latest import saved_last_in_this_problem

    if options.watch or not (target := saved_last_in_this_problem(catalog)):
        return options
    console.warn(f"using {target}, which was saved last")
    return options._replace(targets=[target])


def _select(options: Options, catalog: Catalog) -> Found:
    found = catalog.select(options.targets, options.exclude)
    is_waiting = options.watch and any(entry.reason is Reason.UNTOUCHED for entry in found.skipped)
    if not (is_waiting or found.gaps):
        found.required()
    if options.replay:
        problems = {one.problem: replayed(one.problem) for one in found.solutions}
        found = found._replace(
            solutions=[one._replace(problem=problems[one.problem]) for one in found.solutions]
        )
    if options.debug and catalog.workspace.settings.get("debug_is_local"):
        found = found._replace(solutions=[one._replace(local=True) for one in found.solutions])
    if not (found.errors or found.gaps or options.watch):
        catalog.require_cases(found.solutions)
    return found.shard(*options.shard) if options.shard else found


def _run(
    catalog: Catalog,
    found: Found,
    options: Options,
    context: Context,
    on_built: Callable[[Iterable[Program]], None] = lambda _: None,
) -> int:
    started, workspace = time.perf_counter(), catalog.workspace
    baseline, recorded = read_baselines(
        options.baseline, options.save_baseline, options.force, workspace
    )
    with _scheduler(workspace, options) as scheduler:
        solutions = prepared(found.solutions, workspace.toolchain, options.jobs)
        results = _judge(solutions, scheduler, baseline, options)
        is_whole = not (options.case or options.judging.cases)
        run = _outcome(results, found, baseline, is_whole, time.perf_counter() - started)
        if not options.json:
            _show(run, options, context)
        profiles = _profile(results, scheduler.worker, options) if options.profile else None
    on_built(scheduler.builder.built.values())
    reports = Reports(options.html, options.junit, options.force or options.watch)
    reports.write(run, partial(context.rerun, options.judging), options.json)
    if options.json:
        console.show_json(run_document(run, profiles))
    for error in run.errors:
        console.fail(error)
    status = exit_status(results)
    if recorded:
        from popzero.judge.baseline import save_baseline

        save_baseline(recorded, workspace, results, found.skipped, is_whole)
        console.warn(f"wrote {recorded.path}")
        if not baseline:
            return 2 if run.broken or status == 2 else 0
    if run.gaps and not (results or run.broken or options.shard):
        console.fail(found.why_empty())
    return 2 if run.broken else status or (2 if run.gaps else 0)


def _outcome(
    results: list[SolutionResult],
    found: Found,
    baseline: "Baseline | None",
    is_whole: bool,
    elapsed_s: float,
) -> Run:
    faults = [entry for entry in found.skipped if not (baseline and baseline.forgives(entry))]
    broken = [entry for entry in faults if entry.is_broken]
    gaps = [entry for entry in faults if entry.is_gap]
    if not baseline:
        return Run(results, elapsed_s, found.skipped, broken, gaps)
    gaps += baseline.gaps(results, found.skipped, is_whole)
    return Run(results, elapsed_s, found.skipped, broken, gaps, baseline.gone(found.skipped))


def _scheduler(workspace: Workspace, options: Options) -> Scheduler:
    store = None
    if options.changed:
        from popzero.judge.store import ResultStore

        store = ResultStore()
    stop = never if options.all else at_an_expected_limit
    return Scheduler(workspace.toolchain, options.jobs, stop, store=store)


def _judge(
    solutions: Sequence[Solution],
    scheduler: Scheduler,
    baseline: "Baseline | None",
    options: Options,
) -> list[SolutionResult]:
    lenient = options.allow_unchecked or bool(options.save_baseline and not baseline)
    solutions = [
        one._replace(
            debug=options.debug,
            local=one.local or options.local,
            keeps_all=options.full,
            allows_unchecked=lenient,
        )
        for one in solutions
    ]

    def is_last(solution: Solution, case: CaseResult) -> bool:
        if baseline and options.exitfirst:
            return baseline.is_worse(solution, case)
        return options.exitfirst and not solution.allows(case.verdict)

    with console.Live() as live:
        if options.json or options.quiet:
            results = scheduler.judge(solutions, is_last=is_last)
        else:
            view = (Progress if _is_brief(solutions, options) else Tables)(solutions, live)
            results = scheduler.judge(solutions, view.add, is_last)
    return [*map(baseline.compared, results)] if baseline else results


def _is_brief(solutions: Iterable[Solution], options: Options) -> bool:
    is_large = len({one.problem for one in solutions}) > _MOST_TABLES
    return options.quiet or (
        not (options.verbose or options.full) and (is_large or bool(options.baseline))
    )


def _show(run: Run, options: Options, context: Context) -> None:
    screen, rerun = console.screen(), partial(context.rerun, options.judging)
    if options.replay:
        rerun = partial(_replay_command, context)
    if _is_brief((one.solution for one in run.results), options):
        console.show(summary.failures(run.results, rerun, screen))
    else:
        console.show(explanations(run.results, rerun))
    console.show(summary.changes(run, screen))
    console.show(summary.not_judged(run, screen))
    if not options.quiet:
        console.show(summary.left_out(run, context.command("list", *options.targets), screen))
    console.show(closing_line(run, screen))


def _replay_command(context: Context, solution: Solution, _: str) -> str:
    return context.command("run", solution.target, replay=True)


def _watch(open_catalog: Callable[[], Catalog], options: Options, context: Context) -> NoReturn:
    from popzero.judge.watch import Watcher

    if options.json:
        raise UserError("--json prints one document, and --watch never ends; use one of them")
    watcher = Watcher(open_catalog, partial(_select, options), not options.targets)
    for saved in watcher.saves():
        if console.is_terminal(sys.stdout):
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            _run(*watcher.select(saved), options, context, watcher.note)
        except (UserError, OSError) as error:  # the next save may fix it
            console.fail(explain(error))
        console.show([console.screen().paint("waiting for a save; Ctrl-C ends", "dim")])
    raise KeyboardInterrupt


def _profile(results: Sequence[SolutionResult], worker: Worker, options: Options) -> list[Document]:
    from popzero.judge.profiling import profile_slowest_case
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
