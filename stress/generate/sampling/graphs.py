"""Shapes of trees and graphs."""

from array import array
from collections.abc import Callable
from itertools import combinations, islice, permutations
from math import floor
from operator import add

from stress.generate.sampling.dice import Dice
from stress.generate.walk.chooser import Edges
from stress.inputs.tree import Graph, Misfit, Number, Repeat

Shape = Callable[[Dice, int], list[int]]
"""For so many edges: the parent of each of the nodes 1, 2, …, which is a lower node."""

Arc = tuple[int, int, int]
"""The start, the end and the weight of an edge. Nodes are numbered from 0."""

Network = Callable[[Dice, int, int, int], list[Arc]]
"""Given the numbers of nodes and edges and a light weight: edges that join all of the nodes."""


def bushy(dice: Dice, count: int) -> list[int]:
    chance = dice.chance
    return [floor(chance() * node) for node in range(1, count + 1)]


def deep(dice: Dice, count: int) -> list[int]:
    steps = dice.integers(0, 1 + dice.scale(8), count)
    return [max(0, node - step) for node, step in enumerate(steps)]


def path(dice: Dice, count: int) -> list[int]:
    return list(range(count))


def star(dice: Dice, count: int) -> list[int]:
    return [0] * count


def caterpillar(dice: Dice, count: int) -> list[int]:
    return [node - node % 2 for node in range(count)]


def broom(dice: Dice, count: int) -> list[int]:
    return [min(node, count // 2) for node in range(count)]


def binary(dice: Dice, count: int) -> list[int]:
    return [node // 2 for node in range(count)]


def spider(dice: Dice, count: int) -> list[int]:
    legs = 2 + dice.scale(count // 3)
    return [max(0, node + 1 - legs) for node in range(count)]


def edges(dice: Dice, graph: Graph, nodes: int, count: int, shape: Shape, shuffled: bool) -> Edges:
    """A spanning tree of that shape, or in an unconnected graph some of one, and further edges."""
    room = _room(graph, nodes, count)
    spanning = max(0, min(count, nodes - 1))
    if not graph.connected and shape is bushy:
        spanning = dice.one_of((0, 0, spanning, dice.integer(0, spanning)))
    starts, ends = shape(dice, spanning), list(range(1, spanning + 1))
    if count > spanning:
        # Edges between near nodes keep a long shape long.
        reach = nodes if shape in (bushy, star) else 2 + 2 * count // nodes
        codes = [u * nodes + v for u, v in zip(starts, ends, strict=True)]
        codes = _filled(dice, graph, nodes, count, codes, reach, 3 * count > room)[spanning:]
        starts += [code // nodes for code in codes]
        ends += [code % nodes for code in codes]
    starts, ends = _labelled(dice, graph, nodes, shuffled, starts, ends)
    if not shuffled:
        return starts, ends
    if not graph.dag and (not graph.directed or (not graph.simple and dice.chance() < 0.5)):
        starts, ends = dice.shuffled(starts, ends)
        turned = dice.source.getrandbits(count).bit_count()
        starts[:turned], ends[:turned] = ends[:turned], starts[:turned]
    starts, ends = dice.shuffled(starts, ends)
    return starts, ends


def weights_of(repeat: Repeat) -> list[Number]:
    """The numbers that follow the two ends of an edge."""
    return [part for part in repeat.bodies[0].parts[2:] if isinstance(part, Number)]


def completed(dice: Dice, graph: Graph, nodes: int, count: int, arcs: list[Arc]) -> Edges:
    """The edges of a network, in their order, and after them others until there are `count`."""
    room = _room(graph, nodes, count)
    starts, ends = [arc[0] for arc in arcs], [arc[1] for arc in arcs]
    if count > len(arcs):
        ordered = graph.directed and not graph.dag
        codes = [u * nodes + v if ordered or u < v else v * nodes + u for u, v, _ in arcs]
        dense = 3 * count > room
        codes = _filled(dice, graph, nodes, count, codes, 2 + 2 * count // nodes, dense)[
            len(arcs) :
        ]
        turned = graph.dag and starts[0] > ends[0]  # the others must run the same way
        (ends if turned else starts).extend(code // nodes for code in codes)
        (starts if turned else ends).extend(code % nodes for code in codes)
    starts, ends = _labelled(dice, graph, nodes, False, starts, ends)
    return starts, ends


def _room(graph: Graph, nodes: int, count: int) -> int:
    """How many edges a simple graph can have. Raises Misfit if this one cannot have `count`."""
    room = nodes * (nodes - 1) // (1 if graph.directed and not graph.dag else 2)
    too_many = count > room if graph.simple else count and nodes < 1 + graph.dag
    if nodes < 0 or too_many or (graph.connected and count < nodes - 1):
        raise Misfit("no graph has so many nodes and edges")
    return room


def _labelled(
    dice: Dice, graph: Graph, nodes: int, shuffled: bool, *columns: list[int]
) -> list[list[int]]:
    if not shuffled or nodes > 4 * len(columns[0]) + 1000:
        return [list(map(graph.first.__add__, column)) for column in columns]
    # An array keeps the labels close together in memory, which matters when they are many.
    labels = array("q", *dice.shuffled(range(graph.first, graph.first + nodes)))
    return [[labels[node] for node in column] for column in columns]


def _filled(
    dice: Dice, graph: Graph, nodes: int, count: int, codes: list[int], reach: int, dense: bool
) -> list[int]:
    """These edges and more. The code of an edge is `start * nodes + end`."""
    ordered = graph.directed and not graph.dag
    if graph.simple and dense:
        taken = set(codes)
        every = (permutations if ordered else combinations)(range(nodes), 2)
        free = [code for u, v in every if (code := u * nodes + v) not in taken]
        return codes + dice.source.sample(free, count - len(codes))
    loops = not graph.simple and not graph.dag and (nodes == 1 or dice.chance() < 0.6)
    while (missing := count - len(codes)) > 0:
        starts = dice.integers(0, nodes - 1, missing + missing // 16 + 2)
        steps = dice.integers(1 - loops, min(reach, nodes - 1), len(starts))
        both = zip(starts, map(add, starts, steps), strict=True)
        if reach < nodes:
            near = ((u, v) for u, v in both if v < nodes)
            more = [
                v * nodes + u if ordered and dice.chance() < 0.5 else u * nodes + v for u, v in near
            ]
        elif ordered:
            more = [u * nodes + v % nodes for u, v in both]
        else:
            more = [u * nodes + v if v < nodes else (v - nodes) * nodes + u for u, v in both]
        codes = list(islice(dict.fromkeys(codes + more) if graph.simple else codes + more, count))
        reach *= 2
    return codes
