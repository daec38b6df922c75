"""Planning how long a case is. Costs are in tokens, so a plan never depends on the clock."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from stress.inputs import Format
from stress.inputs.analysis.extent import MOST, extent, ranges_at
from stress.inputs.text import MAX_CASE_BYTES
from stress.inputs.tree.intervals import Ranges

_OVERSIZED_BYTES = 12 << 20  # where a format allows more than a case may hold
_OVERSIZED_NESTED_ROWS = 250_000  # there too: a short row takes far longer than its bytes suggest
_MOST_EMPTY_ROWS = 100_000  # a tenth of what a case may hold: each costs as much as many tokens
_MOST_DIMENSIONS = 5  # that get a series of their own
_GROWTH = 1.45


class Plan(NamedTuple):
    lengths: tuple[int, ...]
    cost: int  # tokens, or the nodes of a graph if those are more
    tokens: int
    bytes: int
    empty_rows: int
    nested_rows: int


def plan(fmt: Format, lengths: Sequence[int]) -> Plan:
    """The nearest lengths that the format allows together."""
    wanted = {index: lengths[dimension] for index, dimension in fmt.counts.items()}
    ranges = ranges_at(fmt.root, fmt.bounds, fmt.ranges, wanted)
    size = extent(fmt.root, ranges, MOST)
    lengths, cost = _longest(fmt, ranges), max(size.tokens, size.items)
    return Plan(lengths, cost, size.tokens, size.bytes, size.empty_rows, size.nested_rows)


def fitted(fmt: Format, lengths: Sequence[int]) -> Plan:
    """The plan for these lengths, with the longest cut down until the case is not too large."""
    most = _OVERSIZED_BYTES if fmt.oversized else MAX_CASE_BYTES

    def too_large(size: Plan) -> bool:
        slow = fmt.oversized and size.nested_rows > _OVERSIZED_NESTED_ROWS
        return slow or size.bytes > most or size.empty_rows > _MOST_EMPTY_ROWS

    whole = plan(fmt, lengths)
    if not too_large(whole):
        return whole

    def capped(cap: int) -> Plan:
        return plan(fmt, [min(cap, length) for length in lengths])

    caps = range(min(max(whole.lengths, default=0), most) + 1)
    return capped(max(0, bisect_right(caps, False, key=lambda cap: too_large(capped(cap))) - 1))


class PlanSeries:
    """Ever larger plans. At step s, each dimension has the length s to its own power."""

    def __init__(self, fmt: Format, powers: Sequence[float]) -> None:
        self._format, self._powers = fmt, powers
        self.least = self._step(1)
        self._plans, self._costs = [self.least], [self.least.cost]
        self._size = 1
        self._ended = not any(powers)

    @cached_property
    def top(self) -> Plan:
        tops = _longest(self._format, self._format.ranges)
        growing = [top if power == 1 else 1 for top, power in zip(tops, self._powers, strict=True)]
        if all(power in (0, 1) for power in self._powers):
            return fitted(self._format, growing)
        return self._step(max(t for t, p in zip(tops, self._powers, strict=True) if p == 1))

    @cached_property
    def unit(self) -> int:
        """How many more tokens the second plan has than the first."""
        return max(1, self._step(2).cost - self._costs[0])

    def within(self, cost: float) -> Plan:
        """The largest plan that costs no more, or else the least."""
        while not self._ended and self._costs[-1] <= cost:
            self._size = max(self._size + 1, int(self._size * _GROWTH))
            step = self._step(self._size)
            self._plans.append(step)
            self._costs.append(max(step.cost, self._costs[-1]))
            self._ended = step == self.top or self._size > MAX_CASE_BYTES
        return self._plans[max(0, bisect_right(self._costs, cost) - 1)]

    def _step(self, size: int) -> Plan:
        size = min(size, 2**62)
        return fitted(self._format, [size if p == 1 else round(size**p + p) for p in self._powers])


@lru_cache(maxsize=32)
def plan_series(fmt: Format) -> list[PlanSeries]:
    """The ways to grow a case.

    All dimensions grow together, or one stays short, grows as the square root, or grows alone.
    """
    count = len(fmt.dimensions)
    patterns: list[tuple[float, ...]] = [(1,) * count]
    for dimension in range(min(count, _MOST_DIMENSIONS)) if count > 1 else ():
        for own, others in ((0, 1), (0.5, 1), (1, 0)):
            patterns.append(tuple(own if d == dimension else others for d in range(count)))
    return [PlanSeries(fmt, powers) for powers in dict.fromkeys(patterns)]


def _longest(fmt: Format, ranges: Ranges) -> tuple[int, ...]:
    """The greatest length of each dimension that these ranges allow."""
    lengths = [0] * len(fmt.dimensions)
    for index, dimension in fmt.counts.items():
        lengths[dimension] = max(lengths[dimension], ranges[index][1])
    return tuple(lengths)


def largest(fmt: Format) -> tuple[tuple[int, ...], int]:
    """The greatest length that each dimension is generated at, and the greatest other number."""
    lengths = zip(*(series.top.lengths for series in plan_series(fmt)), strict=True)
    numbers = (number for part in fmt.root.all_parts for number in part.numbers)
    magnitudes = (
        max(map(abs, fmt.ranges[number.slot])) // 10**number.places
        for number in numbers
        if number.slot not in fmt.counts
    )
    return tuple(map(max, lengths)), max(magnitudes, default=0)
