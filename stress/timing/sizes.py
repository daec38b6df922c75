"""Choosing inputs by their size, and by how hard they are likely to be."""

from collections.abc import Iterator
from itertools import count, product

from stress.edit.fit import fit
from stress.generate import Constants
from stress.generate.sampling.sources import PROFILES, Sources
from stress.inputs import Case, Format
from stress.inputs.tree import Number

_TOP_DECADE = (100, 70, 50, 33, 20, 10)  # per cent
_LOWER_STEP, _LOWER_STEPS = 3, 6
_CORNER_FIELDS = 4


ITEMS, LARGEST_VALUE = "items", "largest value"


def size_unit(fmt: Format | None) -> str:
    return LARGEST_VALUE if fmt is not None and not fmt.dimensions else ITEMS


def size_of(case: Case) -> int:
    """The numbers and letters that the input repeats; with none, its largest value."""
    if case.format is None:
        return case.tokens
    if not case.format.dimensions:
        return case.magnitude
    return case.tokens - sum(part.single for part in case.format.root.parts)


def sizes_up_to(top: int) -> list[int]:
    """Six sizes from a tenth of the top up to it, and a few smaller ones."""
    floor = max(1, top // 10)
    step = max(_LOWER_STEP, min(floor, 10**30) ** (1 / (_LOWER_STEPS + 1)))
    lower = [min(floor, 10**30) // step**i for i in range(1, _LOWER_STEPS + 1)]
    upper = [top * part // 100 for part in _TOP_DECADE]
    return sorted({int(size) for size in (*lower, *upper) if size > 1} | {max(1, top)})


def extremes(
    fmt: Format, seed: int, constants: Constants, first: int = 0, step: int = 1
) -> Iterator[Case | None]:
    """An endless series of full-size cases in different shapes. None stands for a failed draw."""
    sources, corners = Sources(fmt, constants), list(corners_of(fmt))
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


def corners_of(fmt: Format) -> Iterator[Case | None]:
    """For an input of single numbers: each at its top or its bottom."""
    parts = fmt.root.parts
    if all(isinstance(part, Number) for part in parts):
        ends = [fmt.ranges[part.slot][::-1] for part in parts]
        tops = [both[:1] for both in ends[_CORNER_FIELDS:]]
        yield from (fit(fmt, values) for values in product(*ends[:_CORNER_FIELDS], *tops))
