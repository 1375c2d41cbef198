"""Check your login for an online judge, and store it where only you can read it.

Kattis needs none if you have ~/.kattisrc, nor DOMjudge if ~/.netrc names its host. CSES logs in
through the browser. With no terminal, the user name and password are two lines on stdin.

examples:
  popzero login cses
  popzero login domjudge https://judge.example.org
  popzero login aizu --forget
"""

import argparse
import getpass
import sys
from dataclasses import replace

from popzero.cli import console, options
from popzero.config import values
from popzero.errors import UserError
from popzero.submit import addresses, desktop, logins
from popzero.submit.connection import Connection
from popzero.submit.model import Account
from popzero.submit.table import JUDGES

# A workspace's settings are not read: they may come from a stranger, and could name any site.
_JUDGES = {judge.name: judge for judge in JUDGES if judge.api}
_LINK_FILE = "login_address.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = options.argument(values.one_of(_JUDGES))
    add("judge", metavar="JUDGE", type=names, help=", ".join(_JUDGES))
    add("url", metavar="URL", nargs="?", help="its site, if not the usual one; DOMjudge needs it")
    add("--forget", action="store_true", help="delete the stored login")


def execute(args: argparse.Namespace) -> int:
    judge = _JUDGES[args.judge]
    assert judge.api
    if not (url := args.url or judge.usual_site or judge.api.own_site()):
        raise UserError(f"{judge.title} has no usual site; run `popzero login {judge.name} URL`")
    site = addresses.base(url)
    if args.forget:
        logins.forget(judge, site)
        console.say(f"forgot the login for {site}")
        return 0
    logins.stored(judge)  # a damaged file should fail before the password is typed
    with Connection(Account(site, "", "")) as connection, connection.reading():
        if judge.api.authorize:
            try:
                account = judge.api.authorize(connection, _visit)
            finally:
                logins.store_path().with_name(_LINK_FILE).unlink(missing_ok=True)
        else:
            user = _ask(f"user name at {site}: ").strip()
            account = replace(connection.account, user=user, secret=_ask("password: ", hidden=True))
            connection.account = account
            judge.api.sign_in(connection)
    logins.remember(judge, account)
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


def _visit(url: str, secret: str) -> None:
    where = url
    if secret in url:  # it would stay in the terminal's history
        path = logins.store_path().with_name(_LINK_FILE)
        logins.write_privately(path, url + "\n")
        where = f"the address in {path}"
    opened = url.startswith(("https://", "http://")) and desktop.browse(url)
    console.say(f"{'opened' if opened else 'open'} {where}; log in there, and this goes on")
