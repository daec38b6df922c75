"""Passes that remove items.

Deleting comes first, since it removes the most for one run of the solver, and makes every later
run cheaper. Items go at the same positions from everything that shares their count.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, islice

from stress.edit.axes import Axis
from stress.edit.columns import CaseColumns
from stress.edit.deletion import deletions, has_indices
from stress.inputs.tree import Values
from stress.shrink.shrinker import CaseShrinker

Deletion = Callable[[Values, Axis, int, int], Iterable[Values]]

_PAIRED_AXES = 6
_SHORT = 8  # items, up to which each choice of an index is tried
_LARGE = 1500  # tokens
_MOST_PARTS = 32


def _compensated(values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """Delete items, and make up for them in the values that stay.

    An overflow needs only its total, so `5 7 9` may still fail as `5 16`, or with the two items
    that are left both at their upper bound.
    """
    before = CaseColumns(axis.format, values).columns
    for shorter in islice(deletions(values, axis, start, stop), 1):
        table = CaseColumns(axis.format, shorter)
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
delete_and_compensate = partial(_along_each_axis, deletion=_compensated, thorough=False)


def _outermost(shrinker: CaseShrinker) -> list[Axis]:
    """The axes that no deletion removes."""
    return [a for a in islice(shrinker.axes(), _PAIRED_AXES) if not a.path and a.item is None]


def delete_coarsely(shrinker: CaseShrinker) -> None:
    """Cut a large case down roughly: keep a short prefix, or drop halves, quarters and so on.

    All axes get a rough cut before any gets a fine one, so that the many runs of a fine search do
    not each pay for the whole size of the other axes.
    """
    axes, parts = sorted(_outermost(shrinker), key=has_indices), 2
    for axis in axes:
        values, size = shrinker.best.values, axis.size(shrinker.best.values)
        for length in (_SHORT, _SHORT**3) if shrinker.best.cost > _LARGE else ():
            if length < size // 2 and shrinker.tries(deletions(values, axis, length, size)):
                break
    while parts <= _MOST_PARTS and (tokens := shrinker.best.cost) > _LARGE and shrinker.patience:
        for axis in axes:
            _cut_in_parts(shrinker, axis, parts)
        parts *= 1 if 4 * shrinker.best.cost < 3 * tokens else 2


def _cut_in_parts(shrinker: CaseShrinker, axis: Axis, parts: int) -> None:
    size = axis.size(shrinker.best.values)
    length = -(-size // parts)
    for stop in range(size, 0, -length) if size >= parts else ():
        values = shrinker.best.values
        if stop <= axis.size(values):
            shrinker.tries(deletions(values, axis, max(0, stop - length), stop))


def cut_tails(shrinker: CaseShrinker) -> None:
    """Find the exact length at which a large case begins to fail, as past the end of an array."""

    def prefix(values: Values, axis: Axis, length: int) -> Values:
        return next(deletions(values, axis, length, axis.size(values)))

    for axis in _outermost(shrinker):
        size, cut = axis.size(shrinker.best.values), partial(prefix, shrinker.best.values, axis)
        if shrinker.best.cost > _LARGE:
            shrinker.begin()
            if size and shrinker.tries([cut(size - 1)]):
                shrinker.bisect(size - 1, cut)


def delete_in_step(shrinker: CaseShrinker) -> None:
    """Delete the same run along two axes at once.

    If a fault needs n = m, deleting along either axis alone makes it vanish.
    """
    for one, other in combinations(_outermost(shrinker), 2):
        _in_step(shrinker, one, other)


def _in_step(shrinker: CaseShrinker, one: Axis, other: Axis) -> None:
    def size() -> int:
        return min(axis.size(shrinker.best.values) for axis in (one, other))

    def drafts(start: int, stop: int) -> Iterator[Values]:
        for half in deletions(shrinker.best.values, other, start, stop):
            if one.size(half) >= stop:
                yield from deletions(half, one, start, stop)

    shrinker.try_runs(size, drafts, thorough=size() <= _SHORT)
