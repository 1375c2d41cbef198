import random

import pytest

from examples.harness import call, committed_cases, run
from examples.test_sliding_puzzle import oracle, ordered, solve, walk

SIDES = {"aizu_8_puzzle": 3, "aizu_15_puzzle": 4}


def fewest_moves(problem, given):
    side = SIDES[problem]
    return len(oracle(side, tuple(map(int, given.split())), ordered(side * side)))


def answer_of(problem, given):
    return call(f"solutions/{problem}/fast.py", stdin=given).stdout


def is_valid(problem, given):
    return call(f"cases/{problem}/validate.py", stdin=given).returncode == 0


@pytest.mark.parametrize(("problem", "step"), [("aizu_8_puzzle", 1), ("aizu_15_puzzle", 3)])
def test_solution_agrees_with_the_oracle(problem, step):
    rng, side = random.Random(1), SIDES[problem]
    for moves in range(0, 31, step):
        given = " ".join(map(str, walk(ordered(side * side), side, moves, rng)))
        assert answer_of(problem, given) == f"{fewest_moves(problem, given)}\n"


def test_15_puzzle_solutions_agree_beyond_the_oracles_reach():
    rng = random.Random(2)
    for moves in range(42, 46):
        board = walk(ordered(16), 4, moves, rng)
        general = solve("fast", 4, board, ordered(16)).split()[0]
        assert answer_of("aizu_15_puzzle", " ".join(map(str, board))) == f"{general}\n"


@pytest.mark.parametrize("name", ["far_seed34", "far_seed41", "tangled_seed21"])
def test_the_hardest_boards_have_the_general_solvers_answers(name):
    given, answer = committed_cases("aizu_15_puzzle/hardest")[name]
    board = tuple(map(int, given.split()))
    assert is_valid("aizu_15_puzzle", given)
    assert answer.split() == solve("fast", 4, board, ordered(16)).split()[:1]


@pytest.mark.parametrize("problem", SIDES)
def test_committed_cases_are_valid_and_rightly_answered(problem):
    cases = committed_cases(problem)
    assert "sample_1" in cases
    for given, answer in cases.values():
        assert is_valid(problem, given)
        assert answer == f"{fewest_moves(problem, given)}\n"


@pytest.mark.parametrize(
    ("problem", "given", "reason"),
    [
        ("aizu_8_puzzle", "", "expected 9 tiles, found 0"),
        ("aizu_8_puzzle", "1 2 3 4 5 6 7 8 9", "token 9"),
        ("aizu_8_puzzle", "1 2 3 4 5 6 7 7 0", "found no 8"),
        ("aizu_8_puzzle", "1 2 3 4 5 6 8 7 0", "parity"),
        ("aizu_8_puzzle", b"\xff\xfe1", "token 1"),
        ("aizu_15_puzzle", "1 2 3 4 5 6 7 8 0", "expected 16 tiles, found 9"),
        ("aizu_15_puzzle", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 14 0", "found no 15"),
        ("aizu_15_puzzle", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "parity"),
        ("aizu_15_puzzle", "0 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1", "at most 45 moves"),
        pytest.param("aizu_15_puzzle", "9" * 5000, "token 1", id="huge number"),
    ],
)
def test_validator_rejects(problem, given, reason):
    done = run(f"cases/{problem}/validate.py", stdin=given)
    assert done.returncode == 3
    assert reason in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("problem", "family", "shortfall"),
    [
        ("aizu_8_puzzle", [], 3),
        ("aizu_8_puzzle", ["exact"], 0),
        ("aizu_15_puzzle", [], 3),
        ("aizu_15_puzzle", ["far"], 2),
        ("aizu_15_puzzle", ["tangled"], 2),
    ],
)
def test_generator_gives_valid_input_of_about_its_size(problem, family, shortfall):
    for seed, size in enumerate([1, 2, 3, 5, 8, 13]):
        given = call(f"cases/{problem}/generate.py", seed, size, *family).stdout
        assert is_valid(problem, given)
        assert size - shortfall <= fewest_moves(problem, given) <= size


@pytest.mark.parametrize("problem", SIDES)
def test_generator_clamps_its_size(problem):
    for seed in range(20):
        assert is_valid(problem, call(f"cases/{problem}/generate.py", seed, 10**30).stdout)


@pytest.mark.parametrize(
    ("problem", "name"), [("aizu_8_puzzle", "exact"), ("aizu_15_puzzle", "far")]
)
def test_generator_lists_its_families_when_given_another(problem, name):
    done = run(f"cases/{problem}/generate.py", 1, 5, "cube")
    assert done.returncode != 0
    assert name in done.stderr
    assert done.stderr.count("\n") == 1
