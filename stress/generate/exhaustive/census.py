"""Counting the valid cases without listing them."""

from math import comb, factorial, perm
from typing import NamedTuple

from stress.inputs import Format
from stress.inputs.expressions import Expr
from stress.inputs.intervals import Interval, interval
from stress.inputs.nodes import (
    Array,
    Graph,
    Letters,
    Number,
    Part,
    Repeat,
    Words,
    blocks_in,
    numbers_of,
)

ASTRONOMICAL = 10**30
_BRANCHES = 20_000  # values of fields that others depend on, tried one by one
_LONG = 128  # so many items with two choices each are astronomical


class CaseCount(NamedTuple):
    """There are no more cases than `most`, unless that has reached the ceiling asked for."""

    most: int
    exact: bool


def census(fmt: Format, ceiling: int = ASTRONOMICAL) -> CaseCount:
    counter = _Counter(fmt, ceiling)
    most = counter.parts(fmt.root.parts)
    return CaseCount(most, counter.exact and most < ceiling)


class _Counter:
    def __init__(self, fmt: Format, ceiling: int) -> None:
        self._format, self._ceiling = fmt, ceiling
        self._ranges = dict(fmt.ranges)
        self._branches = _BRANCHES
        self.exact = not any(block.all_rules for block in blocks_in(fmt.root))
        bounds = [end for limits in fmt.limits.values() for end in (limits.low, limits.high)]
        self._influential = {index for end in bounds for index in end.slots} | fmt.counts.keys()

    def parts(self, parts: tuple[Part, ...]) -> int:
        product = 1
        for position, part in enumerate(parts):
            lead = next(numbers_of(part), None) if not isinstance(part, Array) else None
            if lead and lead.slot in self._influential and self._branches > 0:
                product *= self._branch(lead, part, parts[position + 1 :])
                break
            product = min(self._ceiling, product * self._part(part))
        return min(self._ceiling, product)

    def _branch(self, lead: Number, part: Part, rest: tuple[Part, ...]) -> int:
        """Count for each value of `lead` in turn, or for stretches of them if they are many."""
        values, before, total = self._values(lead), self._ranges[lead.slot], 0
        count = _size(values)
        stretch = -(-count // max(1, self._branches // 2))
        self.exact &= stretch <= 1
        self._branches -= -(-count // max(1, stretch))
        for start in range(0, count, max(1, stretch)):
            own = values[start : start + stretch]
            self._ranges[lead.slot] = own[0], own[-1]
            total += _size(own) * (1 if part is lead else self._sized(part)) * self.parts(rest)
            if total >= self._ceiling:
                break
        self._ranges[lead.slot] = before
        return total

    def _values(self, number: Number) -> range:
        limits, (least, most) = self._format.limits[number.slot], self._format.ranges[number.slot]
        low, high = max(least, self._ends(limits.low)[0]), min(most, self._ends(limits.high)[1])
        if number.parity is None:
            return range(low, high + 1)
        return range(low + (low - number.parity) % 2, high + 1, 2)

    def _ends(self, expr: Expr) -> Interval:
        low, high = interval(expr, self._ranges)
        self.exact &= low == high
        return low, high

    def _part(self, part: Part) -> int:
        if isinstance(part, Number):
            return _size(self._values(part))
        if isinstance(part, Words):
            return len(part.words)
        if isinstance(part, Array) or part.free is None:
            return self._sized(part)
        if self._branches > 0:
            return self._branch(part.free, part, ())
        return _size(self._values(part.free)) * self._sized(part)

    def _sized(self, part: Part) -> int:
        """The ways to fill a part at its greatest length."""
        assert not isinstance(part, Number | Words)
        shortest, length = self._ends(part.length)
        if length <= 0:
            return int(length == 0)
        if isinstance(part, Letters):
            return self._power(len(part.alphabet), length)
        if isinstance(part, Repeat):
            self.exact &= not part.either  # two alternatives may give the same line
            if part.graph and shortest == length <= _LONG:
                start, end, *weights = part.bodies[0].parts
                bounds = [e for w in weights for n in numbers_of(w) for e in (n.low, n.high)]
                bounds += [w.length for w in weights if isinstance(w, Array | Letters)]
                self.exact &= all(e.slots.isdisjoint((start.slot, end.slot)) for e in bounds)
                others = self._power(self.parts(tuple(weights)), length)
                return self._edges(part.graph, length) * others
            self.exact &= not part.graph
            return self._power(sum(self.parts(body.parts) for body in part.bodies), length)
        choices = self._part(part.item)
        if shortest < length or length > _LONG or choices >= self._ceiling:
            self.exact &= not part.distinct and not part.sorted
            return self._power(choices, length)
        if part.sorted:
            return comb(choices if part.distinct else choices + length - 1, length)
        return perm(choices, length) if part.distinct else self._power(choices, length)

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
