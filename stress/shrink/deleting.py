"""Passes that remove items.

Deleting comes first, since it removes the most for one run of the solver, and makes every later
run cheaper. Items go at the same positions from everything that shares their count.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, combinations, islice, pairwise
from typing import NamedTuple

from stress.edit.axes import Axis
from stress.edit.deletion import deletions, has_indices
from stress.inputs.tree import Values
from stress.shrink.shrinker import CaseShrinker

Deletion = Callable[[Values, Axis, int, int], Iterable[Values]]

_PAIRED_AXES = 6
_SHORT = 8  # items, up to which each choice of an index is tried
_PREFIXES = (8, 512, 8192)
_LENGTHS = 64  # up to which every length is tried
_MOST_PARTS = 32


def _compensated(
    shrinker: CaseShrinker, values: Values, axis: Axis, start: int, stop: int
) -> Iterator[Values]:
    """Delete items, and make up for them in the values that stay.

    An overflow needs only its total, so `5 7 9` may still fail as `5 16`, or with the two items
    that are left both at their upper bound.
    """
    before = shrinker.columns_of(values).numbers
    for shorter in islice(deletions(values, axis, start, stop), 1) if before else ():
        table = shrinker.columns_of(shorter)
        numbers = table.numbers
        for field, column in numbers.items():
            old = before[field]
            if len(old) > len(column):
                seam = next((i for i, x in enumerate(column) if x != old[i]), len(column))
                for index in {max(0, seam - 1), min(seam, len(column) - 1)}:
                    yield table.with_cells({(field, index): column[index] + sum(old) - sum(column)})
        for end in (1, 0):
            extremes = {f: [table.span(f)[end]] * len(column) for f, column in numbers.items()}
            wanted = {f: column for f, column in extremes.items() if abs(column[0]) > 1}
            yield from (table.with_columns({field: column}) for field, column in wanted.items())
            if len(wanted) > 1:
                yield table.with_columns(wanted)


def _along_each_axis(shrinker: CaseShrinker, deletion: Deletion, thorough: bool) -> None:
    """Delete runs of items along each axis, until too many axes in a row have not helped."""

    def drafts(axis: Axis, start: int, stop: int) -> Iterable[Values]:
        return deletion(shrinker.best.values, axis, start, stop)

    def size(axis: Axis) -> int:
        return axis.size(shrinker.best.values)

    idle, most_idle = 0, max(_PAIRED_AXES, shrinker.patience // (1 if thorough else _SHORT))
    for axis in shrinker.axes():
        if not axis.path:
            shrinker.begin()
        before = shrinker.best
        shrinker.try_runs(partial(size, axis), partial(drafts, axis), thorough)
        idle = idle + 1 if shrinker.best is before else 0
        if idle >= most_idle:
            return


delete_quickly = partial(_along_each_axis, deletion=deletions, thorough=False)
delete_thoroughly = partial(_along_each_axis, deletion=deletions, thorough=True)


def delete_and_compensate(shrinker: CaseShrinker) -> None:
    _along_each_axis(shrinker, partial(_compensated, shrinker), thorough=False)


class Cutter(NamedTuple):
    """A sequence in a case: its length, and the drafts that lack its items `start..stop-1`."""

    size: Callable[[Values], int]
    without: Callable[[Values, int, int], Iterable[Values]]


def delete_coarsely(shrinker: CaseShrinker) -> None:
    """Cut a large case down roughly, along its outermost axes."""

    def without(axis: Axis, values: Values, start: int, stop: int) -> Iterator[Values]:
        return deletions(values, axis, start, stop)

    axes = sorted(shrinker.outermost_axes(), key=has_indices)
    cut_down(shrinker, [Cutter(axis.size, partial(without, axis)) for axis in axes])


def cut_down(shrinker: CaseShrinker, cutters: list[Cutter]) -> None:
    """While the case is large: keep a short prefix, or drop halves, quarters and so on.

    All sequences get a rough cut before any gets a fine one, so that the many runs of a fine search
    do not each pay for the whole size of the others.
    """
    for size_of, without in cutters:
        values, size = shrinker.best.values, size_of(shrinker.best.values)
        for length in _PREFIXES if shrinker.is_large else ():
            if length < size // 2 and shrinker.tries(without(values, length, size)):
                break
    parts = {cutter: [cutter.size(shrinker.best.values)] for cutter in cutters}
    while parts and shrinker.is_large and shrinker.patience:
        for cutter, lengths in list(parts.items()):
            parts[cutter] = lengths = _halve_parts(shrinker, cutter, lengths)
            if len(lengths) >= _MOST_PARTS or max(lengths, default=0) <= 1:
                del parts[cutter]


def _halve_parts(shrinker: CaseShrinker, cutter: Cutter, lengths: list[int]) -> list[int]:
    """Try to drop a half of each part of a sequence. Returns the lengths of the halves that stay.

    No part can go as a whole, so once one half has gone, there is no need to try the other.
    """
    size, total, kept = cutter.size(shrinker.best.values), sum(lengths) or 1, []
    # A cut along another sequence may have shortened this one, as nodes take their edges along.
    bounds = sorted({end * size // total for end in accumulate(lengths, initial=0)}, reverse=True)
    for stop, start in pairwise(bounds):
        middle = (start + stop) // 2
        halves = [(middle, stop), (start, middle)] if start < middle else [(start, stop)]
        for half in halves:
            values = shrinker.best.values
            if half[1] <= cutter.size(values) and shrinker.tries(cutter.without(values, *half)):
                halves.remove(half)
                break
        kept += [high - low for low, high in halves]
    return kept[::-1]


def cut_tails(shrinker: CaseShrinker) -> None:
    """Find the exact length at which a large case begins to fail, as past the end of an array."""

    def prefix(values: Values, axis: Axis, length: int) -> Values:
        return next(deletions(values, axis, length, axis.size(values)))

    for axis in shrinker.outermost_axes():
        size, cut = axis.size(shrinker.best.values), partial(prefix, shrinker.best.values, axis)
        if shrinker.is_large:
            shrinker.begin()
            if size and shrinker.tries([cut(size - 1)]):
                shrinker.bisect(size - 1, cut)


def try_every_length(shrinker: CaseShrinker) -> None:
    """Cut each axis to every short length in turn, and to the round numbers beyond.

    Deleting halves, quarters and so on takes for granted that a fault which a length hides is
    hidden by all shorter ones. But one that needs a multiple of 7 survives no such cut of 21 items,
    and one that needs a square or a full block of 256 is no different.
    """

    def cuts(values: Values, axis: Axis) -> Iterator[Values]:
        size = axis.size(values)
        for length in _lengths_below(size):
            starts = (length,) if shrinker.is_large else (length, 0, length // 2)
            for start in dict.fromkeys(starts):  # the end goes, or the beginning, or the middle
                yield from deletions(values, axis, start, start + size - length)

    for axis in islice(shrinker.axes(), _PAIRED_AXES):
        shrinker.begin()
        shrinker.tries(cuts(shrinker.best.values, axis))


def _lengths_below(size: int) -> list[int]:
    """The likeliest come first, for a large case has time for only a few."""
    powers = [base**n for base in (2, 10) for n in range(size.bit_length())]
    parts = [size * n // d for d in range(2, 11) if size % d == 0 for n in (1, d - 1)]
    likely = sorted({*parts, *powers, *(n + step for n in powers for step in (-1, 1))})
    every = [*range(_LENGTHS), *range(size - _LENGTHS, size)]
    lengths = range(size) if size <= _LENGTHS else (*likely, *every)
    return [length for length in dict.fromkeys(lengths) if 0 < length < size]


def delete_in_step(shrinker: CaseShrinker) -> None:
    """Delete the same run along two axes at once.

    If a fault needs n = m, deleting along either axis alone makes it vanish.
    """
    for one, other in combinations(shrinker.outermost_axes(), 2):
        _in_step(shrinker, one, other)


def _in_step(shrinker: CaseShrinker, one: Axis, other: Axis) -> None:
    def size() -> int:
        return min(axis.size(shrinker.best.values) for axis in (one, other))

    def drafts(start: int, stop: int) -> Iterator[Values]:
        for half in deletions(shrinker.best.values, other, start, stop):
            if one.size(half) >= stop:
                yield from deletions(half, one, start, stop)

    shrinker.try_runs(size, drafts, thorough=size() <= _SHORT)
