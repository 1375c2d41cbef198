"""Red Knight: the variants against a plain BFS, and the problem's own programs."""

import functools
import itertools
from collections import deque

import pytest

from examples.harness import call, changed_lines, committed_cases, load, run

GENERATE, VALIDATE = "cases/red_knight/generate.py", "cases/red_knight/validate.py"
CORRECT = ["textbook", "naive", "deque", "pruned", "fast"]
FAMILIES = ["far_corner", "from_centre", "same_row", "unreachable"]
MOVES = [("UL", -2, -1), ("UR", -2, 1), ("R", 0, 2), ("LR", 2, 1), ("LL", 2, -1), ("L", 0, -2)]


def variant(name):
    return f"solutions/red_knight/{name}.py"


@functools.cache
def paths_from(n, start):
    """The oracle: a plain BFS that maps every reachable square to its path."""
    paths = {start: []}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for name, rows, columns in MOVES:
            there = (here[0] + rows, here[1] + columns)
            if min(there) >= 0 and max(there) < n and there not in paths:
                paths[there] = [*paths[here], name]
                queue.append(there)
    return paths


def all_pairs():
    for n in range(5, 10):
        squares = list(itertools.product(range(n), repeat=2))
        for start, end in itertools.product(squares, repeat=2):
            yield n, start, end


def mistakes(name, queries):
    solve = load(variant(name)).shortest_path
    return [
        (n, start, end)
        for n, start, end in queries
        if solve(n, start, end) != paths_from(n, start).get(end)
    ]


def parse(text):
    n, *coordinates = map(int, text.split())
    return n, tuple(coordinates[:2]), tuple(coordinates[2:])


def generated(size, seeds):
    return [parse(call(GENERATE, seed, size).stdout) for seed in range(seeds)]


@pytest.mark.parametrize("name", CORRECT)
def test_variant_agrees_with_bfs_on_all_pairs(name):
    assert mistakes(name, all_pairs()) == []


@pytest.mark.parametrize("name", CORRECT)
def test_variant_agrees_with_bfs_on_larger_boards(name):
    assert mistakes(name, generated(30, 40) + generated(31, 40)) == []


@pytest.mark.parametrize("name", CORRECT)
def test_variant_prints_the_committed_answers(name):
    for given, answer in committed_cases("red_knight").values():
        assert call(variant(name), stdin=given).stdout == answer


def test_wrong_order_passes_the_samples():
    cases = committed_cases("red_knight")
    for given, answer in (cases[f"sample_{number}"] for number in (1, 2, 3)):
        assert run(variant("wrong_order"), stdin=given).stdout == answer


def test_wrong_order_fails_rarely_and_first_at_seven():
    reachable = [(n, a, b) for n, a, b in all_pairs() if a != b and b in paths_from(n, a)]
    wrong = mistakes("wrong_order", all_pairs())
    assert (len(wrong), len(reachable)) == (102, 3530)
    assert min(n for n, _, _ in wrong) == 7


def test_naive_and_deque_differ_only_in_the_queue():
    assert changed_lines(variant("naive"), variant("deque")) == [
        "+ from collections import deque",
        "- queue = [start]",
        "+ queue = deque([start])",
        "- row, column = square = queue.pop(0)",
        "+ row, column = square = queue.popleft()",
    ]


@pytest.mark.parametrize("family", [[], *([name] for name in FAMILIES)], ids=str)
def test_generator_gives_valid_input_at_any_size(family):
    for seed, size in enumerate([*range(1, 15), 2000, 10**9]):
        given = call(GENERATE, seed, size, *family).stdout
        assert call(VALIDATE, stdin=given).returncode == 0, given
        assert parse(given)[0] == min(max(size, 5), 2000)


@pytest.mark.parametrize("family", FAMILIES)
def test_only_the_unreachable_family_is_unreachable(family):
    for size in range(5, 14):
        n, start, end = parse(call(GENERATE, 1, size, family).stdout)
        assert (end in paths_from(n, start)) == (family != "unreachable")


def test_random_input_soon_exposes_wrong_order():
    assert len(mistakes("wrong_order", generated(7, 500))) >= 5


def test_unknown_family_lists_the_known_ones():
    done = run(GENERATE, 1, 5, "nonsense")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert all(family in done.stderr for family in FAMILIES)


def test_validator_accepts_the_committed_cases():
    for given, _ in committed_cases("red_knight").values():
        assert call(VALIDATE, stdin=given).returncode == 0
        assert call(VALIDATE, stdin=given.replace("\n", "\r\n")).returncode == 0


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (b"", "two lines"),
        (b"7 0 0 1 1\n", "two lines"),
        (b"7\n0 0 1\n", "two lines"),
        (b"7\n0 0 1 1\n2\n", "two lines"),
        (b"4\n0 0 1 1\n", "n must be"),
        (b"2001\n0 0 1 1\n", "n must be"),
        (b"07\n0 0 1 1\n", "n must be"),
        pytest.param(b"9" * 5000 + b"\n0 0 1 1\n", "n must be", id="huge"),
        (b"7\n0 0 1 7\n", "coordinate 4"),
        (b"7\n-1 0 1 1\n", "coordinate 1"),
        (b"7\n0 \xff 1 1\n", "coordinate 2"),
    ],
)
def test_validator_rejects(given, reason):
    done = run(VALIDATE, stdin=given)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert reason in done.stderr
