"""One submission, from the login to the verdict. Only asking for its status is repeated."""

import time
from collections.abc import Iterator
from dataclasses import replace

from popzero.errors import UserError
from popzero.submit.api import Api
from popzero.submit.connection import Connection
from popzero.submit.model import (
    BadLogin,
    Outcome,
    RateLimit,
    Receipt,
    Refusal,
    ServerError,
    Status,
    Task,
    Upload,
)

_FIRST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 2.0
_FAILURES_IN_A_ROW = 4


def deliver(api: Api, connection: Connection, task: Task, upload: Upload, page: str) -> Receipt:
    """Its errors say whether anything was submitted."""
    try:
        with connection.reading():
            api.sign_in(connection)
            receipt = api.send(connection, task, upload)
    except ServerError as error:
        if connection.has_submitted and not isinstance(error, Refusal):
            sequel = f"it may have been submitted: look at {page} before you send it again"
        else:
            sequel = "nothing was submitted"
        raise type(error)(f"{connection.redact(str(error))}\n{sequel}") from None
    return replace(receipt, page=receipt.page or page)


def watch(api: Api, connection: Connection, receipt: Receipt, wait_s: float) -> Iterator[Status]:
    """Each status in turn. The last is the verdict."""
    connection.deadline = time.monotonic() + wait_s
    sequel = f"it was submitted: look for the verdict at {receipt.page}"
    pause, failures = _FIRST_PAUSE_S, 0
    while time.monotonic() < connection.deadline:
        try:
            with connection.reading():
                status = _redacted(api.poll(connection, receipt), connection)
        except RateLimit:
            pause = _LONGEST_PAUSE_S
        except ServerError as error:
            failures += 1
            if failures == _FAILURES_IN_A_ROW or isinstance(error, BadLogin):
                raise UserError(f"{error}\n{sequel}") from None
        else:
            failures, receipt = 0, status.receipt or receipt
            yield status
            if status.outcome is not Outcome.PENDING:
                return
        time.sleep(max(min(pause, connection.deadline - time.monotonic()), 0))
        pause = min(pause * 1.5, _LONGEST_PAUSE_S)
    raise UserError(f"no verdict after {wait_s:g} s; --wait sets how long to wait\n{sequel}")


def _redacted(status: Status, connection: Connection) -> Status:
    return replace(
        status,
        verdict=connection.quote(status.verdict),
        facts=tuple(connection.quote(fact) for fact in status.facts if fact),
        details=connection.redact(status.details),
    )
