"""A loopback server that plays an online judge, and notes every request that breaks its rules."""

import email.parser
import email.policy
import json
import threading
import traceback
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

USER = "alice"
SECRET = "s3cr%t/+&Pass"
COOKIE = "session=c00kie-0123456789"
COMPILER_SAYS = "a.py:1: bad <token> \x1b[2J"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)

    @property
    def form(self):
        assert self.headers["Content-Type"] == "application/x-www-form-urlencoded"
        return dict(parse_qsl(self.body.decode(), strict_parsing=True))

    def multipart(self):
        """Its fields, and its files as (field, file name, content type, content)."""
        kind = self.headers["Content-Type"]
        assert kind.startswith("multipart/form-data;")
        parser = email.parser.BytesParser(policy=email.policy.HTTP)
        fields, files = {}, []
        for part in parser.parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + self.body).walk():
            name = part.get_param("name", header="content-disposition")
            content = part.get_payload(decode=True)
            if part.get_filename():
                files.append((name, part.get_filename(), part.get_content_type(), content))
            elif name:
                fields[name] = content.decode()
        return fields, files


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


DROP = object()
GARBLED = Reply("<html>\x1b[31m{]")


class Server:
    """By itself it only records. `scenario` says how a submission to a subclass goes."""

    def __init__(self, scenario="accepted"):
        self.scenario = scenario
        self.requests, self.faults, self.received = [], [], []
        self.polls = 0
        self.on_submit = {"garbled": GARBLED, "dropped": DROP}.get(scenario)
        self.on_polls = []  # replies that come before the usual ones
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.judge = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        return Reply("", 404)

    def take(self, name, content, usual):
        self.received.append((name, content))
        return self.on_submit or usual

    def progress(self, pending, final):
        """The pending replies in turn, and then the final one."""
        if self.on_polls:
            return self.on_polls.pop(0)
        self.polls += 1
        if self.scenario == "never" or self.polls <= len(pending):
            return Reply(pending[min(self.polls, len(pending)) - 1])
        return Reply(final())

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        assert not self.faults, self.faults[0]


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        judge, url = self.server.judge, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        request = Request(self.command, url.path, query, self.headers, body)
        judge.requests.append(request)
        try:
            reply = judge.answer(request)
        except Exception:
            judge.faults.append(f"{self.requestline}\n{traceback.format_exc()}")
            reply = Reply("against the protocol", 400)
        if reply is DROP:
            return
        content = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        content = content.encode() if isinstance(content, str) else content
        self.send_response(reply.status)
        for key, value in (reply.headers | {"Content-Length": len(content)}).items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_CONNECT = serve

    def log_message(self, *_):
        pass
