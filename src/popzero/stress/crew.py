"""The workers of one search."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from popzero.judging.workers import Worker, Workers
from popzero.languages.toolchain import Toolchain
from popzero.process.start_supervisor import uses_linux_backend

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class Crew:
    scouts: Workers  # they search, through the fork server if it is on
    cold: Workers  # they take over if the fork server proves unfaithful
    referees: Workers  # just one, always cold: it confirms what the scouts find

    @property
    def is_warm(self) -> bool:
        return self.scouts is not self.cold

    @property
    def referee(self) -> Worker:
        return self.referees.first

    def go_cold(self) -> None:
        self.scouts = self.cold

    def scout(
        self,
        work: Callable[[Task, Worker], Result],
        tasks: Iterable[Task],
        settles: Callable[[Task, Result], bool],
    ) -> tuple[Task, Result] | None:
        """Work in parallel until a result settles the matter, and return that one.

        `settles` sees the results in the order of their tasks, so the number of workers makes no
        difference. It runs on the workers' threads, one at a time.
        """
        waiting: dict[int, tuple[Task, Result]] = {}
        settled: list[tuple[Task, Result]] = []
        lock, turn = threading.Lock(), 0

        def carry_out(numbered: tuple[int, Task], worker: Worker) -> tuple[()]:
            nonlocal turn
            index, task = numbered
            result = work(task, worker)
            with lock:
                waiting[index] = task, result
                while turn in waiting and not settled:
                    if settles(*(due := waiting.pop(turn))):
                        settled.append(due)
                    turn += 1
            return ()

        supply = itertools.takewhile(lambda _: not settled, enumerate(tasks))
        for _ in self.scouts.stream(carry_out, supply):
            pass
        return settled[0] if settled else None


@contextlib.contextmanager
def hire(toolchain: Toolchain, jobs: int, fork: bool) -> Iterator[Crew]:
    with (
        Workers(toolchain) as referees,
        Workers(toolchain, jobs) as cold,
        Workers(toolchain, jobs, warm=True) as warm,
    ):
        yield Crew(warm if fork and uses_linux_backend() else cold, cold, referees)
