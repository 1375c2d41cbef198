"""The shapes that fill a sum's limit, and that attack Python's set."""

import time

import pytest

from popzero.spec.generate import generate
from popzero.spec.parse import parse_spec
from popzero.spec.read import misfit_of
from popzero.spec.shapes import shapes_of
from popzero.spec.sizes import full_size


@pytest.mark.parametrize(
    ("text", "tests", "header"),
    [
        ("t:1..1e4; t*(n:1..1000; a[n]:1..9); sum n<=2e4", 20, "1000"),
        ("t:1..5; t*(n:1..1000; a[n]:1..9); sum n<=2e4", 5, "1000"),
        ("t:1..99; t*(n,m:1..10; a[m]:1..9); sum n*m<=750", 7, "10 10"),
    ],
)
def test_the_largest_tests_fill_their_sum(text, tests, header):
    spec = parse_spec(text)
    assert "largest_tests" in shapes_of(spec)
    count, *lines = generate(spec, 1, full_size(spec), "largest_tests").decode().splitlines()
    assert (int(count), lines[::2]) == (tests, [header] * tests)


@pytest.mark.parametrize("values", ["0..1e9", "1..1e9", "-1e9..1e9", "1..1e5"])
def test_a_set_of_the_colliding_keys_is_slow(values):
    spec = parse_spec(f"a[10000]:{values}")

    def seconds(shape):
        input = generate(spec, 1, 1, shape)
        assert misfit_of(spec, input) == ""
        keys, started = list(map(int, input.split())), time.perf_counter()
        set(keys)
        return time.perf_counter() - started

    assert seconds("set_collisions") > 10 * min(seconds("random") for _ in range(3))
