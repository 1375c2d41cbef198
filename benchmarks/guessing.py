"""How often the spec that is guessed from samples is right. The data is not included."""

import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Row
from popzero.core.errors import UserError
from popzero.spec.generate import generate
from popzero.spec.grammar import Spec
from popzero.spec.guess import guess_specs
from popzero.spec.parse import parse_spec
from popzero.spec.read import misfit_of

FOLDER_HELP = (
    "a folder of .jsonl files, with one problem on each line: its `samples`, and either "
    "`hidden` inputs or the `format` that atcoder-tools reads from its statement"
)
_TARGETS = {"format": 0.97, "hidden": 51 / 55}
Problem = dict[str, Any]


def guesses(folder: Path) -> Iterator[Row]:
    checks: dict[str, Callable[[Spec, Problem], bool]] = {
        "format": generates_the_format,
        "hidden": fits_hidden_inputs,
    }
    for path in sorted(folder.glob("*.jsonl")):
        problems = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        for key in checks.keys() & problems[0].keys():
            right, seconds = 0, []
            for problem in problems:
                started = time.perf_counter()
                found = guess_specs(sample.encode() for sample in problem["samples"])
                seconds.append(time.perf_counter() - started)
                right += bool(found) and checks[key](parse_spec(found[0].spec), problem)
            share = right / len(problems)
            times = (
                f"median {statistics.median(seconds) * 1000:.0f} ms, at most {max(seconds):.2f} s"
            )
            measured = f"{right} of {len(problems)} right ({share:.1%}); {times}"
            met = share >= _TARGETS[key] and max(seconds) < 1
            yield Row(f"Guesses for {path.name}", measured, f"{_TARGETS[key]:.1%}; 1 s", met)


def fits_hidden_inputs(spec: Spec, problem: Problem) -> bool:
    return not any(misfit_of(spec, input.encode()) for input in problem["hidden"])


def generates_the_format(spec: Spec, problem: Problem) -> bool:
    try:
        inputs = [generate(spec, seed, 1 + seed % 10) for seed in range(20)]
    except UserError:
        return False
    return all(fits_format(input.decode().split(), problem["format"]) for input in inputs)


def fits_format(tokens: list[str], format: list[list[Any]]) -> bool:
    """`[names]` is one token for each name, and `[names, first, last]` repeats them."""
    values: dict[str, str] = {}
    used = 0
    for names, *bounds in format:
        if bounds:
            try:
                first, last = (_evaluate(bound, values) for bound in bounds)
            except (KeyError, ValueError):
                return False
            used += len(names) * max(last - first + 1, 0)
        else:
            values |= zip(names, tokens[used:], strict=False)
            used += len(names)
    return used == len(tokens)


def _evaluate(bound: str, values: dict[str, str]) -> int:
    """A sum of products, such as 2*N-1."""
    total = 0
    for sign, term in re.findall(r"([+-]?)([^+-]+)", bound):
        product = -1 if sign == "-" else 1
        for factor in term.split("*"):
            product *= int(factor if factor.isdigit() else values[factor])
        total += product
    return total
