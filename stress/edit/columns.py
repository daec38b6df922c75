"""Editing values by column: all that one field takes, in the order of the input.

A letter or a word is held as its position in its alphabet, so every edit works on integers.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any

from stress.inputs import Format
from stress.inputs.tree import Array, Block, Number, Part, Repeat, Rows, Scalar, Values
from stress.inputs.tree.nodes import column_of, joined

Cell = tuple[Scalar, int]
"""A field, and a position in its column."""

Change = Callable[[Part, Sequence[Any]], Sequence[Any]]
"""The new column of a node, given its old one."""


class CaseColumns:
    """The values of a case that are neither counts, constants nor `fixed`, ready to be edited."""

    def __init__(self, fmt: Format, values: Values, fixed: Container[Part] = ()) -> None:
        self._format, self._values, self._fixed = fmt, values, fixed

    @cached_property
    def columns(self) -> dict[Scalar, list[int]]:
        return {
            field: list(field.encode(column))
            for field, column in self._format.root.columns([self._values])
            if not isinstance(field, Repeat) and field.slot not in self._format.counts
            if field not in self._fixed
            if len(set(self.span(field))) > 1 and (field.single or any(column))
        }

    @property
    def numbers(self) -> dict[Scalar, list[int]]:
        return {f: column for f, column in self.columns.items() if isinstance(f, Number)}

    @property
    def cells(self) -> dict[Cell, int]:
        return {(f, i): x for f, column in self.columns.items() for i, x in enumerate(column)}

    def span(self, field: Scalar) -> tuple[int, int]:
        """The least and the most that the field can ever be."""
        if isinstance(field, Number):
            return self._format.ranges[field.slot]
        return 0, len(field.alphabet) - 1

    def simplest(self, field: Scalar) -> int:
        low, high = self.span(field)
        return min(max(0, low), high)

    def with_columns(self, columns: Mapping[Scalar, Sequence[int]]) -> Values:
        def change(node: Part, old: Sequence[Any]) -> Sequence[Any]:
            if isinstance(node, Array | Repeat) or node not in columns:
                return old
            return node.decode(columns[node], old)

        return rewritten(self._format.root, [self._values], change)[0]

    def with_cells(self, cells: Mapping[Cell, int]) -> Values:
        columns = {field: list(self.columns[field]) for field in {field for field, _ in cells}}
        for (field, index), value in cells.items():
            columns[field][index] = value
        return self.with_columns(columns)


def rewritten(block: Block, rows: Rows, change: Change) -> Rows:
    """The rows, with `change` applied to the column of each node, from the outside inwards."""
    if not rows:
        return rows
    columns = (_rewritten(part, column_of(rows, i), change) for i, part in enumerate(block.parts))
    return list(zip(*columns, strict=True))


def _rewritten(part: Part, column: Sequence[Any], change: Change) -> Sequence[Any]:
    column = change(part, column)
    if isinstance(part, Array):
        inner = iter(change(part.item, joined(column)))
    elif isinstance(part, Repeat):
        inner = iter(by_body(part, joined(column), partial(rewritten, change=change)))
    else:
        return column
    return [tuple(islice(inner, len(value))) for value in column]


def by_body(repeat: Repeat, rows: Rows, change: Callable[[Block, Rows], Rows]) -> Rows:
    """Change the rows of each alternative together, and put them back in their order."""
    if not repeat.either:
        return change(repeat.bodies[0], rows)
    changed = [iter(change(body, own)) for body, own in repeat.by_body(rows)]
    return [(index, next(changed[index])) for index, _ in rows]
