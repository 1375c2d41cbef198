"""One direction of an interactive run: passes bytes on, and keeps the last of them."""

from __future__ import annotations

import os
import select
import sys
import threading
import time
from collections import deque

KEPT_BYTES = 512  # of each turn


class Relay(threading.Thread):
    """Copies from one pipe to another. What the reader is not ready for waits here, so that two
    programs that both write a lot before they read do not deadlock."""

    def __init__(self, speaker: str, transcript: deque[tuple[str, bytearray]], limit: int) -> None:
        super().__init__(daemon=True)
        self._source, self.writer_end = os.pipe()
        self.reader_end, self._sink = os.pipe()
        self._speaker, self._transcript, self._limit = speaker, transcript, limit
        self._backlog = bytearray()
        self._turn = bytearray()
        self._total = 0
        self.ended_at: float | None = None
        self.may_close = threading.Event()  # until it is set, the reader sees no end of input
        if sys.platform != "win32":  # there writes block, and no backlog builds up
            os.set_blocking(self._sink, False)

    @property
    def overflowed(self) -> bool:
        return self._total > self._limit

    def run(self) -> None:
        while not self.overflowed and self._take():
            self._give()
        self.ended_at = time.perf_counter()
        while self._backlog:
            select.select([], [self._sink], [])
            self._give()
        self.may_close.wait()
        os.close(self._sink)
        os.close(self._source)

    def _take(self) -> bool:
        """Read what there is, unless the backlog can move first. False at the end of input."""
        if self._backlog and not select.select([self._source], [self._sink], [])[0]:
            return True
        data = os.read(self._source, 1 << 16)
        if data:
            self._total += len(data)
            self._backlog += data
            self._record(data)
        return bool(data)

    def _record(self, data: bytes) -> None:
        """One entry for each turn, so that a side that prints on alone pushes nothing out."""
        if not self._transcript or self._transcript[-1][0] != self._speaker:
            self._turn = bytearray()
            self._transcript.append((self._speaker, self._turn))
        self._turn += data[: KEPT_BYTES - len(self._turn)]

    def _give(self) -> None:
        try:
            del self._backlog[: os.write(self._sink, self._backlog)]
        except BlockingIOError:
            pass
        except OSError:  # the reader is gone; the writer must not die of that
            self._backlog.clear()
