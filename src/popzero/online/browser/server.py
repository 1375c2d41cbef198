"""The server that Competitive Companion posts to, and from which cph-submit collects a source.

Any web page can make the browser send a request to localhost. Such a request carries the page's
Origin, or its Host if the page's name was pointed at this machine, so both are checked.
"""

import contextlib
import errno
import re
import socket
import socketserver
import sys
import threading
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from popzero.core.errors import UserError
from popzero.online.browser import jobs

PORTS = (10043, 10042, 10045, 1327, 4244, 6174, 27121)  # the extension posts to all of these
LARGEST_BODY_MIB = 16
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_EXTENSION_ORIGIN = re.compile(r"(chrome|moz|safari-web)-extension://[\w.-]+")

IDENTITY = "/popzero"  # it answers with this path, so that a second popzero can know it

# Both are called on the server's threads. The first may raise a UserError to refuse a body.
OnPost = Callable[[bytes], None]
OnRefusal = Callable[[str], None]


class PortError(UserError):
    pass


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@contextlib.contextmanager
def serving(port: int, on_post: OnPost | None, on_refusal: OnRefusal) -> Iterator[int]:
    """Serve on both of localhost's addresses, and yield the port. Port 0 means any free one."""
    with contextlib.ExitStack() as stack:
        for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            try:
                server = stack.enter_context(_Server(family, (host, port), on_post, on_refusal))
            except OSError as error:
                if family == socket.AF_INET6 and error.errno != errno.EADDRINUSE:
                    continue  # this machine has no IPv6
                raise _port_error(port, error) from None
            port = server.socket.getsockname()[1]
            threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
            stack.callback(server.shutdown)
        yield port


def _port_error(port: int, error: OSError) -> PortError:
    taken = "is taken: another program is listening there"
    cause = taken if error.errno == errno.EADDRINUSE else f"cannot be used: {error.strerror}"
    others = ", ".join(str(other) for other in PORTS if other != port)
    return PortError(f"port {port} {cause}\npick another with --port; the extension tries {others}")


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128  # a whole contest arrives at once, and is never sent again
    allow_reuse_address = sys.platform != "win32"  # there it would let us share a busy port

    def __init__(
        self, family: int, address: tuple[str, int], on_post: OnPost | None, on_refusal: OnRefusal
    ) -> None:
        self.address_family = family
        self.on_post, self.on_refusal = on_post, on_refusal
        super().__init__(address, _Handler)

    def handle_error(self, *_: object) -> None:
        self.on_refusal(f"it broke off ({sys.exception()})")


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_POST(self) -> None:
        try:
            self._check_sender()
            if not self.server.on_post:
                raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "use `popzero listen` for problems")
            if self.headers.get_content_type() != "application/json":
                raise _Refusal(
                    HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "its type is not application/json"
                )
            self.server.on_post(self._body())
        except _Refusal as refusal:
            self._refuse(refusal.status, str(refusal))
        except UserError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        else:
            self._reply(HTTPStatus.OK, "received")

    def do_GET(self) -> None:
        """A page cannot add the extension's header, because we answer no preflight request."""
        try:
            self._check_sender()
        except _Refusal as refusal:
            self._refuse(refusal.status, str(refusal))
            return
        if self.path == IDENTITY:
            self._reply(HTTPStatus.OK, IDENTITY)
        elif self.path != "/getSubmit":
            self._reply(HTTPStatus.NOT_FOUND, "there is no such page")
        elif self.headers.get("cph-submit") != "true":
            self._reply(HTTPStatus.FORBIDDEN, "only the cph-submit extension may ask for this")
        else:
            job = jobs.collect(self.server.socket.getsockname()[1])
            self._reply(HTTPStatus.OK, job or '{"empty": true}', "application/json")

    def _check_sender(self) -> None:
        for header, allowed in (("Origin", _EXTENSION_ORIGIN), ("Host", _LOOPBACK_HOST)):
            for value in self.headers.get_all(header, ()):
                if not allowed.fullmatch(value):
                    reason = f"it comes from a web page, not from the extension ({header}: {value})"
                    raise _Refusal(HTTPStatus.FORBIDDEN, reason)

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "").strip()
        if not re.fullmatch(r"[0-9]{1,30}", length):
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "it does not state its length")
        if int(length) > LARGEST_BODY_MIB << 20:
            reason = f"it is larger than {LARGEST_BODY_MIB} MiB"
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        return self.rfile.read(int(length))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.server.on_refusal(reason[:200])
        self._reply(status, reason)
        # Closing with a body unread would reset the connection, and lose the reply.
        deadline = time.monotonic() + 2
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            while time.monotonic() < deadline and self.connection.recv(1 << 16):
                pass

    def _reply(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = f"{text}\n".encode(errors="replace")
        with contextlib.suppress(OSError):  # the extension hangs up after half a second
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass
