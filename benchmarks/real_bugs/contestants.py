"""Trials from ConDefects: a contestant's wrong program against their own accepted fix.

There is no validator. An input counts as allowed if other contestants' accepted programs answer
it as the fix does, which is lenient.
"""

import ast
import itertools
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.real_bugs.juries import Passes
from benchmarks.real_bugs.trial import Trial, output_of

_BUGS, _PAIRS, _WITNESSES = 100, 50, 3
_USUAL_MODULES = {"bisect", "collections", "copy", "decimal", "fractions", "functools", "heapq"}
_USUAL_MODULES |= {"itertools", "math", "operator", "re", "string", "sys", "typing"}
_UNSAFE = re.compile(r"__import__|\b(exec|eval|compile)\s*\(|\bopen\s*\((?!0)|sys\.modules")
_EVEN_CONTEST = re.compile(r"(a[brg]c\d\d[02468])_(\w+)")


def trials(code: Path, samples: Path, work: Path, passes: Passes) -> Iterator[tuple[str, Trial]]:
    """One bug of each problem in turn, so that no problem weighs much."""
    inputs = [*samples.rglob("in_1.txt"), *samples.rglob("sample-1.in")]
    homes: dict[str, Path] = {}
    for path in sorted(inputs):
        if task := re.search(r"(a[brg]c\d{3})/(\w+)/", path.as_posix().lower()):
            homes.setdefault(f"{task[1]}_{task[2]}", path.parent)
    tasks = [path for path in sorted(code.iterdir()) if _EVEN_CONTEST.fullmatch(path.name)]
    pending = [
        _of_task(task, homes[task.name], work, passes) for task in tasks if task.name in homes
    ]
    left = {"contestants": _BUGS, "contestant_pairs": _PAIRS}
    while pending and any(left.values()):
        task_trials = pending.pop(0)
        if found := next(task_trials, None):
            pending.append(task_trials)
            for kind, trial in found:
                if left[kind]:
                    left[kind] -= 1
                    yield kind, trial


def _of_task(
    task: Path, samples: Path, work: Path, passes: Passes
) -> Iterator[list[tuple[str, Trial]]]:
    folder = work / "contestants" / task.name
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    for path in samples.iterdir():
        if re.fullmatch(r"(in|out)_\d\.txt|sample-\d\.(in|out)", path.name):
            shutil.copyfile(path, folder / "tests" / path.name)
    authors = [path for path in sorted(task.glob("Python/*")) if _is_safe(path)]
    for author in authors:
        shutil.copyfile(author / "faultyVersion.py", folder / f"wrong_{author.name}.py")
        shutil.copyfile(author / "correctVersion.py", folder / f"right_{author.name}.py")
    right = (f"right_{author.name}.py" for author in authors)
    witnesses = list(itertools.islice(filter(partial(passes, folder), right), _WITNESSES + 1))
    has_pair = False
    for author in authors if witnesses[1:] else ():
        wrong, fix = f"wrong_{author.name}.py", f"right_{author.name}.py"
        if not (passes(folder, wrong) and passes(folder, fix)):
            continue
        others = [name for name in witnesses if name != fix][:_WITNESSES]
        allows = partial(_all_agree, [folder / name for name in (fix, *others)])
        found = [("contestants", Trial(f"{task.name}/{wrong}", folder, wrong, fix, allows))]
        if not has_pair:
            pair = Trial(f"{task.name}/{others[0]}", folder, others[0], fix, allows)
            found.append(("contestant_pairs", pair))
            has_pair = True
        yield found


def _all_agree(programs: Sequence[Path], input: bytes) -> bool:
    runs = [output_of([sys.executable, program], input) for program in programs]
    return {(run.returncode, *run.stdout.split()) for run in runs} == {(0, *runs[0].stdout.split())}


def _is_safe(author: Path) -> bool:
    """These are strangers' programs, so only those that can do nothing but compute are run."""
    for name in ("faultyVersion.py", "correctVersion.py"):
        try:
            text = (author / name).read_text("utf-8")
            nodes = list(ast.walk(ast.parse(text)))
        except (OSError, SyntaxError, ValueError):
            return False
        modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
        for node in nodes:
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
        if _UNSAFE.search(text) or not _USUAL_MODULES.issuperset(modules):
            return False
    return True
