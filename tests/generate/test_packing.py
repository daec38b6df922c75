"""Hundreds of small tests or queries in one case."""

from itertools import islice

import pytest

from stress.generate import Constants, Packer, small_cases
from stress.inputs import parse_format
from tests.inputs.formats import over_seeds, random_format

TESTS = parse_format("t:1..1e4; repeat t { n:1..2e5; a[n]:1..1e9 }; sum n <= 2e5")
QUERIES = parse_format(
    "n,q:1..1e5; a[n]:0..1e9; repeat q either { op:1 i:1..n x:0..1e9; op:2 l:1..n r:l..n }"
)


def packed(fmt, number, seed=1):
    case = Packer(fmt).case(seed, number)
    assert fmt.parse(case.text.decode(), "case").values == case.values
    assert case.tokens <= 10_000
    return case.values


def test_the_first_case_holds_the_smallest_tests_in_order():
    _, rows = packed(parse_format("t:1..300; repeat t { n:1..9; a[n]:1..99 }"), 0)
    alone = small_cases(parse_format("n:1..9; a[n]:1..99"))
    assert list(rows) == [case.values for case in islice(alone, 300)]


def test_each_test_has_its_own_size_and_magnitude_and_none_comes_twice():
    count, rows = packed(TESTS, 1)
    assert len(set(rows)) == count >= 300
    long = [a for n, a in rows if n >= 5]
    assert any(max(a) < 10 for a in long)
    assert any(min(a) > 10**7 and len(set(a)) == len(a) for a in long)
    assert any(set(a) == {10**9} for a in long)
    assert len({n for n, _ in rows}) > 12


def test_the_programs_constants_reach_the_tests():
    fmt = parse_format("t:1..1e4; repeat t: n,k:1..1e18")
    _, rows = Packer(fmt, Constants((123_456_789,))).case(1, 1).values
    assert any(123_456_789 in row for row in rows)


def test_queries_follow_a_small_header_that_varies():
    cases = [packed(QUERIES, number) for number in range(4)]
    assert len({n for n, *_ in cases}) > 2
    for n, q, _, rows in cases:
        assert n <= 40
        assert q >= 300
        assert {kind for kind, _ in rows} == {0, 1}


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("t:1..1e4; repeat t { n:1..200; a[n]:1..9 }; sum n <= 200", 15),
        ("t:3..99 odd; repeat t: s:[ab]{1..3}", 9),
        ("t:1..1000; repeat t: x:0..100; sum x = 500", 5),
        ("n:1..1e5; repeat n: x,y:0..30; distinct(x)", 15),
        ("n:1..1e5 q:1..n; a[n]:1..9; repeat q: x:1..1e9", 100),
        ('repeat 1..100 until "0 0" { w,h:1..50; repeat h: a[w]:0..1 }', 100),
        ("repeat 1..1000 until eof: a,b:1..1e9", 300),
    ],
)
def test_rules_and_bounds_are_kept(text, least):
    for number in (0, 1):
        assert len(packed(parse_format(text), number)[-1]) >= least


def test_a_case_depends_only_on_its_seed_and_number():
    fmt = parse_format("t:1..60; repeat t { n:1..9; a[n]:1..1e9 }")
    used = Packer(fmt)
    cases = {number: used.case(7, number) for number in (3, 0, 1)}
    assert all(Packer(fmt).case(7, number) == case for number, case in cases.items())
    assert used.case(8, 1) != cases[1] != cases[3]


@pytest.mark.parametrize(
    "text",
    [
        "n:1..1e5; a[n]:1..9",
        "n:2..1e5 m:1..1e5; graph n m: u v",
        "n:1..1e5; a[n]:1..9; repeat n: x:1..9",
        "n:1..1e5; repeat n: parent:1..n",
        "h,w:1..500; repeat h: row:[.#]{w}",
        "t:1; repeat t: x:1..9",
    ],
)
def test_rows_that_are_neither_tests_nor_queries_are_not_packed(text):
    packer = Packer(parse_format(text))
    assert not packer.exists
    assert packer.case(1, 0) is None


@over_seeds(60)
def test_every_packed_case_is_valid(seed):
    fmt = random_format(seed)
    packer = Packer(fmt)
    for case in filter(None, [packer.case(seed, 0), packer.case(seed, 1)]):
        assert fmt.parse(case.text.decode(), "case").values == case.values
