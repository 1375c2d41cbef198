"""`import URL`, against servers that offer only the addresses that each judge documents."""

import base64
import io
import socket
import tomllib
import zipfile

import pytest

from online.server import DROP, GARBLED, Reply, Server
from popzero.core.errors import UserError
from popzero.online import download as downloads
from support import SUM


def zipped(files):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as opened:
        for name, text in files.items():
            opened.writestr(name, text)
    return archive.getvalue()


class Site(Server):
    def answer(self, request):
        assert request.method == "GET"
        assert not {"Cookie", "Authorization", "X-Auth-Token"} & set(request.headers)
        query = "".join(f"?{key}={value}" for key, value in request.query.items())
        page = self.pages[request.path + query]
        return page if page is DROP or isinstance(page, Reply) else Reply(page)


SAMPLE = {"input": base64.b64encode(b"1 2\n").decode(), "output": base64.b64encode(b"3\n").decode()}
STATEMENT = "<h1>A &amp; B</h1><p>CPU Time limit<b>1.5 seconds</b></p><p>Memory limit 512 MB</p>"
STATED = {"title": "A & B", "time_limit": 1.5, "memory_limit": 512}
# For each judge: the problem's path, and its pages. The first page has the samples.
SITES = {
    "kattis": (
        "/problems/sum",
        {
            "/problems/sum/file/statement/samples.zip": zipped({"1.in": "1 2\n", "1.ans": "3\n"}),
            "/problems/sum": STATEMENT,
        },
    ),
    "cses": (
        "/problemset/task/7",
        {
            "/courses/problemset/samples?task=7": {"test_cases": [SAMPLE]},
            "/courses/problemset/statement?task=7": {
                "name": "A & B",
                "time_limit": 1500,
                "memory_limit": 512,
            },
        },
    ),
    "aizu": (
        "/problems/0001",
        {
            "/testcases/samples/0001": [{"serial": 1, "in": "1 2\n", "out": "3\n"}],
            "/testcases/0001/header": {"headers": [{"serial": 1}, {"serial": 2}]},
            "/testcases/0001/1/in": "20 22\n",
            "/testcases/0001/1/out": "42\n",
            "/testcases/0001/2/in": "1 ..... (terminated because of the limitation)\n",
            "/testcases/0001/2/out": "5\n",
            "/problems/0001": {
                "name": "A & B",
                "problemTimeLimit": 1.5,
                "problemMemoryLimit": 524288,
            },
        },
    ),
    "hackerrank": (
        "/challenges/sum/problem",
        {
            "/rest/contests/master/challenges/sum/download_testcases": zipped(
                {"input/input00.txt": "1 2\n", "output/output00.txt": "3\n"}
            )
        },
    ),
}


@pytest.fixture
def download(user, serve):
    def run(judge, *flags, samples=None, changes=()):
        site, (path, pages) = serve(Site), SITES[judge]
        site.pages = pages | dict(changes) | ({next(iter(pages)): samples} if samples else {})
        settings = f"[tool.popzero.judges.{judge}]\nurl = '{site.origin}'"
        user.write({"pyproject.toml": settings, "cases/.keep": "", "solutions/.keep": ""})
        finished = user.popzero("import", site.origin + path, "--name", "sum", *flags)
        assert site.requests, finished.err
        return finished

    return run


@pytest.mark.parametrize("judge", SITES)
def test_what_is_downloaded_can_be_judged(user, download, judge):
    finished = download(judge)
    assert finished.status == 0, finished.err
    verdicts = user.write({"solutions/sum/a.py": SUM}).verdicts("sum")["a.py"]
    assert list(verdicts.values()) == ["AC"] * (2 if judge == "aizu" else 1)
    stored = tomllib.loads((user.project.root / "cases/sum/problem.toml").read_text())
    assert stored["url"].endswith(SITES[judge][0])
    if judge == "hackerrank":
        assert "limits could not be read" in finished.err
    else:
        assert stored.items() >= STATED.items()


@pytest.mark.parametrize("judge", SITES)
def test_a_bad_reply_is_a_short_error_and_writes_nothing(user, download, judge):
    for reply in [Reply("no", 403), Reply("", 503), Reply(""), Reply([7]), GARBLED, DROP]:
        assert download(judge, samples=reply).refused()
    assert not (user.project.root / "cases/sum").exists()


def test_a_site_that_never_answers(monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(UserError, match="did not answer in time"):
            downloads.download(f"{site}/problems/sum", {"judges": {"kattis": {"url": site}}}, 1)


def test_a_kattis_problem_may_have_no_samples_and_may_not_exist(download):
    missing = Reply("", 404)
    assert download("kattis", samples=missing, changes={"/problems/sum": missing}).refused("404")
    assert "it has no samples" in download("kattis", samples=missing).err


def test_aizu_keeps_its_samples_when_the_full_tests_are_not_public(user, download):
    finished = download("aizu", changes={"/testcases/0001/2/in": Reply("", 404)})
    assert finished.status == 0 and "only its samples" in finished.err
    assert [path.name for path in user.project.root.glob("cases/sum/*.in")] == ["sample_1.in"]


def test_an_archive_stays_inside_the_problem_and_the_size_limit(user, download):
    large = zipped({"1.in": "0" * 2**21, "1.ans": "0"})
    assert download("kattis", "--size-limit", 1, samples=large).refused("MiB")
    assert download("kattis", samples=zipped({"../../x.in": "1", "../../x.ans": "1"})).status == 0
    assert not list(user.project.root.parent.rglob("x.in"))


def test_other_judges_point_to_listen(user):
    assert user.popzero("import", "https://codeforces.com/contest/1/problem/A").refused("listen")
    assert user.popzero("import", "https://open.kattis.com/help").refused("not the page of one")


def test_the_statement_is_kept_and_gives_the_limits(user, download):
    text = "<h2>Input</h2><p>Two integers $a$ and $b$ ($0 \\le a, b \\le 10^6$).</p><h2>Output</h2>"
    page = f"{STATEMENT}<article>{text}</article><p>Log in</p>"
    assert download("kattis", changes={"/problems/sum": page}).status == 0
    assert user.popzero("spec", "sum").out == "a:0..1e6 b:0..1e6\n"
    assert "Log in" not in (user.project.root / "cases/sum/statement.md").read_text()
