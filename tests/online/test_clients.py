"""Each client against its loopback judge, in every way that a submission can go."""

from pathlib import Path

import pytest

from online.judges import ALL, Aizu, Cses, Domjudge, Kattis
from online.server import COMPILER_SAYS, DROP, GARBLED, SECRET, USER, Reply
from popzero.core.errors import UserError
from popzero.core.model import Limits, Page, Problem
from popzero.online import send
from popzero.online.addresses import parse_url, require_private
from popzero.online.connection import Connection
from popzero.online.destination import destination_of
from popzero.online.model import Account, BadLogin, Outcome, RemoteProblem, Upload
from popzero.online.table import JUDGES

SOURCE = "print('é')\r\n# --\n".encode()
each_judge = pytest.mark.parametrize("kind", ALL)


@pytest.fixture(autouse=True)
def quick_and_private(monkeypatch, tmp_path):
    monkeypatch.setattr(send, "_FIRST_PAUSE_S", 0.005)
    monkeypatch.setattr(send, "_LONGEST_PAUSE_S", 0.02)
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    for variable in ("SUBMITBASEURL", "SUBMITCONTEST"):
        monkeypatch.delenv(variable, raising=False)


def problem(title=""):
    return Problem("sum", Path(), (), Limits(1, 1, 1, 1), page=Page(title))


def submit(server, path=None, title="", wait_s=30):
    """Every status that the client saw."""
    api = next(judge.api for judge in JUDGES if judge.name == server.name)
    remote = api.locate(parse_url(server.origin + (path or server.problem_path)), problem(title))
    with Connection(Account(server.origin + server.site_path, USER, SECRET)) as connection:
        upload = Upload("a.py", SOURCE, server.language)
        submitted = send.send_upload(api, connection, remote, upload, "PAGE")
        return list(send.poll_verdict(api.poll, connection, submitted, wait_s))


def failure(server, **options):
    with pytest.raises(UserError) as caught:
        submit(server, **options)
    assert "s3cr" not in str(caught.value) and "YWxpY2U6" not in str(caught.value)
    assert len(str(caught.value).splitlines()) == 2
    return caught.value


@each_judge
@pytest.mark.parametrize(
    ("scenario", "outcome", "verdict"),
    [
        ("accepted", Outcome.ACCEPTED, "Accepted"),
        ("rejected", Outcome.REJECTED, "Wrong Answer"),
        ("compile error", Outcome.REJECTED, "Compile Error"),
    ],
)
def test_it_polls_to_the_verdict(serve, kind, scenario, outcome, verdict):
    server = serve(kind, scenario)
    *earlier, last = submit(server)
    assert [content for _, content in server.received] == [SOURCE]
    assert {status.outcome for status in earlier} == {Outcome.PENDING}
    assert (last.outcome, last.verdict) == (outcome, verdict)
    if scenario != "compile error":
        assert "0.25 s" in last.facts
    elif kind in (Kattis, Cses):
        assert last.details == COMPILER_SAYS


@each_judge
def test_a_bad_login_sends_nothing_and_its_echo_is_hidden(serve, kind):
    server = serve(kind, "bad login")
    error = failure(server)
    assert isinstance(error, BadLogin) and len(server.requests) == 1
    assert "[hidden]" in str(error) and "nothing was submitted" in str(error)


@each_judge
def test_a_rate_limit_is_passed_on_and_not_retried(serve, kind):
    server = serve(kind, "rate limit")
    message = str(failure(server))
    assert "42 seconds" in message and "nothing was submitted" in message
    posts = [one for one in server.requests if one.method == "POST" and "subm" in one.path]
    assert len(posts) == 1


@each_judge
@pytest.mark.parametrize("reply", [GARBLED, DROP, Reply([]), Reply("Bad Gateway", 502)])
def test_an_unknown_outcome_is_admitted_and_not_retried(serve, kind, reply):
    server = serve(kind)
    server.on_submit = reply
    assert "it may have been submitted: look at PAGE" in str(failure(server))
    assert len(server.received) == 1


@each_judge
def test_a_verdict_that_never_comes_meets_the_deadline(serve, kind):
    server = serve(kind, "never")
    message = str(failure(server, wait_s=0.3))
    assert "no verdict after 0.3 s" in message and "it was submitted" in message
    assert len(server.received) == 1


@each_judge
def test_polling_outlasts_a_few_faults_but_not_endless_ones(serve, kind):
    server = serve(kind)
    server.on_polls = [DROP, GARBLED, Reply("", 503), Reply("", 429)]
    assert submit(server)[-1].outcome is Outcome.ACCEPTED
    server.on_polls = [Reply({"pending": False, "submissionRecord": {"status": -2}})] * 10
    assert "cannot read\nit was submitted" in str(failure(server))


@each_judge
def test_no_redirect_is_followed(serve, kind):
    server, elsewhere = serve(kind), serve()
    server.on_submit = Reply("", 307, {"Location": elsewhere.origin})
    assert "redirect" in str(failure(server))
    assert not elsewhere.requests


@pytest.mark.parametrize("kind", [Kattis, Domjudge, Aizu])
def test_the_judges_own_failure_is_not_a_rejection(serve, kind):
    assert submit(serve(kind, "judge error"))[-1].outcome is Outcome.JUDGE_ERROR


def test_an_endless_number_is_a_garbled_reply(serve):
    server = serve(Kattis)
    server.on_polls = [Reply('{"status_id": 1e999}')]
    assert submit(server)[-1].outcome is Outcome.ACCEPTED


def test_a_contest_in_the_url_is_passed_on(serve):
    kattis, cses = serve(Kattis), serve(Cses)
    kattis.contest, cses.scope = "ncpc", "contests/314"
    assert submit(kattis, "/contests/ncpc/problems/hello")[-1].outcome is Outcome.ACCEPTED
    assert submit(cses, "/314/task/1193")[-1].outcome is Outcome.ACCEPTED


def test_domjudge_finds_the_problem_or_refuses_to_guess(serve, monkeypatch):
    server = serve(Domjudge)
    submit(server, "/dj/team/problems/hello/statement")
    submit(server, "/dj/public/problems", title="B. Hello World")
    assert "it has: A, B" in str(failure(server, path="/dj/team/problems", title="B. Other"))
    server.contests[0]["allow_submit"] = True
    assert "set SUBMITCONTEST (it has: old, demo)" in str(failure(server))
    monkeypatch.setenv("SUBMITCONTEST", "demo")
    submit(server)
    assert len(server.received) == 3


def test_aizu_waits_for_its_own_entry_among_the_recent(serve):
    server = serve(Aizu)
    assert submit(server)[-1].facts == ("0.25 s", "5 MiB")
    assert server.listings == 2


AIZU_API = "https://onlinejudge.u-aizu.ac.jp/api"
TASKS = {
    "cses.fi/problemset/task/1094/": RemoteProblem(
        "https://cses.fi/api", "1094", "courses/problemset"
    ),
    "onlinejudge.u-aizu.ac.jp/courses/lesson/2/ITP1/1/ITP1_1_A": RemoteProblem(
        AIZU_API, "ITP1_1_A"
    ),
    "judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=0652&lang=en": RemoteProblem(
        AIZU_API, "0652"
    ),
    "ITU.kattis.com:443/problems/itu.a?tab=x": RemoteProblem("https://itu.kattis.com", "itu.a"),
    "dj.example/x/team/problems/3/text": RemoteProblem("https://dj.example/x", "3"),
    "cses.fi.example/problemset/task/1": None,
    "cses.fi@other.example/problemset/task/1": None,
    "notkattis.com/problems/hello": None,
}
PAGES = {
    "codeforces.com/contest/810/problem/D?locale=ru": "codeforces.com/contest/810/submit/D",
    "codeforces.com/gym/101991/problem/E": "codeforces.com/gym/101991/submit/E",
    "codeforces.com/problemset/problem/118/A": "codeforces.com/problemset/submit/118/A",
    "atcoder.jp/contests/abc1/tasks/a": "atcoder.jp/contests/abc1/submit?taskScreenName=a",
    "usaco.org/index.php?page=viewproblem2": "usaco.org/index.php?page=viewproblem2",
}


def test_urls_are_read_as_tasks_and_pages():
    def read(address):
        return destination_of(problem(), f"https://{address}", JUDGES)

    assert {address: read(address).remote for address in TASKS} == TASKS
    assert {address: read(address).page.removeprefix("https://") for address in PAGES} == PAGES


@pytest.mark.parametrize("url", ["file:///a", "-x", "http://a:b/", "http://[", "http://a\\@b/"])
def test_only_web_addresses_are_read(url):
    with pytest.raises(UserError, match="not a web address"):
        parse_url(url)


def test_plain_http_is_for_loopback_alone():
    for url in ("https://a.example", "http://localhost:1", "http://127.0.0.1", "http://[::1]:2"):
        require_private(url)
    for url in ("http://a.example", "http://127.0.0.1.example", "http://localhost@a.example"):
        with pytest.raises(UserError, match="plain http"):
            require_private(url)


def test_a_kattis_course_sends_its_assignment(serve):
    server = serve(Kattis)
    server.assignment = "x7"
    assert submit(server, "/courses/C/C26/assignments/x7/problems/hello")[-1].verdict == "Accepted"


def test_domjudge_goes_by_the_title_where_the_url_has_the_databases_number(serve):
    server = serve(Domjudge)
    submit(server, "/dj/team/problems/3/text", title="B: Hello World")
    assert len(server.received) == 1


def test_domjudge_says_at_once_that_the_contest_is_over(serve):
    server = serve(Domjudge)
    server.contests[1]["end_time"] = "2025-12-31T23:00:00+00:00"
    assert "the contest is over" in str(failure(server)) and not server.polls
