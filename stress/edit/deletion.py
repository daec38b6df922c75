"""Deleting items, in such a way that a tree stays a tree and a connected graph connected."""

from collections.abc import Iterator

from stress.edit.axes import Axis, at, put
from stress.inputs.tree import Array, Graph, Number, Repeat, Rows, Values
from stress.inputs.tree.expressions import slot
from stress.inputs.tree.rules import Where


class _Components(dict[int, int]):
    """A union-find structure. It maps each node that has been attached to the node above it."""

    def find(self, node: int) -> int:
        root = node
        while root in self:
            root = self[root]
        while node != root:
            self[node], node = root, self[node]
        return root


def deletions(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """Each way to do without the items `start..stop-1` of an axis."""
    if axis.graphs:
        yield from _without_nodes(values, axis, start, stop)
        return
    yield from _without_spare_edges(values, axis, start, stop)
    if axis.format.positions:
        yield from _without_parents(values, axis, start, stop)
    yield from _without_values(values, axis, start, stop)
    yield axis.without(values, start, stop, shift=False)
    if has_indices(axis):
        yield axis.without(values, start, stop, shift=True)


def has_indices(axis: Axis) -> bool:
    """Whether the count bounds a number that may name an item. `fit` ranks a permutation anew."""
    parts = axis.block.all_parts
    return any(axis.bounds(p.item if isinstance(p, Array) and not p.perm else p) for p in parts)


def _without_nodes(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """The nodes `start..stop-1` go with their edges, or are each merged into a neighbour."""
    ways = [_dropped] if not any(graph.tree for graph in axis.graphs.values()) else []
    # A single node may merge into any of its neighbours; edge order decides which.
    ways += [_contracted, _contracted_backwards] if stop - start == 1 else [_contracted]
    for way in ways:
        draft = values
        for position, graph in axis.graphs.items():
            gone = range(start + graph.first, stop + graph.first)
            kept = way(graph, at(values, axis.path)[position], gone)
            draft = with_edges(draft, axis, position, graph, kept)
        yield axis.without(draft, start, stop, shift=True)


def _without_spare_edges(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """Of the edges `start..stop-1`, keep only those that hold the graph together."""
    for position, part in enumerate(axis.block.parts):
        graph = part.graph if isinstance(part, Repeat) and axis.slot in part.length.slots else None
        if graph is None or graph.tree or not graph.connected:
            continue
        edges: Rows = at(values, axis.path)[position]
        components, spare = _Components(), set()
        for index in (*range(start), *range(stop, len(edges)), *range(start, stop)):
            u, v = components.find(edges[index][0]), components.find(edges[index][1])
            if u != v:
                components[u] = v
            elif start <= index < stop:
                spare.add(index)
        kept = [edge for index, edge in enumerate(edges) if index not in spare]
        yield with_edges(values, axis, position, graph, kept)


def _without_parents(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """In a list of parents, the children of a node that goes pass to its nearest ancestor."""
    own, size = at(values, axis.path), axis.size(values)
    for position, part in enumerate(axis.block.parts):
        if not part.position or axis.slot not in part.length.slots:
            continue
        if isinstance(part, Array):
            fields, rows = [part.item], [(item,) for item in own[position]]
        elif isinstance(part, Repeat) and not part.either:
            fields, rows = part.bodies[0].scalars[:1], own[position]
        else:
            continue
        for field in fields:
            if not isinstance(field, Number) or part.position.slot not in field.high.slots:
                continue
            column = 0 if isinstance(part, Array) else part.bodies[0].parts.index(field)
            first, heirs = axis.first_index(field, size), dict[int, int]()
            adopted = []
            for node, row in enumerate(rows, first + size - len(rows)):
                parent = heirs.get(row[column], row[column])
                if start <= node - first < stop:
                    heirs[node] = parent
                adopted.append(parent if isinstance(part, Array) else put(row, (column,), parent))
            draft = put(values, (*axis.path, position), tuple(adopted))
            yield axis.without(draft, start, stop, shift=True)


def _without_values(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """In `a[2*n]:1..n each 2`, the values `start..stop-1` go, wherever they stand."""
    rules = (rule for rule in axis.block.own_rules if isinstance(rule, Where))
    counted = {rule.test.args[0].value for rule in rules if rule.test.op == "each"}
    for position, part in enumerate(axis.block.parts) if counted else ():
        if isinstance(part, Array) and part.slot in counted and axis.slot in part.length.slots:
            items = at(values, axis.path)[position]
            present = sorted(set(items))
            kept = present[:start] + present[stop:]
            names = dict(zip(kept, present if axis.bounds(part.item) else kept, strict=False))
            shorter = axis.without(values, start, stop, shift=True)
            yield put(shorter, (*axis.path, position), tuple(names[x] for x in items if x in names))


def _dropped(graph: Graph, edges: Rows, gone: range) -> list[Values]:
    return [edge for edge in edges if edge[0] not in gone and edge[1] not in gone]


def _contracted(graph: Graph, edges: Rows, gone: range) -> list[Values]:
    """Each node that goes is merged into the neighbour at the first of its edges."""
    components, rest, low, high = _Components(), [], gone.start, gone.stop
    find = components.find
    for edge in edges:
        u, v = edge[0], edge[1]  # only the nodes that go are ever attached
        u, v = find(u) if low <= u < high else u, find(v) if low <= v < high else v
        if u != v and low <= u < high:
            components[u] = v
        elif u != v and low <= v < high:
            components[v] = u
        else:
            rest.append(edge)
    kept = [
        (find(edge[0]), find(edge[1]), *edge[2:])
        if low <= edge[0] < high or low <= edge[1] < high
        else edge
        for edge in rest
    ]
    if graph.tree:
        return kept
    loops = not graph.simple and not graph.dag
    kept = [edge for edge in kept if edge[0] not in gone and (loops or edge[0] != edge[1])]
    if not graph.simple:
        return kept
    firsts: dict[Values, Values] = {}
    for edge in kept:
        u, v = edge[0], edge[1]
        firsts.setdefault((u, v) if graph.directed or u < v else (v, u), edge)
    return list(firsts.values())


def _contracted_backwards(graph: Graph, edges: Rows, gone: range) -> list[Values]:
    return _contracted(graph, edges[::-1], gone)[::-1]


def with_edges(values: Values, axis: Axis, position: int, graph: Graph, edges: Rows) -> Values:
    """Also sets the count of edges, where that is a field of its own."""
    parts, own = axis.block.parts, put(at(values, axis.path), (position,), tuple(edges))
    for index, part in enumerate(parts):
        if parts[position].length == slot(part.slot) and part.slot not in graph.nodes.slots:
            own = put(own, (index,), len(edges))
    return put(values, axis.path, own)
