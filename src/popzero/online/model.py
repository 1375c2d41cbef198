"""The vocabulary of submitting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from popzero.core.errors import UserError


class ServerError(UserError):
    """The judge did not answer as its protocol says. The request may still have had an effect."""


class Refusal(ServerError):
    """The request surely had no effect."""


class BadLogin(Refusal):
    pass


class RateLimit(Refusal):
    pass


class RemoteProblem(NamedTuple):
    """A problem as its judge knows it."""

    site: str  # the base of the judge's API
    problem: str
    contest: str = ""
    title: str = ""  # for a judge whose URLs may not name the problem
    assignment: str = ""  # in a Kattis course


@dataclass(frozen=True)
class Account:
    """A secret, and the only addresses that it may be sent to."""

    site: str
    user: str
    secret: str = field(repr=False)
    source: str = ""  # the file that it came from
    extras: Mapping[str, str] = field(default_factory=dict)  # what else that file says


class Upload(NamedTuple):
    file_name: str
    content: bytes
    language: str  # the judge's name for it; if empty, the file's suffix decides
    main_class: str = ""

    @property
    def text(self) -> str | None:
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError:
            return None


class Receipt(NamedTuple):
    id: str  # empty until the judge has numbered the submission
    status_url: str
    page: str = ""
    token: str = ""  # identifies the submission until it has an id
    why_no_verdict: str = ""  # if it is known that none will come


class Outcome(Enum):
    PENDING = auto()
    ACCEPTED = auto()
    REJECTED = auto()
    JUDGE_ERROR = auto()


class Status(NamedTuple):
    outcome: Outcome
    verdict: str
    facts: tuple[str, ...] = ()  # such as the time that it took
    details: str = ""  # such as the compiler's message
    receipt: Receipt | None = None  # if set, later polls use this receipt
