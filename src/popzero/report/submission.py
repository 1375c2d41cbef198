"""What will be sent where, and what the online judge made of it."""

from popzero.core.files import shown
from popzero.online.model import Account, Outcome, Status
from popzero.online.prepare import Submission
from popzero.report.text import Screen, Tone, printable

_TONES: dict[Outcome, Tone] = {Outcome.ACCEPTED: "good", Outcome.REJECTED: "bad"}
_MOST_DETAILS = 40


def plan(submission: Submission, account: Account | None, screen: Screen) -> list[str]:
    upload, destination = submission.upload, submission.destination
    remote, limit = destination.remote, destination.judge.size_limit
    size = f"{max(len(upload.content) / 1024, 0.1):.1f} KiB"
    if limit:
        size += f" of the {limit} KiB allowed"
    rows = {
        "file": f"{upload.file_name}, {size}",
        "made of": ", ".join(map(shown, submission.sources)),
    }
    if remote:
        rows["language"] = upload.language or "by the file's suffix"
        rows["problem"] = remote.problem
        if remote.contest:
            rows["problem"] += f" in {remote.contest}"
        if account:
            rows["to"] = f"{destination.title} at {account.site}"
            rows["as"] = f"{account.user or 'you'}, from {account.source}"
        else:
            rows["to"] = f"{destination.title} at {remote.site}"
            rows["as"] = "no login yet"
    elif destination.judge.extension:
        rows["language"] = f"number {upload.language}"
        rows["to"] = f"{destination.url}, through the cph-submit extension"
    else:
        rows["to"] = f"the clipboard, for you to paste at {destination.title}"
        rows["page"] = destination.page
    return [screen.paint(f"{key:>10}  ", "dim") + printable(value) for key, value in rows.items()]


def summary(status: Status) -> str:
    return printable(status.verdict + (f" ({', '.join(status.facts)})" if status.facts else ""))


def verdict(title: str, status: Status, screen: Screen) -> list[str]:
    details = status.details.strip("\n").expandtabs(4).splitlines()
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS:] = ["..."]
    headline = screen.paint(f"{title}: {summary(status)}", _TONES.get(status.outcome, "warn"))
    return [headline, *(f"  {printable(line[:500])}" for line in details)]
