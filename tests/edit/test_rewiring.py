"""Changing the shape of trees and graphs."""

from collections import Counter
from random import Random

import pytest

from stress.edit import refilled
from stress.edit.rewiring import rewired
from stress.generate import sized_case
from stress.inputs import parse_format


@pytest.mark.parametrize(
    "text",
    [
        "n:1..99; tree n: u v",
        "n:1..99; tree n from 0: u v w:1..9; where u < v",
        "n:1..99 m:n-1..n*(n-1)/2; graph n m simple connected: u v w:1..9",
        "n,m:1..99; graph n m directed: u v",
        "n:2..99 m:1..n*(n-1)/2; graph n m simple dag: u v",
        "t:1..3; repeat t { n:1..99; c[n]:1..9; tree n: u v }",
    ],
)
def test_a_rewired_case_is_valid_and_as_long(text):
    fmt, source = parse_format(text), Random(0)
    for size in (1, 2, 3, 20):
        case = sized_case(fmt, 1, [size + d * size for d in range(len(fmt.dimensions))], 9)
        changed = [rewired(fmt, case, source) for _ in range(50)]
        assert changed.count(None) <= 5
        for other in filter(None, changed):
            assert fmt.parse(other.text.decode(), "").lengths == case.lengths
    assert len(set(changed)) > 30


def test_a_format_without_a_graph_has_nothing_to_rewire():
    fmt = parse_format("n:1..9; a[n]:1..9")
    assert rewired(fmt, fmt.parse("1\n1", ""), Random(0)) is None


@pytest.mark.parametrize(("best", "most_neighbours"), [(max, 59), (min, 2)])
def test_mutation_climbs_from_a_random_tree_to_a_star_or_a_path(best, most_neighbours):
    def degrees(case):
        return sorted(Counter(end for edge in case.values[1] for end in edge).values())[::-1]

    fmt, source = parse_format("n:1..99; tree n: u v"), Random(0)
    case = sized_case(fmt, 1, [60], 9)
    for _ in range(200):
        case = best(refilled(fmt, case, source, ()) or case, case, key=degrees)
    assert degrees(case)[0] == most_neighbours
