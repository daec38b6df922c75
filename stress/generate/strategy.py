"""Cases from Hypothesis. Importing it is slow, so this module is imported late."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

import hypothesis
from hypothesis import strategies
from hypothesis.errors import Unsatisfiable

from stress.generate.exhaustive.odometer import Numbering
from stress.generate.sampling import graphs, picks
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.sizes import Plan, plan_series
from stress.generate.walk.chooser import Edges
from stress.generate.walk.walker import walker
from stress.inputs import Case, Format
from stress.inputs.tree import REFUSALS, Graph, Number

_RETRIES = 20
_SHAPES = (graphs.path, graphs.star, graphs.bushy, graphs.deep)
_SEED_FLIPS = 8
_PICKS = (picks.anywhere, picks.spread, picks.spread, picks.corner, picks.landmark)

_Integer = Callable[[strategies.DrawFn, int, int], int]


def _plain_integer(draw: strategies.DrawFn, low: int, high: int) -> int:
    return draw(strategies.integers(low, high))


def _repeatable_integer(draw: strategies.DrawFn, low: int, high: int) -> int:
    """A number that depends only on a few booleans from Hypothesis.

    `strategies.integers` borrows the literals of whatever modules are loaded, and caches them on
    disk. That would make a case depend on the worker that drew it, and leave a folder behind.
    """
    flips = min(_SEED_FLIPS, (high - low).bit_length())
    bits = draw(strategies.tuples(*[strategies.booleans()] * flips))
    code = sum(bit << place for place, bit in enumerate(bits))
    if high - low < 1 << flips:
        return low + code % (high - low + 1)
    dice = Dice(Random(code))
    return picks.picked(dice, dice.one_of(_PICKS), low, high)


class _Drawn(Numbering):
    def __init__(self, fmt: Format, integer: Callable[[int, int], int], plan: Plan) -> None:
        self._counts, self._integer, self._lengths = fmt.counts, integer, plan.lengths
        self._retries = _RETRIES

    def pick(self, options: int) -> int:
        return self._integer(0, options - 1)

    def number(self, field: Number, low: int, high: int) -> int:
        if field.slot in self._counts:
            longest = self._lengths[self._counts[field.slot]]
            high = max(low, min(high, longest + (field.parity is not None and (longest - low) % 2)))
        if field.parity is not None:
            return super().number(field, low, high)
        return self._integer(low, high)

    def edges(self, graph: Graph, nodes: int, count: int) -> Edges:
        seed = self.pick(2**16)
        shape = _SHAPES[seed % len(_SHAPES)]
        return graphs.edges(Dice(Random(seed)), graph, nodes, count, shape, seed % 3 > 0)

    def retries(self) -> bool:
        self._retries -= 1
        return self._retries > 0


def cases(fmt: Format, tokens: int) -> strategies.SearchStrategy[Case]:
    """Valid cases of up to about so many tokens more than the least."""
    return _attempts(fmt, tokens, _plain_integer).map(lambda case: case or hypothesis.reject())


def _attempts(
    fmt: Format, tokens: int, integer: _Integer
) -> strategies.SearchStrategy[Case | None]:
    """A refused walk gives None, which counts as an example: a rare rule then costs little."""
    series = plan_series(fmt)[0]
    plan, walk = series.within(series.least.cost + tokens), walker(fmt)

    @strategies.composite
    def attempt(draw: strategies.DrawFn) -> Case | None:
        try:
            return fmt.trust(walk(_Drawn(fmt, partial(integer, draw), plan)))
        except REFUSALS:
            return None

    return attempt()


def block(fmt: Format, seed: str, count: int, tokens: int = 40) -> list[Case]:
    """Up to `count` cases, which depend on nothing but the arguments."""
    drawn: list[Case] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(_attempts(fmt, tokens, _repeatable_integer))
    def collect(case: Case | None) -> None:
        if case:
            drawn.append(case)

    with suppress(Unsatisfiable):
        collect()
    return drawn[:count]
