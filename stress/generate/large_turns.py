"""Which indices hold a large case: many early on, then the rarer the more each one costs."""

from bisect import bisect_left

from stress.generate.sampling.sources import Sources
from stress.inputs import Format

_FIRST, _FIRST_GAP, _GAP_GROWTH = 63, 64, 1.25
_TOKENS_PER_CASE = 100  # a large case is worth so many of its tokens for each index of its gap


class LargeTurns:
    """A format of single numbers and words has none. `cost` is the tokens of the largest."""

    def __init__(self, fmt: Format) -> None:
        self.cost = Sources(fmt).tops[0].cost
        self.exist = not all(part.single for part in fmt.root.parts)
        due = max(_FIRST_GAP, min(self.cost, 4_000_000) // _TOKENS_PER_CASE)
        self._first, gap = [_FIRST], float(_FIRST_GAP)
        while True:
            self._gap = int(min(gap, due)) // 8 * 8  # never a small case's turn
            self._first.append(self._first[-1] + self._gap)
            if gap >= due:
                break
            gap *= _GAP_GROWTH

    def next(self, index: int) -> tuple[int, int]:
        """The first large case from `index` on: how many came before it, and its own index."""
        first = self._first
        if index <= first[-1]:
            number = bisect_left(first, index)
            return number, first[number]
        more = -((first[-1] - index) // self._gap)
        return len(first) - 1 + more, first[-1] + more * self._gap

    def number(self, index: int) -> int | None:
        """How many large cases came before this index, if it holds one."""
        if index % 8 != _FIRST % 8 or not self.exist:
            return None
        number, turn = self.next(index)
        return number if turn == index else None
