"""What the sources reach, in formats at their real limits."""

from collections import Counter
from itertools import islice

import pytest
from hypothesis import find, settings

from stress.generate import (
    MIDDLE,
    PAGE,
    CostlyCases,
    Stream,
    constants_in,
    count_cases,
    largest,
    rare_rule,
    sized_case,
    small_cases,
    smaller_cases,
    strategy,
)
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.sources import PROFILES, Sources
from stress.inputs import parse_format
from tests.generate.statements import FORMATS

ARRAY = parse_format("n:1..200; a[n]:-1e9..1e9")


def drawn(fmt, stop, *constants):
    return [case for _, case in Stream(fmt, 1, *constants).cases(0, stop) if case]


@pytest.mark.parametrize("name", FORMATS)
def test_ordinary_cases_of_a_real_format_are_valid(name):
    fmt = parse_format(FORMATS[name])
    sources = Sources(fmt)
    cases = [sources.ordinary(profile) for profile in [*PROFILES.values()] * 5]
    for case in [*cases, *islice(small_cases(fmt), 10)]:
        assert fmt.parse(case.text.decode(), name) == case


@pytest.mark.matrix
@pytest.mark.parametrize("name", FORMATS)
def test_a_real_format_is_generated_at_full_size(name):
    fmt = parse_format(FORMATS[name])
    sources = Sources(fmt)
    case = sources.large(1)
    assert fmt.make(case.values) == case
    assert 3 * case.tokens >= sources.tops[0].tokens


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("n:1..60 k:0..n*n; repeat k: r,c:1..n; distinct(r,c)", (3600,)),
        ("n:2..6000; tree n: a b; where a < b", (6000,)),
        ("n:1..100; a[n]:1..10 distinct", (10,)),
        ("n:2..90 m:0..1e5; graph n m simple connected: u v", (90, 4005)),
        ("t:1; repeat t { n:1..1e5; p[n]:perm }; sum n^2 <= 1e6", (1, 1000)),
    ],
)
def test_a_tight_rule_is_met_at_full_size(text, lengths):
    fmt = parse_format(text)
    case = Sources(fmt).large(0)
    assert case.lengths == largest(fmt)[0] == lengths
    assert fmt.make(case.values) == case


def test_edges_are_not_left_on_nodes_that_a_later_bound_excludes():
    fmt = parse_format("n:2; graph n 3: u v w:1..v-1")
    assert {edge for case in drawn(fmt, 300) for edge in case.values[1]} == {(1, 2, 1), (2, 2, 1)}


def test_a_sum_over_an_empty_array_bounds_nothing():
    fmt = parse_format("k:1..3 n:0..1; a[n]:1; sum k*a <= 1")
    assert {case.values[:2] for case in small_cases(fmt)} == {(1, 0), (2, 0), (3, 0), (1, 1)}


def test_strings_of_a_fixed_length_add_up():
    fmt = parse_format("n:1..3; s[n]:[a]{n}; sum len(s) <= 4")
    assert [case.text for case in small_cases(fmt)] == [b"1\na\n", b"2\naa aa\n"]


def test_the_small_source_reaches_three_items_early():
    first = [case.values[1] for case in islice(small_cases(ARRAY), 30)]
    assert first[0] == (0,)
    assert (0, 0, 0) in first


def test_the_opening_reaches_the_bounds():
    arrays = [case.values[1] for case in drawn(ARRAY, 1000)]
    assert {1, 200} <= set(map(len, arrays))
    assert {-(10**9), 0, 10**9} <= {item for items in arrays for item in items}


def test_a_constant_of_a_program_is_tried():
    code = b'const int M = 7e5 + 13; // 555\nif (s == "abba") return 1 << 20;'
    constants = constants_in([("a.cpp", code)])
    assert {700_013, 2**20} <= set(constants.numbers)
    assert (555 not in constants.numbers, constants.words) == (True, ("abba",))
    assert any(700_013 in case.values[1] for case in drawn(ARRAY, 3000, constants))


def test_middle_sizes_rise_from_dozens_of_tokens_to_thousands():
    costly = CostlyCases(parse_format("n:1..2e5; a[n]:1..9"), 1)
    lengths = [costly.case(MIDDLE, number).lengths[0] for number in range(33)]
    assert lengths[0] < 100 < 1000 < lengths[-1] <= 20_000


def test_large_cases_do_not_depend_on_those_made_before():
    fmt = parse_format("t:1..9; repeat t { n:1..400; a[n]:1..1e9 }; sum n <= 400")

    def large(sources, number):
        sources.sampler.source.seed(number)
        return sources.large(number)

    shared = Sources(fmt)
    assert [large(shared, i) for i in range(150)] == [large(Sources(fmt), i) for i in range(150)]


def test_a_late_page_is_the_same_from_any_start_and_differs_by_seed():
    start, stop = 200 * PAGE, 201 * PAGE
    page = list(Stream(ARRAY, 1).cases(start, stop))
    assert "hypothesis" in dict(page)
    assert list(Stream(ARRAY, 1).cases(start - 300, stop))[300:] == page
    assert list(Stream(ARRAY, 2).cases(start, stop)) != page


def test_hypothesis_leaves_no_folder_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(strategy.block(ARRAY, "seed", 10)) == 10
    assert not list(tmp_path.iterdir())


def test_hypothesis_shrinks_through_the_strategy():
    fmt = parse_format("a,b:1..99; where a % 7 = b % 5")
    quiet = settings(database=None, derandomize=True)
    a, b = find(strategy.cases(fmt, 10), lambda case: case.values[0] > 50, settings=quiet).values
    assert (a > 50, a % 7) == (True, b % 5)


def test_a_rule_that_almost_never_holds_is_named():
    text = "a,b:2..1e9; where (a * a + b * b * b) % 1000003 = 777"
    assert "% 1000003 = 777" in rare_rule(parse_format(text))
    assert rare_rule(ARRAY) is None


def test_a_format_that_allows_huge_cases_is_generated_below_the_limit():
    fmt = parse_format("n:1..1e18; s:[ab]{n}")
    assert "64 MB" in fmt.notes[0]
    assert 2**20 < largest(fmt)[0][0] < 64 * 2**20


def test_cases_are_counted_without_listing():
    assert count_cases(parse_format("n,k:0..100000")) == (100_001**2, True)
    assert count_cases(parse_format("n:1..8; p[n]:perm")) == (46_233, True)


def test_alternatives_that_give_the_same_text_are_one_smaller_case():
    fmt = parse_format("repeat 1 either { x:1..2; y:2..4 }")
    cases, complete = smaller_cases(fmt, fmt.parse("4", "case"), 10)
    assert ([case.text for case in cases], complete) == ([b"1\n", b"2\n", b"3\n"], True)


def test_a_dag_is_not_always_numbered_in_order():
    fmt = parse_format("n,m:1..1e5; graph n m dag: u v")
    case = sized_case(fmt, 1, [6000, 9000], 9)
    assert fmt.make(case.values) == case
    assert 4000 < sum(u < v for u, v in case.values[2]) < 5000


def test_a_long_shuffle_keeps_rows_together_and_leaves_no_stride():
    items, doubles = Dice().shuffled(range(20_000), range(0, 40_000, 2))
    assert sorted(items) == list(range(20_000))
    assert doubles == [2 * item for item in items]
    assert max(Counter(map(int.__sub__, items, items[1:])).values()) < 100
