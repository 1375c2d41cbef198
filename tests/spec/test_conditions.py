"""Conditions, row numbers, names from a list and text, by checks that share no code with them."""

import itertools
import random
import re

import pytest

from popzero.core.errors import UserError
from popzero.spec.generate import generate
from popzero.spec.notation import notation_of
from popzero.spec.parse import parse_spec
from popzero.spec.read import Strictness, misfit_of
from popzero.spec.shapes import shapes_of
from popzero.spec.shrink import shrink
from popzero.spec.sizes import full_size


def numbers(lines):
    return [[int(word) for word in line.split()] for line in lines]


def counted(lines):
    [n], items = numbers(lines)
    assert len(items) == n
    return items


def no_fixed_point(lines):
    items = counted(lines)
    return all(1 <= item <= len(items) and item != at for at, item in enumerate(items, 1))


def derangement(lines):
    return no_fixed_point(lines) and len(set(counted(lines))) == int(lines[0])


def derangements(lines):
    pairs = list(zip(lines[1::2], lines[2::2], strict=True))
    return len(pairs) == int(lines[0]) and all(map(derangement, pairs))


def steps(lines):
    return [second - first for first, second in itertools.pairwise(counted(lines))]


def widths(lines):
    return [len(line.split()) for line in lines[1:]]


def adjacency(lines):
    [n], *rows = numbers(lines)
    for vertex, (k, *near) in enumerate(rows, 1):
        assert len(set(near)) == len(near) == k
        assert set(near) <= set(range(1, n + 1)) - {vertex}
    return len(rows) == n


def friends(lines):
    n, m = numbers(lines[:1])[0]
    names, pairs = set(lines[1 : n + 1]), [set(line.split()) for line in lines[n + 1 :]]
    return (len(names), len(pairs)) == (n, m) and all(len(pair & names) == 2 for pair in pairs)


def distances(lines):
    matrix = [tuple(row) for row in numbers(lines[1:])]
    is_hollow = not any(row[at] for at, row in enumerate(matrix))
    return is_hollow and matrix == list(zip(*matrix, strict=True))


def sentences(lines):
    return all(re.fullmatch(r"\d (?=.{1,30}$)[a-z]+( [a-z]+)*", line) for line in lines[1:])


CHECKS = {
    "n:1..99; a[n]:1..n where a[i]!=i": no_fixed_point,
    "n:1..99; p[n] perm where p[i]!=i": derangement,
    "n:1..99; n*(p perm where p!=i)": lambda lines: derangement([lines[0], " ".join(lines[1:])]),
    "t:1..9; t*(n:2..99; p[n] perm where p[i]!=i)": derangements,
    "n:1..99; a[n]:1..200 where a[i-1]<a[i]": lambda lines: min([1, *steps(lines)]) > 0,
    "n:1..99; a[n]:0..1e9 where abs(a[i+1]-a[i])==1": lambda lines: set(steps(lines)) <= {1, -1},
    "n:1..99; a[n]:1..999 sorted distinct where a[i]%3==0": lambda lines: all(
        step > 0 and step % 3 == 0 for step in [counted(lines)[0], *steps(lines)]
    ),
    "x,y:1..9 where x!=y": lambda lines: len(set(lines[0].split())) == 2,
    "s,t:[a-z]{1..9} where s!=t": lambda lines: len(set(lines[0].split())) == 2,
    "n:1..99 where n%2==0; a[n]:1..9": lambda lines: len(counted(lines)) % 2 == 0,
    "x:1..1e9 where (5<x<=9 or x==10^8) and (x+1)%7!=0": lambda lines: (
        int(lines[0]) in (7, 8, 9, 10**8)
    ),
    "x,y:0.0..9.0 where 0.5<x<y": lambda lines: 0.5 < float(lines[0][:3]) < float(lines[0][4:]),
    "n,m:1..99; m*(u:1..n v:1..n) where u!=v": lambda lines: all(
        u != v for u, v in numbers(lines[1:])
    ),
    "i:1..9; 3*(a[i]:1..9 where a[j]!=i)": lambda lines: (
        widths(lines) == [int(lines[0])] * 3 and lines[0] not in "".join(lines[1:])
    ),
    "n:1..9; n*(a[i]:1..9)": lambda lines: widths(lines) == [*range(1, int(lines[0]) + 1)],
    "n:2..9; (n-1)*(a[n-i]:0..9)": lambda lines: (
        widths(lines) == [*range(int(lines[0]) - 1, 0, -1)]
    ),
    "n:1..4; n*(2*(a[i]:1..9); b[i]:1..9)": lambda lines: (
        widths(lines) == [1, 2, 1, 1, 2, 2, 1, 2, 3, 1, 2, 4][: 3 * int(lines[0])]
    ),
    "n:1..99; n*(k:0..n-1 a[k]:1..n distinct where a[j]!=i)": adjacency,
    "n,m:1..99; n*(s:[a-z]{1..9}) distinct; m*(u,v:in(s)) where u!=v": friends,
    "n:1..99; a[n]:1..1e9; b[3]:in(a)": lambda lines: {*lines[2].split()} <= {*lines[1].split()},
    "n:1..99; n*(a[n]:0..1e9 where i!=j or a[j]==0) symmetric": distances,
    "n:1..9; n*(x:0..9 s:[a-z ]{1..30})": sentences,
}


def check(text, input):
    assert CHECKS[text](input.decode().splitlines()), input
    assert misfit_of(parse_spec(text), input, Strictness.ALL) == ""


@pytest.mark.parametrize("text", CHECKS)
def test_every_generated_input_fits(text):
    spec = parse_spec(text)
    inputs = {generate(spec, seed, 1 + seed % 12) for seed in range(40)}
    assert len(inputs) > 2
    for shape, size in itertools.product(shapes_of(spec), (1, min(full_size(spec), 30))):
        inputs.add(generate(spec, 1, size, shape))
    for input in inputs:
        check(text, input)


@pytest.mark.parametrize("text", CHECKS)
def test_every_shrunk_input_fits(text):
    spec, chance = parse_spec(text), random.Random(1)

    def fails(input):
        check(text, input)
        return chance.random() < 0.2

    for seed in range(4):
        shrink(spec, generate(spec, seed, 3 + seed), fails)


@pytest.mark.parametrize("text", [*CHECKS, "a[2]:1..9 where a[i]>1? where a[i]<9; x:in(a)?"])
def test_a_printed_tree_means_what_was_typed(text):
    typed = parse_spec(text)
    printed = parse_spec(notation_of(typed.block))
    assert (notation_of(printed.block), printed.has_guesses) == (printed.text, typed.has_guesses)
    assert all(generate(printed, size, size) == generate(typed, size, size) for size in range(8))


@pytest.mark.parametrize(
    ("text", "smallest"),
    [
        ("n:1..9; n*(a[i]:1..9)", "1/1/"),
        ("n:2..9; (n-1)*(a[n-i]:0..9)", "2/0/"),
        ("n,m:1..9; n*(s:[a-z]{1..9}); m*(u:in(s))", "1 1/a/a/"),
        ("s:[a-z ]{1..30}", "a/"),
        ("n:1..9; n*(a[n]:0..9) symmetric", "1/0/"),
    ],
)
def test_shrinking_reaches_the_smallest_input(text, smallest):
    spec = parse_spec(text)
    found = shrink(spec, generate(spec, 1, 6, "random"), lambda _: True)
    assert found.decode().replace("\n", "/") == smallest


@pytest.mark.parametrize(
    ("text", "input", "words"),
    [
        ("a[3]:1..3 where a[i]!=i", "2 2 1", "line 1, token 2: a[2] must have a[i]!=i"),
        ("2*(u,v:1..3) where u!=v", "1 2/3 3", "line 2, token 1: this row must have u!=v"),
        ("2*(a[i]:1..3)", "1/3", "line 2, token 2: expected 2 values"),
        ("2*(s:[a-z]); u:in(s)", "a/b/c", "one of the values of s"),
        ("2*(a[2]:0..9) symmetric", "1 2/3 1", "line 2, token 1: the rows must be symmetric"),
        ("s:[a-z ]{4}", "a b c", "4 letters, not 5"),
    ],
)
def test_a_misfit_is_explained(text, input, words):
    assert words in misfit_of(parse_spec(text), input.replace("/", "\n").encode())


def test_a_guessed_condition_is_not_enforced():
    spec = parse_spec("x:1..9 where x%2==0?")
    assert (spec.has_guesses, misfit_of(spec, b"3\n")) == (True, "")
    assert misfit_of(spec, b"3\n", Strictness.ALL)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x:1..9 where x=1", "expected a comparison"),
        ("x:1..9 where x!=i", "named 'i'"),
        ("a[3]:1..9 where a!=1", "name an item"),
        ("x:1..9 where x[1]>1", "not an array"),
        ("a[3]:1..9 where a[i]>1 sorted", "put sorted before where"),
        ("i:1..3; a[3]:1..9 where a[i]>1", "write a[j]"),
        ("s:[ab] where s!=1", "a word with a number"),
        ("x:0.0..1.0 where x+1>1", "not calculated"),
        ("3*(1 x:1..9 | 2) where x>1", "several kinds"),
        ("3*(a[i]:1..9 i:1..9)", "number of the row"),
        ("x:1..9; y:in(x)", "no array or column"),
        ("s:[a-z ]{9} x:1..9", "rest of its line"),
        ("3*(a[2]:1..9) symmetric", "for a square"),
        ("x:1..9 where x>9", "found no x where x>9"),
    ],
)
def test_misuse_is_explained(text, words):
    with pytest.raises(UserError, match=re.escape(words)):
        generate(parse_spec(text), 1, 3)


def test_a_damaged_spec_is_refused_or_works():
    chance = random.Random(1)
    for _ in range(250):
        words, others = (re.findall(r"\w+|\.\.|.", text) for text in chance.sample([*CHECKS], 2))
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(3)] = chance.sample(others, chance.randrange(3))
        text = "".join(words)
        if re.search(r"\d{4}|e\d\d|e\d+\.\.|[\[{:(] ?\d+e|\^", text):
            continue  # its smallest input may be large
        try:
            input = generate(parse_spec(text), 1, 3)
        except UserError:
            continue
        assert misfit_of(parse_spec(text), input, Strictness.ALL) == "", text
