"""The last step of `submit`: to the judge's API with the verdict shown, or to the browser."""

from pathlib import Path

from popzero.cli import console
from popzero.errors import UserError
from popzero.files import shown
from popzero.report import submission
from popzero.report.text import clip
from popzero.submit import desktop, logins
from popzero.submit.addresses import home, origin, require_private
from popzero.submit.connection import Connection
from popzero.submit.destination import Destination
from popzero.submit.model import Account, BadLogin, Upload, VerdictKind
from popzero.submit.send import poll_verdict, send_upload


def account_for(destination: Destination, required: bool) -> Account | None:
    if destination.remote is None:
        return None
    site = destination.remote.site
    try:
        require_private(site)
        if account := logins.find(destination.judge, site):
            return account
        raise UserError(f"no login for {home(site)}; {_how_to_log_in(destination, site)}")
    except UserError as error:
        if required:
            raise
        console.warn(f"warning: {error}")
        return None


def send(upload: Upload, destination: Destination, account: Account, wait_s: float) -> int:
    api, remote = destination.judge.api, destination.remote
    assert api and remote
    with Connection(account) as connection, console.Live() as live:
        try:
            submitted = send_upload(api, connection, remote, upload, destination.page)
        except BadLogin as error:
            raise UserError(f"{error}; {_how_to_log_in(destination, account.site)}") from None
        except KeyboardInterrupt:
            if connection.has_submitted:
                console.warn(f"it may have been submitted: look at {destination.page}")
            raise
        console.say(f"submitted{submitted.id and f' as {submitted.id}'}: {submitted.page}")
        for status in poll_verdict(api, connection, submitted, wait_s):
            line = clip(f"{destination.title}: {submission.summary(status)}", live.screen.width - 1)
            live.update([line].copy)
    console.show(submission.verdict(destination.title, status, console.screen()))
    if status.kind is VerdictKind.JUDGE_ERROR:
        raise UserError(f"{destination.title} failed to judge it; ask its staff: {submitted.page}")
    return 0 if status.kind is VerdictKind.ACCEPTED else 1


def hand_over(upload: Upload, path: Path, destination: Destination) -> int:
    copied = upload.text is not None and desktop.copy(upload.text)
    opened = desktop.browse(destination.page)
    console.say(f"copied {shown(path)} to the clipboard" if copied else f"not copied; use {path}")
    console.say(f"{'opened' if opened else 'no browser; open'} {destination.page}")
    console.say("not submitted yet: paste the source there, pick the language, and press submit")
    return 0


def _how_to_log_in(destination: Destination, site: str) -> str:
    judge = destination.judge
    words = judge.name if site == judge.usual_site else f"{judge.name} {console.quote(site)}"
    trust = "" if site == judge.usual_site else "if you trust that site, "
    own = f", or {judge.own_login.format(site=origin(site))}" if judge.own_login else ""
    return f"{trust}run `popzero login {words}`{own}"
