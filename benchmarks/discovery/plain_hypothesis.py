"""The strategy that people write: `integers`, `lists` and `text`, with the statement's bounds.

A count is the length that `lists` would choose. Drawn as an integer, it would nearly always ask
for more data than Hypothesis allows one example.
"""

import sys
from collections.abc import Callable

import hypothesis
from hypothesis import strategies

from stress.generate.exhaustive.odometer import Numbering
from stress.generate.sampling import graphs
from stress.generate.sampling.dice import Dice
from stress.generate.walk.chooser import Edges, Quotas
from stress.generate.walk.walker import walker
from stress.inputs import Format
from stress.inputs.tree import REFUSALS, Graph, Letters, Number


class _Drawn(Numbering):
    def __init__(self, fmt: Format, draw: strategies.DrawFn) -> None:
        self._counts, self._draw = fmt.counts, draw

    def pick(self, options: int) -> int:
        return self._draw(strategies.integers(0, options - 1))

    def number(self, field: Number, low: int, high: int) -> int:
        if field.parity is not None:
            return super().number(field, low, high)
        if field.slot in self._counts:
            return low + len(self._draw(strategies.lists(strategies.none(), max_size=high - low)))
        return self._draw(strategies.integers(low, high))

    def letters(self, field: Letters, length: int, quotas: Quotas) -> str:
        if quotas:
            return super().letters(field, length, quotas)
        return self._draw(strategies.text(field.alphabet, min_size=length, max_size=length))

    def edges(self, graph: Graph, nodes: int, count: int) -> Edges:
        dice = Dice()
        dice.source.seed(self.pick(2**32))
        return graphs.edges(dice, graph, nodes, count, self._parents, True)

    def _parents(self, _dice: Dice, count: int) -> list[int]:
        return [self.pick(node) for node in range(1, count + 1)]


def draw_hypothesis(fmt: Format, seed: str, offer: Callable[[bytes | None], None]) -> None:
    """Offer cases until `offer` raises. None stands for a draw that the format refused."""
    walk = walker(fmt)

    @strategies.composite
    def texts(draw: strategies.DrawFn) -> bytes | None:
        try:
            return fmt.trust(walk(_Drawn(fmt, draw))).text
        except REFUSALS:
            return None

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=sys.maxsize,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(texts())
    def search(text: bytes | None) -> None:
        offer(text)

    # Hypothesis borrows literals from the local modules that are loaded. Ours spell out edge
    # values, which a person's own test would not have. This process runs nothing else afterwards.
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("stress", "benchmarks", "__main__"):
            module.__file__ = None
    search()
