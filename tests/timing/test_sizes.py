from random import Random

import pytest

from stress.edit import refilled
from stress.inputs import parse_format
from stress.timing.sizes import SizeSeries, size_of

FORMATS = [
    "n:1..2e4; a[n]:-1e9..1e9",
    "n,k:0..100000",
    "n:1..1e18",
    "h,w:1..100; repeat h: row:[.#]{w}",
    "t:1..1e3; repeat t { n:1..2e4; p[n]:perm }; sum n <= 2e4",
    "n:2..3000 m:n-1..min(9000, n*(n-1)/2); graph n m simple connected: u v w:1..1e9",
    "n,q:1..5000; repeat q either { op:1 i:1..n; op:2 l:1..n r:l..n }",
]


@pytest.mark.parametrize("text", FORMATS)
def test_the_ladder_has_five_sizes_in_its_top_decade(text):
    ladder = SizeSeries(parse_format(text), seed=1)
    sizes = [size_of(ladder.case(size)) for size in ladder.sizes()]
    assert len({size for size in sizes if 10 * size >= max(sizes)}) >= 5
    assert max(sizes) >= 0.75 * ladder.top


@pytest.mark.parametrize("text", FORMATS)
def test_a_changed_case_is_valid_and_as_long(text):
    fmt, source = parse_format(text), Random(0)
    case = SizeSeries(fmt, seed=1).case(200)
    changed = {refilled(fmt, case, source, (7, 1000)) for _ in range(60)} - {None, case}
    assert len(changed) >= 10
    for other in changed:
        assert fmt.parse(other.text.decode(), "").lengths == case.lengths
