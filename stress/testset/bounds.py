"""The bounds of a format, and the cases that reach them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from stress.generate import LARGE, PAGE, CostlyCases, Stream
from stress.inputs import Case, Format
from stress.inputs.extremes import extremes_of
from stress.inputs.tree.kinds import Letters, Node, Number
from stress.inputs.tree.nodes import Repeat

_CHEAP_CASES, _LARGE_CASES = 8 * PAGE, 12


class Bound(NamedTuple):
    field: Node
    value: int
    is_upper: bool

    def __str__(self) -> str:
        if isinstance(self.field, Number):
            return f"{self.field.name} = {self.field.show(self.value)}"
        name = f"len({self.field.name})" if isinstance(self.field, Letters) else self.field.name
        return f"{name} = {self.value}"


def bounds_of(fmt: Format) -> list[Bound]:
    """Those that are written as numbers. The ends of an edge have none that matter."""
    bounds: list[Bound] = []
    graphs = (part for part in fmt.root.all_parts if isinstance(part, Repeat) and part.graph)
    ends = {field for graph in graphs for field in graph.bodies[0].parts[:2]}
    for part in fmt.root.all_parts:
        field = getattr(part, "item", part)
        number = field if isinstance(field, Number) else field.free
        if number and field not in ends:
            low, high = fmt.ranges[number.slot]
            sides = (low, number.low, False), (high, number.high, True)
            own = (Bound(field, value, upper) for value, side, upper in sides if not side.slots)
            bounds += own if low < high else ()
    return list(dict.fromkeys(bounds))


def reached_by(fmt: Format, case: Case, bounds: Iterable[Bound]) -> list[Bound]:
    extremes = extremes_of(fmt, case)
    return [b for b in bounds if b.field in extremes and extremes[b.field][b.is_upper] == b.value]


def covering(
    fmt: Format, bounds: list[Bound], seed: int, is_valid: Callable[[Case], bool]
) -> Iterator[tuple[Case, list[Bound]]]:
    """A few valid cases that reach as many of the bounds as were found, each with its own."""
    offers: dict[frozenset[Bound], Case] = {}
    cheap = (case for _, case in Stream(fmt, seed).cases(0, _CHEAP_CASES))
    for case in filter(None, cheap):
        own = frozenset(reached_by(fmt, case, bounds))
        if own and own not in offers and is_valid(case):
            offers[own] = case
    costly = CostlyCases(fmt, seed)
    for number in count():
        if number == _LARGE_CASES or not set(bounds).difference(*offers):
            break
        if (large := costly.case(LARGE, number)) and is_valid(large):
            offers.setdefault(frozenset(reached_by(fmt, large, bounds)), large)
    left = set(bounds)
    while best := max(offers, key=lambda own: (len(own & left), -offers[own].tokens), default=None):
        if not best & left:
            return
        yield offers[best], [bound for bound in bounds if bound in best & left]
        left -= best
