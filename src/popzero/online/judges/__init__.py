"""One module for each online judge that has an API. Each ends in an `Api`, which `table` lists."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import SplitResult

from popzero.core.model import Problem
from popzero.online.connection import Connection
from popzero.online.model import Account, Receipt, RemoteProblem, Status, Upload

Visit = Callable[[str, str], None]  # opens a URL for the user; the URL may contain the given secret


class Api(NamedTuple):
    locate: Callable[[SplitResult, Problem], RemoteProblem | None]  # None if it is no problem's URL
    sign_in: Callable[[Connection], None]  # raises BadLogin
    send: Callable[[Connection, RemoteProblem, Upload], Receipt]
    poll: Callable[[Connection, Receipt], Status]
    # For a judge that has a client of its own: the site that it is set up for, and its login.
    own_site: Callable[[], str | None] = lambda: None
    own_login: Callable[[str], Account | None] = lambda site: None
    # For a judge that takes no password: gets a token by way of the browser.
    authorize: Callable[[Connection, Visit], Account] | None = None
