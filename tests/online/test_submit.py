"""`submit` and `login` through the command line."""

import json
import stat

import pytest

from online.judges import ALL, Aizu, Cses, Domjudge, Kattis
from online.server import SECRET, USER
from support import REPOSITORY, SUM

TYPED = f"{USER}\n{SECRET}\n"


@pytest.mark.parametrize("kind", ALL)
def test_login_then_submit(user, serve, kind):
    server = serve(kind)
    server.unconfirmed = 1
    login = user.popzero("login", server.name, server.origin + server.site_path, stdin=TYPED)
    assert login.status == 0 and f"as {USER}" in login.out
    assert SECRET not in login.out + login.err
    assert [stat.S_IMODE(path.stat().st_mode) for path in user.logins.parent.iterdir()] == [0o600]
    if kind is Cses:
        assert user.saw("browser") == f"{server.origin}/authorize?token={SECRET}\n"
    user.has_problem(server.origin + server.problem_path)
    finished = user.submit("--yes")
    assert finished.status == 0 and ": Accepted (" in finished.out
    assert [content for _, content in server.received] == [SUM.encode()]


def test_a_refused_login_replaces_nothing_and_forget_deletes(user, serve):
    server = serve(Aizu)
    user.is_logged_in(server)
    before = user.logins.read_text()
    wrong = user.popzero("login", "aizu", server.origin, stdin="alice\nwrong-password\n")
    assert wrong.refused("refused the login") and "wrong-password" not in wrong.err
    assert user.logins.read_text() == before
    assert user.popzero("login", "aizu", server.origin, "--forget").status == 0
    assert json.loads(user.logins.read_text())["logins"] == []


def test_a_damaged_store_is_left_alone(user, serve):
    server = serve(Aizu)
    user.is_logged_in(server)
    user.logins.write_text(f'["{SECRET}"')
    assert user.popzero("login", "aizu", server.origin, stdin=TYPED).refused("is damaged")
    assert user.logins.read_text() == f'["{SECRET}"' and not server.requests


def test_kattisrc_is_used_and_a_rejection_is_status_1(user, serve):
    server = serve(Kattis, "compile error")
    server.credential = "token"
    urls = {"loginurl": "login", "submissionurl": "submit", "submissionsurl": "submissions"}
    lines = ["[user]", f"username: {USER}", f"token: {SECRET}", "[kattis]"]
    lines += [f"{key}: {server.origin}/{page}" for key, page in urls.items()]
    (user.home / ".kattisrc").write_text("\n".join(lines))
    user.has_problem(server.origin + server.problem_path)
    finished = user.submit("--yes")
    assert finished.status == 1 and "Kattis: Compile Error" in finished.out
    assert "bad <token> \\x1b[2J" in finished.out
    (user.home / ".kattisrc").write_text(f"token {SECRET}")
    assert user.submit("--yes").refused(".kattisrc", "download it again")


def test_netrc_serves_only_the_port_that_the_user_named(user, serve):
    server, stranger = serve(Domjudge), serve()
    (user.home / ".netrc").write_text(f"machine 127.0.0.1 login {USER} password {SECRET}\n")
    env = {"SUBMITBASEURL": f"{server.origin}/dj/"}
    user.has_problem(stranger.origin + server.problem_path)
    assert user.submit("--yes", env=env).refused(f"no login for {stranger.origin}")
    assert not stranger.requests
    user.has_problem(server.origin + server.problem_path)
    assert user.submit("--yes", env=env).status == 0


@pytest.mark.parametrize("kind", ALL)
def test_a_strangers_workspace_cannot_redirect_a_secret(user, serve, kind):
    server, stranger = serve(kind), serve()
    user.is_logged_in(server)
    user.has_problem(stranger.origin + server.problem_path)
    site = stranger.origin + server.site_path
    user.write({"pyproject.toml": f"[tool.popzero.judges.{server.name}]\nurl = '{site}'"})
    assert user.submit("--yes", "--force").refused(f"no login for {stranger.origin}")
    assert not stranger.requests and not server.requests


def test_a_login_for_one_site_does_not_submit_the_problems_of_its_neighbour(user, serve):
    server = serve(Domjudge)
    user.is_logged_in(server)
    user.has_problem(f"{server.origin}/dj2/team/problems#B")
    assert user.submit("--yes").refused(f"no login for {server.origin}/dj2")
    assert not server.requests


def test_the_token_of_cses_cli_serves_the_real_site_alone(user, serve):
    path = user.home / ".config/cses-cli/filestorage.json"
    user.write({path: json.dumps({"token": SECRET})})
    user.has_problem("https://cses.fi/problemset/task/1193")
    assert f"as you, from {path}" in user.submit("--dry-run").words
    stranger = serve()
    user.write({"pyproject.toml": f"tool.popzero.judges.cses.url = '{stranger.origin}/api'"})
    assert user.submit("--yes").refused("no login") and not stranger.requests


def test_it_asks_first(user, serve):
    server = serve(Cses)
    user.is_ready_for(server)
    assert user.submit(stdin="y\n").refused("no terminal", "--yes")
    status, shown = user.at_a_terminal(b"\n", "submit", "sum")
    assert status == 1 and not server.requests
    assert f"CSES at {server.origin}/api" in shown and "Submit it? [y/N]" in shown
    assert user.at_a_terminal(b"y\n", "submit", "sum")[0] == 0
    assert len(server.received) == 1


def test_a_local_failure_stops_it_unless_forced_even_if_expected(user, serve):
    server = serve(Cses, "rejected")
    user.is_ready_for(server, "print(4)\n")
    with (user.project.root / "cases/sum/problem.toml").open("a") as settings:
        settings.write('[expect]\n"a.py" = ["WA"]\n')
    stopped = user.submit("--yes")
    assert stopped.status == 1 and "--force" in stopped.err and not server.requests
    forced = user.submit("--yes", "--force")
    assert forced.status == 1 and "CSES: Wrong Answer" in forced.out


def test_the_bundle_is_judged_without_the_libraries(user):
    source = "print(__import__('he' + 'lper').THREE)\n" + "#" * 1024
    user.has_problem("https://other.example/1", source)
    settings = "[tool.popzero]\nlibraries = 'lib'\njudges.other.size_limit = 1"
    user.write({"lib/helper.py": "THREE = 3", "pyproject.toml": settings})
    assert user.popzero("run").status == 0
    finished = user.submit("--dry-run")
    assert finished.status == 1 and "No module named 'helper'" in finished.out
    assert "over the limit" in finished.err  # --force would waive both, so both are named


def test_size_version_and_language_are_settings(user, serve):
    server = serve(Cses)
    server.language = "Python3/PyPy3"
    user.is_ready_for(server, "from itertools import pairwise\nimport pytest\n" + SUM + "#" * 1024)
    settings = """
        [tool.popzero.judges.cses]
        size_limit = 1
        python_version = "3.9"
        languages.python = "Python3/PyPy3"
    """
    user.write({"pyproject.toml": settings})
    stopped = user.submit("--yes")
    assert stopped.status == 1 and not server.requests
    assert "over the limit of 1 KiB" in stopped.err
    assert "a.py:1: itertools.pairwise needs Python 3.10, and CSES may have only 3.9" in stopped.err
    assert "pytest is neither local nor in the standard library" in stopped.err
    assert user.submit("--yes", "--force").status == 0


def test_a_loose_file_needs_a_url_and_cases(user, serve):
    server = serve(Domjudge, "dropped")
    user.is_logged_in(server)
    user.write({"heapq.py": SUM})
    url = "--url", server.origin + server.problem_path
    assert user.popzero("submit", "heapq.py", "-y").refused("has no url", "--url")
    assert user.popzero("submit", "heapq.py", "-y", *url).refused("no cases", "--force")
    forced = user.popzero("submit", "heapq.py", "-y", "--force", *url)
    assert forced.status == 2 and f"it may have been submitted: look at {url[1]}" in forced.err
    assert server.received == [("solution.py", SUM.encode())]


def test_other_judges_get_the_clipboard_and_the_browser(user, serve):
    page = serve().origin + "/problem/1"
    user.has_problem(page)
    assert user.submit("--dry-run").status == 0
    assert (user.saw("clipboard"), user.saw("browser")) == (None, None)
    finished = user.submit("--yes")
    assert finished.status == 0 and "not submitted yet" in finished.out
    assert (user.saw("clipboard"), user.saw("browser")) == (SUM, page + "\n")


def test_without_a_desktop_it_prints_the_path_and_the_url(user, serve):
    page = serve().origin + "/problem/1"
    user.has_problem(page)
    for tool in (user.home / "bin").iterdir():
        tool.write_text("#!/bin/sh\nexit 1\n")
    finished = user.submit("--yes")
    assert finished.status == 0 and f"no browser; open {page}" in finished.out
    path = finished.out.partition("not copied; use ")[2].splitlines()[0]
    assert (user.project.root / path).read_text() == SUM


@pytest.mark.parametrize(
    ("problem", "plan"),
    [
        ("red_knight", "page https://www.hackerrank.com/challenges/red-knights-shortest-path"),
        ("cses_labyrinth", "problem 1193 in courses/problemset to CSES at https://cses.fi/api"),
        ("aizu_8_puzzle", "problem ALDS1_13_B to Aizu at https://onlinejudge.u-aizu.ac.jp/api"),
        ("aizu_15_puzzle", "problem ALDS1_13_C to Aizu at https://onlinejudge.u-aizu.ac.jp/api"),
    ],
)
def test_dry_run_of_the_shipped_solutions(user, problem, plan):
    source = (REPOSITORY / "solutions" / problem / "fast.py").read_bytes()
    cases = REPOSITORY / "cases" / problem
    [url] = [row for row in (cases / "problem.toml").read_text().splitlines() if row[:3] == "url"]
    stored = [*cases.glob("sample_1.*"), *cases.glob("check.py")]  # `run` covers the large cases
    user.write({f"cases/{problem}/{path.name}": path.read_bytes() for path in stored})
    user.write({f"cases/{problem}/problem.toml": url, f"solutions/{problem}/fast.py": source})
    finished = user.popzero("submit", f"{problem}/fast", "--dry-run")
    assert finished.status == 0 and plan in finished.words and "Python 3." not in finished.err
    assert (user.project.root / finished.out.split()[-1]).read_bytes() == source
    assert (user.saw("clipboard"), user.saw("browser")) == (None, None)


def test_a_login_for_aizus_closed_address_serves_the_new_one(user):
    old = {"judge": "aizu", "site": "https://judgeapi.u-aizu.ac.jp", "user": USER, "secret": SECRET}
    user.logins.parent.mkdir(parents=True)
    user.logins.write_text(json.dumps({"format": 1, "logins": [old]}))
    user.has_problem("https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A")
    plan = user.submit("--dry-run").words
    assert "at https://onlinejudge.u-aizu.ac.jp/api" in plan and f"as {USER}, from" in plan
    assert user.popzero("login", "aizu", old["site"], "--forget").status == 0
    assert json.loads(user.logins.read_text())["logins"] == []


def test_a_domjudge_problem_as_competitive_companion_sends_it(user, serve):
    server = serve(Domjudge)
    user.is_ready_for(server)
    user.write({"cases/sum/problem.toml": "title = 'B: Hello World'"})
    assert user.submit("--yes").status == 0 and len(server.received) == 1
