"""Whatever a spec generates or shrinks must fit it, by checks that share no code with it."""

import itertools
import random
import re

import pytest

from popzero.core.errors import UserError
from popzero.spec.generate import generate
from popzero.spec.notation import notation_of
from popzero.spec.parse import parse_spec
from popzero.spec.read import Strictness, misfit_of
from popzero.spec.shapes import SHAPES
from popzero.spec.shrink import shrink


def numbers(lines, count=None):
    found = [int(word) for word in next(lines).split()]
    assert count in (None, len(found))
    return found


def within(values, low, high):
    assert all(low <= value <= high for value in values)
    return values


def array(lines, low=1):
    [n] = within(numbers(lines), 1, 200_000)
    return within(numbers(lines, n), low, 10**9)


def tests(lines):
    [t] = within(numbers(lines), 1, 10_000)
    assert sum(len(array(lines, low=0)) for _ in range(t)) <= 60


tests.__test__ = False


def string(lines):
    [n] = numbers(lines)
    assert n >= 1
    assert re.fullmatch(f"[a-z]{{{n}}}", next(lines))


def maze(lines):
    h, w = within(numbers(lines), 1, 1000)
    rows = [next(lines) for _ in range(h)]
    assert all(re.fullmatch(f"[.#AB]{{{w}}}", row) for row in rows)
    assert "".join(rows).count("A") == "".join(rows).count("B") == 1


def rectangle(lines):
    rows = list(lines)
    assert len({len(row) for row in rows}) == 1
    assert sorted(re.sub("[OX]", "", "".join(rows))) == ["E", "R"]


def reached(edges, start):
    seen = {start}
    while more := {end for edge in edges if seen & set(edge[:2]) for end in edge[:2]} - seen:
        seen |= more
    return seen


def tree(lines, first=1):
    [n] = within(numbers(lines), 2, 200_000)
    edges = [numbers(lines, 2) for _ in range(n - 1)]
    assert reached(edges, first) == set(range(first, first + n))


def connected_graph(lines):
    n, m = numbers(lines)
    edges = [within(numbers(lines, 3), 1, 10**9) for _ in range(m)]
    assert len({frozenset(edge[:2]) for edge in edges if edge[0] != edge[1]}) == m
    assert n >= 2
    assert reached(edges, 1) == set(range(1, n + 1))


def acyclic_graph(lines):
    n, m = numbers(lines)
    edges = {tuple(within(numbers(lines, 2), 1, n)) for _ in range(m)}
    assert len(edges) == m
    while edges:
        entered = {v for _, v in edges}
        assert {u for u, _ in edges} - entered
        edges = {(u, v) for u, v in edges if u in entered}


def permutation(lines):
    values = array(lines)
    assert sorted(values) == list(range(1, len(values) + 1))


def rising(lines):
    assert all(a < b for a, b in itertools.pairwise(array(lines)))


def queries(lines):
    n, q = within(numbers(lines), 1, 200_000)
    within(numbers(lines, n), 1, 10**9)
    for _ in range(q):
        kind, a, b = numbers(lines)
        assert 1 <= a <= n
        assert (kind == 1 and 1 <= b <= 10**9) or (kind == 2 and a <= b <= n)


def matrices(lines):
    cells = 0
    for _ in range(numbers(lines)[0]):
        n, m = within(numbers(lines), 1, 100)
        cells += sum(len(within(numbers(lines, m), -5, 5)) for _ in range(n))
    assert cells <= 50


def until_zeros(lines):
    assert list(itertools.takewhile("0 0".__ne__, lines))


def decimals_and_words(lines):
    for _ in range(numbers(lines)[0]):
        x, side, word = next(lines).split()
        assert re.fullmatch(r"-?\d\.\d\d", x)
        assert -1.5 <= float(x) <= 2
        assert side in ("left", "right")
        assert re.fullmatch("[01]{2,9}", word)


def parents(lines):
    [n] = numbers(lines)
    assert all(1 <= parent < child for child, parent in enumerate(numbers(lines, n - 1), 2))


def points(lines):
    [n] = numbers(lines)
    assert len({tuple(within(numbers(lines, 2), 0, 9)) for _ in range(n)}) == n


def words(lines):
    [n] = numbers(lines)
    assert len({re.fullmatch("[ab]{1,3}", next(lines))[0] for _ in range(n)}) == n


def strict_ranges(lines):
    n, q = numbers(lines)
    assert all(1 <= a < b <= n for a, b in (numbers(lines) for _ in range(q)))


def stack(lines):
    assert all(re.fullmatch(r"push \d|pop", next(lines)) for _ in range(numbers(lines)[0]))


def lists(lines):
    for _ in range(numbers(lines)[0]):
        k, *items = numbers(lines)
        assert len(set(within(items, 1, 4))) == len(items) == k


CHECKS = {
    "n:1..2e5; a[n]:1..1e9": array,
    "t:1..1e4; t*(n:1..2e5; a[n]:0..1e9); sum n<=60": tests,
    "n:1..1e5; s:[a-z]{n}": string,
    "h,w:1..1000; h*(s:[.#AB]{w}) once A B": maze,
    "let h,w:1..1000; h*(s:[OXRE]{w}) once R E": rectangle,
    "n:2..2e5; (n-1)*(u v) tree(n)": tree,
    "n:2..2e5; (n-1)*(u v) tree(0..n-1)": lambda lines: tree(lines, first=0),
    "n:2..1e5 m:n-1..2e5; m*(u v w:1..1e9) graph(n) connected": connected_graph,
    "n:1..1e5 m:0..n*(n-1)/2; m*(u v) graph(n) acyclic": acyclic_graph,
    "n:1..2e5; p[n] perm": permutation,
    "n:1..1e5; a[n]:1..1e9 sorted distinct": rising,
    "n,q:1..2e5; a[n]:1..1e9; q*(1 i:1..n x:1..1e9 | 2 l:1..n r:l..n)": queries,
    "t:1..9; t*(n,m:1..100; n*(a[m]:-5..5)); sum n*m<=50": matrices,
    "(1..50)*(a,b:0..1); 0 0": until_zeros,
    "n:1..99; n*(x:-1.5..2.00 side:{left,right} s:[01]{2..9})": decimals_and_words,
    "n:1..2*10^5; p[n-1] parents": parents,
    "n:1..60; n*(x,y:0..9) distinct": points,
    "n:1..99; n*(s:[ab]{1..3}) distinct": words,
    "n,q:1..1e5; q*(l:1..n r:l+1..n)": strict_ranges,
    "q:1..100; q*(push x:0..9 | pop)": stack,
    "n:1..50; n*(k:0..9 a[k]:1..4 distinct)": lists,
}


def check(text, input):
    lines = iter(input.decode().splitlines())
    CHECKS[text](lines)
    assert next(lines, None) is None
    assert misfit_of(parse_spec(text), input, Strictness.ALL) == ""


@pytest.mark.parametrize("text", CHECKS)
def test_every_generated_input_fits(text):
    inputs = {generate(parse_spec(text), seed, 1 + seed % 12) for seed in range(120)}
    assert len(inputs) > 20
    for shape, size in itertools.product(SHAPES, (1, 2, 5, 40)):
        inputs.add(generate(parse_spec(text), 1, size, shape))
    for input in inputs:
        check(text, input)


@pytest.mark.parametrize("text", CHECKS)
def test_every_shrunk_input_fits(text):
    """The failure is random, so that every kind of edit is both kept and refused."""
    spec, tried = parse_spec(text), []
    for seed in range(8):
        chance = random.Random(seed)

        def fails(input, chance=chance):
            tried.append(input)
            return chance.random() < 0.2

        shrink(spec, generate(spec, seed, 4 + seed), fails)
    assert len(tried) > 10
    for input in tried:
        check(text, input)


@pytest.mark.parametrize("text", CHECKS)
def test_the_reader_accepts_no_damaged_input_that_the_check_refuses(text):
    spec, chance, refused = parse_spec(text), random.Random(1), 0
    for seed in range(150):
        words = re.split(rb"(\s)", generate(spec, seed, 1 + seed % 5))
        words[2 * chance.randrange(len(words) // 2)] = chance.choice(b"0 1 2 -1 7 x A".split())
        if misfit_of(spec, input := b"".join(words)):
            refused += 1
        elif "side" not in text and b"\n\n" not in input:
            check(text, input)
    assert refused


@pytest.mark.parametrize(
    "text",
    [
        *CHECKS,
        r"""n:1..9?; blank; a[1..n]:{x,"y|z"}? w[n]:[\-a-c]{2..3?}; s:[.(]{4} once "("; 'a"'""",
    ],
)
def test_a_printed_tree_means_what_was_typed(text):
    typed = parse_spec(text)
    printed = parse_spec(notation_of(typed.block))
    assert notation_of(printed.block) == printed.text
    assert printed.has_guesses == typed.has_guesses
    assert all(generate(printed, size, size) == generate(typed, size, size) for size in range(20))


def test_a_damaged_spec_is_refused_or_works():
    chance, worked = random.Random(1), 0
    for _ in range(1500):
        words = re.findall(r"\w+|\.\.|.", chance.choice(list(CHECKS)))
        at = chance.randrange(len(words))
        others = re.findall(r"\w+|\.\.|.", chance.choice(list(CHECKS)))
        words[at : at + chance.randrange(3)] = chance.sample(others, chance.randrange(3))
        try:
            spec = parse_spec("".join(words))
            if re.search(r"\d{4}|e\d+\.\.|\d\*\(|[\[{:(] ?\d+e", spec.text):
                continue  # its smallest input may be large
            input = generate(spec, 1, 3)
        except UserError:
            continue
        worked += 1
        assert misfit_of(spec, input, Strictness.ALL) == "", (spec.text, input)
    assert worked > 100
