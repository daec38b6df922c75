"""For a case that is already short: every small change, in case one opens a way further down."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from stress.inputs.nodes import Number, Values
from stress.shrink.axes import axes_of
from stress.shrink.deleting import deletions
from stress.shrink.draft import CaseShrinker, Cell, Sheet

_SHORT = 40  # tokens
_CANDIDATES = 1500
_LOW_VALUES = 4


def try_neighbours(shrinker: CaseShrinker) -> None:
    if shrinker.best.cost <= _SHORT:
        for drafts in (_shorter_and_changed, _two_changed, _three_nudged):
            if shrinker.tries(islice(drafts(shrinker), _CANDIDATES)):
                return


def _choices(sheet: Sheet, cell: Cell, value: int, others: list[int]) -> list[int]:
    low, high = sheet.span(cell[0])
    simplest = sheet.simplest(cell[0])
    near = [*range(simplest, simplest + _LOW_VALUES), -1, -2, value - 1, value + 1, -value, *others]
    return [x for x in dict.fromkeys(near) if low <= x <= high and x != value]


def _gain(cell: Cell, old: int, new: int) -> int:
    return abs(old) - abs(new) if isinstance(cell[0], Number) else 0


def _shorter_and_changed(shrinker: CaseShrinker) -> Iterator[Values]:
    fmt, values = shrinker.format, shrinker.best.values
    shorter = dict.fromkeys(
        draft
        for axis in axes_of(fmt, values)
        for size in [min(axis.size(values), _SHORT)]
        for length in (1, 2)
        for start in range(size - length + 1)
        for draft in deletions(fmt, values, axis, start, start + length)
    )
    present = list(dict.fromkeys(shrinker.sheet.cells.values()))
    for draft in shorter:
        sheet = Sheet(fmt, draft)
        for cell, value in sheet.cells.items():
            for new in _choices(sheet, cell, value, present[:_LOW_VALUES]):
                yield sheet.with_cells({cell: new})


def _two_changed(shrinker: CaseShrinker) -> Iterator[Values]:
    sheet = shrinker.sheet
    pairs = list(combinations(sheet.cells.items(), 2))
    for (one, x), (other, y) in pairs:
        yield from (sheet.with_cells({one: s * y, other: s * x}) for s in (1, -1) if x != s * y)
    yield sheet.with_cells({cell: -value for cell, value in sheet.cells.items()})
    for (one, x), (other, y) in pairs:
        for new_x, new_y in product(_choices(sheet, one, x, [y]), _choices(sheet, other, y, [x])):
            gain = _gain(one, x, new_x) + _gain(other, y, new_y)
            if gain > 0 or (gain == 0 and min(abs(new_x) - abs(x), abs(new_y) - abs(y)) <= 0):
                yield sheet.with_cells({one: new_x, other: new_y})


def _three_nudged(shrinker: CaseShrinker) -> Iterator[Values]:
    sheet = shrinker.sheet
    for chosen in combinations(sheet.cells.items(), 3):
        for steps in product((-1, 1), repeat=3):
            moves = [(cell, x, x + step) for (cell, x), step in zip(chosen, steps, strict=True)]
            inside = all(sheet.span(c[0])[0] <= new <= sheet.span(c[0])[1] for c, _, new in moves)
            if inside and sum(_gain(*move) for move in moves) >= 0:
                yield sheet.with_cells({cell: new for cell, _, new in moves})
