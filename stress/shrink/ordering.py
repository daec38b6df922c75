"""Passes that keep the values and change their order, or the labels that name items."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice

from stress.edit.axes import Axis, at, put
from stress.inputs.tree import Values
from stress.inputs.tree.numerals import simplicity
from stress.shrink.shrinker import CaseShrinker

_AXES = 12
_SHORT = 9  # items, up to which every exchange is tried
_MOST_ITEMS = 1_000_000  # a graph may have far more nodes than edges


def sort_items(shrinker: CaseShrinker) -> None:
    """Sort each column, then reverse, swap and move items along each axis.

    This removes nothing, but `1 2 3` reads better than `3 1 2`, and it brings equal items together
    so that they can be deleted as a run.
    """
    for field in list(shrinker.table.columns):
        table = shrinker.table
        column = sorted(table.columns.get(field, ()), key=simplicity)
        if len(column) > 1:
            shrinker.tries([table.with_columns({field: column})])
    for axis in islice(shrinker.axes(), _AXES):
        while shrinker.tries(_orders(shrinker.best.values, axis)):
            pass


def _orders(values: Values, axis: Axis) -> Iterator[Values]:
    size = axis.size(values)
    if size > _MOST_ITEMS:
        return
    for position, graph in axis.graphs.items():
        yield from _graph_orders(values, axis, (*axis.path, position), graph.first)
    orders = [list(range(size))[::-1]]
    for i, j in combinations(range(size), 2) if size <= _SHORT else ():
        order = list(range(size))
        order[i], order[j] = j, i
        orders += [order, [*range(i), j, *range(i, j), *range(j + 1, size)]]
    for order in orders:
        for shift in (False, True):
            yield axis.reordered(values, order, shift)


def _graph_orders(
    values: Values, axis: Axis, path: tuple[int, ...], first: int
) -> Iterator[Values]:
    """Busy nodes get the low labels, edges start at their lower end, and come in order."""
    edges, size = at(values, path), axis.size(values)
    degrees = Counter(end - first for edge in edges for end in edge[:2])
    orders = [sorted(range(size), key=lambda node: -degrees[node]), list(range(size))]
    if size <= _SHORT:
        for i, j in combinations(range(size), 2):
            orders.append([j if node == i else i if node == j else node for node in range(size)])
    for order in orders:
        relabelled = axis.reordered(values, order, shift=True)
        rows = at(relabelled, path)
        turned = [(*sorted(row[:2]), *row[2:]) for row in rows]
        for choice in (sorted(turned), sorted(rows), turned, rows):
            yield put(relabelled, path, tuple(choice))
    for index, (u, v, *rest) in enumerate(edges if len(edges) <= _SHORT**2 else ()):
        yield put(values, (*path, index), (v, u, *rest))
