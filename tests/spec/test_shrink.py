"""The shrinker with no spec. Each format's parser stands in for a validator."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from popzero.spec.shrink import shrink


def table(text):
    return [[int(token) for token in line.split()] for line in text.splitlines()]


def written(*lines):
    return "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()


def shrunk(text, fails):
    """`fails` raises if its input is not valid."""

    def still_fails(candidate):
        try:
            return fails(candidate.decode())
        except (AssertionError, ValueError, IndexError):
            return False

    assert still_fails(text)
    return shrink(None, text, still_fails).decode()


def test_an_array_loses_items_and_its_count_follows():
    def fails(text):
        [n], values = table(text)
        assert len(values) == n
        return max(values) >= 123_456

    assert shrunk(written([5000], range(0, 500_000, 100)), fails) == "1\n123456\n"


def test_parallel_arrays_lose_the_same_columns():
    def fails(text):
        (n, k), a, b = table(text)
        assert len(a) == len(b) == n and 1 <= k <= n
        return any(x > y > 0 for x, y in zip(a, b, strict=True))

    assert shrunk(b"5 5\n1 2 90 4 5\n6 7 80 9 9\n", fails) == "1 1\n2\n1\n"


def test_a_count_may_lead_its_own_line():
    def fails(text):
        [[n, *values]] = table(text)
        assert len(values) == n
        return min(values) < -40

    assert shrunk(b"6 3 9 -700 8 1 2\n", fails) == "1 -41\n"


def test_equal_numbers_shrink_together():
    def fails(text):
        [n], values = table(text)
        assert len(values) == n and min(values) >= 10
        return len(set(values)) < n

    assert shrunk(b"4\n9731 55 9731 12\n", fails) == "2\n10 10\n"


def test_a_permutation_stays_one():
    def fails(text):
        [n], values = table(text)
        assert sorted(values) == list(range(1, n + 1))
        return any(a > b > c for a, b, c in itertools.combinations(values, 3))

    assert shrunk(b"8\n2 8 1 5 7 3 6 4\n", fails) == "3\n3 2 1\n"


@pytest.mark.parametrize(("square", "smallest"), [(False, "1 2\n##\n"), (True, "2 2\n##\n..\n")])
def test_a_grid_loses_rows_and_columns(square, smallest):
    def fails(text):
        header, *rows = text.splitlines()
        height, width = map(int, header.split())
        assert [len(row) for row in rows] == [width] * height
        assert height == width or not square
        return "##" in text

    assert shrunk(b"5 5\n.....\n.....\n..##.\n.....\n.....\n", fails) == smallest


@pytest.mark.parametrize("with_values", [False, True])
def test_a_tree_stays_a_tree(with_values):
    def fails(text):
        [n], *edges = table(text)
        assert not with_values or len(edges.pop(0)) == n
        reached = {1}
        for u, v in edges * n:
            reached |= {u, v} if reached & {u, v} else set()
        assert len(edges) == n - 1 and reached == set(range(1, n + 1))
        return any(sum(vertex in edge for edge in edges) >= 3 for vertex in reached)

    rng = random.Random(1)
    edges = [(rng.randint(1, vertex - 1), vertex) for vertex in range(2, 31)]
    values = [range(100, 130)] if with_values else []
    assert table(shrunk(written([30], *values, *edges), fails))[0] == [4]


def test_one_test_is_kept_of_many():
    def fails(text):
        [tests], *rest = table(text)
        weights = []
        for _ in range(tests):
            [m], *rest = rest
            assert len(rest) >= m >= 1
            weights, rest = weights + [w for _, w in rest[:m]], rest[m:]
        assert not rest
        return 7 in weights

    text = b"3\n3\n5 5\n6 6\n8 8\n4\n1 2\n3 4\n9 7\n5 6\n2\n9 9\n8 8\n"
    assert shrunk(text, fails) == "1\n1\n0 7\n"


def test_tests_of_a_format_that_cannot_be_guessed_are_dropped_too():
    def fails(text):
        [tests], *rest = (line.split() for line in text.splitlines())
        assert len(rest) == 2 * int(tests)
        assert all(line[0] == "say" for line in rest[::2])
        return any("be" in line and "17" in line for line in rest[1::2])

    text = b"3\nsay it\nto be\nsay 1 2 3\nor 17 not to be\nsay\nthat is the 4th question\n"
    assert shrunk(text, fails) == "1\nsay\n17 be\n"


def test_two_long_lists_lose_rows_and_each_count_follows():
    def fails(text):
        (n, m), *rows = table(text)
        assert [len(row) for row in rows] == [1] * n + [2] * m
        return [1234] in rows

    text = written([400, 300], *([x] for x in range(1000, 1400)), *([x, 9999] for x in range(300)))
    assert shrunk(text, fails) == "1 0\n1234\n"


TOKENS = st.sampled_from(
    [b"0", b"1", b"2", b"3", b"-4", b"17", b"007", b"ab", b"", b"\xff", b"1.5"]
)


@settings(max_examples=40)
@given(st.lists(st.lists(TOKENS, max_size=4), max_size=6), st.integers())
def test_any_text_ends_at_the_last_one_accepted_and_none_is_tried_twice(lines, seed):
    text = b"".join(b" ".join(line) + b"\n" for line in lines)
    rng, tried, accepted = random.Random(seed), [], [text]

    def still_fails(candidate):
        assert len(candidate) <= len(accepted[-1])
        tried.append(candidate)
        if fails := rng.random() < 0.15:
            accepted.append(candidate)
        return fails

    assert shrink(None, text, still_fails) == accepted[-1]
    assert len(set(tried)) == len(tried)
