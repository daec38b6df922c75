"""Passes for a large tree or connected graph.

Most edits of one end of one edge break such a graph, and each costs time in its whole size. These
passes take a few big steps, which are valid by construction.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from stress.edit.axes import Axis
from stress.edit.contraction import ConnectedGraph
from stress.inputs.tree import Values
from stress.shrink.deleting import Cutter, cut_down
from stress.shrink.shrinker import CaseShrinker

_AXES = 6
_SHORT = 20  # nodes, up to which the other passes do all this as well


def _graphs(axes: Iterable[Axis]) -> list[ConnectedGraph]:
    return list(filter(None, map(ConnectedGraph.on, axes)))


def contract_edges(shrinker: CaseShrinker) -> None:
    """Delete runs of edges, together with the nodes that only they needed."""

    def size(graph: ConnectedGraph, values: Values) -> int:
        return len(graph.edges(values))

    def without(graph: ConnectedGraph, values: Values, start: int, stop: int) -> Iterator[Values]:
        edges = graph.edges(values)
        yield graph.keeping(values, [*edges[:start], *edges[stop:]], edges[start:stop])

    graphs = [graph for graph in _graphs(shrinker.outermost_axes()) if graph.has_edge_count]
    cut_down(shrinker, [Cutter(partial(size, g), partial(without, g)) for g in graphs])


def simplify_trees(shrinker: CaseShrinker) -> None:
    """Where many nodes have to stay, their number or their depth is usually all that matters.

    So try the longest path from the first node alone, then a star, and then the same tree with its
    nodes numbered by their distance from the first.
    """
    for tree in _graphs(islice(shrinker.axes(), _AXES)):
        values = shrinker.best.values
        if _SHORT < tree.axis.size(values) == len(tree.edges(values)) + 1:
            shrinker.tries(_plain_trees(tree, values))


def _plain_trees(tree: ConnectedGraph, values: Values) -> Iterator[Values]:
    edges, first, reached = tree.edges(values), tree.graph.first, tree.breadth_first(values)
    path, node = set(), next(reversed(reached), first)
    while node != first:
        path.add(reached[node])
        node = sum(edges[reached[node]][:2]) - node
    if len(path) < len(edges):
        others = [edge for index, edge in enumerate(edges) if index not in path]
        yield tree.keeping(values, [edges[index] for index in sorted(path)], others)
    renumbered = tree.axis.reordered(values, [n - first for n in (first, *reached)], shift=True)
    rows = sorted((*sorted(edge[:2]), *edge[2:]) for edge in tree.edges(renumbered))
    yield tree.replacing_edges(renumbered, [(first, *row[1:]) for row in rows])
    yield tree.replacing_edges(renumbered, rows)
