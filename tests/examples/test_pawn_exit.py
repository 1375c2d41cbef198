"""Pawn Exit: the variants against an oracle, and the problem's own programs."""

import functools
from random import Random

import pytest

from examples import mazes
from examples.harness import call, changed_lines, check, committed_cases, load, run

GENERATE, VALIDATE = "cases/pawn_exit/generate.py", "cases/pawn_exit/validate.py"
GRID, ANSWER = "RXX\nXOX\nXXE\n", "4\nDDRR\n"

assortment = functools.cache(mazes.assortment)


def variant(name):
    return f"solutions/pawn_exit/{name}.py"


def claim(output):
    return [] if output == "Impossible\n" else output.splitlines()


def solve(name, maze):
    return claim(call(variant(name), stdin="\n".join(maze)).stdout)


@pytest.mark.parametrize("name", ["textbook", "naive", "deque", "pruned", "fast"])
def test_variant_finds_a_shortest_path(name):
    for maze in assortment(6 if name == "textbook" else 20):
        mazes.assert_shortest(maze, solve(name, maze))


@pytest.mark.parametrize("turn", [1, 2, 3, 7, 30])
def test_fast_is_right_wherever_a_turn_ends(turn, monkeypatch):
    monkeypatch.setattr(load(variant("fast")), "TURN", turn)
    for maze in assortment(20):
        mazes.assert_shortest(maze, solve("fast", maze))


def test_dfs_finds_legal_paths_that_are_often_too_long():
    too_long = []
    for maze in assortment(6):
        tokens, steps = solve("dfs", maze), mazes.distance(maze)
        assert (tokens == []) == (steps is None)
        if tokens:
            assert mazes.is_legal(maze, tokens[1])
            if len(tokens[1]) > steps:
                too_long.append(len("".join(maze)))
    assert len(too_long) > 50
    assert min(too_long) == 4


def test_naive_and_deque_differ_only_in_the_queue():
    assert changed_lines(variant("naive"), variant("deque")) == [
        "+ from collections import deque",
        "- queue = [start]",
        "+ queue = deque([start])",
        "- row, column = cell = queue.pop(0)",
        "+ row, column = cell = queue.popleft()",
    ]


def test_committed_cases_are_valid_and_rightly_answered():
    for given, answer in committed_cases("pawn_exit").values():
        assert call(VALIDATE, stdin=given).returncode == 0
        mazes.assert_shortest(given.split(), claim(answer))


@pytest.mark.parametrize(
    "output", [ANSWER, "4\nRRDD\n", "4 RRDD", "4\r\nRRDD\r\n\r\n", "\ufeff4\nRRDD\n"]
)
def test_checker_accepts_any_shortest_path(output, tmp_path):
    assert check("pawn_exit", tmp_path, GRID, output, ANSWER).returncode == 0


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("4\nRDRD\n", "step 2: expected a free cell, found an obstacle at row 2, column 2"),
        ("2\nUL\n", "step 1: expected a free cell, found U leaving the grid"),
        ("4\nRRRD\n", "step 3: expected a free cell, found R leaving the grid"),
        ("4\nRRdd\n", "step 3: expected U, D, L or R, found 'd'"),
        ("6\nRLRRDD\n", "expected a path of length 4, found a path of length 6"),
        ("3\nRRD\n", "step 3: expected to end on the exit, found row 2, column 3"),
        ("4\nRRD", "token 1: expected 3"),
        ("4\n", "token 2: expected a path"),
        ("", "found the end of the output"),
        ("Impossible\n", "expected a path of length 4, found 'Impossible'"),
        ("4\nRRDD\nagain\n", "token 3: expected nothing more, found 'again'"),
        pytest.param("9" * 5000 + "\nRRDD\n", "token 1: expected 4", id="huge"),
        (b"\xff\x00\n", "token 1: expected a length"),
    ],
)
def test_checker_rejects(output, reason, tmp_path):
    done = check("pawn_exit", tmp_path, GRID, output, ANSWER)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert reason in done.stderr


@pytest.mark.parametrize(("output", "status"), [("Impossible\n", 0), ("2\nRR\n", 1), ("1\nL\n", 1)])
def test_checker_when_there_is_no_path(output, status, tmp_path):
    assert check("pawn_exit", tmp_path, "ROE\n", output, "Impossible\n").returncode == status


@pytest.mark.parametrize(
    ("given", "answer"),
    [(GRID, "6\nRLRRDD\n"), (GRID, "Impossible\n"), (GRID, "4\nRDRD\n"), (GRID, ""), ("", ANSWER)],
)
def test_checker_blames_the_jury(given, answer, tmp_path):
    done = check("pawn_exit", tmp_path, given, ANSWER, answer)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)


def test_checker_and_validator_survive_any_bytes(tmp_path):
    rng = Random(1)
    pieces = [
        b"2",
        b"4",
        b"\n",
        b" ",
        b"R",
        b"RD",
        b"E",
        b"Impossible",
        b"\xff",
        b"\0",
        b"\xc2\x85",
    ]
    for _ in range(300):
        junk = b"".join(rng.choices(pieces, k=rng.randrange(7)))
        checked = check("pawn_exit", tmp_path, GRID, junk, ANSWER, using=call)
        assert (checked.returncode, len(checked.stderr.splitlines())) == (1, 1)
        assert call(VALIDATE, stdin=junk).returncode in (0, 3)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (b"\n", "found 0"),
        (b"RX\n\nE\n", "line 3: expected 2 cells"),
        (b"R.E\n", "found '.'"),
        (b"R E\n", "found ' '"),
        (b"R\xffE\n", r"found '\xff'"),
        (b"RXX\n", "one E, found 0"),
        (b"RRE\n", "one R, found 2"),
        pytest.param(b"RE" + b"X" * 999, "columns, found 1001", id="too wide"),
        pytest.param(b"R\nE\n" + b"X\n" * 999, "rows, found 1001", id="too tall"),
    ],
)
def test_validator_rejects(given, reason):
    done = run(VALIDATE, stdin=given)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert reason in done.stderr


@pytest.mark.parametrize("family", [[], *([name] for name in mazes.PAWN_FAMILIES)], ids=str)
def test_generator_gives_valid_input_at_any_size(family):
    for seed, size in enumerate([*range(1, 40), *[1, 2, 3] * 10, 10**9]):
        assert call(VALIDATE, stdin=call(GENERATE, seed, size, *family).stdout).returncode == 0


def test_unknown_family_lists_the_known_ones():
    done = run(GENERATE, 1, 5, "nonsense")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert ", ".join(mazes.PAWN_FAMILIES) in done.stderr


@pytest.mark.parametrize("side", [64, 125, 250])
def test_h_tree_has_a_frontier_that_grows_with_its_area_and_holds_the_exit(side):
    maze = mazes.generate(1, side, "h_tree")
    widest = max(mazes.ripples(maze), key=len)
    assert len(widest) > side**2 / 16
    assert mazes.cells(maze, "E") <= widest
