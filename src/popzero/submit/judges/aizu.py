"""Aizu Online Judge."""

import re
from urllib.parse import SplitResult, parse_qs

from popzero.model import Problem
from popzero.submit.connection import Connection, identifier
from popzero.submit.judges import Api
from popzero.submit.model import Refusal, RemoteProblem, Status, SubmissionId, Upload, VerdictKind

SITE = "https://judgeapi.u-aizu.ac.jp"
_PROBLEM_ID = re.compile(r"\d{4,}|[A-Z]\w*_\d+_[A-Z]")
_STATUSES = (
    (VerdictKind.REJECTED, "Compile Error"),
    (VerdictKind.REJECTED, "Wrong Answer"),
    (VerdictKind.REJECTED, "Time Limit Exceeded"),
    (VerdictKind.REJECTED, "Memory Limit Exceeded"),
    (VerdictKind.ACCEPTED, "Accepted"),
    (VerdictKind.PENDING, "waiting"),
    (VerdictKind.REJECTED, "Output Limit Exceeded"),
    (VerdictKind.REJECTED, "Run-Time Error"),
    (VerdictKind.REJECTED, "Presentation Error"),
    (VerdictKind.PENDING, "running"),
)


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


def send(connection: Connection, remote: RemoteProblem, upload: Upload) -> SubmissionId:
    if upload.text is None:
        raise Refusal(f"Aizu takes text, and {upload.file_name} is not UTF-8; save it as that")
    site = connection.account.site
    body = {"problemId": remote.problem, "language": upload.language, "sourceCode": upload.text}
    reply = connection.checked(connection.submit(f"{site}/submissions", json=body))
    return SubmissionId(
        "", f"{site}/submission_records/recent", token=identifier(reply.json["token"])
    )


def poll(connection: Connection, submitted: SubmissionId) -> Status:
    found = connection.get(submitted.status_url)
    if not submitted.id:
        return Status(
            VerdictKind.PENDING, "waiting", submitted=_numbered(connection, submitted, found)
        )
    if not (record := found.get("submissionRecord")):
        return Status(VerdictKind.PENDING, "waiting")
    kind, verdict = dict(enumerate(_STATUSES))[record["status"]]
    if kind is VerdictKind.PENDING or not record.get("memory"):  # it has not run
        return Status(kind, verdict)
    used = f"{record['cpuTime'] / 100:.2f} s", f"{record['memory'] / 1024:.0f} MiB"
    return Status(kind, verdict, used)


def _numbered(
    connection: Connection, submitted: SubmissionId, recent: list[dict[str, object]]
) -> SubmissionId | None:
    """Everyone's latest submissions are listed, and ours is the one with our token."""
    for record in recent:
        if record.get("token") == submitted.token:
            number = identifier(record["judgeId"])
            return SubmissionId(number, f"{connection.account.site}/verdicts/{number}")
    return None


API = Api(locate, sign_in, send, poll)
