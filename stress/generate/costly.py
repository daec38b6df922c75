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

_LEAST_MIDDLE, _STEP, _STEPS = 16, 3, 6  # tokens; the sizes rise by steps, and then start again
_OPENING = (HIGHEST, LOWEST)
_PROFILES = (RANDOM, RANDOM, EDGE, RANDOM, SHAPE, CONSTANT, EDGE)


class CostlyCases:
    """A case depends only on the format, the programs' constants, the seed and its number."""

    def __init__(self, fmt: Format, seed: int, constants: Constants = Constants()) -> None:  # noqa: B008
        self._format, self._seed, self._constants = fmt, seed, constants
        self._sources = Sources(fmt, constants)

    @property
    def full_size(self) -> int:
        """The tokens of the largest case, or 0 where the input is only single numbers and words."""
        single = all(part.single for part in self._format.root.parts)
        return 0 if single else self._sources.tops[0].cost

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
        """A random round comes first. Then the extremes, as full size may be too slow to run."""
        dice, every_series = self._sources.sampler, plan_series(self._format)
        turn, step = divmod(number, _STEPS)
        series = dice.one_of(every_series) if turn > len(_OPENING) else every_series[0]
        more = min(LARGE_TOKENS, _LEAST_MIDDLE * _STEP ** (step + dice.chance()))
        plan = series.within(series.least.cost + more)
        if 0 < turn <= len(_OPENING):
            return self._sources.planned(_OPENING[turn - 1], plan)
        if turn and dice.chance() < 0.3:
            return self._sources.planned(dice.one_of(FULL_SIZE), plan)
        self._sources.vary(dice.one_of(_PROFILES) if turn else RANDOM, plan)
        return self._sources.draw()
