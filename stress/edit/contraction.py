"""Keeping some edges of a connected graph, and no more nodes than they need."""

from dataclasses import dataclass
from typing import Self

from stress.edit.axes import Axis, at, put
from stress.edit.deletion import with_edges
from stress.inputs.tree import Graph, Rows, Values
from stress.inputs.tree.expressions import slot


@dataclass(frozen=True)
class ConnectedGraph:
    """A tree or a connected graph in a case, and the axis of its nodes."""

    axis: Axis
    position: int  # in the axis's block
    graph: Graph

    @classmethod
    def on(cls, axis: Axis) -> Self | None:
        """None unless exactly one graph has the items of this axis for its nodes."""
        if len(axis.graphs) != 1:
            return None
        ((position, graph),) = axis.graphs.items()
        usable = graph.connected and graph.nodes == slot(axis.slot)
        return cls(axis, position, graph) if usable else None

    @property
    def has_edge_count(self) -> bool:
        """Whether the number of edges can change without the number of nodes."""
        return self.axis.slot not in self.axis.block.parts[self.position].length.slots

    def edges(self, values: Values) -> Rows:
        edges: Rows = at(values, self.axis.path)[self.position]
        return edges

    def replacing_edges(self, values: Values, edges: Rows) -> Values:
        return put(values, (*self.axis.path, self.position), tuple(edges))

    def keeping(self, values: Values, kept: Rows, gone: Rows) -> Values:
        """Of the edges that go, drop the spare ones, and contract those that the graph needs.

        Only nodes that the kept edges do not connect are ever merged. So no loop, double edge or
        cycle appears, and every kept edge stays, which deleting nodes cannot promise.
        """
        first, nodes = self.graph.first, self.axis.size(values)
        component, merged = list(range(first + nodes)), list(range(first + nodes))
        apart = nodes - 1 - len(_join(component, kept, nodes - 1))
        _join(merged, _join(component, gone, apart), apart)
        survivors: list[int] = []
        places: list[int] = []
        for node, lower in enumerate(merged[first:]):
            if lower - first == node:
                places.append(len(survivors))
                survivors.append(node)
            else:
                places.append(places[lower - first])
        values = with_edges(values, self.axis, self.position, self.graph, kept)
        return self.axis.keeping(values, survivors, places)

    def breadth_first(self, values: Values) -> dict[int, int]:
        """Each node but the first, nearest first, with the index of the edge that leads to it."""
        first = self.graph.first
        around: list[list[tuple[int, int]]] = [[] for _ in range(first + self.axis.size(values))]
        for index, edge in enumerate(self.edges(values)):
            around[edge[0]].append((edge[1], index))
            around[edge[1]].append((edge[0], index))
        queue, reached = [first] if around[first:] else [], {}
        for node in queue:
            for neighbour, index in around[node]:
                if neighbour != first and neighbour not in reached:
                    reached[neighbour] = index
                    queue.append(neighbour)
        return reached


def _join(leader: list[int], edges: Rows, most: int) -> list[Values]:
    """Union-find, in which a node points to a lower one. Returns the edges that joined two sets.

    It stops after the `most` that there can be.
    """
    joining: list[Values] = []
    for edge in edges:
        u, v = edge[0], edge[1]
        while (above := leader[u]) != u:
            leader[u] = u = leader[above]
        while (above := leader[v]) != v:
            leader[v] = v = leader[above]
        if u != v:
            if u < v:
                leader[v] = u
            else:
                leader[u] = v
            joining.append(edge)
            if len(joining) == most:
                break
    return joining
