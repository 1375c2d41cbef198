"""Working in any folder with short names, each judge's habits, and problems with no checker yet."""

import json
import os
import signal
import sys
import urllib.request

import pytest

from support import SUM, eventually, sums_in

FILES = "print(sum(map(int, open('{}').read().split())), file=open('{}', 'w'))"


def payload(letter, title="Sum", **more):
    return {
        "name": f"{letter}. {title}",
        "group": "Codeforces - Round 9",
        "url": f"https://codeforces.com/contest/2189/problem/{letter}",
        "timeLimit": 1500,
        "memoryLimit": 256,
        "tests": [{"input": "1 2\n", "output": "3\n"}],
    } | more


def listen(project, payloads, *flags, **options):
    with project.start("listen", "--port", 0, *flags, **options) as server:
        port = server.stdout.readline().partition(";")[0].rpartition(":")[2]
        for one in payloads:
            body, headers = json.dumps(one).encode(), {"Content-Type": "application/json"}
            request = urllib.request.Request(f"http://127.0.0.1:{port}", body, headers)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
        server.send_signal(signal.SIGINT)
        return "".join(server.communicate())


def names(project):
    return sorted(
        str(one.relative_to(project.root)) for one in project.root.rglob("*") if one.is_file()
    )


def save(project, name, text):
    """With a time that is surely the latest."""
    path = project.write({name: text}).root / name
    latest = max(one.stat().st_mtime for one in project.root.rglob("*"))
    os.utime(path, (latest + 1, latest + 1))


@pytest.mark.parametrize("start", ["", "solutions/"], ids=["no_workspace", "workspace"])
def test_a_contest_with_short_names(project, start):
    if start:
        project.popzero("init", ".", "--empty")
    listen(project, [payload("A"), payload("B1"), payload("C")], "--contest")
    assert "already in" in listen(project, [payload("A")], "--contest")
    assert project.popzero().refused("untouched template")
    save(project, f"{start}2189/a/main.py", SUM)
    assert project.popzero().status == 0
    for folder, word in (("", "a"), (f"{start}2189", "A"), (f"{start}2189/c", "a"), ("", "2189/a")):
        assert project.popzero(word, cwd=project.root / folder).status == 0
    save(project, f"{start}2189/b1/main.py", "print(4)")
    assert project.popzero("b").status == 1
    finished = project.popzero("bundle")
    assert (finished.out, "2189/b1/main" in finished.err) == ("print(4)", True)
    assert project.popzero("bundle", cwd=project.root / f"{start}2189/a").out == SUM
    assert project.popzero("add", "a", "--answer", "9", stdin="4 5").status == 0
    finished = project.popzero("submit", "a", "--dry-run")
    assert (finished.status, "2 runs" in finished.out, "1.5 s" in finished.out) == (0, True, True)


@pytest.mark.parametrize(
    ("there", "added", "made"),
    [
        (
            {"x/sol.py": SUM} | sums_in("x", answer="ans"),
            ["x/2.ans", "x/2.in"],
            ["a_sum/problem.toml", "a_sum/sample_1.ans", "a_sum/sample_1.in", "a_sum/sol.py"],
        ),
        (
            {"x/main.py": SUM} | sums_in("x/test", "sample-1"),
            ["x/test/added_1.in", "x/test/added_1.out"],
            [
                "a_sum/main.py",
                "a_sum/problem.toml",
                "a_sum/test/sample_1.in",
                "a_sum/test/sample_1.out",
            ],
        ),
        (
            {"x.py": SUM} | sums_in(".", "x1"),
            ["x2.in", "x2.out"],
            ["a_sum.problem.toml", "a_sum.py", "a_sum_sample_1.in", "a_sum_sample_1.out"],
        ),
    ],
    ids=["beside", "oj", "flat"],
)
def test_new_files_follow_the_folders_style(project, there, added, made):
    assert project.write(there).popzero("add", "--answer", "9", stdin="4 5").status == 0
    listen(project, [payload("A"), payload("A")])
    assert names(project) == sorted([*there, *added, *made])
    save(project, next(name for name in made if name.endswith(".py")), SUM)
    found = project.popzero("list", "--json").json["problems"]
    assert sorted((one["cases"], one["time_limit"]) for one in found) == [(1, 1.5), (2, 2)]
    assert project.popzero("new", "z").status == 0
    assert project.popzero("add", "z", "--answer", "3", stdin="1 2").status == 0
    save(
        project,
        next(name for name in names(project) if name[0] == "z" and name.endswith(".py")),
        SUM,
    )
    assert "3 solutions accepted" in project.popzero().out


def test_a_folder_of_cph_stays_one(project):
    (project.root / ".cph").mkdir()
    listen(project, [payload("A"), payload("A")])
    save(project, "a_sum.py", SUM)
    assert project.popzero("add", "a", "--answer", "9", stdin="4 5").status == 0
    prob, source = names(project)
    tests = json.loads((project.root / prob).read_text())["tests"]
    assert (source, [test["output"] for test in tests]) == ("a_sum.py", ["3\n", "9\n"])
    assert project.popzero("add", "a", stdin="1 1").status == 0
    assert project.popzero("add", "a", "--answer", "2", stdin="1 1").status == 0
    assert list(project.verdicts("a")["a_sum.py"].values()) == ["AC"] * 3
    listen(project, [payload("A", url="https://codeforces.com/contest/1/problem/A")])
    assert "a_sum_2.py" in names(project)


def test_import_needs_no_workspace(project):
    project.write(sums_in("../home/hello"))
    assert project.popzero("import", project.home / "hello").status == 0
    assert project.popzero("new", "hello").status == 0
    assert project.write({"hello/main.py": SUM}).popzero("he").status == 0


def test_a_prefix_of_two_problems_is_refused(project):
    project.write(
        {"apple/main.py": SUM, "april/main.py": SUM} | sums_in("apple") | sums_in("april")
    )
    assert project.popzero("ap").refused("apple, april")
    assert project.popzero("apr").status == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a terminal")
def test_on_a_terminal_a_bare_run_takes_this_problems_newest_solution(project):
    project.sum_workspace().write({"solutions/other/a.py": "", "solutions/sum/bad.py": ""})
    save(project, "solutions/sum/good.py", SUM)
    folder, (ours, theirs) = project.root / "cases/sum", os.openpty()
    with project.start(stdin=theirs, stdout=theirs, cwd=folder) as process:
        assert ("using sum/good" in process.stderr.read(), process.wait()) == (True, 0)
    for end in (ours, theirs):
        os.close(end)
    assert project.popzero(cwd=folder).status == 1


def test_the_users_own_settings(project):
    editor = project.executable({"../home/edit": '#!/bin/sh\necho "$1" > "$0.log"'}).home / "edit"
    settings = "template = 't.py'\nproblem_name = '{judge}/{letter}'\n"
    settings += f"editor = '{editor}'\ntime_limit = 5"
    project.write({"../home/.config/popzero/config.toml": settings})
    project.write({"../home/.config/popzero/t.py": "# $(title) $(url) $(time_limit) $(other)\n"})
    listen(project, [payload("A")])
    source = project.root / "codeforces/a/main.py"
    assert source.read_text() == f"# A. Sum {payload('A')['url']} 1.5 $(other)\n"
    assert eventually((project.home / "edit.log").exists)
    assert project.popzero().refused("untouched template")
    project.write({"p/main.py": SUM} | sums_in("p"))
    assert "(5 s" in project.popzero("p").out
    assert (
        "(6 s" in project.write({"pyproject.toml": "tool.popzero.time_limit = 6"}).popzero("p").out
    )
    project.write({"../home/.config/popzero/config.toml": "timelimit = 1"})
    assert project.popzero().refused("config.toml", "time_limit")


def test_a_second_language(project):
    listen(project, [payload("A")])
    assert project.popzero("new", "a", "--language", "cpp").status == 0
    assert project.popzero("new", "a", "--language", "cpp").refused("exists already")
    assert project.popzero("new", "--language", "c", cwd=project.root / "a_sum").status == 0
    assert project.write({"a_sum/main.py": SUM}).popzero("bundle", "a").out == SUM
    assert "a_sum/main.cpp" in names(project)


def test_the_solution_in_hand_is_not_a_brute_force_and_may_be_new(project):
    project.sum_workspace().popzero("new", "sum", "--brute", "--generator")
    assert project.popzero("stress", "sum").refused("untouched template")
    save(project, "solutions/sum/brute.py", "print(0)")
    assert project.popzero("bundle").out == project.popzero("bundle", "sum").out == SUM
    project.popzero("new", "next")
    save(project, "solutions/next/main.py", (project.root / "solutions/next/main.py").read_text())
    assert "cases/next/added_1.in" in project.popzero("add", stdin="1").out


def test_a_new_problem_stays_inside_a_folder_that_only_looks_like_one(project):
    project.write({"r1/main.py": SUM} | sums_in("r1/tests")).popzero(
        "new", "z", cwd=project.root / "r1"
    )
    assert "r1/z/main.py" in names(project)


def test_a_source_that_looks_for_its_files_gets_stdin(project):
    source = f"import os\nif os.path.exists('input.txt'): print('debug', 'output.txt')\n{SUM}"
    assert project.judge(source)["verdict"] == "AC"


def test_hackerranks_stub_passes(project):
    source = (
        "import os\nopen(os.environ['OUTPUT_PATH'], 'w').write(str(sum(map(int, input().split()))))"
    )
    assert project.judge(source)["verdict"] == "AC"
    assert (
        project.popzero("exec", "a.py", "1").out == project.popzero("exec", stdin="1 2").out == "3"
    )


@pytest.mark.parametrize("files", [("gift1.in", "gift1.out"), ("input.txt", "output.txt")])
def test_a_source_that_opens_files_gets_them_but_is_not_submitted_to_stdin(project, files):
    case = project.judge(FILES.format(*files))
    assert (case["verdict"], files[0] in case["message"]) == ("AC", True)
    submit = "submit", "a.py", "--dry-run", "--url"
    finished = project.popzero(*submit, payload("A")["url"])
    assert (finished.status, "uses stdin" in finished.err) == (1, True)
    assert project.popzero(*submit, "https://usaco.org/index.php?cpid=1").status == 0
    guarded = f"import os\nif os.path.exists('{files[0]}'): {FILES.format(*files)}\nelse: {SUM}"
    assert project.write({"a.py": guarded}).popzero(*submit, payload("A")["url"]).status == 0


def test_a_function_alone_gets_a_clear_message(project):
    source = "class Solution:\n    def add(self, a, b):\n        return a + b"
    assert "LeetCode" in project.judge(source)["message"]
    assert project.popzero("new", "x", "--url", "https://leetcode.com/problems/x").refused(
        "LeetCode"
    )


@pytest.mark.parametrize("source", ["p/main.py", "solutions/p/main.py", "p.py"])
def test_skeletons_work_as_they_are(project, source):
    folder, name = {"p/": ("p/test", "1"), "so": ("cases/p", "1"), "p.": (".", "p1")}[source[:2]]
    project.write({source: "input(); print(max(map(int, input().split())))"})
    project.write({f"{folder}/{name}.in": "2\n4 3", f"{folder}/{name}.out": "4"})
    assert project.popzero("new", "p", "--checker", "--generator").status == 0
    assert project.popzero("new", "p", "--checker").refused("already")
    assert "check" in project.popzero("p").out.splitlines()[0]
    assert project.popzero("p").status == 0
    brute = project.popzero("new", "--brute").out.split()[1].rstrip(";")
    project.write({brute: "input(); print(input().split()[0])"})
    finished = project.popzero("stress", source, "--runs", "200")
    assert (finished.status, "differs from the answer" in finished.out) == (1, True)


@pytest.mark.parametrize("source", ["a_sum/main.py", "a_sum.py"], ids=["folders", "cph"])
def test_an_interactive_problem_from_its_dialogue_to_an_interactor(project, source):
    if source == "a_sum.py":
        (project.root / ".cph").mkdir()
    dialogue = [{"input": "4\n>\n", "output": "? 1\n! 2\n"}]
    listen(project, [payload("A", interactive=True, tests=dialogue)])
    solution = "input()\nfor n in range(1, 9):\n print('?', n, flush=True)\n"
    solution += " if input() == '=': break\nprint('!', n)"
    save(project, source, "input(); print('? 1'); input(); print('! 2')")
    assert project.popzero("a").refused("--replay")
    assert project.popzero("a", "--replay").status == 0
    assert project.popzero("new", "--interactor").status == 0
    assert project.popzero("add", stdin="4 3").status == 0
    assert project.popzero("a").status == 1
    assert project.write({source: solution}).popzero("a").status == 0
    assert "not always wrong" in project.popzero("a", "--replay").words


def test_a_checker_that_needs_no_answer(project):
    check = "import sys; exit(open(sys.argv[2]).read() != '3\\n')"
    project.write({"p/main.py": SUM, "p/check.py": check, "p/1.in": "1 2", "p/2.in": "1 1"})
    assert set(project.verdicts()["main.py"].values()) == {"UNCHECKED"}
    project.write({"p/problem.toml": "needs_answer = false"})
    assert project.verdicts() == {"main.py": {"1": "AC", "2": "WA"}}


def test_accepting_another_answer(project):
    project.write({"p/main.py": "print(2, 1)", "p/1.in": "3", "p/1.out": "1 2"})
    command = project.popzero("--changed").out.partition("right too: popzero ")[2].splitlines()[0]
    assert project.popzero(*command.split()).status == 0
    assert project.popzero("--changed").status == 0
    assert project.popzero("accept").refused("only a WA")
    assert project.write({"p/main.py": "print(1, 2)"}).popzero().status == 0
    assert project.write({"p/main.py": "print(2, 1)", "p/1.in": "4"}).popzero().status == 1
    assert "several answers" not in project.write({"p/main.py": "print(1)"}).popzero().words


def test_accept_shows_what_it_stores_and_later_verdicts_are_marked(project):
    project.write({"p/main.py": "print(*range(99))", "p/1.in": "3", "p/1.out": "1 2"})
    assert " 97 98" in project.popzero("accept").words
    assert "1 case passed only by an output that you accepted" in project.popzero("-q").words
    assert project.popzero("--json").json["solutions"][0]["cases"][0]["accepted_output"]
    sent = project.popzero("submit", "--dry-run", "--url", "https://example.org/1")
    assert "AC*" in sent.out


@pytest.mark.parametrize("gap", ["", "\n"], ids=["plain", "padded"])
def test_a_replay_notices_a_missing_flush(project, gap):
    dialogue = [{"input": f"4\n{gap}>\n{gap}=\n", "output": f"? 1\n{gap}? 2\n{gap}! 2\n"}]
    sent = payload("A", interactive=True, tests=dialogue, timeLimit=200)
    project.write({"a.json": json.dumps(sent)}).popzero("import", "a.json", "--name", "a")
    source = "import sys\nhear = sys.stdin.readline\nhear()\nprint('? 1', flush=True)\nhear()\n"
    source += "print('? 2', flush=FLUSH)\nhear()\nprint('! 2')"
    project.write({"a/main.py": source.replace("FLUSH", "True")})
    assert project.popzero("a", "--replay").status == 0
    finished = project.write({"a/main.py": source.replace("FLUSH", "0")}).popzero("a", "--replay")
    assert (finished.status, "flush after each query" in finished.words) == (1, True)
