"""Choosing inputs by their size, and by how hard they are likely to be."""

from collections.abc import Iterator, Sequence
from itertools import count, product

from stress.edit.columns import CaseColumns
from stress.edit.fit import fit
from stress.generate import Constants, largest, sized_case
from stress.generate.sampling.sizes import fitted
from stress.generate.sampling.sources import PROFILES, Sources
from stress.inputs import Case, Format
from stress.inputs.tree import Number

_TOP_DECADE = (1, 0.7, 0.5, 0.33, 0.2, 0.1)
_LOWER_STEP, _LOWER_STEPS = 3, 6
_CORNER_FIELDS = 4


def size_unit(fmt: Format | None) -> str:
    return "largest value" if fmt is not None and not fmt.dimensions else "items"


def size_of(case: Case) -> int:
    """The numbers and letters that the input repeats; with none, its largest value."""
    if case.format is None:
        return case.tokens
    if not case.format.dimensions:
        return case.magnitude
    return case.tokens - sum(part.single for part in case.format.root.parts)


class SizeSeries:
    """Inputs that differ in size, and as little as possible in anything else."""

    def __init__(self, fmt: Format, seed: int) -> None:
        self._format, self._seed = fmt, seed
        self._magnitude = largest(fmt)[1]
        self._plan = Sources(fmt).tops[0]
        self.top = self._plan.cost if fmt.dimensions else self._magnitude

    def sizes(self) -> list[int]:
        """Six sizes from a tenth of the largest up to it, and a few smaller ones."""
        floor = max(1, self.top // 10)
        step = max(_LOWER_STEP, min(floor, 10**30) ** (1 / (_LOWER_STEPS + 1)))
        lower = [int(floor // step**i) for i in range(1, _LOWER_STEPS + 1)]
        upper = [self.top * round(100 * part) // 100 for part in _TOP_DECADE]
        return sorted({size for size in (*lower, *upper) if size > 1})

    def case(self, size: int) -> Case | None:
        fmt = self._format
        if fmt.dimensions:
            return sized_case(fmt, self._seed, self._lengths(size), self._magnitude)
        return self._scaled(size) or sized_case(fmt, self._seed, (), size)

    def _lengths(self, size: int) -> Sequence[int]:
        def scaled(part: float) -> list[int]:
            return [max(1, round(part * length)) for length in self._plan.lengths]

        low, high = 0.0, 1.0
        for _ in range(24 if size < self.top else 0):
            middle = (low + high) / 2
            short = fitted(self._format, scaled(middle)).cost < size
            low, high = (middle, high) if short else (low, middle)
        return scaled(high)

    def _scaled(self, size: int) -> Case | None:
        """A full-size case, with all its numbers shrunk by one factor."""
        fmt = self._format
        drawn = (sized_case(fmt, self._seed + i, (), self.top) for i in range(7))
        # One of middling weight, whose numbers are neither all alike nor mostly tiny.
        tops = sorted((case for case in drawn if case and case.magnitude), key=lambda c: c.weight)
        if not tops:
            return None
        top = tops[len(tops) // 2]
        table = CaseColumns(fmt, top.values)
        scaled = {f: [x * size // top.magnitude for x in xs] for f, xs in table.numbers.items()}
        return fit(fmt, table.with_columns(scaled))


def extremes(
    fmt: Format, seed: int, constants: Constants, first: int = 0, step: int = 1
) -> Iterator[Case | None]:
    """An endless series of full-size cases in different shapes. None stands for a failed draw."""
    sources, corners = Sources(fmt, constants), list(_corners(fmt))
    profiles = list(PROFILES.values())
    for number in count(first, step):
        sources.sampler.source.seed(f"{seed} extreme {number}")
        if number < len(corners):
            yield corners[number]
        elif fmt.dimensions:
            yield sources.large(number)
        else:
            drawn = (sources.ordinary(profiles[number % len(profiles)]) for _ in range(3))
            yield max(filter(None, drawn), key=lambda case: case.magnitude, default=None)


def _corners(fmt: Format) -> Iterator[Case | None]:
    """For an input of single numbers: each at its top or its bottom."""
    parts = fmt.root.parts
    if all(isinstance(part, Number) for part in parts):
        ends = [fmt.ranges[part.slot][::-1] for part in parts]
        tops = [both[:1] for both in ends[_CORNER_FIELDS:]]
        yield from (fit(fmt, values) for values in product(*ends[:_CORNER_FIELDS], *tops))
