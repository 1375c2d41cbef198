"""What an interpreter or a virtual machine costs before a solution's first line runs."""

import statistics
from dataclasses import dataclass

from popzero import files
from popzero.judge.worker import Worker
from popzero.languages.table import Language
from popzero.languages.toolchain import TOOL_LIMITS
from popzero.model import Solution

_RUNS = 7


@dataclass(frozen=True)
class Startup:
    runtime: str
    cpu_s: float


def measure_startup(
    solution: Solution, worker: Worker, known: dict[str, Startup]
) -> Startup | None:
    """`known` remembers each runtime's figure. A native executable has no start-up to speak of."""
    language = worker.build(solution.path, solution.python).language
    if not language.self_test or language.run == ("{binary}",):
        return None
    runtime = (solution.python if language.name == "python" else None) or language.name
    if runtime not in known:
        known[runtime] = Startup(runtime, _time_self_test(language, solution, worker))
    return known[runtime]


def _time_self_test(language: Language, solution: Solution, worker: Worker) -> float:
    folder = worker.cache / "startup"
    source, numbers = folder / f"sum{language.suffixes[0]}", folder / "numbers.txt"
    files.write_atomically(source, language.self_test.encode())
    files.write_atomically(numbers, b"1 2\n")
    program = worker.build(source, solution.python)
    request = program.request(worker.runner, "startup", TOOL_LIMITS, stdin=numbers)
    return statistics.median(worker.runner.run(request).cpu_s for _ in range(_RUNS))
