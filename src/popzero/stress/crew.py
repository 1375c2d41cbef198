"""The workers of one search."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from popzero.judge.scheduler import Scheduler
from popzero.judge.worker import Worker
from popzero.languages.toolchain import Toolchain
from popzero.process.start_supervisor import uses_linux_backend


@dataclass
class Crew:
    scouts: Scheduler  # they search, through the fork server if it is on
    cold: Scheduler  # they take over if the fork server proves unfaithful
    referees: Scheduler  # just one, always cold: it confirms what the scouts find

    @property
    def is_warm(self) -> bool:
        return self.scouts is not self.cold

    @property
    def referee(self) -> Worker:
        return self.referees.worker

    def go_cold(self) -> None:
        self.scouts = self.cold


@contextlib.contextmanager
def hire(toolchain: Toolchain, jobs: int, fork: bool) -> Iterator[Crew]:
    with (
        Scheduler(toolchain) as referees,
        Scheduler(toolchain, jobs) as cold,
        Scheduler(toolchain, jobs, fork=True) as warm,
    ):
        yield Crew(warm if fork and uses_linux_backend() else cold, cold, referees)
