"""Running a solution against an interactor, and noting which of them ended matters."""

from __future__ import annotations

import os
import time
from collections import deque

from popzero.process.relay import Relay
from popzero.process.watch import TICK_S, Watch, backend
from popzero.process.wire import MIB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from popzero.process.wire import Order, Report

GRACE_S = 0.25  # for an interactor that has decided to finish exiting
KEPT_TURNS = 200


def converse(
    solution_order: Order, interactor_order: Order, accepting_status: int
) -> tuple[Report, Report, bool, list[tuple[str, bytes]]]:
    """Returns both reports, whether the interactor ended unprompted, and the last turns.

    Unprompted means before it saw the end of its input. Only then is its rejection the cause of
    the solution's failure, and not an effect of it.
    """
    transcript: deque[tuple[str, bytearray]] = deque(maxlen=KEPT_TURNS)
    queries = Relay("solution", transcript, int(solution_order["output_mib"] * MIB))
    replies = Relay("interactor", transcript, int(interactor_order["output_mib"] * MIB))
    replies.may_close.set()
    queries.start()
    replies.start()
    try:
        try:
            solution = Watch(solution_order, (replies.reader_end, queries.writer_end))
        except OSError:
            os.close(queries.reader_end)
            os.close(replies.writer_end)
            raise
        interactor = Watch(interactor_order, (queries.reader_end, replies.writer_end))
        ending = _Dialogue(solution, interactor, queries).follow(accepting_status)
    finally:
        queries.may_close.set()
    queries.join(GRACE_S)
    replies.join(GRACE_S)
    return *ending, [(speaker, bytes(turn)) for speaker, turn in list(transcript)]


class _Dialogue:
    def __init__(self, solution: Watch, interactor: Watch, queries: Relay) -> None:
        self.solution, self.interactor, self.queries = solution, interactor, queries
        self.keeper_cpu_s = time.process_time()

    def follow(self, accepting_status: int) -> tuple[Report, Report, bool]:
        # The interactor may wait as long as the solution runs.
        while not self.interactor.is_over(self.interactor.elapsed_s):
            if self.solution_is_over():
                return self.end_after_solution()
            silent_since = self.queries.ended_at
            if silent_since and time.perf_counter() - silent_since > GRACE_S:
                self.queries.may_close.set()  # it closed its output and runs on
            backend.pause(TICK_S)
        return self.end_after_interactor(accepting_status)

    def end_after_interactor(self, accepting_status: int) -> tuple[Report, Report, bool]:
        unprompted = not self.queries.may_close.is_set()
        jury = self.interactor.finish()
        if jury["status"] == accepting_status or not unprompted:
            while not self.solution_is_over():
                backend.pause(TICK_S)
        return self.solution.finish(), jury, unprompted

    def end_after_solution(self) -> tuple[Report, Report, bool]:
        report = self.solution.finish()
        failed = report["status"] != 0 or report["breach"] is not None
        unprompted = failed and not self.queries.may_close.is_set() and self.interactor_ends_alone()
        self.queries.may_close.set()
        waited_s = self.interactor.elapsed_s()
        return report, self.interactor.run_to_end(lambda: waited_s), unprompted

    def solution_is_over(self) -> bool:
        if self.queries.overflowed:
            self.solution.breach = "output"
        return self.solution.is_over(self.others_s)

    def others_s(self) -> float:
        """The time that the interactor and the relays took, which the solution had to wait."""
        relaying_s = time.process_time() - self.keeper_cpu_s
        return self.interactor.cpu_s + self.interactor.child.starved_s() + relaying_s

    def interactor_ends_alone(self) -> bool:
        def unhindered_s() -> float:
            return self.interactor.elapsed_s() - self.interactor.child.starved_s()

        deadline = unhindered_s() + GRACE_S
        while not self.interactor.child.has_exited() and unhindered_s() < deadline:
            backend.pause(TICK_S)
        return self.interactor.child.has_exited()
