"""Check your login for an online judge, and store it where only you can read it.

Kattis needs none if you have ~/.kattisrc, nor DOMjudge if ~/.netrc names its host. CSES logs in
through the browser. With no terminal, the user name and password are two lines on stdin.

examples:
  popzero login cses
  popzero login domjudge https://judge.example.org
  popzero login aizu --forget
"""

import getpass
import sys
from typing import NamedTuple

from popzero.cli import console
from popzero.cli.context import Context
from popzero.cli.options import flag, positional
from popzero.core.errors import UserError
from popzero.online import addresses, desktop, logins
from popzero.online.judges import aizu
from popzero.online.table import JUDGES
from popzero.problems.config import values

# A workspace's settings are not read: they may come from a stranger, and could name any site.
_JUDGES = {judge.name: judge for judge in JUDGES if judge.api}


class Options(NamedTuple):
    judge: str = positional("JUDGE", ", ".join(_JUDGES), values.one_of(_JUDGES))
    url: str | None = positional(
        "URL", "the judge's address (default: its usual one; DOMjudge has none)", nargs="?"
    )
    forget: bool = flag("delete the stored login")


def execute(options: Options, context: Context) -> int:
    judge = _JUDGES[options.judge]
    assert judge.api
    if not (url := options.url or judge.usual_site or judge.api.own_site()):
        raise UserError(f"{judge.title} has no usual site; run `popzero login {judge.name} URL`")
    site = aizu.moved(addresses.base(url))
    if options.forget:
        logins.forget(judge, site)
        console.say(f"forgot the login for {site}")
        return 0

    def ask() -> tuple[str, str]:
        return _ask(f"user name at {site}: ").strip(), _ask("password: ", hidden=True)

    account = logins.log_in(judge, site, ask, _visit)
    console.say(f"logged in to {judge.title} as {account.user}; stored in {logins.store_path()}")
    return 0


def _ask(prompt: str, hidden: bool = False) -> str:
    on_terminal = sys.stdin.isatty()
    if on_terminal and not hidden:
        print(prompt, end="", file=sys.stderr, flush=True)
    try:
        answer = getpass.getpass(prompt) if hidden and on_terminal else sys.stdin.readline()
    except EOFError:
        answer = ""
    if not (answer := answer.rstrip("\r\n")):
        raise UserError("it needs a user name and a password; nothing was stored")
    return answer


def _visit(url: str, label: str) -> None:
    opened = url.startswith(("https://", "http://")) and desktop.browse(url)
    console.say(
        f"{'opened' if opened else 'open'} {label}; log in there, and popzero will continue"
    )
