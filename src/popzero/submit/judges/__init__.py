"""One module for each online judge that has an API. Each ends in an `Api`, which `table` lists."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import SplitResult

from popzero.model import Problem
from popzero.submit.connection import Connection
from popzero.submit.model import Account, RemoteProblem, Status, SubmissionId, Upload

Visit = Callable[[str, str], None]  # takes the user to a URL, which may hold the given secret


@dataclass(frozen=True)
class Api:
    locate: Callable[
        [SplitResult, Problem], RemoteProblem | None
    ]  # None for a URL that names no problem
    sign_in: Callable[[Connection], None]  # raises BadLogin
    send: Callable[[Connection, RemoteProblem, Upload], SubmissionId]
    poll: Callable[[Connection, SubmissionId], Status]
    # For a judge that has a client of its own: the site that it is set up for, and its login.
    own_site: Callable[[], str | None] = lambda: None
    own_login: Callable[[str], Account | None] = lambda site: None
    # For a judge that takes no password: gets a token by way of the browser.
    authorize: Callable[[Connection, Visit], Account] | None = None
