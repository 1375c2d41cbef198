"""`run --changed` reuses a result only while all that decided it is unchanged."""

import shutil

import pytest

from support import SUM, needs, recorded, recording_pid, snapshot, sums_in


@pytest.fixture
def tree(project):
    for name in "ab":
        project.write({f"{name}/sol.py": SUM + f"# {name}"} | sums_in(name, "1", "2"))
    return project


def rerun(project, *words, **options):
    """The cases that really ran, as in {"a/1": "AC"}."""
    document = project.popzero("run", "--changed", "--json", *words, **options).json
    return {
        f"{one['problem']}/{case['case']}": case["verdict"]
        for one in document["solutions"]
        for case in one["cases"]
        if not case["cached"]
    }


def test_an_unchanged_solution_is_not_started(tree):
    log = tree.home / "log"
    before = snapshot(tree.write({"a/sol.py": f"{recording_pid(log)}\n{SUM}"}).root)
    assert (len(rerun(tree)), rerun(tree), len(recorded(log))) == (4, {}, 2)
    finished = tree.popzero("--changed")
    assert "AC cached" in finished.out
    assert "4 stored results reused" in finished.out
    assert (tree.popzero().status, len(recorded(log))) == (0, 4)
    assert snapshot(tree.root) == before


@pytest.mark.parametrize(
    ("edit", "again"),
    [
        ({"a/sol.py": "print(3)"}, {"a/1": "AC", "a/2": "WA"}),
        ({"a/1.in": "2 2\n"}, {"a/1": "WA"}),
        ({"a/2.out": "5\n"}, {"a/2": "WA"}),
        ({"a/3.in": "0 0"}, {"a/3": "UNCHECKED"}),
        ({"a/problem.toml": "time_limit = 3"}, {"a/1": "AC", "a/2": "AC"}),
        ({"a/problem.toml": "compare = 'exact'"}, {"a/1": "AC", "a/2": "AC"}),
        ({"a/check.py": "import sys; sys.argv[2]; exit(1)"}, {"a/1": "WA", "a/2": "WA"}),
        ({"a/notes.md": "", "a/1.in": "1 2\n"}, {}),
    ],
    ids=["source", "input", "answer", "new_case", "limit", "comparison", "checker", "nothing"],
)
def test_an_edit_runs_again_just_what_it_touches(tree, edit, again):
    rerun(tree)
    assert rerun(tree.write(edit)) == again


@pytest.mark.parametrize(
    ("files", "edit"),
    [
        ({"a/sol.py": "from n import N; print(N)", "a/n.py": "N = 3"}, {"a/n.py": "N = 4"}),
        (
            {"a/sol.py": "print(open(__file__ + '.dat').read())", "a/sol.py.dat": "3"},
            {"a/sol.py.dat": "4"},
        ),
        (
            {
                "a/check.py": "import sys\n"
                "exit(open(sys.argv[2]).read() != open(__file__ + '.dat').read())",
                "a/check.py.dat": "3\n",
            },
            {"a/check.py.dat": "1"},
        ),
    ],
    ids=["module", "data", "checkers_data"],
)
def test_what_a_program_reads_counts(tree, files, edit):
    assert rerun(tree.write(files), "a", "--case", "1") == {"a/1": "AC"}
    assert rerun(tree.write(edit), "a", "--case", "1") == {"a/1": "WA"}


def test_a_variable_that_a_solution_reads_counts(tree):
    tree.write({"a/sol.py": "import os; print(os.environ['answer'])"})
    assert rerun(tree, "a", env={"answer": "3"})["a/1"] == "AC"
    assert rerun(tree, "a", env={"answer": "4"})["a/1"] == "WA"


@needs("gcc")
def test_a_shared_header_runs_only_its_users_again(tree):
    main = '#include "../n.h"\nint putchar(int); int main() { putchar(48 + N); }'
    rerun(tree.write({"c/main.c": main, "n.h": "#define N 3"} | sums_in("c")))
    assert rerun(tree.write({"n.h": "#define N 4"})) == {"c/1": "WA"}


def test_a_stored_failure_is_explained_as_it_was(tree):
    tree.write(
        {"a/sol.py": "import sys; sys.stdout.buffer.write(b'\\xff'); print('é', file=sys.stderr)"}
    )
    first, second = (tree.popzero("--changed", "-q") for _ in range(2))
    assert (first.status, second.status) == (1, 1)
    assert second.out.replace(" (cached)", "").splitlines()[:-1] == first.out.splitlines()[:-1]
    assert "(cached)" in second.out


def test_a_judge_error_and_an_unexpected_tle_are_never_reused(tree):
    tree.write({"a/sol.py": "while True: pass", "a/problem.toml": "time_limit = 0.1"})
    rerun(tree.write({"b/check.py": "import sys; sys.argv[2]; exit(3)"}))
    assert rerun(tree) == {"a/1": "TLE", "a/2": "TLE", "b/1": "JE", "b/2": "JE"}
    tree.write({"a/problem.toml": "time_limit = 0.1\nexpect.'sol.py' = ['TLE']"})
    assert [rerun(tree, "a", "--all") for _ in range(2)] == [{"a/1": "TLE", "a/2": "TLE"}, {}]
    assert rerun(tree.write({"a/problem.toml": "time_limit = 0.1"}), "a") == {
        "a/1": "TLE",
        "a/2": "TLE",
    }


def test_the_store_serves_a_clone_in_another_folder(tree):
    rerun(tree.write({"a/sol.py": f"import n\n{SUM}", "a/n.py": ""}))
    clone = shutil.copytree(tree.root, tree.home / "clone", copy_function=shutil.copyfile)
    shutil.rmtree(tree.root)
    cache = shutil.move(tree.home / ".cache", tree.home / "restored")
    assert rerun(tree, cwd=clone, env={"XDG_CACHE_HOME": str(cache)}) == {}


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:-9], lambda text: text.replace(b"WA", b"AC")],
    ids=["cut", "altered"],
)
def test_a_damaged_result_is_not_used(tree, damage):
    rerun(tree.write({"a/sol.py": "print(3)"}), "a", "-j1")
    (stored,) = (tree.home / ".cache/popzero/results").iterdir()
    stored.write_bytes(damage(stored.read_bytes()))
    assert [rerun(tree, "a"), rerun(tree, "a")] == [{"a/2": "WA"}, {}]


def test_judges_share_the_store(tree):
    names = [str(number) for number in range(12)]
    tree.write(sums_in("a", *names))
    judges = [
        tree.start("run", "a", "--changed", *(f"--case={one}" for one in names[start::3]))
        for start in range(3)
    ]
    assert [(judge.communicate()[1], judge.returncode) for judge in judges] == [("", 0)] * 3
    assert rerun(tree, "a") == {}


def test_a_program_that_may_read_outside_its_folder_always_runs(tree):
    source = "import os; exec(open(os.path.dirname(__file__) + '/../m.txt').read())"
    rerun(tree.write({"a/sol.py": source, "m.txt": "print(3)"}))
    assert rerun(tree.write({"m.txt": "print(4)"})) == {"a/1": "WA", "a/2": "AC"}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sol.py", "print(open('HOME/n.txt').read())"),
        ("sol.py", "import pathlib; print((pathlib.Path.home() / 'n.txt').read_text())"),
        ("sol.py", "import os; print(open(os.environ['HOME'] + os.sep + 'n.txt').read())"),
        ("sol.sh", "cat HOME/n.txt"),
    ],
)
def test_a_result_that_rests_on_an_untracked_file_is_not_reused(project, name, source):
    project.write({f"a/{name}": source.replace("HOME/", f"{project.home}/")} | sums_in("a"))
    for text, verdict in (("3", "AC"), ("4", "WA")):
        (project.home / "n.txt").write_text(text)
        assert rerun(project) == {"a/1": verdict}


def test_a_generator_that_reads_an_untracked_file_runs_again(project):
    settings = "reference = 'good.py'\n[[generate]]\nsize = 1"
    project.sum_workspace().write({"cases/sum/problem.toml": settings})
    project.write({"cases/sum/generate.sh": f"cat {project.home}/n.txt"})
    project.write({"solutions/sum/odd.py": "n = sum(map(int, input().split())); print(n % 50)"})
    for text, status in (("1 2", 0), ("50 2", 1)):
        (project.home / "n.txt").write_text(text)
        assert project.popzero().status == status
