"""Workers: one thread and one supervisor each, sharing what has been compiled and generated."""

import itertools
import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from popzero.languages.builder import Builder
from popzero.languages.program import Program
from popzero.languages.toolchain import Toolchain
from popzero.model import CaseFiles
from popzero.once import Once
from popzero.process.runner import Runner

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Worker:
    runner: Runner
    builder: Builder
    ready_cases: Once[CaseFiles]

    def build(self, path: Path, python: str | None = None, debug: bool = False) -> Program:
        return self.builder.build(path, self.runner, python, debug)

    @property
    def cache(self) -> Path:
        return self.builder.toolchain.cache


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Up to `count` workers, each started when first needed. Leaving the block kills their runs."""

    def __init__(self, toolchain: Toolchain, count: int = 1, warm: bool = False) -> None:
        self._builder = Builder(toolchain)
        self._ready_cases: Once[CaseFiles] = Once()
        self._count = count
        self._warm = warm
        self._workers: list[Worker] = []
        self._threads: list[threading.Thread] = []

    @property
    def first(self) -> Worker:
        """For work that is done one thing at a time, on the caller's thread."""
        return self._worker(0)

    def stream(
        self, work: Callable[[Task, Worker], Iterable[Result]], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Start the tasks in order, and yield what they yield as it comes.

        Tasks are drawn as workers fall free, so an endless supply may stop by ending itself.
        Read this to its end, or leave the block.
        """
        pending, drawing = iter(tasks), threading.Lock()
        results: queue.SimpleQueue[list[Result] | BaseException | None] = queue.SimpleQueue()

        def draw() -> list[Task]:
            with drawing:
                return list(itertools.islice(pending, 1))

        def serve(worker: Worker, drawn: list[Task]) -> None:
            try:
                while drawn:
                    for result in work(drawn[0], worker):
                        results.put([result])
                    drawn = draw()
                results.put(None)
            except BaseException as error:
                results.put(error)

        busy = 0
        while busy < self._count and (drawn := draw()):
            thread = threading.Thread(target=serve, args=(self._worker(busy), drawn), daemon=True)
            self._threads.append(thread)
            thread.start()
            busy += 1
        while busy:
            try:
                item = results.get(timeout=0.2)  # on Windows an endless wait ignores Ctrl-C
            except queue.Empty:
                continue
            if isinstance(item, BaseException):
                raise item
            if item is None:
                busy -= 1
            else:
                yield from item

    def close(self) -> None:
        for worker in self._workers:
            worker.runner.stop()
        for thread in self._threads:
            thread.join(timeout=1)
        for worker in self._workers:
            worker.runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _worker(self, index: int) -> Worker:
        if index == len(self._workers):
            self._workers.append(Worker(Runner(self._warm), self._builder, self._ready_cases))
        return self._workers[index]
