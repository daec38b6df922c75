"""Counting the valid cases without listing them."""

from math import comb, factorial, perm
from typing import NamedTuple, assert_never

from stress.inputs import Format
from stress.inputs.tree import Array, Block, Graph, Letters, Number, Part, Repeat, Words
from stress.inputs.tree.expressions import Expr
from stress.inputs.tree.intervals import Interval, interval

ASTRONOMICAL = 10**30
_BRANCHES = 20_000  # values of fields that others depend on, tried one by one
_LONG = 128  # so many items with two choices each are astronomical


class CaseCount(NamedTuple):
    """There are no more cases than `most`, unless that has reached the ceiling asked for."""

    most: int
    exact: bool


def count_cases(fmt: Format, ceiling: int = ASTRONOMICAL) -> CaseCount:
    counter = _Counter(fmt, ceiling)
    most = counter.parts(fmt.root.parts)
    return CaseCount(most, counter.exact and most < ceiling)


class _Counter:
    def __init__(self, fmt: Format, ceiling: int) -> None:
        self._format, self._ceiling = fmt, ceiling
        self._ranges = dict(fmt.ranges)
        self._branches = _BRANCHES
        self.exact = not fmt.root.all_rules
        self._influential = set(fmt.counts).union(*(b.slots for b in fmt.bounds.values()))
        self._influential.update(*(p.low.slots | p.high.slots for p in fmt.positions.values()))
        # A bound such as `max(a)` may have one value or none, which its range does not tell.
        self.exact &= all(p.single or p.slot not in self._influential for p in fmt.root.all_parts)

    def parts(self, parts: tuple[Part, ...]) -> int:
        product = 1
        for position, part in enumerate(parts):
            lead = part.numbers[0] if part.numbers and not isinstance(part, Array) else None
            if lead and lead.slot in self._influential and self._branches > 0:
                product *= self._branch(lead, part, parts[position + 1 :])
                break
            product = min(self._ceiling, product * self._part(part))
        return min(self._ceiling, product)

    def _branch(self, lead: Number, part: Part, rest: tuple[Part, ...]) -> int:
        """Count for each value of `lead` in turn, or for stretches of them if they are many."""
        values, before, total = self._range(lead), self._ranges[lead.slot], 0
        count = _size(values)
        stretch = -(-count // max(1, self._branches // 2))
        self.exact &= stretch <= 1
        self._branches -= -(-count // max(1, stretch))
        for start in range(0, count, max(1, stretch)):
            own = values[start : start + stretch]
            self._ranges[lead.slot] = own[0], own[-1]
            total += _size(own) * (1 if part is lead else self._at_length(part)) * self.parts(rest)
            if total >= self._ceiling:
                break
        self._ranges[lead.slot] = before
        return total

    def _range(self, number: Number) -> range:
        bounds, (least, most) = self._format.bounds[number.slot], self._format.ranges[number.slot]
        low, high = max(least, self._ends(bounds.low)[0]), min(most, self._ends(bounds.high)[1])
        return range(number.aligned(low, high)[0], high + 1, number.step)

    def _ends(self, expr: Expr) -> Interval:
        low, high = interval(expr, self._ranges)
        self.exact &= low == high
        return low, high

    def _part(self, part: Part) -> int:
        if part.free is None:
            return self._at_length(part)
        if self._branches > 0:
            return self._branch(part.free, part, ())
        return self._at_length(part.free) * self._at_length(part)

    def _at_length(self, part: Part) -> int:
        """The ways to fill a part at its greatest length."""
        shortest, length = self._ends(part.length)
        if length <= 0:
            return int(length == 0)
        if part.position:
            return self._by_position(part, part.position, length)
        return self._alike(part, shortest, length)

    def _by_position(self, part: Part, position: Number, length: int) -> int:
        """Each item or row has its own number of ways, if the positions are known and few."""
        before, (first, latest) = self._ranges[position.slot], self._ends(position.low)
        if first < latest or length > _LONG or self._branches <= 0:
            self.exact = False
            return self._alike(part, 0, length)
        self.exact &= not isinstance(part, Array) or not (part.distinct or part.sorted)
        self._branches -= length
        product = 1
        for place in range(first, first + length):
            self._ranges[position.slot] = place, place
            product = min(self._ceiling, product * max(1, ways := self._alike(part, 1, 1)))
            self.exact &= ways > 0
        self._ranges[position.slot] = before
        return product

    def _alike(self, part: Part, shortest: int, length: int) -> int:
        match part:
            case Number():
                return _size(self._range(part))
            case Words() | Letters():
                return self._power(len(part.alphabet), length)
            case Array():
                return self._arrays(part, shortest, length)
            case Repeat(graph=Graph() as graph) if shortest == length <= _LONG:
                return self._labels(part.bodies[0], length) * self._edges(graph, length)
            case Repeat():
                # Two alternatives may give the same line, and not all edges form the graph.
                self.exact &= not part.either and not part.graph
                return self._power(sum(self.parts(body.parts) for body in part.bodies), length)
            case _:
                assert_never(part)

    def _arrays(self, array: Array, shortest: int, length: int) -> int:
        choices = self._part(array.item)
        if shortest < length or length > _LONG or choices >= self._ceiling:
            self.exact &= not array.distinct and not array.sorted
            return self._power(choices, length)
        if array.sorted:
            return comb(choices if array.distinct else choices + length - 1, length)
        return perm(choices, length) if array.distinct else self._power(choices, length)

    def _labels(self, edge: Block, count: int) -> int:
        """The ways to fill the fields that follow the two ends, in so many edges."""
        start, end, *weights = edge.parts
        bounds = [e for w in weights for n in w.numbers for e in (n.low, n.high)]
        bounds += [weight.length for weight in weights]
        self.exact &= all(e.slots.isdisjoint((start.slot, end.slot)) for e in bounds)
        return self._power(self.parts(tuple(weights)), count)

    def _edges(self, graph: Graph, count: int) -> int:
        nodes = max(0, self._ends(graph.nodes)[1])
        if graph.tree:
            return int((count + 1) ** (count - 1) * factorial(count) * 2**count)
        self.exact &= not graph.connected and not graph.dag
        if not graph.simple:
            return self._power(nodes * nodes, count)
        if graph.directed:
            return perm(nodes * (nodes - 1), count)
        return perm(comb(nodes, 2), count) << count

    def _power(self, base: int, exponent: int) -> int:
        self.exact &= base > 0  # no way to make a row still leaves the way to make none
        return min(self._ceiling, int(max(1, base) ** min(exponent, _LONG)))


def _size(values: range) -> int:
    """`len` fails past 2^63."""
    return max(0, -(-(values.stop - values.start) // values.step))
