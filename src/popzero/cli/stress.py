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
from popzero.errors import JuryError
from popzero.model import CaseResult, Solution
from popzero.report import stress as report
from popzero.report.failure import explain_case
from popzero.stress import schedule
from popzero.stress.crew import hire
from popzero.stress.hunt import hunt
from popzero.stress.results import Fault, Plan, Progress, Trial
from popzero.stress.setup import prepare, with_reference
from popzero.stress.slowest import find_slowest
from popzero.workspace import values
from popzero.workspace.store import store_case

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
    seed = int.from_bytes(os.urandom(3)) % 10**6 if args.seed is None else args.seed
    budget_s = args.budget or (None if args.runs else DEFAULT_BUDGET_S)
    plan = Plan(seed, args.runs, budget_s, args.max_size)
    toolchain, progress, started = catalog.workspace.toolchain, Progress(), time.perf_counter()
    fork = not args.no_fork and not args.slowest
    # The bar outlives the workers, because it is they who draw it.
    with console.Live() as live, hire(toolchain, args.jobs, fork) as crew:
        subject = prepare(solution, crew.scouts.first)
        if isinstance(subject, CaseResult):
            return _report_compile_error(solution, subject, seed, args)
        try:
            search = find_slowest if args.slowest else hunt
            search(
                subject,
                plan,
                crew,
                progress,
                lambda: live.progress(progress.share, report.status(progress)),
            )
        except KeyboardInterrupt:
            progress.interrupted = True
        except JuryError as error:
            raise _located(error, solution, progress, seed, toolchain.cache) from None
    saved = None
    if args.save and progress.finding:
        saved = _save(
            progress.finding,
            catalog.selection.cases_folder or solution.problem.folder,
            solution,
            args,
        )
    if args.json:
        console.show_json(report.stress_document(progress, seed, saved and saved[0]))
    else:
        _show(solution, progress, seed, saved, toolchain.cache, args)
        elapsed_s = time.perf_counter() - started
        console.show(report.closing_line(solution, progress, seed, elapsed_s, console.screen()))
    if progress.interrupted:
        raise KeyboardInterrupt
    return 1 if progress.finding and progress.finding.failed else 0


def _show(
    solution: Solution,
    progress: Progress,
    seed: int,
    saved: tuple[str, str] | None,
    cache: Path,
    args: argparse.Namespace,
) -> None:
    screen, trial = console.screen(), progress.finding
    lines = report.timings(progress, screen)
    if trial and trial.failed:
        lines += report.failure(solution, trial, _keep(trial.input, cache), screen)
    elif trial:
        lines += report.slowest(solution, progress, _keep(trial.input, cache), screen)
    lines += report.notes(solution, progress, screen)
    if trial and trial.failed and progress.reproducible:
        lines.append(report.labelled("reproduce", _command(args, seed, progress.rounds), screen))
    if saved:
        lines.append(report.labelled("saved", saved[1], screen))
    console.show(lines)


def _report_compile_error(
    solution: Solution, result: CaseResult, seed: int, args: argparse.Namespace
) -> int:
    if args.json:
        console.show_json(report.compile_error_document(result, seed))
    else:
        console.show(explain_case(solution.target, result, console.screen()))
    return 1


def _located(
    error: JuryError, solution: Solution, progress: Progress, seed: int, cache: Path
) -> JuryError:
    """The same error, with a second line that says how to meet it again."""
    if not progress.recipe:
        return error
    place = f"in run {progress.runs:,} of --seed {seed}, on "
    place += report.generator_call(solution, progress.recipe)
    if isinstance(error, Fault) and error.input is not None:
        place += f", kept as {files.shown(_keep(error.input, cache))}"
    if progress.recipe.size > schedule.SMALL:
        place += "; if that size is beyond the problem's limits, set --max-size"
    return JuryError(f"{error}\n{place}")


def _save(
    trial: Trial, folder: Path, solution: Solution, args: argparse.Namespace
) -> tuple[str, str] | None:
    """The case's name, and a line about it."""
    if trial.answer is None and not solution.problem.interactor:
        console.warn("not saved: there is no answer from a reference to store with it")
        return None
    stem = "slowest" if args.slowest else "stress"
    name, is_new = store_case(folder, stem, trial.input, trial.answer)
    place = f"case {name} in {files.shown(folder)}"
    return name, f"as {place}" if is_new else f"already, as {place}"


def _keep(input: bytes, cache: Path) -> Path:
    path = cache / "stress" / f"{files.fingerprint(input)[:12]}.in"
    files.write_atomically(path, input)
    return path


def _command(args: argparse.Namespace, seed: int, rounds: int) -> str:
    given = {
        "--against": args.against,
        "--max-size": args.max_size,
        "--seed": seed,
        "--runs": rounds,
    }
    words = [str(word) for pair in given.items() if pair[1] is not None for word in pair]
    words += ["--slowest"] * args.slowest + ["--no-fork"] * args.no_fork
    words = ["stress", args.target, *words, *options.judging_words(args)]
    return " ".join([args.prog, *map(console.quote, words)])
