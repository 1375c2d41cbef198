"""Reading the points that a checker gives for one case."""

import math
import re
from pathlib import Path

from popzero.core import files
from popzero.core.errors import joined
from popzero.core.model import Verdict
from popzero.core.scoring import Points
from popzero.judge.tasks import Judgement, Task
from popzero.process.runner import RunRequest

_SLACK = 1e-6  # checkers print a few decimal places


def with_points(points: Points, full: float, message: str) -> Judgement:
    """Anything less than the full points is a wrong answer, which still scores."""
    is_full = points.amount > 0 and points.amount >= full - _SLACK
    return Judgement(Verdict.AC if is_full else Verdict.WA, message, points=points)


def testlib_judgement(request: RunRequest, task: Task, message: str, name: str) -> Judgement:
    """It exited as `quitp` does."""
    said = re.search(rb"(?m)^points (\S+)", files.head(request.stderr, 1 << 16))
    if not said or (amount := _number(said[1])) is None:
        return Judgement(Verdict.JE, joined(f"{name} exited with 7, but named no score", message))
    return with_points(Points(amount), task.worth, message)


def cms_judgement(request: RunRequest, message: str, name: str) -> Judgement:
    share = _number(files.head(request.stdout, 1000).strip().partition(b"\n")[0])
    if share is None or not 0 <= share <= 1:
        return Judgement(Verdict.JE, f"{name} did not print a share from 0 to 1, as CMS requires")
    if share == 1:
        return Judgement(Verdict.AC)
    return with_points(Points(share, is_share=True), 1, f"{message} (a share of {share:g})")


def kattis_judgement(feedback: Path, task: Task, name: str) -> Judgement:
    """It has accepted the output. In Kattis's format that stays AC, whatever the points are."""
    subtasks = task.problem.checking.subtasks
    for file, is_share in (("score.txt", False), ("score_multiplier.txt", True)):
        if not (subtasks and (feedback / file).is_file()):
            continue
        amount = _number(files.head(feedback / file, 1000))
        if amount is None or (is_share and not 0 <= amount <= 1):
            wanted = "a share from 0 to 1" if is_share else "a number"
            return Judgement(Verdict.JE, f"{name} wrote a {file} that is not {wanted}")
        most = subtasks.full_score
        if not is_share and most and amount > most:
            return Judgement(Verdict.JE, f"{name} gave {amount:g} points, of {most:g} in all")
        return Judgement(Verdict.AC, points=Points(amount, is_share))
    return Judgement(Verdict.AC)


def _number(text: bytes) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
