"""The login with which a solution is sent."""

import shlex

from popzero.core.errors import UserError
from popzero.online import logins
from popzero.online.addresses import home, origin, require_private
from popzero.online.destination import Destination
from popzero.online.model import Account


def account_for(destination: Destination) -> Account | None:
    """None if the user submits to this judge in the browser."""
    if destination.remote is None:
        return None
    site = destination.remote.site
    require_private(site)
    if account := logins.find(destination.judge, site):
        return account
    raise UserError(f"no login for {home(site)}; {how_to_log_in(destination, site)}")


def how_to_log_in(destination: Destination, site: str) -> str:
    judge = destination.judge
    words = judge.name if site == judge.usual_site else f"{judge.name} {shlex.quote(site)}"
    trust = "" if site == judge.usual_site else "if you trust that site, "
    own = f", or {judge.own_login.format(site=origin(site))}" if judge.own_login else ""
    return f"{trust}run `popzero login {words}`{own}"
