"""The kinds of graph that a format can ask for, and whether a list of edges is one."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import eq

from stress.inputs.tree.expressions import Env, Expr


@dataclass(frozen=True)
class Graph:
    """What the edges of a graph on `first..first+nodes-1` must form.

    A tree is simple and connected. A directed graph is connected if it is so without directions.
    """

    nodes: Expr
    first: int
    tree: bool
    simple: bool
    connected: bool
    directed: bool
    dag: bool

    def fault(self, env: Env, starts: Sequence[int], ends: Sequence[int], more: int = 0) -> str:
        """What is wrong with these edges, if `more` are yet to come; else "". Ends are in range."""
        nodes = self.nodes.run(env)
        if nodes < 0:
            return "the number of nodes is negative"
        if (self.simple or self.dag) and any(map(eq, starts, ends)):
            return "an edge joins a node to itself"
        if self.simple and not self.tree:
            edges, directed = zip(starts, ends, strict=True), self.directed
            keys = {u * nodes + v if directed or u < v else v * nodes + u for u, v in edges}
            if len(keys) < len(starts):
                return "an edge occurs twice"
        needed = nodes - 1 - more
        if self.connected and (len(starts) < needed or self._joins(nodes, starts, ends) < needed):
            return "the edges do not form a tree" if self.tree else "the graph is not connected"
        if self.dag and _has_cycle(starts, ends):
            return "the graph has a cycle"
        return ""

    def _joins(self, nodes: int, starts: Sequence[int], ends: Sequence[int]) -> int:
        """How many of the edges join two components."""
        leader = list(range(nodes))
        joins = 0
        for start, end in zip(starts, ends, strict=True):
            u, v = start - self.first, end - self.first
            while (above := leader[u]) != u:
                leader[u] = u = leader[above]
            while (above := leader[v]) != v:
                leader[v] = v = leader[above]
            if u != v:
                leader[u] = v
                joins += 1
        return joins


def _has_cycle(starts: Sequence[int], ends: Sequence[int]) -> bool:
    successors: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}
    for start, end in zip(starts, ends, strict=True):
        successors.setdefault(start, []).append(end)
        waiting[end] = waiting.get(end, 0) + 1
    ready = [node for node in successors if node not in waiting]
    while ready:
        for end in successors.get(ready.pop(), ()):
            waiting[end] -= 1
            if not waiting[end]:
                ready.append(end)
    return any(waiting.values())
