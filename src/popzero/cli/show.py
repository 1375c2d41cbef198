"""Draw what a solution printed on one case: in the terminal, or as a GIF or a PNG.

A wrong answer is drawn up to its first illegal move. The problem needs a draw.py.

examples:
  popzero show red_knight sample_1
  popzero show sliding_puzzle/fast sample_1 -o puzzle.gif
  popzero show pawn_exit/dfs maze.txt -o maze.png
"""

import argparse
import functools
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from popzero.cli import console, options
from popzero.errors import JudgeError, UserError
from popzero.judge.execute import judge_case
from popzero.judge.scheduler import Scheduler
from popzero.model import Solution, Verdict
from popzero.report.failure import explain_case
from popzero.targets import Catalog
from popzero.visualize import terminal
from popzero.visualize.draw_answer import find_case, require_drawer, scene_of
from popzero.visualize.scene import Drawing

_ANIMATION_S = 5.0
_QUICKEST_FRAME_S, _SLOWEST_FRAME_S = 0.09, 0.4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TARGET", help="problem/variant, a source file, or a problem's reference"
    )
    parser.add_argument("input", metavar="CASE", help="the name of a case, or an input file")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write an animated .gif or a still .png"
    )
    options.add_force(parser)
    options.add_judging(parser)


def execute(args: argparse.Namespace) -> int:
    encode = _encoder(args.output, args.force) if args.output else None
    catalog = options.catalog_of(args)
    solution = _solution(catalog, args.target)
    with Scheduler(catalog.workspace.toolchain) as scheduler:
        case = find_case(solution.problem, args.input)
        result = judge_case(
            solution, case, scheduler.worker, int(solution.problem.limits.output_mib * 2**20)
        )
        if result.verdict is Verdict.JE:
            raise JudgeError(result.message)
        if result.verdict is Verdict.CE:
            console.show(explain_case(solution.target, result, console.screen()))
            return 1
        drawing = Drawing(
            solution,
            result,
            scene_of(solution.problem, case, result.output or b"", scheduler.worker),
        )
    if encode:
        console.save(args.output, encode(drawing))
        console.show(terminal.summary(drawing, console.screen()))
    else:
        _animate(drawing)
        console.show(terminal.still(drawing, console.screen()))
    return 0 if solution.allows(result.verdict) else 1


def _encoder(path: Path, force: bool) -> Callable[[Drawing], bytes]:
    """Everything that could refuse the file does so here, before any work."""
    if path.suffix.lower() not in (".gif", ".png"):
        raise UserError(f"-o {path}: end the name in .gif for an animation, or .png for a still")
    console.require_free(path, force)
    from popzero.visualize import picture

    return picture.gif if path.suffix.lower() == ".gif" else picture.png


def _solution(catalog: Catalog, target: str) -> Solution:
    """The one solution that the target names. A whole problem stands for its reference."""
    found = catalog.solutions([target])
    require_drawer(found[0].problem)
    references = [one for one in found if one.path == one.problem.programs.reference]
    return references[0] if len(references) == 1 else catalog.solution(target)


def _animate(drawing: Drawing) -> None:
    if not (console.is_terminal(sys.stdout) and console.is_terminal(sys.stderr)):
        return
    with console.Live() as live:
        height = shutil.get_terminal_size().lines - 1
        most = int(_ANIMATION_S / _QUICKEST_FRAME_S)
        frames = terminal.frames(drawing, live.screen, height, most)
        for frame in frames:
            live.update(functools.partial(list, frame))
            time.sleep(min(_ANIMATION_S / len(frames), _SLOWEST_FRAME_S))
