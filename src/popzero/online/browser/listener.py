"""Receiving problems from Competitive Companion. It only checks them; it writes nothing."""

import contextlib
import queue
import signal
from collections.abc import Callable, Iterator

from popzero.online.browser.server import serving
from popzero.problems.layouts.cph import SentProblem, parse_json, read_payload


def listen(port: int, on_start: Callable[[int], None]) -> Iterator[SentProblem | str]:
    """Yield each problem that arrives, or why a request was refused, until Ctrl-C."""
    events: queue.SimpleQueue[SentProblem | str | None] = queue.SimpleQueue()
    # Ctrl-C joins the same queue, so that every problem that was received is saved first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: events.put(None))

    def on_post(body: bytes) -> None:
        events.put(read_payload(parse_json(body)))

    with serving(port, on_post, events.put) as port_in_use:
        on_start(port_in_use)
        while True:
            with contextlib.suppress(queue.Empty):
                event = events.get(timeout=0.2)  # on Windows an endless wait ignores Ctrl-C
                if event is None:
                    break
                yield event
    while not events.empty():  # these were acknowledged after the interrupt
        if late := events.get():
            yield late
