"""Drawing an array: all at once where the chooser can, else item by item."""

from collections.abc import Sequence
from typing import Any

from stress.generate.walk.chooser import BulkChooser, Chooser, retried
from stress.generate.walk.scalars import length_of, no_value, range_of, scalar_step
from stress.generate.walk.tables import TableDrawer
from stress.generate.walk.windows import SumDivider, window_bounds
from stress.inputs import Format
from stress.inputs.tree import REFUSALS, Array, Block, Misfit, Number
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.rules import (
    Addend,
    Rule,
    check_rules,
    item_columns,
    restore_tallies,
    save_tallies,
    tallies_of,
)

_ITEM_TRIES = 30


class ArrayStep:
    """`rules` are those about each item. They have been applied when the step returns."""

    def __init__(self, fmt: Format, array: Array, block: Block, rules: Sequence[Rule]) -> None:
        self._array, self._rules, self._bounds = array, rules, fmt.bounds
        item, named = array.item, {other for rule in rules for other in rule.arrays}
        needed = {index for number in item.numbers for index in fmt.bounds[number.slot].slots}
        self._partners = [  # arrays whose item at the same position matters
            part
            for part in fmt.root.all_parts
            if isinstance(part, Array) and part is not array
            if part in named or any(number.slot in needed for number in part.numbers)
        ]
        self._tallies = tallies_of(rules)
        self._divider = SumDivider(fmt, array, block, [r for r in rules if isinstance(r, Addend)])
        self._table = TableDrawer(fmt, block, [item], rules)
        self._scalar = scalar_step(fmt, item, block)
        self._windowed = {number: window_bounds(fmt, number, block) for number in item.numbers}

    def __call__(self, env: Env, chooser: Chooser) -> tuple[Any, ...]:
        array = self._array
        count = length_of(array, env)
        if not count:
            items: Sequence[Any] = ()
        elif not isinstance(chooser, BulkChooser):
            items = self._one_by_one(env, chooser, count, array.sorted)
        elif isinstance(array.item, Number) and not self._rules and not self._partners:
            items = self._numbers(array.item, env, chooser, count)
        else:
            items = self._at_once(env, chooser, count)
        result = env[array.slot] = tuple(items)
        return result

    def _numbers(self, item: Number, env: Env, chooser: BulkChooser, count: int) -> list[int]:
        array = self._array
        low, high = range_of(item, self._bounds[item.slot], env)
        if not array.distinct:
            items = chooser.column(item, low, high, count)
        elif (high - low) // item.step + 1 < count:
            raise no_value(item)
        else:
            items = chooser.distinct(item, low, high, count)
        if array.sorted:
            items.sort()
        return items

    def _at_once(self, env: Env, chooser: BulkChooser, count: int) -> Sequence[Any]:
        array, saved = self._array, save_tallies(env, self._tallies)
        try:
            if array.distinct and isinstance(array.item, Number):
                items: list[Any] = self._numbers(array.item, env, chooser, count)
            else:
                (items,) = self._table.draw(env, chooser, count, item_columns(self._partners, env))
            return self._settled(env, items)
        except REFUSALS:
            restore_tallies(env, saved)
        # In order, each item would push the next one up, and all would end at the top.
        items = self._one_by_one(env, chooser, count, ordered=False)
        if not array.sorted:
            return items
        restore_tallies(env, saved)
        return self._settled(env, items)

    def _settled(self, env: Env, items: list[Any]) -> tuple[Any, ...]:
        settled = tuple(sorted(items) if self._array.sorted else items)
        self._array.check(settled, env)
        check_rules(self._rules, env)
        self._divider.check(env)
        return settled

    def _one_by_one(self, env: Env, chooser: Chooser, count: int, ordered: bool) -> list[Any]:
        array, item = self._array, self._array.item
        items: list[Any] = []
        used: set[Any] = set()

        def draw(env: Env, chooser: Chooser) -> Any:
            if isinstance(item, Number) and ordered:
                value = env[item.slot] = self._next_in_order(item, env, chooser, items, count)
            elif isinstance(item, Number) and array.distinct:
                low, high = range_of(item, self._windowed[item], env)
                value = env[item.slot] = chooser.unused(item, low, high, used)
            else:
                value = self._scalar(env, chooser)
                if value in used or (ordered and items and value < items[-1]):
                    raise Misfit(f"`{array.span.text}` does not hold")
            for rule in self._rules:
                rule.apply(env, {}, 1)
            return value

        refusable = self._rules or (not isinstance(item, Number) and (ordered or array.distinct))
        step = retried(draw, self._tallies, _ITEM_TRIES) if refusable else draw
        given = item_columns(self._partners, env)
        with self._divider.rows(env, chooser, count) as rows:
            for row in rows:
                for index, column in given.items():
                    env[index] = column[row]
                items.append(step(env, chooser))
                if array.distinct:
                    used.add(items[-1])
        return items

    def _next_in_order(
        self, item: Number, env: Env, chooser: Chooser, items: list[int], count: int
    ) -> int:
        """A number that follows `items`, and leaves room for the rest of the `count`."""
        low, high = range_of(item, self._windowed[item], env)
        top, gap = range_of(item, self._bounds[item.slot], env)[1], self._array.distinct * item.step
        low = max(low, items[-1] + gap) if items else low
        high = min(high, top - gap * (count - len(items) - 1))
        if low > high:
            raise no_value(item)
        return chooser.number(item, low, high)
