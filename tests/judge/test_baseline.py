"""A baseline forgives only the failures that it recorded."""

import json
import re
import shutil

import pytest

from support import SUM, Project, sums_in

# One right solution, one wrong one, and an input that has no answer.
FILES = {"good/sol.py": SUM, "good/9.in": "5 5", "bad/sol.py": "print(3)", ".git/HEAD": ""}
FILES |= sums_in("good", "1", "2") | sums_in("bad", "1", "2")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("baseline")).write(FILES)
    assert project.popzero("--save-baseline", "base.json").status == 0
    return project


@pytest.fixture
def old(project, recorded):
    """A repository whose baseline has been saved, with the builds of that run."""
    shutil.copytree(recorded.root.parent, project.root.parent, dirs_exist_ok=True)
    return project


def test_the_file_is_small_sorted_and_the_same_every_time(old):
    text = (old.root / "base.json").read_text()
    assert re.fullmatch(r'  "bad/sol.py": {"1": "AC", "2": "WA \w{12}"},', text.splitlines()[1])
    assert (json.loads(text)["format"], len(text.splitlines())) == (1, 4)
    for words in ([], ["good"], ["--case", "1"]):
        assert old.popzero("run", *words, "--save-baseline", "base.json").status == 0
        assert (old.root / "base.json").read_text() == text


@pytest.mark.parametrize(
    ("edit", "status", "said"),
    [
        ({}, 0, "1 failed as in the baseline"),
        ({"bad/sol.py": "print(4)"}, 1, "it was AC in the baseline"),
        ({"bad/sol.py": "assert input() == '1 2'; print(3)"}, 0, "OK"),
        ({"bad/sol.py": "def"}, 1, "CE"),
        ({"bad/sol.py": SUM}, 0, "improved: bad/sol.py AC"),
        ({"good/sol.py": "print(int(input()[0]) + 2)"}, 1, "output is not what it was"),
        ({"good/sol.py": SUM[:-2] + ", end=' \\r\\n\\n')"}, 0, "OK"),
        ({"good/sol.py": "n = int(input()[0]); assert n < 5; print(n + 2)"}, 1, "RE on 9"),
        ({"good/9.in": "6 6"}, 1, "this case is new"),
        ({"good/8.in": "6 6"}, 1, "UNCHECKED on 8"),
        ({"good/9.out": "11"}, 1, "WA on 9"),
        ({"good/3.in": "0 0", "good/3.out": "1"}, 1, "this case is new"),
        ({"bad/3.in": "0 0", "bad/3.out": "1"}, 1, "this case is new"),
        ({"good/sol2.py": "print(0)"}, 1, "new: good/sol2.py WA"),
        ({"new/sol.py": SUM} | sums_in("new"), 0, "new: new/sol.py AC"),
        ({"good/problem.toml": "x"}, 2, "1 broken problem"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--changed", "-x"]], ids=["plain", "changed"])
def test_what_counts_as_worse(old, edit, status, said, flags):
    if flags:
        old.popzero("--changed")
    finished = old.write(edit).popzero("--baseline", "base.json", *flags)
    assert (finished.status, said in finished.words) == (status, True), finished.out


def test_it_serves_a_clone_and_a_subfolder(old):
    clone = shutil.copytree(old.root, old.home / "clone")
    document = old.popzero("--baseline", old.root / "base.json", "--json", cwd=clone / "bad").json
    assert (document["ok"], document["solutions"][0]["change"]) == (True, "same")


@pytest.mark.parametrize(
    ("lost", "status", "said"),
    [
        (
            "bad/?.*",
            2,
            "not judged: bad/sol.py: it is in the baseline, but left out now (no cases)",
        ),
        ("good/2.*", 2, "not judged: good/sol.py: these cases of the baseline are gone: 2"),
        ("bad/*", 0, "no longer judged: bad/sol.py"),
    ],
)
def test_what_is_lost_fails_until_it_is_recorded(old, lost, status, said):
    for path in old.root.glob(lost):
        path.unlink()
    finished = old.popzero("--baseline", "base.json")
    assert (finished.status, said in finished.out) == (status, True), finished.out
    assert old.popzero("--save-baseline", "base.json").status == 0
    assert old.popzero("--baseline", "base.json").status == 0


def test_a_tree_that_has_moved_fails(old):
    shutil.rmtree(old.root / "bad")
    (old.root / "good/9.in").unlink()
    (old.root / "good").rename(old.root / "moved")
    finished = old.popzero("--baseline", "base.json")
    assert (finished.status, "none of its solutions is where" in finished.out) == (2, True)


def test_a_gap_is_forgiven_once_it_is_recorded(old):
    assert old.write({"good/sol.pas": ""}).popzero("--baseline", "base.json").status == 2
    assert old.popzero("--save-baseline", "base.json").status == 0
    assert old.popzero("--baseline", "base.json").status == 0
    assert old.write({"bad/sol.pas": ""}).popzero("--baseline", "base.json").status == 2


def test_a_judge_error_is_neither_recorded_nor_forgiven(old):
    old.write({"bad/check.py": "import sys; sys.argv[2]; 1 / 0"})
    assert old.popzero("--save-baseline", "base.json").status == 2
    assert "JE" not in (old.root / "base.json").read_text()
    assert old.popzero("--baseline", "base.json").status == 2


def test_shards_that_save_together_lose_nothing(project):
    for name in "abcd":
        project.write({f"{name}/sol.py": f"import time; time.sleep(0.3)\n{SUM}"} | sums_in(name))
    shards = [project.start("--shard", f"{n}/4", "--save-baseline", "b.json") for n in range(1, 5)]
    for shard in shards:
        shard.communicate()
    saved = json.loads((project.root / "b.json").read_text())["baseline"]
    assert saved == {f"{name}/sol.py": {"1": "AC"} for name in "abcd"}


def test_a_problem_that_was_broken_already_does_not_fail(old):
    assert old.write({"bad/7.out": ""}).popzero("--save-baseline", "base.json").status == 2
    assert old.popzero("--baseline", "base.json").status == 0


def test_a_solution_that_stops_failing_as_expected_is_worse(old):
    old.write({"bad/problem.toml": "expect.'sol.py' = ['WA']"})
    assert old.popzero("--baseline", "base.json").status == 0
    assert old.write({"bad/sol.py": SUM}).popzero("--baseline", "base.json").status == 1


@pytest.mark.parametrize(
    "text",
    [
        "notes",
        "[]",
        '{"format": 2, "baseline": {}}',
        '{"format": 1, "baseline": {"a": {"1": "?"}}, "broken": []}',
    ],
)
def test_another_file_is_neither_used_nor_replaced(old, text):
    assert old.write({"mine": text}).popzero("--baseline", "mine").refused("mine")
    assert old.popzero("--save-baseline", "mine").refused("--force")
    assert (old.root / "mine").read_text() == text
    assert old.popzero("--baseline", "absent").refused("--save-baseline")


def test_it_needs_no_git_repository(old):
    shutil.rmtree(old.write({"good/sol.py": "print(0)"}).root / ".git")
    assert old.popzero("--baseline", "../base.json", cwd=old.root / "good").status == 1
    assert old.popzero("work", "--baseline", "work/base.json", cwd=old.root.parent).status == 1
