"""Estimating how long a program waited for a core, where the system does not say."""

import time

WINDOW_S = 0.2
MOST_COMPETITORS = 19  # a program with less than a twentieth of a core is taken to be mostly asleep


class CpuWaitEstimate:
    """A program that computed during a window is taken to have wanted the rest of it too."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._opened = time.perf_counter()
        self._cpu_s = 0.0

    def note(self, cpu_s: float) -> None:
        now = time.perf_counter()
        if now - self._opened >= WINDOW_S:
            used_s = cpu_s - self._cpu_s
            self.seconds += max(0, min(now - self._opened - used_s, MOST_COMPETITORS * used_s))
            self._opened, self._cpu_s = now, cpu_s
