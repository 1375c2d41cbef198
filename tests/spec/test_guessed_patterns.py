"""The patterns that are guessed from samples, and the looser specs that drop them."""

import re

import pytest

from popzero.spec.guess import guess_specs

PATTERNS = [
    (["3/1/2 3/4 5 6", "4/7/2 3/4 5 6/1 1 9 2"], "n*(a[i]:"),
    (["4/5 1 7/2 9/4", "3/8 3/6"], "(n-1)*(a[n-i]:"),
    (["4/2 3 2/1 4/0/3 3 1 2", "2/1 2/0"], "a[m]:1..n? distinct? where a[j]!=i?"),
    (["4/2 1 1 3", "3/3 3 1"], "a[n]:1..n? where a[i]!=i?"),
    (["4/2 1 4 3", "3/3 1 2"], "perm? where a[i]!=i?"),
    (["4/2/1/1/3", "3/3/3/1"], "where x!=i?"),
    (["3 2/ann/bobby/carl/ann carl/carl bobby"], "r:in(s)? p:in(s)? where r!=p?"),
    (["4 2/ann/bob/cat/dan/ann cat/cat bob"], ":in(s)?"),
    (["3/pea soup/rice/fish and more chips", "2/green tea/milk"], " ]?{1..19?}"),
    (["5/BRBBR/RBBRR", "6/RBRBRB/BRBRBR"], "where s!=r?"),
    (["5 4/7 1 2/9 5 3/8 2 4/7 4 1"], "where z!=w?"),
    (["3/0 5 7/5 0 9/7 9 0"], "symmetric?"),
    (["1990", "2001", "2015"], "x:1990.."),
    (["4/1 1 1 1", "3/7 7 7"], "n:3.."),
    (["7 2/5 3", "4 1/2"], "a[n]:1..x? distinct?"),
    (["4", "18", "26", "8"], "where x%2==0?"),
    (["3/0 5 7/5 0 9/7 9 0", "2/0 1/1 0"], "where i!=j or a[j]==0?) symmetric?"),
    (["5 5/2 2 1 3 2/2 3 3/2 3 4/1 5 5/1 4 9/2 4 3", "4 1/5 1 7 7/3 4 8"], "x:1..n? y:x"),
    (["4/1 2/2 3/2 4", "2/1 2"], "tree(n)?"),
    (["4 5/1 2/2 3/3 4/1 4/1 3", "3 2/1 2/1 3"], "graph(x)? connected? ordered?"),
    (["9/1 4 9 16 25 36 49 64 81"], "sorted? distinct?"),
    (["S.#/..G", "G./#./.S"], "once G S?"),
    (["5/1 1 2 2", "3/1 2"], "parents?"),
]
RULE = r"sorted|distinct|perm|parents|once|tree|graph|connected|ordered|symmetric|where \S+|in\("


def guess(samples):
    return guess_specs(sample.replace("/", "\n").encode() for sample in samples)[0]


@pytest.mark.parametrize(("samples", "part"), PATTERNS)
def test_a_pattern_is_guessed_and_can_be_dropped(samples, part):
    found = guess(samples)
    assert part in found.spec
    for rule in re.findall(RULE, found.spec):
        counts = [looser.spec.count(rule) for looser in found.loosened]
        assert min(counts) < found.spec.count(rule), rule


def test_a_clear_pattern_is_likely_real():
    def is_likely_real(sample):
        [looser] = (looser for looser in guess([sample]).loosened if "sorted" not in looser.spec)
        return looser.is_likely_real

    assert is_likely_real("9/1 4 9 16 25 36 49 64 81")
    assert not is_likely_real("3/1 4 9")


def test_the_order_of_two_ends_can_be_dropped():
    found = guess(["9 4/5 1 7 7 3 2 8 1 1/4 6/5 9/7 7/4 8"])
    assert "y:x..n?" in found.spec
    assert any("y:1..n?" in looser.spec and looser.is_likely_real for looser in found.loosened)
