import pytest

from popzero.languages.python.version import too_new

NEEDS = {
    "import math as m\nm.lcm(2, 3)": 9,
    "from functools import cache": 9,
    "import graphlib": 9,
    "'ab'.removeprefix('a')": 9,
    "def f(a: list[int]): pass": 9,
    "from collections import deque\nclass A:\n    queue: deque[int]": 9,
    "Grid = list[list[int]]": 9,
    "def f() -> int | None: pass": 10,
    "match 1:\n    case 1: pass": 10,
    "(5).bit_count()": 10,
    "zip([], [], strict=True)": 10,
    "from bisect import bisect_left\nbisect_left([], 1, key=abs)": 10,
    "try: pass\nexcept* OSError: pass": 11,
    "from itertools import batched": 12,
    "from __future__ import annotations\ndef f(a: list[int] | None): pass": 8,
    "def f():\n    a: list[int] = []": 8,
    "list = [1]\nprint(list[0] | 2, (n := 1))": 8,
}


@pytest.mark.parametrize(("source", "minor"), NEEDS.items())
def test_it_warns_below_the_version_that_brought_a_thing(source, minor):
    warned = [version for version in range(8, 13) if too_new(source.encode(), f"3.{version}")]
    assert warned == list(range(8, minor))
