import functools
import heapq
import itertools
import math
import random
import subprocess
import sys

import pytest

from examples.harness import call, changed_lines, check, committed_cases, load, run
from support import REPOSITORY

VARIANTS = ["textbook", "naive", "deque", "pruned", "fast"]
SHAPES = [(rows, columns) for rows in range(2, 9) for columns in range(2, 9) if rows * columns < 17]
FAST = "solutions/sliding_puzzle/fast.py"
GENERATE = "cases/sliding_puzzle/generate.py"
VALIDATE = "cases/sliding_puzzle/validate.py"

# The oracle shares no method with the variants: A* on Manhattan distance, with no parity test.


def ordered(size):
    return (*range(1, size), 0)


def successors(board, columns):
    """Map each tile that can slide to the board that results."""
    blank = board.index(0)
    cells = [blank - columns, blank + columns]
    cells += [cell for cell in (blank - 1, blank + 1) if cell // columns == blank // columns]
    tiles = [board[cell] for cell in cells if 0 <= cell < len(board)]
    return {tile: tuple({0: tile, tile: 0}.get(t, t) for t in board) for tile in tiles}


@functools.cache
def oracle(columns, start, goal):
    """The tiles of a shortest solution, or None once every reachable board has been tried."""
    places = [divmod(cell, columns) for cell in range(len(goal))]
    homes = dict(zip(goal, places, strict=True))

    def manhattan(board):
        tiles = zip(board, places, strict=True)
        return sum(abs(r - homes[t][0]) + abs(c - homes[t][1]) for t, (r, c) in tiles if t)

    heap, done = [(0, start, ())], set()
    while heap:
        _, board, path = heapq.heappop(heap)
        if board == goal:
            return path
        if board not in done:
            done.add(board)
            for tile, after in successors(board, columns).items():
                if after not in done:
                    heapq.heappush(heap, (len(path) + 1 + manhattan(after), after, (*path, tile)))
    return None


def walk(board, columns, moves, rng):
    tile = None
    for _ in range(moves):
        tile, board = rng.choice([m for m in successors(board, columns).items() if m[0] != tile])
    return board


def as_input(columns, start, goal):
    boards = start if goal == ordered(len(goal)) else start + goal
    return f"{len(start) // columns} {columns}\n{' '.join(map(str, boards))}\n"


def parse(text):
    rows, columns, *tiles = map(int, text.split())
    size = rows * columns
    return columns, tuple(tiles[:size]), tuple(tiles[size:]) or ordered(size)


def solve(variant, *puzzle):
    return call(f"solutions/sliding_puzzle/{variant}.py", stdin=as_input(*puzzle)).stdout


def assert_optimal(output, columns, start, goal):
    best = oracle(columns, start, goal)
    if best is None:
        assert output == "Impossible\n"
        return
    count, *tiles = map(int, output.split())
    assert count == len(tiles) == len(best)
    assert functools.reduce(lambda b, tile: successors(b, columns)[tile], tiles, start) == goal


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_is_optimal_on_every_shape(variant):
    rng = random.Random(1)
    most_moves = {"textbook": 7, "naive": 11, "deque": 11}.get(variant, 22)
    for rows, columns in SHAPES * 3:
        size = rows * columns
        goal = rng.choice([ordered(size), tuple(rng.sample(range(size), size))])
        puzzle = columns, walk(goal, columns, rng.randint(most_moves // 2, most_moves), rng), goal
        assert_optimal(solve(variant, *puzzle), *puzzle)


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant_agrees_on_shuffled_boards_half_of_them_unsolvable(variant):
    rng = random.Random(2)
    puzzles = [(2, start, ordered(4)) for start in itertools.permutations(range(4))]
    for columns in [2, 3] * 8:
        puzzles.append((columns, tuple(rng.sample(range(6), 6)), tuple(rng.sample(range(6), 6))))
    for puzzle in puzzles:
        assert_optimal(solve(variant, *puzzle), *puzzle)


@pytest.mark.parametrize("variant", ["pruned", "fast"])
def test_swapping_two_tiles_is_impossible_on_every_shape(variant):
    rng = random.Random(3)
    for rows, columns in SHAPES * 3:
        goal = tuple(rng.sample(range(rows * columns), rows * columns))
        scrambled = walk(goal, columns, rng.randrange(100), rng)
        start = tuple({1: 2, 2: 1}.get(tile, tile) for tile in scrambled)
        assert solve(variant, columns, start, goal) == "Impossible\n"


@pytest.mark.parametrize(("rows", "columns"), [(4, 4), (3, 5), (8, 2)])
def test_fast_is_optimal_wherever_the_goal_has_its_blank(rows, columns):
    rng = random.Random(4)
    for blank in range(rows * columns):
        tiles = rng.sample(range(1, rows * columns), rows * columns - 1)
        goal = (*tiles[:blank], 0, *tiles[blank:])
        puzzle = columns, walk(goal, columns, 20, rng), goal
        assert_optimal(solve("fast", *puzzle), *puzzle)


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 3), (3, 3), (5, 2), (3, 4)])
@pytest.mark.parametrize("remembered", [2, 1000])
def test_fast_stays_optimal_as_it_changes_tables(rows, columns, remembered, monkeypatch):
    monkeypatch.setattr(load(FAST), "WORTH_BUILDING", {3: 0, 4: 1, 5: 2})
    monkeypatch.setattr(load(FAST), "MAX_REMEMBERED", remembered)
    rng = random.Random(5)
    for _ in range(2):
        goal = tuple(rng.sample(range(rows * columns), rows * columns))
        puzzle = columns, walk(goal, columns, 28, rng), goal
        assert_optimal(solve("fast", *puzzle), *puzzle)


def test_naive_and_deque_differ_only_in_the_queue():
    naive, deque = (f"solutions/sliding_puzzle/{name}.py" for name in ("naive", "deque"))
    assert changed_lines(naive, deque) == [
        "+ from collections import deque",
        "- queue = [start]",
        "+ queue = deque([start])",
        "- board = queue.pop(0)",
        "+ board = queue.popleft()",
    ]


@pytest.mark.parametrize("name", committed_cases("sliding_puzzle"))
def test_committed_case_is_valid_and_rightly_answered(name):
    given, answer = committed_cases("sliding_puzzle")[name]
    assert call(VALIDATE, stdin=given).returncode == 0
    assert_optimal(answer, *parse(given))


ONE_WAY = "2 3\n1 2 3\n0 4 5\n"
TWO_WAYS = "2 2\n0 3\n2 1\n"
NO_WAY = "2 2\n2 1\n3 0\n"


@pytest.mark.parametrize(
    ("given", "output", "answer", "status", "message"),
    [
        (ONE_WAY, "2\r\n4 5", "2\n4 5\n", 0, "ok"),
        (TWO_WAYS, "6\n3 1 2 3 1 2\n", "6\n2 1 3 2 1 3\n", 0, "ok"),
        (NO_WAY, "Impossible\n", "Impossible\n", 0, "ok"),
        ("2 2 1 2 3 0", "0\n", "0\n\n", 0, "ok"),
        ("2 2 1 2 3 0 1 2 0 3", "1\n3\n", "1\n3\n", 0, "ok"),
        (ONE_WAY, "2\n5 4\n", "2\n4 5\n", 1, "move 1: expected a tile next to the blank (1, 4)"),
        (ONE_WAY, "2\n3 5\n", "2\n4 5\n", 1, "found '3'"),  # would wrap around the edge
        (ONE_WAY, "2\n4 0\n", "2\n4 5\n", 1, "move 2"),
        (ONE_WAY, "4\n4 4 4 5\n", "2\n4 5\n", 1, "length 2, found a solution of length 4"),
        (ONE_WAY, "2\n4\n", "2\n4 5\n", 1, "token 1: expected 1"),
        (ONE_WAY, "1\n4\n", "2\n4 5\n", 1, "expected the board 1 2 3 4 5 0, found 1 2 3 4 0 5"),
        (ONE_WAY, "2\n4 5 5\n", "2\n4 5\n", 1, "token 1: expected 3"),
        (ONE_WAY, "", "2\n4 5\n", 1, "found the end of the output"),
        (ONE_WAY, b"2\n\xff\x00 5", "2\n4 5\n", 1, "move 1"),
        pytest.param(ONE_WAY, "9" * 5000, "2\n4 5\n", 1, "'...", id="huge count"),
        (ONE_WAY, "Impossible\n", "2\n4 5\n", 1, "found 'Impossible'"),
        (NO_WAY, "Impossible 0\n", "Impossible\n", 1, "token 2"),
        (NO_WAY, "0\n", "Impossible\n", 1, "after move 0"),
        (ONE_WAY, "2\n4 5\n", "4\n4 4 4 5\n", 3, "the stored answer is a solution of length 4"),
        (ONE_WAY, "2\n4 5\n", "Impossible\n", 3, "the stored answer is 'Impossible'"),
        (ONE_WAY, "2\n4 5\n", "2\n5 4\n", 3, "the stored answer is bad"),
        ("2 2 1 1 3 0", "0\n", "0\n", 3, "each of 0 to 3 once"),
    ],
)
def test_checker(given, output, answer, status, message, tmp_path):
    done = check("sliding_puzzle", tmp_path, given, output, answer)
    assert done.returncode == status
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_checker_and_validator_survive_any_tokens(tmp_path):
    rng = random.Random(6)
    pieces = [b"0", b"1", b"2", b"4", b"-1", b"Impossible", b"\xff", b"\0", "²".encode()]
    for _ in range(200):
        noise = b" ".join(rng.choices([*pieces, b"9" * 5000], k=rng.randrange(8)))
        assert check("sliding_puzzle", tmp_path, ONE_WAY, noise, "2 4 5", call).returncode == 1
        assert call(VALIDATE, stdin=noise).returncode == 3


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("", "rows and columns"),
        ("1 4\n1 2 3 0\n", "found 1 by 4"),
        ("3 6\n", "found 3 by 6"),
        ("2 2\n1 2\n3\n", "found 3"),
        ("2 2\n1 2\n3 0\n1\n", "found 5"),
        ("2 2\n1 2\n2 0\n", "the start: expected each of 0 to 3 once, found no 3"),
        ("2 2\n1 2\n3 0\n1 2\n3 4\n", "the goal: expected each of 0 to 3 once, found no 0"),
        (b"2 2\n1 2\n\xff 0\n", "token 5"),
    ],
)
def test_validator_rejects(given, reason):
    done = run(VALIDATE, stdin=given)
    assert done.returncode == 3
    assert reason in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("family", [[], *([name] for name in load(GENERATE).FAMILIES)], ids=str)
def test_generator_gives_valid_input_no_deeper_than_its_size(family):
    for seed, size in enumerate([1, 2, 3, 5, 8, 13]):
        given = call(GENERATE, seed, size, *family).stdout
        assert given == call(GENERATE, seed, size, *family).stdout
        assert call(VALIDATE, stdin=given).returncode == 0
        if family == ["unsolvable"]:
            assert solve("pruned", *parse(given)) == "Impossible\n"
        elif family:
            assert math.ceil(size * 0.8) <= len(oracle(*parse(given))) <= size


def test_generator_clamps_its_size_and_varies_its_puzzles():
    inputs = [call(GENERATE, seed, 10**30).stdout for seed in range(150)]
    assert all(call(VALIDATE, stdin=given).returncode == 0 for given in inputs)
    puzzles = [parse(given) for given in inputs]
    assert {(len(start) // columns, columns) for columns, start, _ in puzzles} == set(SHAPES)
    assert any(start == goal for _, start, goal in puzzles)
    assert any(goal[-1] != 0 for _, _, goal in puzzles)
    assert any(oracle(*puzzle) is None for puzzle in puzzles if len(puzzle[1]) <= 6)


def test_generator_lists_its_families_when_given_another():
    done = run(GENERATE, 1, 5, "cube")
    assert done.returncode != 0
    assert "eight, fifteen" in done.stderr
    assert done.stderr.count("\n") == 1


def test_korf_benchmark_counts_only_optimal_answers(tmp_path):
    boards = [walk(ordered(16), 4, moves, random.Random(7)) for moves in (6, 10, 14)]
    claims = [len(oracle(4, board, ordered(16))) for board in boards]
    claims[-1] += 2
    lines = [f"{n}\t{claims[n]}\t{' '.join(map(str, board))}\n" for n, board in enumerate(boards)]
    file = tmp_path / "boards.tsv"
    file.write_text("id\toptimal\tboard\n" + "".join(reversed(lines)))
    argv = [sys.executable, "-m", "benchmarks", "korf", "--korf", file]
    finished = subprocess.run(argv, cwd=REPOSITORY, capture_output=True, text=True)
    assert finished.returncode == 1
    assert "3 boards of known length | 2 optimal" in finished.stdout
