"""Changing the shape of a tree or a graph, and keeping its numbers of nodes and edges."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from stress.edit.columns import rewritten
from stress.edit.fit import fit
from stress.inputs import Case, Format
from stress.inputs.tree import Graph, Part, Repeat, Values

Edges = list[Values]
"""Each holds its two ends, and then any other fields, such as a weight."""

Move = Callable[[Edges, Graph, Random], Edges]


def rewired(fmt: Format, case: Case, source: Random) -> Case | None:
    """The case after one move on a graph; None if it has none, or if the result is not valid.

    Where a file holds a graph for each of several tests, it changes one of them or all.
    """
    repeats = [part for part in fmt.root.all_parts if isinstance(part, Repeat) and part.graph]
    if not repeats:
        return None
    repeat, move = source.choice(repeats), source.choice(_MOVES)

    def moved(part: Part, column: Sequence[Any]) -> Sequence[Any]:
        if part is not repeat or not repeat.graph or not column:
            return column
        only = source.choice((None, source.randrange(len(column))))
        return [
            tuple(move(list(edges), repeat.graph, source)) if edges and only in (None, i) else edges
            for i, edges in enumerate(column)
        ]

    def ascending(part: Part, column: Sequence[Any]) -> Sequence[Any]:
        if part is not repeat:
            return column
        return [tuple((*sorted(edge[:2]), *edge[2:]) for edge in edges) for edges in column]

    values = rewritten(fmt.root, [case.values], moved)
    # Putting each edge's lower end first mends both a cycle and a rule such as `where u < v`.
    return fmt.make(values[0]) or fit(fmt, rewritten(fmt.root, values, ascending)[0])


def _spanning(edges: Edges, source: Random) -> tuple[list[int], dict[int, int]]:
    """The nodes from the roots down, and for each other node the index of the edge above it.

    A node may hang from any earlier one, since none of those is in its subtree.
    """
    around: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, edge in enumerate(edges):
        around[edge[0]].append((edge[1], index))
        around[edge[1]].append((edge[0], index))
    order: dict[int, None] = {}
    above: dict[int, int] = {}
    for root in (source.choice((min(around), source.choice(edges)[0])), *around):
        stack = [] if root in order else [root]
        while stack:
            order[node := stack.pop()] = None
            for other, index in around[node]:
                if other not in order and other not in above:
                    above[other] = index
                    stack.append(other)
    return list(order), above


def _some(count: int, source: Random) -> list[int]:
    """Rising positions below `count`: a stretch or a scattering, of any size."""
    size = min(count, max(2, count >> source.randrange(min(count.bit_length(), 6))))
    if source.random() < 0.5:
        return sorted(source.sample(range(count), size))
    start = source.randint(0, count - size)
    return list(range(start, start + size))


def _joined(edges: Edges, graph: Graph, wishes: Sequence[tuple[int, int, int]]) -> Edges:
    """For each (index, node, other), that edge keeps `node` and gets `other` as its far end."""
    taken = {frozenset(edge[:2]) for edge in edges} if graph.simple and not graph.tree else None
    for index, node, other in wishes:
        if taken is not None:
            if node == other or (pair := frozenset((node, other))) in taken:
                continue
            taken.add(pair)
        start, _, *rest = edges[index]
        edges[index] = (node, other, *rest) if start == node else (other, node, *rest)
    return edges


def _rehung(pairs: Callable[[list[int], Random], Sequence[tuple[int, int]]]) -> Move:
    """The move that gives each (parent, child) of `pairs`, which gets the nodes from the top."""

    def move(edges: Edges, graph: Graph, source: Random) -> Edges:
        order, above = _spanning(edges, source)
        wishes = [(above[node], node, top) for top, node in pairs(order, source) if node in above]
        return _joined(edges, graph, wishes)

    return move


def _subtree(order: list[int], source: Random) -> Sequence[tuple[int, int]]:
    return list(
        pairwise(order[i] for i in sorted(source.sample(range(len(order)), min(2, len(order)))))
    )


def _path(order: list[int], source: Random) -> Sequence[tuple[int, int]]:
    return list(pairwise(order[i] for i in _some(len(order), source)))


def _hub(order: list[int], source: Random) -> Sequence[tuple[int, int]]:
    hub, *others = (order[i] for i in _some(len(order), source))
    return [(hub, node) for node in others]


def _redirected(edges: Edges, graph: Graph, source: Random) -> Edges:
    """Edges that no spanning tree needs get a new end: all the same one, or each its own."""
    order, above = _spanning(edges, source)
    spare = sorted(set(range(len(edges))) - set(above.values()))
    if not spare:
        return _rehung(_subtree)(edges, graph, source)
    targets, side = source.choice((order, [source.choice(order)])), source.randrange(2)
    chosen = (spare[i] for i in _some(len(spare), source))
    return _joined(edges, graph, [(i, edges[i][side], source.choice(targets)) for i in chosen])


def _relabelled(edges: Edges, graph: Graph, source: Random) -> Edges:
    """Labels rise or fall from the root, are shuffled, or the first goes to another node."""
    order = _spanning(edges, source)[0]
    labels, other = sorted(order), source.choice(order)
    exchanged = [{labels[0]: other, other: labels[0]}.get(node, node) for node in order]
    new = source.choice((labels, labels[::-1], source.sample(labels, len(labels)), exchanged))
    label = dict(zip(order, new, strict=True))
    return [(label[u], label[v], *rest) for u, v, *rest in edges]


def _reordered(edges: Edges, graph: Graph, source: Random) -> Edges:
    kind = source.randrange(4)
    if kind == 0:
        return source.sample(edges, len(edges))
    if kind == 1:
        return [(v, u, *rest) for u, v, *rest in edges]
    return edges[::-1] if kind == 2 else sorted(edges)


_MOVES: tuple[Move, ...] = (
    *(_rehung(_subtree), _rehung(_path), _rehung(_path), _rehung(_hub)),
    *(_redirected, _relabelled, _reordered),
)
