"""Passes that bring values nearer to zero, and letters nearer to the start of their class."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, pairwise, takewhile
from math import gcd

from stress.edit.columns import CaseColumns, Cell
from stress.inputs.tree import Number, Scalar, Values
from stress.shrink.shrinker import CaseShrinker

_FEW = 12  # values that are not yet the simplest, up to which every pair is tried
_SEARCH = 10  # what one search for a value costs, in candidates
_DIGITS, _BITS = 20, 64

_Partner = Callable[[int, int, int], int]
"""The second value, given both old ones and the new first."""

_PARTNERS: tuple[_Partner, ...] = (
    lambda x, y, new_x: y - (x - new_x),
    lambda x, y, new_x: y * new_x // x,
    lambda x, y, new_x: y + (x - new_x),
    lambda x, y, new_x: _toward_zero(y, -(-abs(x * y) // max(1, abs(new_x)))),
)


def _toward_zero(value: int, magnitude: int) -> int:
    return magnitude if value >= 0 else -magnitude


def flatten_runs(shrinker: CaseShrinker, thorough: bool = False) -> None:
    """Set whole runs of a field to its simplest value.

    Where the length matters but most values do not, `7 3 9 4` becomes `0 0 9 0` in a few steps.
    """
    table = shrinker.table
    flat = {field: [table.simplest(field)] * len(column) for field, column in table.columns.items()}
    if not shrinker.tries([table.with_columns(flat)]):
        for field in flat:
            shrinker.begin()
            _flatten(shrinker, [field], thorough)


def flatten_in_step(shrinker: CaseShrinker) -> None:
    """Flatten the same run of two fields at once. Two grids that must match cannot change alone."""
    columns = shrinker.table.columns
    pairs = [(f, g) for f, g in combinations(columns, 2) if len(columns[f]) == len(columns[g]) > 1]
    for pair in pairs[:_FEW]:
        _flatten(shrinker, pair, thorough=not shrinker.is_large)


def _flatten(shrinker: CaseShrinker, fields: Sequence[Scalar], thorough: bool) -> None:
    def size() -> int:
        return min(len(shrinker.table.columns.get(field, ())) for field in fields)

    def drafts(start: int, stop: int) -> Iterator[Values]:
        table, flat = shrinker.table, {}
        for field in fields if stop <= size() else ():
            column, run = table.columns[field], [table.simplest(field)] * (stop - start)
            if column[start:stop] != run:
                flat[field] = column[:start] + run + column[stop:]
        if len(flat) == len(fields):
            yield table.with_columns(flat)

    shrinker.try_runs(size, drafts, thorough)


def lower_fields(shrinker: CaseShrinker) -> None:
    """Lower all the values of a field, or of all fields, in ways that keep how they compare.

    `40 90 60` becomes its ranks `1 3 2`, is capped to `40 60 60`, divided to `4 9 6`, or slid to
    `0 50 20`. Lowering one value at a time would take many rounds, as each must stay in its place.
    """
    numbers = list(shrinker.table.numbers)
    groups = [[field] for field, column in shrinker.table.columns.items() if len(column) > 1]
    for group in [numbers] * (len(numbers) > 1) + groups:
        for lower in (_to_ranks, _cap, _divide, _slide):
            if all(field in shrinker.table.columns for field in group):
                lower(shrinker, shrinker.table, group)


def rank_numbers(shrinker: CaseShrinker) -> None:
    """Only the boldest step of `lower_fields`: replace all the numbers by their ranks."""
    if numbers := list(shrinker.table.numbers):
        _to_ranks(shrinker, shrinker.table, numbers)


def _values(table: CaseColumns, fields: Sequence[Scalar]) -> set[int]:
    return set().union(*(table.columns[field] for field in fields))


def _mapped(table: CaseColumns, fields: Sequence[Scalar], change: dict[int, int]) -> Values:
    return table.with_columns({f: list(map(change.__getitem__, table.columns[f])) for f in fields})


def _to_ranks(shrinker: CaseShrinker, table: CaseColumns, fields: Sequence[Scalar]) -> None:
    values, least = sorted(_values(table, fields)), max(map(table.simplest, fields))
    negative = sum(value < 0 for value in values)
    gap = 0 not in values
    signed = {x: i - negative + (x > 0 and gap) for i, x in enumerate(values)}
    centred = {x: i - (len(values) - 1) // 2 for i, x in enumerate(values)}
    plain = {x: least + i for i, x in enumerate(values)}
    first_seen = dict.fromkeys(x for field in fields for x in table.columns[field])
    renamed = {x: least + i for i, x in enumerate(first_seen)}
    shrinker.tries(_mapped(table, fields, change) for change in (centred, renamed, plain, signed))


def _cap(shrinker: CaseShrinker, table: CaseColumns, fields: Sequence[Scalar]) -> None:
    values = _values(table, fields)

    def capped(cap: int) -> Values:
        return _mapped(table, fields, {x: max(-cap, min(x, cap)) for x in values})

    shrinker.lower(max(map(abs, values)), capped)


def _divide(shrinker: CaseShrinker, table: CaseColumns, fields: Sequence[Scalar]) -> None:
    values = _values(table, fields)
    top = max(map(abs, values))

    def scaled(new_top: int) -> Values:
        return _mapped(table, fields, {x: _toward_zero(x, abs(x) * new_top // top) for x in values})

    if top and (divisor := gcd(*values)) > 1 and shrinker.tries([scaled(top // divisor)]):
        return
    shrinker.lower(top, scaled)


def _slide(shrinker: CaseShrinker, table: CaseColumns, fields: Sequence[Scalar]) -> None:
    values = _values(table, fields)
    middle = sorted(values)[len(values) // 2]
    pivot = min(values, key=abs) if min(values) * max(values) > 0 else middle

    def slid(magnitude: int) -> Values:
        step = pivot - _toward_zero(pivot, magnitude)
        return _mapped(table, fields, {x: x - step for x in values})

    shrinker.lower(abs(pivot), slid)


def _unsettled(shrinker: CaseShrinker) -> list[Cell]:
    """The cells that do not yet hold their simplest value, as many as we have time for."""
    table = shrinker.table
    cells = (
        (field, index)
        for field, column in table.columns.items()
        for simplest in [table.simplest(field)]
        for index, value in enumerate(column)
        if value != simplest
    )
    return list(islice(cells, max(_FEW, shrinker.patience // _SEARCH)))


def _read(table: CaseColumns, cells: Sequence[Cell]) -> list[int] | None:
    """None if lowering a bound has cut one of the cells away."""
    if all(index < len(table.columns.get(field, ())) for field, index in cells):
        return [table.columns[field][index] for field, index in cells]
    return None


def lower_equal_values(shrinker: CaseShrinker) -> None:
    """Lower equal values together. If a fault needs a duplicate, neither can go down alone."""
    for cell in _unsettled(shrinker):
        table = shrinker.table
        for value in _read(table, [cell]) or ():
            equal = [other for other, x in table.cells.items() if x == value]
            alike = [other for other in equal if other[0] is cell[0]]
            for cells in (equal, alike):
                if len(cells) > 1 and cells[0] == cell and shrinker.table is table:
                    _lower_cells(shrinker, cells, value)


def lower_each_value(shrinker: CaseShrinker) -> None:
    """Search for the lowest value of each cell in turn, and try the other sign too."""
    for cell in _unsettled(shrinker):
        for value in _read(shrinker.table, [cell]) or ():
            _lower_cells(shrinker, [cell], value)


def _lower_cells(shrinker: CaseShrinker, cells: Sequence[Cell], value: int) -> None:
    def draft(table: CaseColumns, sign: int, magnitude: int) -> Values:
        return table.with_cells(dict.fromkeys(cells, sign * magnitude))

    table, sign = shrinker.table, -1 if value < 0 else 1
    shrinker.lower(abs(value), partial(draft, table, sign))
    if shrinker.table is table and table.span(cells[0][0])[0] < 0:
        shrinker.lower(abs(value) + (value < 0), partial(draft, table, -sign))


def drop_digits(shrinker: CaseShrinker) -> None:
    """Remove or clear one digit or bit of a number at a time.

    A fault that needs a 7 among the digits has no threshold for bisection to find, but 5172 can
    lose its digits one by one until 7 is left.
    """
    for cell in _unsettled(shrinker):
        while isinstance(cell[0], Number) and shrinker.tries(_fewer_digits(shrinker.table, cell)):
            pass


def _fewer_digits(table: CaseColumns, cell: Cell) -> Iterator[Values]:
    for value in _read(table, [cell]) or ():
        magnitude, lower = abs(value), set()
        for base, most in ((10, _DIGITS), (2, _BITS)):
            for unit in takewhile(magnitude.__ge__, (base**place for place in range(most))):
                above, below = magnitude // (unit * base), magnitude % unit
                lower |= {below, magnitude // unit, above * unit + below}
                lower |= {above * unit * base + below, magnitude - unit}
        for smaller in sorted(lower - {magnitude}):
            yield table.with_cells({cell: _toward_zero(value, smaller)})


def lower_pairs(shrinker: CaseShrinker) -> None:
    """Lower one of two values, and keep their difference, ratio, sum or product.

    If a fault needs b - a = 3, then `50 53` can only reach `0 3` with both moving together.
    """
    table, unsettled = shrinker.table, _unsettled(shrinker)
    cells = list(table.cells) if sum(map(len, table.columns.values())) <= _FEW else unsettled
    numbers = [cell for cell in cells if isinstance(cell[0], Number)]
    pairs = combinations(numbers, 2) if len(numbers) <= _FEW else pairwise(numbers)
    for pair in pairs:
        for cells_in_order in (pair, pair[::-1]):
            for partner in _PARTNERS:
                _lower_pair(shrinker, cells_in_order, partner)


def _lower_pair(shrinker: CaseShrinker, cells: tuple[Cell, Cell], partner: _Partner) -> None:
    table = shrinker.table
    x, y = _read(table, cells) or (0, 0)
    if x == table.simplest(cells[0][0]) or not x:
        return

    def draft(magnitude: int) -> Values | None:
        new_x = _toward_zero(x, magnitude)
        new_y = partner(x, y, new_x)
        if abs(new_x) + abs(new_y) > abs(x) + abs(y):
            return None
        return table.with_cells({cells[0]: new_x, cells[1]: new_y})

    shrinker.lower(abs(x), draft)
