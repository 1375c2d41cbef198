"""Submitting to Codeforces. The test plays the cph-submit extension, and a server plays the API."""

import contextlib
import http.client
import json
import re
import socket

import pytest

from online.server import DROP, GARBLED, USER, Reply, Server
from support import SUM, eventually

URL = "https://codeforces.com/contest/144/problem/C"
JOB = {"empty": False, "url": URL, "problemName": "144C", "sourceCode": SUM, "languageId": 31}
EXTENSION = {"cph-submit": "true", "Origin": "moz-extension://1234-abcd"}


class Codeforces(Server):
    """It lists an older accepted submission, and then what `later` holds, one step at a time."""

    later = ()

    def answer(self, request):
        assert (request.method, request.path) == ("GET", "/api/user.status")
        assert request.query == {"handle": USER, "from": "1", "count": "10"}
        if self.on_polls:
            return self.on_polls.pop(0)
        steps = [[], *self.later]
        self.polls += 1
        listed = steps[min(self.polls, len(steps)) - 1]
        return Reply({"status": "OK", "result": [*listed, entry(10, "OK")]})


def entry(number, verdict, index="C"):
    known = {"id": number, "contestId": 144, "problem": {"index": index}, "passedTestCount": 4}
    return known | ({"verdict": verdict, "timeConsumedMillis": 250} if verdict else {})


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def listening(user):
    """The port of a running `listen`."""
    with user.project.start("listen", "--port", 0) as listener:
        yield int(re.search(r"localhost:(\d+)", listener.stdout.readline())[1])
        listener.terminate()


def ask(port, headers=EXTENSION, method="GET"):
    """The status, the headers and the body; or None while nothing listens."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        try:
            connection.request(method, "/getSubmit", headers=headers)
            reply = connection.getresponse()
            return reply.status, dict(reply.headers), reply.read().decode()
        except ConnectionError:
            return None


def collect(port):
    def job():
        reply = ask(port)
        return reply and not json.loads(reply[2])["empty"] and json.loads(reply[2])

    return eventually(job)


def start(user, port, *flags, api=None):
    user.has_problem(URL + "?locale=en")
    if api:
        table = f"[tool.popzero.judges.codeforces]\nhandle = '{USER}'\nurl = '{api.origin}'"
        user.write({"pyproject.toml": table + "\nextension = true"})
    flags += () if api else ("--extension",)
    return user.project.start("submit", "sum", "--yes", "--port", port, *flags)


def finish(process):
    out, err = process.communicate(timeout=60)
    return process.returncode, out + err


def test_the_extension_gets_the_source_and_a_web_page_never_does(user, port):
    process = start(user, port)
    assert eventually(lambda: list(user.home.glob(".cache/popzero/extension/*.json")))
    pages = [{}, EXTENSION | {"Origin": "https://a.example"}, EXTENSION | {"Host": "a.example"}]
    replies = [ask(port, headers) for headers in pages] + [ask(port, {}, "OPTIONS")]
    assert [status for status, _, _ in replies] == [403, 403, 403, 501]
    assert "Access-Control" not in str(replies) and "input()" not in str(replies)
    assert collect(port) == JOB
    status, said = finish(process)
    assert status == 0 and 'set handle = "NAME"' in said and user.saw("clipboard") is None


def test_a_running_listen_serves_it_once(user, listening):
    process = start(user, listening)
    assert collect(listening) == JOB
    assert json.loads(ask(listening)[2]) == {"empty": True}
    assert finish(process)[0] == 0


def test_a_source_that_a_killed_submit_left_expires(user, listening):
    left = user.home / f".cache/popzero/extension/{listening}.json"
    left.parent.mkdir(parents=True)
    left.write_text(json.dumps({"format": 1, "until": 1, "job": JOB}))
    assert json.loads(ask(listening)[2]) == {"empty": True}
    left.write_text(json.dumps({"format": 1, "until": 1e12, "job": JOB}))
    assert json.loads(ask(listening)[2]) == JOB


def test_if_nothing_collects_it_the_clipboard_gets_it(user, port):
    status, said = finish(start(user, port, "--wait", 0.3))
    assert status == 0 and "did not collect it" in said and "not submitted yet" in said
    assert user.saw("clipboard") == SUM
    assert user.saw("browser") == "https://codeforces.com/contest/144/submit/C\n"


def test_another_program_on_the_port_is_given_nothing(user, serve):
    other = serve()
    status, said = finish(start(user, other.origin.rpartition(":")[2]))
    assert status == 0 and "another program" in said and user.saw("clipboard") == SUM
    assert [(one.method, one.body) for one in other.requests] == [("GET", b"")]


@pytest.mark.parametrize(
    "url", ["https://atcoder.jp/contests/a/tasks/b", "https://codeforces.com/contest/144"]
)
def test_an_address_that_the_extension_would_misread_is_refused(user, url):
    user.has_problem(url)
    assert user.submit("--extension", "--yes").refused("takes only a Codeforces problem")


def test_the_verdict_is_that_of_the_first_new_submission_to_this_problem(user, serve, port):
    api = serve(Codeforces)
    other = entry(11, "OK", index="D")
    api.later = [entry(12, None), other], [entry(13, "OK"), entry(12, "WRONG_ANSWER"), other]
    process = start(user, port, api=api)
    assert collect(port) == JOB
    status, said = finish(process)
    assert status == 1 and "Codeforces: Wrong Answer (on test 5, 0.25 s)" in said


def test_an_accepted_submission_is_status_0(user, serve, port):
    api = serve(Codeforces)
    api.later = [[entry(12, "OK") | {"testset": "PRETESTS"}]]
    process = start(user, port, api=api)
    assert collect(port) == JOB
    status, said = finish(process)
    assert status == 0 and "Pretests passed" in said


def test_an_older_submission_is_never_taken_for_this_one(user, serve, port):
    process = start(user, port, "--wait", 3, api=serve(Codeforces))
    assert collect(port) == JOB
    status, said = finish(process)
    assert status == 2 and "no verdict after 3 s" in said and "Accepted" not in said


REFUSAL = Reply({"status": "FAILED", "comment": "handle: not found"}, 400)
BOT_CHECK = Reply("<title>Just a moment</title>", 403)


@pytest.mark.parametrize("reply", [REFUSAL, BOT_CHECK, GARBLED, DROP, Reply(""), Reply({})])
def test_without_the_api_it_is_submitted_and_no_verdict_is_claimed(user, serve, port, reply):
    api = serve(Codeforces)
    api.on_polls = [reply]
    process = start(user, port, api=api)
    assert collect(port) == JOB
    status, said = finish(process)
    assert status == 0 and "will not be followed" in said and len(api.requests) == 1
