"""Labyrinth: fast.py against an oracle, and the problem's own programs."""

from random import Random

import pytest

from examples import mazes
from examples.harness import call, check, committed_cases, load, run

FAST = "solutions/cses_labyrinth/fast.py"
GENERATE, VALIDATE = "cases/cses_labyrinth/generate.py", "cases/cses_labyrinth/validate.py"
MAP, ANSWER = "3 3\nA..\n.#.\n..B\n", "YES\n4\nDDRR\n"


def claim(output):
    verdict, *rest = output.splitlines()
    assert verdict == ("YES" if rest else "NO")
    return rest


def solve(maze):
    given = "\n".join([f"{len(maze)} {len(maze[0])}", *maze]).translate(mazes.TO_CSES)
    return claim(call(FAST, stdin=given).stdout)


@pytest.mark.parametrize("turn", [1, 5, 1000])
def test_fast_finds_a_shortest_path_wherever_a_turn_ends(turn, monkeypatch):
    monkeypatch.setattr(load(FAST), "TURN", turn)
    for maze in mazes.assortment(14):
        mazes.assert_shortest(maze, solve(maze))


@pytest.mark.parametrize("family", [*mazes.CSES_FAMILIES, "random", "h_tree"])
def test_fast_on_mazes_that_take_several_turns(family):
    maze = mazes.generate(1, 220, family)
    mazes.assert_shortest(maze, solve(maze))


def test_committed_cases_are_valid_and_rightly_answered():
    for given, answer in committed_cases("cses_labyrinth").values():
        assert call(VALIDATE, stdin=given).returncode == 0
        mazes.assert_shortest(given.translate(mazes.FROM_CSES).split()[2:], claim(answer))


@pytest.mark.parametrize(
    ("output", "answer", "status", "reason"),
    [
        ("YES\r\n4\r\nRRDD", ANSWER, 0, "ok"),
        ("YES\n4\nRDRD\n", ANSWER, 1, "step 2: expected floor, found a wall at row 2, column 2"),
        ("YES\n2\nUL\n", ANSWER, 1, "step 1: expected floor, found U leaving the map"),
        ("YES\n6\nRLRRDD\n", ANSWER, 1, "expected a path of length 4, found a path of length 6"),
        ("YES\n3\nRRD\n", ANSWER, 1, "step 3: expected to end on B"),
        ("YES\n4\nRRD", ANSWER, 1, "token 2: expected 3"),
        ("YES\n4\n", ANSWER, 1, "token 3: expected a path"),
        ("YES\n", ANSWER, 1, "token 2: expected a length"),
        ("", ANSWER, 1, "token 1: expected 'YES' or 'NO', found the end of the output"),
        ("NO\n", ANSWER, 1, "found 'NO'"),
        (ANSWER + "0\n", ANSWER, 1, "token 4: expected nothing more"),
        (ANSWER, "YES\n6\nRLRRDD\n", 3, "the stored answer is a path of length 6"),
        (ANSWER, "NO\n", 3, "the stored answer is 'NO'"),
        (ANSWER, "YES\n4\nRDRD\n", 3, "the stored answer is bad"),
    ],
)
def test_checker(output, answer, status, reason, tmp_path):
    done = check("cses_labyrinth", tmp_path, MAP, output, answer)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert reason in done.stderr


@pytest.mark.parametrize(("output", "status"), [("NO\n", 0), ("YES 2 RR", 1), ("NO 0", 1)])
def test_checker_when_there_is_no_path(output, status, tmp_path):
    assert check("cses_labyrinth", tmp_path, "1 3\nA#B\n", output, "NO\n").returncode == status


def test_checker_and_validator_survive_any_bytes(tmp_path):
    rng = Random(2)
    pieces = [b"YES ", b"NO", b"1 ", b"2\n", b"9" * 5000, b"RD", b"AB", b"\xfe", b"\0", b"\r"]
    for _ in range(300):
        junk = b"".join(rng.choices(pieces, k=rng.randrange(6)))
        assert call(VALIDATE, stdin=junk).returncode in (0, 3)
        checked = check("cses_labyrinth", tmp_path, MAP, junk, ANSWER, using=call)
        assert (checked.returncode, len(checked.stderr.splitlines())) == (1, 1)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (b"", "line 1"),
        (b"AB\n", "line 1"),
        (b"1 2 3\nAB\n", "line 1"),
        (b"1 1001\nAB\n", "line 1"),
        (b"2 2\nAB\n", "expected 2 rows, found 1"),
        (b"2 2\nAB\n.\n", "line 3: expected 2 cells, found 1"),
        (b"1 3\nA\xffB\n", r"found '\xff'"),
        (b"1 3\nAAB\n", "found 2 and 1"),
        (b"1 1\nA\n", "found 1 and 0"),
    ],
)
def test_validator_rejects(given, reason):
    done = run(VALIDATE, stdin=given)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert reason in done.stderr


@pytest.mark.parametrize("family", [[], *([name] for name in mazes.CSES_FAMILIES)], ids=str)
def test_generator_gives_valid_input_at_any_size(family):
    for seed, size in enumerate([*range(1, 25), *[1, 2, 3] * 10, 1001]):
        assert call(VALIDATE, stdin=call(GENERATE, seed, size, *family).stdout).returncode == 0


@pytest.mark.parametrize("family", mazes.CSES_FAMILIES)
def test_only_the_split_family_has_no_path(family):
    for size in range(3, 25):
        assert (mazes.distance(mazes.generate(size, size, family)) is None) == (family == "split")


def test_unknown_family_lists_the_known_ones():
    done = run(GENERATE, 1, 5, "nonsense")
    assert done.returncode == 1
    assert done.stderr.endswith(", ".join(mazes.CSES_FAMILIES) + "\n")
