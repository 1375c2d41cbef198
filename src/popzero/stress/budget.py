"""The time and the runs that a search may use."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

_CHECK_EVERY_S = 0.1


class Budget:
    def __init__(self, seconds: float | None, runs: int | None) -> None:
        self._seconds, self._runs = seconds, runs
        self._started = time.monotonic()
        self._paused_at: float | None = None

    @property
    def elapsed_s(self) -> float:
        return (self._paused_at or time.monotonic()) - self._started

    def share(self, runs: int) -> float:
        """How much of it is used after so many runs. At 1 it is used up."""
        by_time = self.elapsed_s / self._seconds if self._seconds else 0.0
        return max(by_time, runs / self._runs if self._runs else 0.0)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Compiling does not count, or a search would depend on what the cache holds."""
        paused_at = self._paused_at = time.monotonic()
        try:
            yield
        finally:
            self._started += time.monotonic() - paused_at
            self._paused_at = None

    @contextlib.contextmanager
    def enforced(self, grace_s: float, cancel: Callable[[], None]) -> Iterator[None]:
        """Call `cancel` if the block still runs `grace_s` after the time is used up."""
        has_ended = threading.Event()

        def watch(last_s: float) -> None:
            while not has_ended.wait(_CHECK_EVERY_S):
                if self.elapsed_s > last_s:
                    cancel()
                    break

        if self._seconds:
            threading.Thread(target=watch, args=[self._seconds + grace_s], daemon=True).start()
        try:
            yield
        finally:
            has_ended.set()
