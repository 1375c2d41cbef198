"""One search for a counter-example, and what its result is worth."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

BUDGET_S = 6
TIME_LIMIT = "--time-limit", "2"
_LONGEST_S = 120


class Result(StrEnum):
    VALID = "valid counter-example"
    FORBIDDEN = "forbidden input"
    NOTHING = "nothing found"
    ERROR = "error or inconclusive"


class Trial(NamedTuple):
    name: str
    folder: Path
    solution: str
    reference: str
    allows: Callable[
        [bytes], bool
    ]  # whether the problem allows an input; popzero has no part in it


def search(popzero: Sequence[str], trial: Trial, seed: int) -> tuple[Result, dict[str, Any]]:
    argv = [*popzero, "stress", trial.solution, "--against", trial.reference, *TIME_LIMIT]
    argv += ["--budget", str(BUDGET_S), "--seed", str(seed), "-j", "1", "--json"]
    started = time.monotonic()
    try:
        ended = subprocess.run(argv, cwd=trial.folder, capture_output=True, timeout=_LONGEST_S)
        document = json.loads(ended.stdout)
    except (subprocess.TimeoutExpired, ValueError) as error:
        return Result.ERROR, {"error": str(error)}
    document["seconds"] = round(time.monotonic() - started, 1)
    if document.get("input") is not None:
        document["allowed"] = trial.allows(document["input"].encode())
    if ended.returncode == 0:
        return Result.NOTHING, document
    if ended.returncode != 1 or "allowed" not in document:
        return Result.ERROR, document
    return Result.VALID if document["allowed"] else Result.FORBIDDEN, document


def passes_its_samples(popzero: Sequence[str], folder: Path, solution: str) -> bool:
    argv = [*popzero, "run", solution, *TIME_LIMIT, "-j", "1", "--json"]
    document = json.loads(subprocess.run(argv, cwd=folder, capture_output=True).stdout)
    return [entry["verdict"] for entry in document.get("solutions", ())] == ["AC"]


def output_of(argv: Sequence[str | Path], input: bytes) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(argv, input=input, capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(argv, -1, b"", b"")
