"""Keeping some edges of a connected graph."""

import random

import pytest

from stress.edit.axes import axes_of
from stress.edit.contraction import ConnectedGraph
from stress.generate import sized_case
from stress.inputs import parse_format


@pytest.mark.parametrize("kind", ["simple connected", "connected", "simple connected dag"])
def test_any_edges_can_be_kept_and_the_case_stays_valid(kind):
    fmt = parse_format(
        f"n:1..30 m:n-1..n*(n-1)/2; a[n]:1..9; graph n m {kind}: u v w:1..1e9; s:1..n"
    )
    for seed in range(30):
        draw = random.Random(seed)
        values = sized_case(fmt, seed, [12, 20], 10**9).values
        graph = ConnectedGraph.on(next(axes_of(fmt, values)))
        edges, count = draw.sample(graph.edges(values), 20), draw.randrange(21)
        case = fmt.make(graph.keeping(values, edges[:count], edges[count:]))
        assert [edge[2] for edge in graph.edges(case.values)] == [e[2] for e in edges[:count]]
