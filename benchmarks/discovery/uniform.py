"""The generator that people write: every count and value is uniform over its range.

In a tree, each node hangs from a uniformly chosen earlier one, and the labels are shuffled.
"""

import random
from collections.abc import Callable, Sequence

from stress.generate.exhaustive.odometer import Numbering
from stress.generate.sampling import graphs
from stress.generate.sampling.dice import Dice
from stress.generate.walk.chooser import BulkChooser, Edges, Labelled, Quotas
from stress.generate.walk.walker import walker
from stress.inputs import Format
from stress.inputs.tree import REFUSALS, Graph, Letters, Number


class _Uniform(Numbering, BulkChooser):
    """Draws whole columns with the dice of `stress`, so that it makes a case as fast."""

    def __init__(self, seed: str) -> None:
        self._dice = Dice()
        self._source: random.Random = self._dice.source
        self._source.seed(seed)

    def pick(self, options: int) -> int:
        return self._dice.integer(0, options - 1)

    def retries(self) -> bool:
        return True

    def column(self, field: Number, low: int, high: int, count: int) -> list[int]:
        if field.parity is None:
            return self._dice.integers(low, high, count)
        return [low + 2 * half for half in self._dice.integers(0, (high - low) // 2, count)]

    def between(self, field: Number, lows: Sequence[int], highs: Sequence[int]) -> list[int]:
        if field.parity is None:
            return list(map(self._dice.integer, lows, highs))
        return [self.number(field, low, high) for low, high in zip(lows, highs, strict=True)]

    def distinct(self, field: Number, low: int, high: int, count: int) -> list[int]:
        return self._source.sample(range(low, high + 1, 1 if field.parity is None else 2), count)

    def grid(self, field: Number, low: int, high: int, rows: int, width: int) -> list[int]:
        return self.column(field, low, high, rows * width)

    def labels(self, node: Labelled, choices: int, count: int) -> list[int]:
        return self._dice.integers(0, choices - 1, count)

    def letters(self, field: Letters, length: int, quotas: Quotas) -> str:
        if not quotas:
            return "".join(self._source.choices(field.alphabet, k=length))
        return "".join(self._source.sample(super().letters(field, length, quotas), length))

    def strings(self, field: Letters, lengths: Sequence[int], quotas: Quotas) -> list[str]:
        text, start, strings = self.letters(field, sum(lengths), quotas), 0, []
        for length in lengths:
            strings.append(text[start : start + length])
            start += length
        return strings

    def edges(self, graph: Graph, nodes: int, count: int) -> Edges:
        return graphs.edges(self._dice, graph, nodes, count, graphs.bushy, True)


def draw_uniform(fmt: Format, seed: str, offer: Callable[[bytes | None], None]) -> None:
    """Offer cases until `offer` raises. None stands for a draw that the format refused."""
    chooser, walk = _Uniform(seed), walker(fmt)
    while True:
        try:
            text = fmt.trust(walk(chooser)).text
        except REFUSALS:
            text = None
        offer(text)
