"""The standard hacks: valid inputs that are built to make one common technique slow.

Each is a profile like any other. Random inputs never come near them.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from stress.generate.constants import Constants
from stress.generate.hints import Hint
from stress.generate.sampling import fills, graphs, picks
from stress.generate.sampling.hacks import hashing, networks, pivots
from stress.generate.sampling.profiles import Profile
from stress.generate.sampling.sizes import Plan, fitted
from stress.inputs import Format
from stress.inputs.tree import Array, Number, Repeat

_LEAST = 1000  # items, and different values; no hack does harm with fewer
_RESERVED_CONSTANTS = 2

_crafted = partial(Profile, singles=(picks.anywhere,), columns=(fills.anywhere,), crafted=True)


class Hack(NamedTuple):
    hint: Hint  # the sign in a solver's text that it may work
    profile: Profile
    plan: Plan


def hacks(fmt: Format, constants: Constants, top: Plan) -> list[Hack]:
    """Those that the format has room for. The first ones of each hint are its likeliest."""
    if top.cost < _LEAST:
        return []
    repeats = [part for part in fmt.root.all_parts if isinstance(part, Repeat)]
    found: list[Hack] = []
    if weighted := [r for r in repeats if r.graph and not r.graph.tree and graphs.weights_of(r)]:
        plan = _with_spare_edges(fmt, weighted[0], top)
        found += [
            Hack(Hint.QUEUE, _crafted(network=networks.shortcuts), plan),
            Hack(Hint.HEAP, _crafted(network=networks.funnel), plan),
        ]
    if any(repeat.graph for repeat in repeats):
        for network in (networks.path_turned, networks.path_from_its_end):
            found.append(Hack(Hint.RECURSION, _crafted(network=network), top))
    if _has_keys(fmt, repeats):
        found += [Hack(hint, profile, top) for hint, profile in _against_keys(constants)]
    return found


def _against_keys(constants: Constants) -> Iterator[tuple[Hint, Profile]]:
    sizes = [size for size in constants.numbers if _LEAST <= size <= hashing.PRIMES[-1]]
    for hint, fill in (
        (Hint.DICT, hashing.probed(hashing.cpython_dict)),
        (Hint.SET, hashing.probed(hashing.cpython_set)),
        (Hint.PYPY_DICT, hashing.probed(hashing.pypy_dict)),
        (Hint.UNORDERED, hashing.one_bucket),
        (Hint.UNORDERED, hashing.sums_in_one_bucket),
        *((Hint.RESERVE, hashing.reserved(per_item=times)) for times in (1, 2, 4)),
        *((Hint.RESERVE, hashing.reserved(size)) for size in sorted(sizes)[-_RESERVED_CONSTANTS:]),
    ):
        yield hint, _crafted(columns=(fill,))
    for order in pivots.ORDERS:
        yield Hint.PIVOT, _crafted(columns=(fills.ramp,), orders=(order,))
    for fill in (fills.successors, fills.predecessors):
        yield Hint.RECURSION, _crafted(columns=(fill,))


def _has_keys(fmt: Format, repeats: list[Repeat]) -> bool:
    """Whether the format has a column of numbers with many values, other than those of edges."""
    fields = [part.item for part in fmt.root.all_parts if isinstance(part, Array)]
    fields += [f for r in repeats if not r.graph for body in r.bodies for f in body.scalars]
    slots = {field.slot for field in fields if isinstance(field, Number)} - fmt.counts.keys()
    return any(fmt.ranges[slot][1] - fmt.ranges[slot][0] + 1 >= _LEAST for slot in slots)


def _with_spare_edges(fmt: Format, repeat: Repeat, top: Plan) -> Plan:
    """Two edges for each node. With as many nodes as edges, a graph has few routes to choose."""
    assert repeat.graph
    lengths = list(top.lengths)
    of_edges, of_nodes = (
        {fmt.counts[slot] for slot in count.slots if slot in fmt.counts}
        for count in (repeat.length, repeat.graph.nodes)
    )
    for dimension in of_nodes - of_edges if of_edges else ():
        lengths[dimension] = min(lengths[dimension], max(lengths[d] for d in of_edges) // 2)
    return fitted(fmt, lengths)
