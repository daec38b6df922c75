"""Making edited values valid again: if n goes down, so do the numbers that n bounds."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from stress.edit.columns import by_body
from stress.inputs import Case, Format
from stress.inputs.tree import REFUSALS, Array, Block, Misfit, Number, Repeat, Rows, Scalar, Values
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.nodes import column_of


def fit(fmt: Format, values: Values) -> Case | None:
    """The nearest valid case that clamping, cutting and sorting can reach, if there is one."""
    if case := fmt.make(values):
        return case
    try:
        fitted = _Fitter(fmt).row(fmt.root, values)
    except REFUSALS:
        return None
    return None if fitted == values else fmt.make(fitted)


class _Fitter:
    def __init__(self, fmt: Format) -> None:
        self._format = fmt
        self._env: Env = [None] * fmt.slots
        self._items: dict[int, Sequence[Any]] = {}  # the columns of the arrays so far

    def row(self, block: Block, values: Values) -> Values:
        env, fitted = self._env, []
        for part, value in zip(block.parts, values, strict=True):
            if isinstance(part, Repeat):
                value = tuple(by_body(part, value[: self._most(part, len(value))], self._rows))
            elif isinstance(part, Array):
                value = self._array(part, value[: max(0, part.length.run(env))])
                part.item.enter_column(value, self._items)
            else:
                (value,) = self._column(part, [value], {})
            part.enter(value, env)
            fitted.append(value)
        return tuple(fitted)

    def _most(self, repeat: Repeat, length: int) -> int:
        if repeat.free:
            self._env[repeat.free.slot] = min(length, repeat.free.high.run(self._env))
        return max(0, int(repeat.length.run(self._env)))

    def _rows(self, block: Block, rows: Rows) -> Rows:
        if not block.flat or not rows:
            return [self.row(block, row) for row in rows]
        columns: dict[int, Sequence[Any]] = {}
        for index, part in enumerate(block.scalars):
            part.enter_column(self._column(part, column_of(rows, index), columns), columns)
        return list(zip(*(columns[part.slot] for part in block.parts), strict=True))

    def _array(self, array: Array, items: Sequence[Any]) -> tuple[Any, ...]:
        item = array.item
        if array.perm and isinstance(item, Number):
            order = sorted(range(len(items)), key=items.__getitem__)
            ranks = dict(zip(order, count(item.low.run(self._env))))
            return tuple(ranks[position] for position in range(len(items)))
        # After a rule such as `where a <= b`, an item is bounded by its partner in another array.
        needed = {index for n in item.numbers for index in self._format.bounds[n.slot].slots}
        partners = {index: self._items[index] for index in needed & self._items.keys()}
        if any(len(partner) != len(items) for partner in partners.values()):
            raise Misfit("paired arrays differ in length")
        items = self._column(item, items, partners)
        if array.distinct and isinstance(item, Number) and len(set(items)) < len(items):
            items = self._apart(item, items)
        return tuple(sorted(items) if array.sorted else items)

    def _apart(self, field: Number, items: Sequence[int]) -> list[int]:
        """Give each repeated item the free value that is nearest to zero."""
        (low,), (high,) = self._format.bounds[field.slot].over(self._env, {}, 1)
        start, taken, seen = min(max(0, low), high), set(items), set()
        near = (start + sign * step for step in range(4 * len(items)) for sign in (1, -1))
        free = (x for x in near if low <= x <= high and x not in taken)
        free = (x for x in free if field.parity in (None, x % 2))
        apart = []
        for item in items:
            apart.append(next(free, item) if item in seen else item)
            seen.add(item)
            taken.add(apart[-1])
        return apart

    def _column(
        self, field: Scalar, column: Sequence[Any], columns: dict[int, Sequence[Any]]
    ) -> Sequence[Any]:
        if not field.single:
            most = field.free.high if field.free else field.length
            lengths = most.over(self._env, columns, len(column))
            return [text[: max(0, n)] for text, n in zip(column, lengths, strict=True)]
        if not isinstance(field, Number):
            return column
        lows, highs = self._format.bounds[field.slot].over(self._env, columns, len(column))
        column = list(map(max, lows, map(min, column, highs)))
        if field.parity is None:
            return column
        return [
            x if x % 2 == field.parity else x + 1 if x == low or (x <= 0 and x < high) else x - 1
            for low, x, high in zip(lows, column, highs, strict=True)
        ]
