"""Mutants are new, keep their counts right, and depend on the seed alone."""

from random import Random

import pytest

from popzero.spec import loose
from popzero.spec.generate import generate
from popzero.spec.mutate import Hints, mutated
from popzero.spec.parse import parse_spec

BOLD = Hints([7, 1000], ["meow", "pea soup"], is_bold=True)


def mutants(input, spec, hints=BOLD, count=150):
    found = (mutated(input, spec, hints, Random(seed)) for seed in range(count))
    return [[line.split() for line in mutant.decode().splitlines()] for mutant in found if mutant]


def is_an_array(lines):
    return len(lines) == 2 and len(lines[1]) == int(lines[0][0])


def is_a_grid(lines):
    height, width = map(int, lines[0])
    return [len(line[0]) for line in lines[1:]] == [width] * height


def is_a_triangle(lines):
    return list(map(len, lines[1:])) == list(range(1, int(lines[0][0]) + 1))


def is_a_permutation(lines):
    return sorted(map(int, lines[1])) == list(range(1, int(lines[0][0]) + 1))


def uses_listed_names(lines):
    count = int(lines[0][0])
    listed = {line[0] for line in lines[1 : count + 1]}
    return listed.issuperset(line[0] for line in lines[count + 1 :])


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("n:1..9; a[n]:1..9", is_an_array),
        ("h,w:1..9; h*(s:[.#]{w})", is_a_grid),
        ("n:1..9; n*(a[i]:1..9)", is_a_triangle),
        ("n:1..9; p[n] perm", is_a_permutation),
        ("n,m:1..9; n*(s:[a-z]{1..5}); m*(u:in(s))", uses_listed_names),
    ],
)
def test_mutants_keep_the_format(text, check):
    spec = parse_spec(text)
    hints = BOLD._replace(is_bold=check is not uses_listed_names)
    found = mutants(generate(spec, 1, 4, "random"), spec, hints)
    assert len(set(map(str, found))) > 30
    assert [lines for lines in found if not check(lines)] == []


def test_only_a_bold_mutant_leaves_the_ranges():
    def largest(hints):
        found = mutants(b"3\n1 2 3\n", parse_spec("n:1..9; a[n]:1..9"), hints)
        return max(int(token) for lines in found for token in lines[1])

    assert largest(Hints()) == 9 < 10**9 <= largest(BOLD)


def test_with_no_spec_a_count_is_mended():
    found = mutants(b"3\n1 2 3\n", loose.SPEC, count=900)
    assert {len(lines[1]) for lines in found if is_an_array(lines)} >= {2, 3, 4}


@pytest.mark.parametrize("seed", range(20))
def test_any_text_can_be_mutated_and_a_seed_repeats_it(seed):
    chance = Random(seed)
    words = ["0", "1", "2", "3", "-4", "1.50", "abc", "#.", "07"]
    lines = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(seed % 5 + 1)]
    input = "\n".join(lines).encode()
    assert mutants(input, loose.SPEC, count=40) == mutants(input, loose.SPEC, count=40) != []
