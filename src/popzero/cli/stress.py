"""Find an input that a solution fails, and shrink it.

The generator is called as `generate.py SEED SIZE`, with sizes that grow from 1. The reference
answers each input, and the solution is judged as `run` would judge it.

examples:
  popzero stress red_knight/wrong_order --save
  popzero stress a.py --against brute.py --generator gen.py --runs 1000
  popzero stress pawn_exit/naive --slowest
"""

import argparse
import os
import time
from pathlib import Path

from popzero import files
from popzero.cli import console, options
from popzero.config import values
from popzero.editing.add_case import store_case
from popzero.errors import JudgeError, UserError, explain
from popzero.languages.toolchain import Toolchain
from popzero.model import CaseResult, Solution
from popzero.report import stress as report
from popzero.report.failure import explain_case
from popzero.stress import schedule
from popzero.stress.crew import hire
from popzero.stress.hunt import hunt
from popzero.stress.results import Fault, Plan, Progress, Trial
from popzero.stress.setup import prepare, with_reference
from popzero.stress.slowest import find_slowest

DEFAULT_BUDGET_S = 20.0


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="problem/variant, or the path of a solution")
    add("--against", metavar="TARGET", help="the solution to trust (the problem's reference)")
    add("--generator", metavar="FILE", type=options.existing, help="prints one input")
    add("--validator", metavar="FILE", type=options.existing, help="exits 0 if an input is valid")
    add("--runs", metavar="N", type=options.at_least(1), help="stop after this many inputs")
    add(
        "--budget",
        metavar="SECONDS",
        type=options.argument(values.seconds),
        help=f"stop searching after this long ({DEFAULT_BUDGET_S:g}, or no limit with --runs)",
    )
    add("--seed", metavar="N", type=options.at_least(0), help="repeat an earlier search")
    add(
        "--max-size",
        metavar="N",
        type=options.at_least(1),
        help="the generator's largest SIZE (the largest in problem.toml, or 1000)",
    )
    add("--save", action="store_true", help="store the input and its answer as a case")
    add("--slowest", action="store_true", help="look for the slowest input at full size instead")
    add("--no-fork", action="store_true", help="start every Python program afresh")
    options.add_jobs_and_json(parser)
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    catalog = options.catalog_of(args)
    solution = with_reference(catalog, args.target, args.against, needed=not args.slowest)
    toolchain, started = catalog.workspace.toolchain, time.perf_counter()
    if args.seed is None:
        args.seed = int.from_bytes(os.urandom(3)) % 10**6
    progress = _search(solution, toolchain, args)
    if isinstance(progress, CaseResult):
        return _report_compile_error(solution, progress, args)
    elapsed_s = time.perf_counter() - started
    folder = catalog.selection.cases_folder or solution.problem.folder
    if not args.json:
        _show(solution, progress, toolchain.cache, args)
        console.show(
            report.closing_line(solution, progress, args.seed, elapsed_s, console.screen())
        )
    to_save = progress.finding if args.save else None
    saved = _save(to_save, solution, folder, args) if to_save else None
    if args.json:
        console.show_json(report.stress_document(progress, args.seed, saved))
    if progress.interrupted:
        raise KeyboardInterrupt
    return 2 if to_save and not saved else int(progress.found)


def _search(
    solution: Solution, toolchain: Toolchain, args: argparse.Namespace
) -> Progress | CaseResult:
    """What was found, or else the solution's compile error."""
    budget_s = args.budget or (None if args.runs else DEFAULT_BUDGET_S)
    plan, progress = Plan(args.seed, args.runs, budget_s, args.max_size), Progress()
    search, fork = (find_slowest, False) if args.slowest else (hunt, not args.no_fork)
    live = console.Live()

    def draw() -> None:
        live.progress(progress.share, report.status(progress))

    # The bar outlives the workers, because it is they who draw it.
    with live, hire(toolchain, args.jobs, fork) as crew:
        subject = prepare(solution, crew.scouts.worker)
        if isinstance(subject, CaseResult):
            return subject
        try:
            draw()
            search(subject, plan, crew, progress, draw)
        except KeyboardInterrupt:
            progress.interrupted = True
        except JudgeError as error:
            raise _located(error, solution, progress, args.seed, toolchain.cache) from None
    return progress


def _show(solution: Solution, progress: Progress, cache: Path, args: argparse.Namespace) -> None:
    screen, trial = console.screen(), progress.finding
    lines = report.timings(progress, screen)
    if trial and trial.failed:
        lines += report.failure(solution, trial, _keep(trial.input, cache), screen)
    elif trial:
        lines += report.slowest(solution, progress, _keep(trial.input, cache), screen)
    lines += report.notes(solution, progress, screen)
    if progress.found and progress.reproducible:
        lines.append(report.labelled("reproduce", _command(args, progress.rounds), screen))
        if not args.save:
            lines += screen.wrap("add --save to that, to keep the input as a case", "dim", indent=2)
    console.show(lines)


def _report_compile_error(solution: Solution, result: CaseResult, args: argparse.Namespace) -> int:
    if args.json:
        console.show_json(report.compile_error_document(result, args.seed))
    else:
        console.show(explain_case(solution.target, result, console.screen()))
    return 1


def _located(
    error: JudgeError, solution: Solution, progress: Progress, seed: int, cache: Path
) -> JudgeError:
    """The same error, with a second line that says how to meet it again."""
    if not progress.args:
        return error
    place = f"in run {progress.runs:,} of --seed {seed}, on "
    place += report.generator_call(solution, progress.args)
    if isinstance(error, Fault) and error.input is not None:
        place += f", kept as {files.shown(_keep(error.input, cache))}"
    if progress.args.size > schedule.SMALL:
        place += "; if that size is beyond the problem's limits, set --max-size"
    return JudgeError(f"{error}\n{place}")


def _save(trial: Trial, solution: Solution, folder: Path, args: argparse.Namespace) -> str | None:
    """The case's name. If it cannot be stored, the finding must still be shown."""
    try:
        if trial.answer is None and solution.problem.task.uses_answers:
            raise UserError("no reference has answered it; name one with --against TARGET")
        stem = "slowest" if args.slowest else "stress"
        name, is_new = store_case(folder, stem, trial.input, trial.answer)
    except (UserError, OSError) as error:
        console.fail(f"the input was not saved: {explain(error)}")
        return None
    if not args.json:
        console.say(
            f"{'saved' if is_new else 'already saved'} as case {name} in {files.shown(folder)}"
        )
    return name


def _keep(input: bytes, cache: Path) -> Path:
    path = cache / "stress" / f"{files.fingerprint(input)[:12]}.in"
    files.write_atomically(path, input)
    return path


def _command(args: argparse.Namespace, rounds: int) -> str:
    given = {
        "--against": args.against,
        "--max-size": args.max_size,
        "--seed": args.seed,
        "--runs": rounds,
    }
    words = [str(word) for pair in given.items() if pair[1] is not None for word in pair]
    words += ["--slowest"] * args.slowest + ["--no-fork"] * args.no_fork
    words = ["stress", args.target, *words, *options.judging_words(args)]
    return " ".join([args.prog, *map(console.quote, words)])
