"""Last resorts for a short case that no other pass can shrink."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from stress.edit.axes import axes_of
from stress.edit.columns import CaseColumns, Cell
from stress.edit.deletion import deletions
from stress.generate import sized_case
from stress.inputs.tree import Number, Values
from stress.shrink.shrinker import CaseShrinker

_SHORT = 40  # tokens
_CANDIDATES = 1500
_LOW_VALUES = 4
_AFRESH_TOKENS = 60  # among longer cases a random one is too unlikely to help
_AFRESH_CASES, _AFRESH_SIZES = 240, 27


def try_neighbours(shrinker: CaseShrinker) -> None:
    """Change a few values at once: delete an item and alter another, or alter two or three.

    If a fault needs a total of 6, then `2 2 2` survives every deletion and every lowering alone.
    Deleting one item while raising another gives `2 4`, from which the other passes go on.
    """
    if shrinker.best.cost <= _SHORT:
        for drafts in (_shorter_and_changed, _two_changed, _three_nudged):
            if shrinker.tries(islice(drafts(shrinker), _CANDIDATES)):
                return


def _choices(table: CaseColumns, cell: Cell, value: int, others: list[int]) -> list[int]:
    low, high = table.span(cell[0])
    simplest = table.simplest(cell[0])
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
        for draft in deletions(values, axis, start, start + length)
    )
    present = list(dict.fromkeys(shrinker.table.cells.values()))
    for draft in shorter:
        table = CaseColumns(fmt, draft)
        for cell, value in table.cells.items():
            for new in _choices(table, cell, value, present[:_LOW_VALUES]):
                yield table.with_cells({cell: new})


def _two_changed(shrinker: CaseShrinker) -> Iterator[Values]:
    table = shrinker.table
    pairs = list(combinations(table.cells.items(), 2))
    for (one, x), (other, y) in pairs:
        yield from (table.with_cells({one: s * y, other: s * x}) for s in (1, -1) if x != s * y)
    yield table.with_cells({cell: -value for cell, value in table.cells.items()})
    for (one, x), (other, y) in pairs:
        for new_x, new_y in product(_choices(table, one, x, [y]), _choices(table, other, y, [x])):
            gain = _gain(one, x, new_x) + _gain(other, y, new_y)
            if gain > 0 or (gain == 0 and min(abs(new_x) - abs(x), abs(new_y) - abs(y)) <= 0):
                yield table.with_cells({one: new_x, other: new_y})


def _three_nudged(shrinker: CaseShrinker) -> Iterator[Values]:
    table = shrinker.table
    for chosen in combinations(table.cells.items(), 3):
        for steps in product((-1, 1), repeat=3):
            moves = [(cell, x, x + step) for (cell, x), step in zip(chosen, steps, strict=True)]
            inside = all(table.span(c[0])[0] <= new <= table.span(c[0])[1] for c, _, new in moves)
            if inside and sum(_gain(*move) for move in moves) >= 0:
                yield table.with_cells({cell: new for cell, _, new in moves})


def try_afresh(shrinker: CaseShrinker) -> None:
    """Draw new random cases that are a little shorter. They may fail for a simpler reason."""
    best = shrinker.best
    if best.lengths and best.cost <= _AFRESH_TOKENS:
        sizes = product(*([n, n - 1, n - 2][: n + 1] for n in best.lengths))
        shorter = islice(sizes, 1, _AFRESH_SIZES)
        plans = product(range(_AFRESH_CASES), (best.magnitude, 2 * best.magnitude + 3), shorter)
        cases = (sized_case(shrinker.format, seed, size, most) for seed, most, size in plans)
        shrinker.first_case(islice(cases, _AFRESH_CASES))
