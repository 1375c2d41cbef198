"""The workers of one search. "Cold" ones start each program afresh, with no fork server."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from popzero.judge.scheduler import Scheduler
from popzero.judge.worker import Worker
from popzero.languages.toolchain import Toolchain
from popzero.process.start_supervisor import uses_linux_backend


@dataclass
class StressPool:
    searchers: Scheduler  # they search, through the fork server if it is on
    cold: Scheduler  # they take over if the fork server gives a result that does not repeat
    confirmers: Scheduler  # just one, always cold: it confirms what the searchers find

    @property
    def is_forking(self) -> bool:
        return self.searchers is not self.cold

    @property
    def confirmer(self) -> Worker:
        return self.confirmers.worker

    def stop_forking(self) -> None:
        self.searchers = self.cold


@contextlib.contextmanager
def open_pool(toolchain: Toolchain, jobs: int, fork: bool) -> Iterator[StressPool]:
    with (
        Scheduler(toolchain) as confirmers,
        Scheduler(toolchain, jobs) as cold,
        Scheduler(toolchain, jobs, fork=True) as warm,
    ):
        yield StressPool(warm if fork and uses_linux_backend() else cold, cold, confirmers)
