"""The cases that are too costly for the stream, in three numbered series of their own."""

from functools import cached_property

from stress.generate.constants import Constants
from stress.generate.packing import Packer
from stress.generate.sampling.profiles import (
    CONSTANT,
    EDGE,
    FULL_SIZE,
    HIGHEST,
    LOWEST,
    RANDOM,
    SHAPE,
)
from stress.generate.sampling.sizes import plan_series
from stress.generate.sampling.sources import Sources
from stress.inputs import LARGE_TOKENS, Case, Format

MIDDLE, LARGE, PACKED = "middle", "large", "packed"

_LEAST_MIDDLE, _STEPS = 20, 11  # tokens, and how many times they double
_OPENING = (RANDOM, HIGHEST, LOWEST)
_LATER = (*[RANDOM] * 15, *[EDGE] * 10, *[SHAPE, CONSTANT] * 5, *FULL_SIZE)


class CostlyCases:
    """A case depends only on the format, the programs' constants, the seed and its number."""

    def __init__(self, fmt: Format, seed: int, constants: Constants = Constants()) -> None:  # noqa: B008
        self._format, self._seed, self._constants = fmt, seed, constants
        self._sources = Sources(fmt, constants)

    @property
    def full_size(self) -> int:
        """The tokens of the largest case."""
        return self._sources.tops[0].cost

    @property
    def can_pack(self) -> bool:
        return self._packer.exists

    @cached_property
    def _packer(self) -> Packer:
        return Packer(self._format, self._constants)

    def case(self, series: str, number: int) -> Case | None:
        if series == PACKED:
            return self._packer.case(self._seed, number)
        self._sources.sampler.source.seed(f"{self._seed} {series} {number}")
        return self._sources.large(number) if series == LARGE else self._middle(number)

    def _middle(self, number: int) -> Case | None:
        """The sizes rise again and again. The first time, each also has the extreme values: full
        size may be too slow to run, and then these are the nearest to it."""
        dice, every_series = self._sources.sampler, plan_series(self._format)
        step, turn = divmod(number, len(_OPENING))
        opening = step < _STEPS
        series = every_series[0] if opening or dice.chance() < 0.5 else dice.one_of(every_series)
        more = _LEAST_MIDDLE * 2 ** (step if opening else number % _STEPS + dice.chance())
        plan = series.within(series.least.cost + min(more, LARGE_TOKENS))
        profile = _OPENING[turn] if opening else dice.one_of(_LATER)
        if profile in FULL_SIZE:
            return self._sources.planned(profile, plan)
        self._sources.vary(profile, plan)
        return self._sources.draw()
