"""Cases from Hypothesis. Importing it is slow, so this module is imported late."""

from collections.abc import Callable
from contextlib import suppress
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
_PICKS = (picks.anywhere, picks.spread, picks.spread, picks.spread, picks.corner, picks.landmark)
_THREE_FLIPS = strategies.tuples(*[strategies.booleans()] * 3)

_Integer = Callable[[int, int], int]
_Integers = Callable[[strategies.DrawFn], _Integer]


def _plain_integers(draw: strategies.DrawFn) -> _Integer:
    return lambda low, high: draw(strategies.integers(low, high))


def _repeatable_integers(draw: strategies.DrawFn) -> _Integer:
    """Each case has eight numbers for each range, and Hypothesis picks among them with booleans.

    `strategies.integers` borrows the literals of whatever modules are loaded, and caches them on
    disk. That would make a case depend on the worker that drew it, and leave a folder behind.
    """
    palette = draw(_THREE_FLIPS), draw(_THREE_FLIPS), draw(_THREE_FLIPS)

    def integer(low: int, high: int) -> int:
        dice = Dice(Random(f"{palette} {draw(_THREE_FLIPS)}"))
        return picks.picked(dice, dice.one_of(_PICKS), low, high)

    return integer


class _Drawn(Numbering):
    def __init__(self, fmt: Format, integer: _Integer, plan: Plan) -> None:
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

    def retries(self, rows: int = 1) -> bool:
        self._retries -= 1
        return self._retries > 0


def cases(fmt: Format, tokens: int) -> strategies.SearchStrategy[Case]:
    """Valid cases of up to about so many tokens more than the least."""
    return _attempts(fmt, tokens, _plain_integers).map(lambda case: case or hypothesis.reject())


def _attempts(
    fmt: Format, tokens: int, integers: _Integers
) -> strategies.SearchStrategy[Case | None]:
    """A refused walk gives None, which counts as an example: a rare rule then costs little."""
    series = plan_series(fmt)[0]
    plan, walk = series.within(series.least.cost + tokens), walker(fmt)

    @strategies.composite
    def attempt(draw: strategies.DrawFn) -> Case | None:
        try:
            return fmt.trust(walk(_Drawn(fmt, integers(draw), plan)))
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
    @hypothesis.given(_attempts(fmt, tokens, _repeatable_integers))
    def collect(case: Case | None) -> None:
        if case:
            drawn.append(case)

    with suppress(Unsatisfiable):
        collect()
    return drawn[:count]
