"""Graphs whose edges, order and weights are chosen together. Routes start at the first node."""

from stress.generate.sampling.dice import Dice
from stress.generate.sampling.graphs import Arc

_SKIPS = 30  # different lengths of shortcut


def shortcuts(dice: Dice, nodes: int, count: int, light: int) -> list[Arc]:
    """A light path, and edges that skip along it at a cost.

    The more edges a route has, the shorter it is. SPFA and Bellman-Ford find routes of few edges
    first, so they improve nearly every node in each of their rounds.
    """
    arcs = [(node, node + 1, light) for node in range(nodes - 1)]
    spare, skips = count - len(arcs), max(_SKIPS, 2 * count // nodes)
    for code in dice.source.sample(range(nodes * skips), min(max(0, spare), nodes * skips)):
        node, skip = code // skips, 2 + code % skips
        if node + skip < nodes:
            arcs.append((node, node + skip, light * skip * skip))
    (order,) = dice.shuffled(range(len(arcs)))
    return [arcs[index] for index in order]


def funnel(dice: Dice, nodes: int, count: int, light: int) -> list[Arc]:
    """Each node of a path offers a better route to one hub, from which the other nodes hang.

    Dijkstra's algorithm scans the hub's edges once for each offer, unless it skips stale entries.
    """
    hub = max(1, min(nodes // 2, count - nodes + 2))
    arcs = [(node, node + 1, light) for node in range(hub - 1)]
    arcs += [(node, hub, light * 2 * (hub - node)) for node in range(hub)]
    return arcs + [(hub, node, light) for node in range(hub + 1, nodes)]


def path_turned(dice: Dice, nodes: int, count: int, light: int) -> list[Arc]:
    """`2 1`, `3 2`, …: deep from the last node, and for a union-find that hangs v below u."""
    return [(node + 1, node, light) for node in range(nodes - 1)]


def path_from_its_end(dice: Dice, nodes: int, count: int, light: int) -> list[Arc]:
    """…, `2 3`, `1 2`: the same for a union-find, where the lower end must come first."""
    return [(node, node + 1, light) for node in reversed(range(nodes - 1))]
