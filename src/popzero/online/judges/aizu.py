"""Aizu Online Judge."""

import re
from urllib.parse import SplitResult, parse_qs, quote

from popzero.core.model import Problem
from popzero.online.connection import Connection, identifier
from popzero.online.judges import Api
from popzero.online.model import Outcome, Receipt, Refusal, RemoteProblem, Status, Upload

SITE = "https://onlinejudge.u-aizu.ac.jp/api"
_CLOSED_SITE = "https://judgeapi.u-aizu.ac.jp"
_PROBLEM_ID = re.compile(r"\d{4,}|[A-Z]\w*_\d+_[A-Z]")
_STATUSES = (  # from -1
    (Outcome.JUDGE_ERROR, "Judge Not Available"),
    (Outcome.REJECTED, "Compile Error"),
    (Outcome.REJECTED, "Wrong Answer"),
    (Outcome.REJECTED, "Time Limit Exceeded"),
    (Outcome.REJECTED, "Memory Limit Exceeded"),
    (Outcome.ACCEPTED, "Accepted"),
    (Outcome.PENDING, "waiting"),
    (Outcome.REJECTED, "Output Limit Exceeded"),
    (Outcome.REJECTED, "Run-Time Error"),
    (Outcome.REJECTED, "Presentation Error"),
    (Outcome.PENDING, "running"),
)


def moved(site: str) -> str:
    """Replace Aizu's old, closed address with its new one."""
    return SITE if site == _CLOSED_SITE else site


def locate(url: SplitResult, problem: Problem) -> RemoteProblem | None:
    last = (url.fragment if "/" in url.fragment else url.path).rstrip("/").rpartition("/")[2]
    name = parse_qs(url.query).get("id", [last])[0]
    return RemoteProblem(SITE, name) if _PROBLEM_ID.fullmatch(name) else None


def sign_in(connection: Connection) -> None:
    account = connection.account
    body = {"id": account.user, "password": account.secret}
    reply = connection.request("POST", f"{account.site}/session", json=body)
    if reply.status in (400, 403):
        raise connection.bad_login(reply)
    connection.checked(reply)


def send(connection: Connection, remote: RemoteProblem, upload: Upload) -> Receipt:
    if upload.text is None:
        raise Refusal(f"Aizu takes text, and {upload.file_name} is not UTF-8; save it as UTF-8")
    site = connection.account.site
    body = {"problemId": remote.problem, "language": upload.language, "sourceCode": upload.text}
    reply = connection.checked(connection.submit(f"{site}/submissions", json=body))
    records = f"{site}/submission_records/users/{quote(connection.account.user, safe='')}"
    return Receipt(
        "", f"{records}/problems/{remote.problem}", token=identifier(reply.json["token"])
    )


def poll(connection: Connection, receipt: Receipt) -> Status:
    reply = connection.request("GET", receipt.status_url)
    if not receipt.id and reply.status == 404:  # the user's own list may not exist yet
        reply = connection.request("GET", f"{connection.account.site}/submission_records/recent")
    found = connection.checked(reply).json
    if not receipt.id:
        return Status(Outcome.PENDING, "waiting", receipt=_numbered(connection, receipt, found))
    if not (record := found.get("submissionRecord")):
        return Status(Outcome.PENDING, "waiting")
    outcome, verdict = dict(enumerate(_STATUSES, -1))[record["status"]]
    if outcome is Outcome.PENDING or not record.get("memory"):  # it has not run
        return Status(outcome, verdict)
    used = f"{record['cpuTime'] / 100:.2f} s", f"{record['memory'] / 1024:.0f} MiB"
    return Status(outcome, verdict, used)


def _numbered(
    connection: Connection, receipt: Receipt, recent: list[dict[str, object]]
) -> Receipt | None:
    """Find our submission by its token, and return a receipt with its id."""
    for record in recent:
        if record.get("token") == receipt.token:
            number = identifier(record["judgeId"])
            return Receipt(number, f"{connection.account.site}/verdicts/{number}")
    return None


API = Api(locate, sign_in, send, poll)
