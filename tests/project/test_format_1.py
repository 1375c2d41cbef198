"""What the first release stored still opens, and opening it changes nothing.

.format_1/ was written with that release. Never edit it; add a folder for a new format.
"""

import shutil

import pytest

from support import REPOSITORY, snapshot

STORED = REPOSITORY / "tests/.format_1"


@pytest.fixture
def old(project):
    shutil.copytree(STORED / "workspace", project.root, dirs_exist_ok=True)
    shutil.copytree(STORED / "cache", project.root / ".popzero")
    (project.home / ".config/popzero").mkdir(parents=True)
    shutil.copy(STORED / "logins.json", project.home / ".config/popzero")
    before = snapshot(project.root) | snapshot(project.home)
    yield project
    assert before.items() <= (snapshot(project.root) | snapshot(project.home)).items()


def test_a_workspace_gets_the_same_verdicts(old):
    right = {"added_1": "AC", "large_40_seed2": "AC"}
    wrong = right | {"large_40_seed2": "WA"}
    assert old.verdicts() == {"main.py": right, "other.shell": right, "wrong.py": wrong}
    finished = old.popzero("run")
    assert finished.status == 0 and "sum: Sum (3 s, 256 MiB)" in finished.out
    assert "unchanged" in old.popzero("pin", "sum").out


def test_its_template_its_scene_and_its_test_ids(old):
    assert old.popzero("new", "next").status == 0
    assert (old.root / "solutions/next/main.py").read_text() == "# next\nprint()\n"
    shutil.rmtree(old.root / "solutions/next")
    assert "The pawn has moved" in old.popzero("show", "sum", "added_1").out
    listed = old.pytest("--collect-only", "-q", "-p", "no:cacheprovider").out
    assert "solutions/sum/main.py::large_40_seed2" in listed
    assert "solutions/sum/wrong.py::expected_WA" in listed


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        ([], "of the 100 KiB allowed"),
        (["--url", "https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A"], "to Aizu"),
    ],
)
def test_its_logins_are_found(old, flags, phrase):
    finished = old.popzero("submit", "sum/main", "--dry-run", *flags)
    assert finished.status == 0
    assert phrase in finished.words and "as tester, from" in finished.words
