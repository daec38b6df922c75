"""Drawing many simple rows a column at a time."""

from collections.abc import Sequence
from itertools import compress
from math import prod
from operator import and_
from typing import Any

from stress.generate.walk.chooser import BulkChooser
from stress.generate.walk.scalars import ColumnDrawer, range_of
from stress.inputs import Format
from stress.inputs.tree import Block, Misfit, Number, Scalar
from stress.inputs.tree.expressions import Columns, Env
from stress.inputs.tree.rules import Rule, Unique, Where

_ROUNDS = 400


class TableDrawer:
    """Draws some fields of a block for many rows, under the rules that judge each row alone."""

    def __init__(self, fmt: Format, block: Block, fields: Sequence[Scalar], rules: Sequence[Rule]):
        self._bounds, self._fields = fmt.bounds, fields
        self._drawers = [ColumnDrawer(fmt, field, block) for field in fields]
        self._tests = [rule for rule in rules if isinstance(rule, Where)]
        self._uniques = [rule for rule in rules if isinstance(rule, Unique)]

    def draw(self, env: Env, chooser: BulkChooser, count: int, given: Columns) -> list[list[Any]]:
        """A column for each field. Rows that a rule refuses are drawn again."""
        keys = self._crowded_keys(env, chooser, count, given) if self._uniques else {}
        columns = self._columns(env, chooser, count, {**given, **keys})
        drawn = [list(columns[field.slot]) for field in self._fields]
        if not self._tests and not self._uniques:
            return drawn
        seen = {rule: set(env[rule.slot]) for rule in self._uniques}
        pending: Sequence[int] = range(count)
        refused = chooser.refused
        try:
            for attempt in range(1, _ROUNDS):
                kept, culprit = self._accepted(env, columns, len(pending), seen)
                pending = [row for row, keep in zip(pending, kept, strict=True) if not keep]
                if not pending:
                    return drawn
                if not self._fields or not chooser.retries(len(pending)):
                    break
                chooser.refused = refused + attempt
                own = {index: [column[row] for row in pending] for index, column in given.items()}
                columns = self._columns(env, chooser, len(pending), own)
                for field, column in zip(self._fields, drawn, strict=True):
                    for row, value in zip(pending, columns[field.slot], strict=True):
                        column[row] = value
        finally:
            chooser.refused = refused
        raise Misfit(f"`{culprit}` does not hold")

    def _crowded_keys(self, env: Env, chooser: BulkChooser, count: int, given: Columns) -> Columns:
        """Draws the keys of a `distinct` rule without replacement, if half of all are needed."""
        slots = {key.value for key in self._uniques[0].keys}
        varying = {*given, *(field.slot for field in self._fields)}
        spans = {
            field: range_of(field, self._bounds[field.slot], env)
            for field in self._fields
            if field.slot in slots and isinstance(field, Number) and field.parity is None
            if varying.isdisjoint(self._bounds[field.slot].slots)
        }
        room = prod(high - low + 1 for low, high in spans.values())
        if not spans or len(spans) < len(slots) or not count <= room <= 2 * count:
            return {}
        codes, columns = chooser.distinct(next(iter(spans)), 0, room - 1, count), {}
        for field, (low, high) in spans.items():
            size = high - low + 1
            room //= size
            columns[field.slot] = [low + code // room % size for code in codes]
        return columns

    def _accepted(
        self, env: Env, columns: Columns, count: int, seen: dict[Unique, set[Any]]
    ) -> tuple[list[bool], str]:
        """Which rows pass every rule, and the last rule that refused one."""
        kept, culprit = [True] * count, ""
        filters: list[Where | Unique] = [*self._tests, *self._uniques]
        for rule in filters:  # conditions first, so that only a row that meets them takes a key
            before = sum(kept)
            if isinstance(rule, Where):
                kept = list(map(and_, kept, map(bool, rule.test.over(env, columns, count))))
            else:
                keys, taken = rule.keys_over(env, columns, count), seen[rule]
                for row, key in compress(enumerate(keys), kept.copy()):
                    kept[row] = key not in taken
                    taken.add(key)
            culprit = rule.span.text if sum(kept) < before else culprit
        return kept, culprit

    def _columns(self, env: Env, chooser: BulkChooser, count: int, given: Columns) -> Columns:
        columns = dict(given)
        for drawer in self._drawers:
            if drawer.field.slot not in given:
                drawer.field.enter_column(drawer.draw(env, chooser, count, columns), columns)
        return columns
