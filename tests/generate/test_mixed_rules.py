"""Rules in any mixture: what is built to meet one of them must leave out no valid case."""

import random
from itertools import islice

import pytest

from stress.edit import Mutator, Parent
from stress.errors import StressError
from stress.generate import Sources, count_cases, smaller_cases
from stress.generate.exhaustive.listing import cases_between
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.sources import PROFILES
from stress.inputs import parse_format
from stress.inputs.language.build import Builder
from stress.inputs.tree import REFUSALS
from stress.inputs.tree.spans import FormatText

ARRAYS = [
    *("a[n]:-1..2", "a[n]:1..4 distinct", "a[n]:0..3 sorted", "a[n]:1..5 increasing", "a[n]:perm"),
    *("a[n]:-3..5 odd", "a[n]:0..k", "a[j in 1..n]:0..j", "a[j in 2..n]:j-2..j distinct"),
    *("a[j in 1..n]:1..j+1 sorted", "a[n]:0..6 even distinct", "a[n]:0.1..0.3"),
]
AFTER = ["x:0..3", "b[2]:1..2", "repeat 2: x:1..2", "repeat j in 1..2: x:j..2", "x:k..2 b[1]:0..1"]
TERMS = ["sum(a)", "min(a)", "max(a)", "gcd(a)", "xor(a)", "sum(a) % 3", "max(a) - min(a)"]
TERMS += ["2*max(a) - sum(a)", "sum(a) / 2", "n*min(a)", "-sum(a)", "abs(sum(a))", "sum(x)"]
SIDES = ["k", "n", "x", "0", "2", "k + 1", "a", "a[1]", "b", "max(b)", "sum(a)"]
RULES = [
    *(f"where {v} {sign} {w}" for v in "kxab" for w in "kxab" for sign in ("in", "not in")),
    *("where k + 1 in a", "where b slice of a", "where a slice of b", "where a slice of x"),
    *("where prime(a)", "where prime(x)", "where not prime(k)", "where prime(n)", "sum a <= 3"),
    *("where a[i] != a[i+1]", "where a[i] + k <= a[i+1]", "where abs(a[i-1] - a[i+1]) = 1"),
    *("where a[i] != i", "where a[i] = a[n+1-i]", "where b[i] <= a[i+1]", "where a[i] != x"),
    *("where a[i+1] % a[i] = 0", "where a[i] = 1 or a[i+1] = 1", "where a[i] * a[i+1] <= 2"),
    *('count a "1" = 1', 'count a "2" >= k', 'count x "1" <= 1', "sum a = x", "distinct(a)"),
]


def mixture(seed):
    """A format with few cases, and the same with some rules."""
    source = random.Random(seed)
    base = f"n:{source.randint(0, 2)}..3 k:0..2; {source.choice(ARRAYS)}; {source.choice(AFTER)}"
    rules = []
    for _ in range(source.choice((1, 1, 2))):
        sign = source.choice(("=", "=", "<=", ">", "!="))
        compared = f"where {source.choice(TERMS)} {sign} {source.choice(SIDES)}"
        rules.append(source.choice((compared, source.choice(RULES))))
    return base, "; ".join([base, *rules])


def check(seed):
    base, text = mixture(seed)
    try:
        plain = Builder(FormatText(text, "test"))  # it checks values, and infers nothing
    except StressError:
        return

    def is_valid(case):
        try:
            plain.root.check(case.values, [None] * plain.slots)
        except REFUSALS:
            return False
        return True

    valid = sorted(filter(is_valid, (c for _, c in cases_between(parse_format(base)))), key=rank)
    try:
        fmt = parse_format(text)
    except StressError:
        assert not valid, text
        return
    assert sorted((case for _, case in cases_between(fmt)), key=rank) == valid, text
    assert count_cases(fmt).most >= len(valid), text
    for case in valid[len(valid) // 8 :][:1]:
        smaller, complete = smaller_cases(fmt, case, 200)
        assert not complete or smaller == valid[: len(valid) // 8], text
    sources, mutator = Sources(fmt), Mutator(fmt, Dice(), ())
    drawn = [sources.ordinary(profile) for profile in PROFILES.values()] if valid else []
    parents = [Parent(fmt, case) for case in islice(reversed(valid), 0, None, 40)]
    assert {*drawn, *map(mutator.mutant, parents, parents)} <= {None, *valid}, text


def rank(case):
    return case.rank


@pytest.mark.parametrize(
    "seeds",
    [range(20), pytest.param(range(20, 600), marks=pytest.mark.matrix)],
    ids=["few", "many"],
)
def test_every_valid_case_is_listed_and_no_other_is_made(seeds):
    for seed in seeds:
        check(seed)
