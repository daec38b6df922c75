"""Passes that remove items."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, islice

from stress.inputs import Format
from stress.inputs.nodes import Array, Number, Scalar, Values, blocks_in
from stress.shrink.axes import Axis, axes_of, without
from stress.shrink.chunks import sweep_runs
from stress.shrink.draft import CaseShrinker, Sheet
from stress.shrink.graphs import without_nodes, without_spare_edges

Deletion = Callable[[Format, Values, Axis, int, int], Iterable[Values]]

_PAIRED_AXES = 6
_SHORT = 8  # items, up to which each choice of an index is tried
_LARGE = 1500  # tokens
_MOST_PARTS = 32


def deletions(fmt: Format, values: Values, axis: Axis, start: int, stop: int) -> Iterator[Values]:
    """Each way to do without the items `start..stop-1`."""
    if axis.graphs():
        yield from without_nodes(fmt, values, axis, start, stop)
        return
    yield from without_spare_edges(values, axis, start, stop)
    yield without(fmt, values, axis, start, stop, shift=False)
    if _bounds_a_number(axis):
        yield without(fmt, values, axis, start, stop, shift=True)


def _bounds_a_number(axis: Axis) -> bool:
    parts = (part for block in blocks_in(axis.block) for part in block.parts)
    fields = (part.item if isinstance(part, Array) and not part.perm else part for part in parts)
    return any(isinstance(field, Number) and axis.slot in field.high.slots for field in fields)


def _compensated(
    fmt: Format, values: Values, axis: Axis, start: int, stop: int
) -> Iterator[Values]:
    """Fewer items may do the same harm if they are larger: an overflow needs only its total."""
    before = Sheet(fmt, values).columns
    for shorter in islice(deletions(fmt, values, axis, start, stop), 1):
        sheet = Sheet(fmt, shorter)
        numbers: dict[Scalar, list[int]] = {
            f: column for f, column in sheet.columns.items() if isinstance(f, Number)
        }
        for field, column in numbers.items():
            old = before[field]
            if len(old) > len(column):
                seam = next((i for i, x in enumerate(column) if x != old[i]), len(column))
                for index in {max(0, seam - 1), min(seam, len(column) - 1)}:
                    yield sheet.with_cells({(field, index): column[index] + sum(old) - sum(column)})
        for end in (1, 0):
            extremes = {f: [sheet.span(f)[end]] * len(column) for f, column in numbers.items()}
            wanted = {f: column for f, column in extremes.items() if abs(column[0]) > 1}
            yield from (sheet.with_columns({field: column}) for field, column in wanted.items())
            if len(wanted) > 1:
                yield sheet.with_columns(wanted)


def _along_each_axis(shrinker: CaseShrinker, deletion: Deletion, thorough: bool) -> None:
    fmt, done, idle = shrinker.format, 0, 0
    most_idle = max(_PAIRED_AXES, shrinker.patience // (1 if thorough else _SHORT))
    while idle < most_idle:
        # A deletion may remove later axes, so the list is walked anew.
        axis = next(islice(axes_of(fmt, shrinker.best.values), done, None), None)
        if axis is None:
            return
        if not axis.path:
            shrinker.begin()
        before = shrinker.best
        _along(shrinker, axis, deletion, thorough)
        done, idle = done + 1, idle + 1 if shrinker.best is before else 0


def _along(shrinker: CaseShrinker, axis: Axis, deletion: Deletion, thorough: bool) -> None:
    def drafts(start: int, stop: int) -> Iterable[Values]:
        return deletion(shrinker.format, shrinker.best.values, axis, start, stop)

    def size() -> int:
        return axis.size(shrinker.best.values)

    sweep_runs(shrinker, size, drafts, thorough)


delete_quickly = partial(_along_each_axis, deletion=deletions, thorough=False)
delete_thoroughly = partial(_along_each_axis, deletion=deletions, thorough=True)
delete_and_compensate = partial(_along_each_axis, deletion=_compensated, thorough=False)


def _outermost(shrinker: CaseShrinker) -> list[Axis]:
    """The axes that no deletion removes."""
    axes = islice(axes_of(shrinker.format, shrinker.best.values), _PAIRED_AXES)
    return [axis for axis in axes if not axis.path and axis.item is None]


def delete_coarsely(shrinker: CaseShrinker) -> None:
    """Cut a large case along each axis in turn, so that no fine search pays for its whole size."""
    axes, parts = sorted(_outermost(shrinker), key=_bounds_a_number), 2
    for axis in axes:
        if shrinker.best.cost > _LARGE:
            _keep_a_prefix(shrinker, axis)
    while parts <= _MOST_PARTS and (tokens := shrinker.best.cost) > _LARGE and shrinker.patience:
        for axis in axes:
            _cut_in_parts(shrinker, axis, parts)
        parts *= 1 if 4 * shrinker.best.cost < 3 * tokens else 2


def _keep_a_prefix(shrinker: CaseShrinker, axis: Axis) -> None:
    """A short one is cheap to run, and often enough."""
    fmt, values = shrinker.format, shrinker.best.values
    size = axis.size(values)
    for length in (_SHORT, _SHORT**3):
        if length < size // 2 and shrinker.tries(deletions(fmt, values, axis, length, size)):
            return


def _cut_in_parts(shrinker: CaseShrinker, axis: Axis, parts: int) -> None:
    size = axis.size(shrinker.best.values)
    length = -(-size // parts)
    for stop in range(size, 0, -length) if size >= parts else ():
        values = shrinker.best.values
        if stop <= axis.size(values):
            shrinker.tries(deletions(shrinker.format, values, axis, max(0, stop - length), stop))


def cut_tails(shrinker: CaseShrinker) -> None:
    """Find the exact length at which a large case begins to fail, as past the end of an array."""
    for axis in _outermost(shrinker):
        if shrinker.best.cost > _LARGE:
            shrinker.begin()
            _cut_tail(shrinker, axis)


def _cut_tail(shrinker: CaseShrinker, axis: Axis) -> None:
    values = shrinker.best.values
    size = axis.size(values)

    def prefix(length: int) -> Values:
        return next(deletions(shrinker.format, values, axis, length, size))

    if size and shrinker.tries([prefix(size - 1)]):
        shrinker.bisect(size - 1, prefix)


def delete_in_step(shrinker: CaseShrinker) -> None:
    """Two counts that must stay equal, or a fixed distance apart, can only go down together."""
    for one, other in combinations(_outermost(shrinker), 2):
        _in_step(shrinker, one, other)


def _in_step(shrinker: CaseShrinker, one: Axis, other: Axis) -> None:
    def size() -> int:
        return min(axis.size(shrinker.best.values) for axis in (one, other))

    def drafts(start: int, stop: int) -> Iterator[Values]:
        for half in deletions(shrinker.format, shrinker.best.values, other, start, stop):
            if one.size(half) >= stop:
                yield from deletions(shrinker.format, half, one, start, stop)

    sweep_runs(shrinker, size, drafts, thorough=size() <= _SHORT)
