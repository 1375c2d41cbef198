"""One submission, from the login to the verdict. Only status requests are ever repeated."""

import time
from collections.abc import Callable, Iterator

from popzero.core.errors import UserError
from popzero.online.connection import Connection
from popzero.online.destination import Destination
from popzero.online.judges import Api
from popzero.online.model import (
    Account,
    BadLogin,
    Outcome,
    RateLimit,
    Receipt,
    Refusal,
    RemoteProblem,
    ServerError,
    Status,
    Upload,
)

_FIRST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 2.0
_FAILURES_IN_A_ROW = 4


def submit(
    upload: Upload,
    destination: Destination,
    account: Account,
    wait_s: float,
    warn: Callable[[str], None],
) -> Iterator[tuple[Receipt, Status | None]]:
    """Yields once it is sent, and then with each status. The last one is the verdict."""
    api, remote = destination.judge.api, destination.remote
    assert api and remote
    with Connection(account) as connection:
        try:
            receipt = send_upload(api, connection, remote, upload, destination.page)
        except KeyboardInterrupt:
            if connection.has_submitted:
                warn(f"it may have been submitted: look at {destination.page}")
            raise
        yield receipt, None
        for status in poll_verdict(api.poll, connection, receipt, wait_s):
            yield receipt, status


def send_upload(
    api: Api, connection: Connection, remote: RemoteProblem, upload: Upload, page: str
) -> Receipt:
    """Sign in and send the source. Each error says whether anything was submitted."""
    try:
        with connection.reading():
            api.sign_in(connection)
            receipt = api.send(connection, remote, upload)
    except ServerError as error:
        if connection.has_submitted and not isinstance(error, Refusal):
            advice = f"it may have been submitted: look at {page} before you send it again"
        else:
            advice = "nothing was submitted"
        raise type(error)(f"{connection.redact(str(error))}\n{advice}") from None
    return receipt._replace(page=receipt.page or page)


def poll_verdict(
    poll: Callable[[Connection, Receipt], Status],
    connection: Connection,
    receipt: Receipt,
    wait_s: float,
    least_pause_s: float = 0,
    done: str = "it was submitted",
) -> Iterator[Status]:
    """Each status in turn. The last is the verdict."""
    connection.deadline = time.monotonic() + wait_s
    advice = f"{done}: look for the verdict at {receipt.page}"
    if receipt.why_no_verdict:
        raise UserError(f"{receipt.why_no_verdict}\nit was submitted: {receipt.page}")
    pause, failures = _FIRST_PAUSE_S, 0
    while time.monotonic() < connection.deadline:
        try:
            with connection.reading():
                status = _redacted(poll(connection, receipt), connection)
        except RateLimit:
            pause = _LONGEST_PAUSE_S
        except ServerError as error:
            failures += 1
            if failures == _FAILURES_IN_A_ROW or isinstance(error, BadLogin):
                raise UserError(f"{error}\n{advice}") from None
        else:
            failures, receipt = 0, status.receipt or receipt
            yield status
            if status.outcome is not Outcome.PENDING:
                return
        time.sleep(max(min(max(pause, least_pause_s), connection.deadline - time.monotonic()), 0))
        pause = min(pause * 1.5, _LONGEST_PAUSE_S)
    raise UserError(f"no verdict after {wait_s:g} s; --wait sets how long to wait\n{advice}")


def _redacted(status: Status, connection: Connection) -> Status:
    return status._replace(
        verdict=connection.quote(status.verdict),
        facts=tuple(connection.quote(fact) for fact in status.facts if fact),
        details=connection.redact(status.details),
    )
