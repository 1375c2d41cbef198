"""Cases that are generated on demand, cached, and pinned by hash."""

import hashlib
import shutil

import pytest

from support import SUM, recorded, recording_pid

SETTINGS = "# mine\nreference = 'good.py'\n\n[[generate]]\nfamily = 'pair'\nsize = 5\nseed = 2\n"
GENERATOR = "import sys\nassert sys.argv[3] == 'pair'\nprint(*sys.argv[1:3])\n"


@pytest.fixture
def generated(project):
    files = {"cases/sum/problem.toml": SETTINGS, "cases/sum/generate.py": GENERATOR}
    return project.sum_workspace().write(files)


def last_case(project):
    return project.popzero("--json").json["solutions"][0]["cases"][-1]


def test_a_case_is_generated_once(generated):
    log = generated.root / "pids"
    generated.write(
        {"cases/sum/generate.py": GENERATOR + recording_pid(log), "solutions/sum/other.py": SUM}
    )
    for _ in range(2):
        case = last_case(generated)
        assert (case["case"], case["verdict"], len(recorded(log))) == ("pair_5_seed2", "AC", 1)


def test_pin_writes_both_hashes_and_keeps_comments(generated):
    assert generated.popzero("pin", "sum").status == 0
    text = (generated.root / "cases/sum/problem.toml").read_text()
    assert text.startswith(SETTINGS)
    assert f'input_sha256 = "{hashlib.sha256(b"2 5" + bytes([10])).hexdigest()}"' in text
    assert hashlib.sha256(b"7\n").hexdigest() in text


def test_editing_the_reference_cannot_change_the_truth(generated):
    generated.popzero("pin", "sum")
    assert last_case(generated)["verdict"] == "AC"
    generated.write({"solutions/sum/good.py": "print(8)"})
    assert last_case(generated)["verdict"] == "WA"
    shutil.rmtree(generated.root / ".popzero")
    assert generated.popzero().refused("good.py no longer prints", "popzero pin sum")


def test_editing_the_generator_is_noticed(generated):
    generated.popzero("pin", "sum")
    generated.write({"cases/sum/generate.py": "print(1, 1)"})
    assert generated.popzero().refused("generate.py no longer prints")
    generated.popzero("pin", "sum")
    assert generated.popzero().status == 0


def test_a_damaged_cache_is_mended(generated):
    generated.popzero("pin", "sum")
    generated.popzero()
    stored = list((generated.root / ".popzero/cases/sum").iterdir())
    assert stored
    for path in stored:
        path.write_text("1 1")
    assert generated.popzero().status == 0


@pytest.mark.parametrize(
    ("file", "source", "blamed"),
    [
        ("cases/sum/generate.py", "1 / 0", "generator cases/sum/generate.py 2 5 pair failed"),
        (
            "solutions/sum/good.py",
            "exit(4)",
            "reference solutions/sum/good.py failed: exit status 4",
        ),
        (
            "cases/sum/validate.py",
            "exit(3 * (input() == '2 5'))",
            "rejects the generated input pair_5_seed2",
        ),
    ],
)
def test_the_right_program_is_blamed(generated, file, source, blamed):
    assert generated.write({file: source}).popzero().refused(blamed)
