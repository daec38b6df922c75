"""The cases that are smaller than a given one: all of them, where they are few."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from stress.generate.exhaustive.small import Capped, SmallSource
from stress.generate.walk.chooser import Labelled
from stress.inputs import Case, Format
from stress.inputs.analysis.extent import LEAST, extent
from stress.inputs.tree import Block, Misfit, Number, Repeat
from stress.inputs.tree.intervals import interval

Known = tuple[tuple[int, int, int], ...]
"""The slot and the range of each count that has been chosen, and that occurs only once."""

_EFFORT_PER_CASE = 60  # choices


def smaller_cases(fmt: Format, case: Case, limit: int) -> tuple[list[Case], bool]:
    """Up to `limit` cases that rank below `case`, in order, and whether there are no others."""
    source = SmallSource(fmt, _Below(fmt, case, limit * _EFFORT_PER_CASE))
    size = case.tokens, case.weight
    below = (c for c in source if (c.tokens, c.weight) < size or c.rank < case.rank)
    cases = list(islice(below, limit + 1))
    complete = source.complete and len(cases) <= limit
    return sorted(set(cases[:limit]), key=lambda case: case.rank), complete


class _Below(Capped):
    """Skips only choices that must give more tokens than a case, or as many and more weight."""

    def __init__(self, fmt: Format, case: Case, effort: int) -> None:
        super().__init__(effort)
        self._format = fmt
        self._most_tokens, self._most_weight = case.tokens, case.weight
        self._homes = dict(_homes(fmt.root, ()))
        self._free = {node.free.slot for node in fmt.root.all_nodes if node.free}
        self._least_tokens = lru_cache(maxsize=None)(self._find_least_tokens)
        self._longest = lru_cache(maxsize=None)(self._find_longest)

    def begin(self) -> None:
        super().begin()
        self._tokens = self._weight = 0
        self._known: Known = ()

    def number(self, field: Number, low: int, high: int) -> int:
        home = self._homes.get(field.slot) if field.slot in self._format.counts else None
        if home:
            high = self._longest(self._known, field.slot, low, high)
        if field.slot not in self._free:
            value = self._weighed(super().number(field, *self._light(field, low, high)))
        else:
            value = super().number(field, low, high)  # a free length, which is no token
        if home and self._occurs_once(self._known, field.slot):
            self._known += ((field.slot, value, value),)
        return value

    def unused(self, field: Number, low: int, high: int, used: set[int]) -> int:
        return self._weighed(super().unused(field, *self._light(field, low, high), used))

    def label(self, node: Labelled, choices: int) -> int:
        if not isinstance(node, Repeat):
            self._count_token()
        return super().label(node, choices)

    def _count_token(self) -> None:
        self._tokens += 1
        if self._tokens > self._most_tokens:
            raise Misfit("too long")

    def _light(self, field: Number, low: int, high: int) -> tuple[int, int]:
        self._count_token()
        if max(self._tokens, self._least_tokens(self._known)) >= self._most_tokens:
            room = self._most_weight - self._weight
            low, high = max(low, -room), min(high, room)
        low, high = field.aligned(low, high)
        if low > high:
            raise Misfit("too heavy")
        return low, high

    def _weighed(self, value: int) -> int:
        self._weight += abs(value)
        return value

    def _ranges(self, known: Known) -> dict[int, tuple[int, int]]:
        return self._format.ranges | {index: (low, high) for index, low, high in known}

    def _occurs_once(self, known: Known, index: int) -> bool:
        ranges, repeats = self._ranges(known), self._homes[index][1]
        return all(not r.either and interval(r.length, ranges) == (1, 1) for r in repeats)

    def _find_least_tokens(self, known: Known) -> int:
        return extent(self._format.root, self._ranges(known), LEAST).tokens

    def _find_longest(self, known: Known, index: int, low: int, high: int) -> int:
        """The greatest value of a count that does not make the case too long."""
        block = self._format.root if self._occurs_once(known, index) else self._homes[index][0]

        def least(value: int) -> int:
            return extent(block, self._ranges((*known, (index, value, high))), LEAST).tokens

        if least(high) <= self._most_tokens:
            return high
        span = range(low, min(high, low + 2**62) + 1)
        fitting = bisect_right(span, self._most_tokens, key=least)
        if not fitting:
            raise Misfit("too long")
        return high if fitting == len(span) else low + fitting - 1


def _homes(
    block: Block, repeats: tuple[Repeat, ...]
) -> Iterator[tuple[int, tuple[Block, tuple[Repeat, ...]]]]:
    """For each number outside arrays: its block, and the repetitions around that."""
    yield from ((number.slot, (block, repeats)) for number in block.numbers)
    for repeat in block.repeats:
        for body in repeat.bodies:
            yield from _homes(body, (*repeats, repeat))
