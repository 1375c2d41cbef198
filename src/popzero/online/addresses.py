"""Which server a URL means, and whether it is safe to send a secret to it."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from popzero.core.errors import UserError

_PORTS = {"http": 80, "https": 443}


def parse_url(url: str) -> SplitResult:
    """A web address with its host in lower case, and without a user, password or default port."""
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname or "", parts.port
    except ValueError:
        parts, host, port = urlsplit(""), "", None
    # Browsers and libraries disagree about where a host that holds a backslash ends.
    if parts.scheme not in _PORTS or not re.fullmatch(r"[\w.:-]+", host) or "\\" in parts.netloc:
        shown = re.sub(r"[^/]*@", "", url)
        raise UserError(f"'{shown}' is not a web address; write all of it, with https://")
    address = f"[{host}]" if ":" in host else host
    ending = "" if port in (None, _PORTS[parts.scheme]) else f":{port}"
    return parts._replace(netloc=address + ending)


def origin(url: str) -> str:
    """Its scheme, host and port."""
    parts = parse_url(url)
    return f"{parts.scheme}://{parts.netloc}"


def base(url: str) -> str:
    """Its origin and path, with no slash at the end."""
    return origin(url) + parse_url(url).path.rstrip("/")


def home(site: str) -> str:
    """A judge's front page. `site` may also be the address of its API or its login page."""
    return re.sub(r"(?<!/)/(?:api(?:/v4)?|team|public|login)$", "", base(site))


def covers(site: str, url: str) -> bool:
    """Whether the URL belongs to this site. One server may hold several, each under its path."""
    return f"{base(url)}/".startswith(f"{home(site)}/")


def is_loopback(url: str) -> bool:
    host = parse_url(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_private(url: str) -> None:
    if parse_url(url).scheme != "https" and not is_loopback(url):
        raise UserError(f"{origin(url)} is plain http, which would expose your login; use https")
