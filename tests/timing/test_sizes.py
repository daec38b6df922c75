from random import Random

import pytest

from stress.edit import refilled
from stress.generate import Constants
from stress.inputs import parse_format
from stress.timing.axis import TYPICAL, Lengths, Values, axis_along, fields_of

FORMATS = [
    "n:1..2e4; a[n]:-1e9..1e9",
    "n,k:0..100000",
    "n:1..1e18",
    "h,w:1..100; repeat h: row:[.#]{w}",
    "t:1..1e3; repeat t { n:1..2e4; p[n]:perm }; sum n <= 2e4",
    "n:2..3000 m:n-1..min(9000, n*(n-1)/2); graph n m simple connected: u v w:1..1e9",
    "n,q:1..5000; repeat q either { op:1 i:1..n; op:2 l:1..n r:l..n }",
    "n:1..500 k:1..n w:1..1e6; a[n]:1..1e9",
    "s:[a-z]{1..5000}",
    "x:-1e6..1e6 p:0.01..99.99 c:1..10",
]


def whole_axis(text):
    fmt = parse_format(text)
    return (Lengths if fmt.dimensions else Values)(fmt, 1, Constants())


@pytest.mark.parametrize("text", FORMATS)
def test_the_ladder_has_five_sizes_in_its_top_decade(text):
    axis = whole_axis(text)
    sizes = [axis.size(axis.case(TYPICAL[0], size)) for size in axis.sizes()]
    assert len({size for size in sizes if 10 * size >= max(sizes)}) >= 5
    assert max(sizes) >= 0.75 * axis.top


@pytest.mark.parametrize("text", FORMATS)
def test_every_recipe_gives_a_valid_case_of_about_the_size(text):
    axis = whole_axis(text)
    cases = set(filter(None, (axis.case(recipe, 1500) for recipe in axis.recipes(1500))))
    assert len(cases) >= 3
    for case in cases:
        assert axis.format.parse(case.text.decode(), "") == case
        assert axis.size(case) <= 3000


@pytest.mark.parametrize("text", FORMATS)
def test_each_field_can_grow_alone(text):
    whole = whole_axis(text)
    base = whole.case(TYPICAL[0], min(whole.top, 600))
    for field in fields_of(whole.format):
        axis = axis_along(field, base, 1, Constants())
        cases = [axis.case(TYPICAL[0], size) for size in (2, 20)]
        for case in filter(None, cases):
            assert axis.format.parse(case.text.decode(), "") == case
            assert axis.holds(case)


def test_the_other_fields_are_held():
    whole = whole_axis("n:1..500 k:1..1000 w:1..1e6; a[n]:1..1e9")
    base = whole.case(TYPICAL[0], 100)
    n, k, w, items = base.values
    along_k, along_n = (axis_along(field, base, 1, Constants()) for field in "kn")
    assert along_k.case(TYPICAL[0], 7).values == (n, 7, w, items)
    assert {along_n.case(recipe, 7).values[:3] for recipe in along_n.recipes(7)} == {(7, k, w)}
    assert along_n.held == {"k": str(k), "w": str(w)}


@pytest.mark.parametrize("text", FORMATS)
def test_a_changed_case_is_valid_and_as_long(text):
    fmt, source = parse_format(text), Random(0)
    case = whole_axis(text).case(TYPICAL[0], 200)
    changed = {refilled(fmt, case, source, (7, 1000)) for _ in range(60)} - {None, case}
    assert len(changed) >= 10
    for other in changed:
        assert fmt.parse(other.text.decode(), "").lengths == case.lengths
