"""Making edited values valid again: if n goes down, so do the numbers that n bounds."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from stress.edit.columns import by_body
from stress.generate.repair import remedies_of
from stress.generate.repair.allowed import allowed_by
from stress.generate.repair.draft import array_draft, mended_string
from stress.inputs import Case, Format
from stress.inputs.tree import (
    REFUSALS,
    Array,
    Block,
    Letters,
    Misfit,
    Number,
    Repeat,
    Rows,
    Scalar,
    Values,
)
from stress.inputs.tree.expressions import Columns, Env
from stress.inputs.tree.nodes import column_of
from stress.inputs.tree.rules import enter_row


def fit(fmt: Format, values: Values) -> Case | None:
    """The nearest valid case that clamping, cutting, sorting and repairs can reach, if any."""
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
        self._limits, self._repairs = remedies_of(fmt)

    def row(self, block: Block, values: Values) -> Values:
        env, fitted = self._env, []
        for part, value in zip(block.parts, values, strict=True):
            if isinstance(part, Repeat):
                value = tuple(self._repeat(part, value[: self._most(part, len(value))]))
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

    def _repeat(self, repeat: Repeat, rows: Rows) -> Rows:
        env, bodies = self._env, repeat.bodies
        mended = any(part.slot in self._repairs for body in bodies for part in body.parts)
        if not mended and (not repeat.position or (bodies[0].flat and not repeat.either)):
            given = repeat.position_column(env, len(rows))
            return by_body(repeat, rows, partial(self._rows, given))
        fitted: list[Values] = []
        env[repeat.slot] = fitted  # a row of a matrix mirrors those before it
        for index, row in enumerate(rows):
            repeat.enter_position(env, index)
            if repeat.either:
                fitted.append((row[0], self.row(bodies[row[0]], row[1])))
            else:
                fitted.append(self.row(bodies[0], row))
        return fitted

    def _rows(self, given: Columns, block: Block, rows: Rows) -> Rows:
        if not block.flat or not rows:
            return [self.row(block, row) for row in rows]
        columns = dict(given)
        for index, part in enumerate(block.scalars):
            part.enter_column(self._column(part, column_of(rows, index), columns), columns)
        return list(zip(*(columns[part.slot] for part in block.parts), strict=True))

    def _array(self, array: Array, items: Sequence[Any]) -> tuple[Any, ...]:
        item, env = array.item, self._env
        # After a rule such as `where a <= b`, an item is bounded by its partner in another array.
        needed = {index for n in item.numbers for index in self._format.bounds[n.slot].slots}
        partners = {index: self._items[index] for index in needed & self._items.keys()}
        if any(len(partner) != len(items) for partner in partners.values()):
            raise Misfit("paired arrays differ in length")
        given = partners | array.position_column(env, len(items))
        if array.perm and isinstance(item, Number):
            order = sorted(range(len(items)), key=items.__getitem__)
            ranks = dict(zip(order, count(item.low.run(env))))
            items = [ranks[position] for position in range(len(items))]
        else:
            items = self._column(item, items, given)
        repeats = array.distinct and len(set(items)) < len(items)
        if repeats and isinstance(item, Number) and not given:
            items = self._apart(item, items)
        if repairs := self._repairs.get(array.slot):
            items, bounds = sorted(items) if array.sorted else items, self._format.bounds
            draft = array_draft(array, items, bounds.get(item.slot), env, given, _last)
            for repair in repairs:
                repair.mend(draft, env)
            items = draft.items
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
        if limits := self._limits.get(field.slot):
            each = allowed_by(limits, self._env, alone=False)
            return each.column(field, apart, *each.span(field, low, high), distinct=True)
        return apart

    def _column(
        self, field: Scalar, column: Sequence[Any], columns: dict[int, Sequence[Any]]
    ) -> Sequence[Any]:
        if not field.single:
            most = field.free.high if field.free else field.length
            lengths = most.over(self._env, columns, len(column))
            column = [text[: max(0, n)] for text, n in zip(column, lengths, strict=True)]
            if isinstance(field, Letters) and field.slot in self._repairs:
                column = list(self._mended(field, column, columns))
        limits = self._limits.get(field.slot)
        each = allowed_by(limits, self._env, alone=False) if limits else None
        if not isinstance(field, Number):
            texts = each.only[0].ordered if each and each.only else None
            return [_nearest_text(text, texts) for text in column] if texts else column
        lows, highs = self._format.bounds[field.slot].over(self._env, columns, len(column))
        column = list(map(max, lows, map(min, column, highs)))
        if each:
            return list(map(partial(each.nearest, field), column, lows, highs))
        if field.parity is None:
            return column
        return [
            x if x % 2 == field.parity else x + 1 if x == low or (x <= 0 and x < high) else x - 1
            for low, x, high in zip(lows, column, highs, strict=True)
        ]

    def _mended(self, field: Letters, texts: Sequence[str], columns: Columns) -> Iterator[str]:
        even = field.free is not None and field.free.parity == 0
        for row, text in enumerate(texts):
            enter_row(self._env, columns, row)
            text = text[:-1] if even and len(text) % 2 else text
            yield mended_string(field, self._repairs[field.slot], text, self._env, _last)


def _last(options: int) -> int:
    """A repair changes the last item that will do, which leaves the first ones their simplicity."""
    return options - 1


def _nearest_text(text: str, ordered: list[str]) -> str:
    return ordered[max(0, bisect_right(ordered, text) - 1)]
