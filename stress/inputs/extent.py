"""How large a case is, worked out from the ranges of its counts alone."""

from dataclasses import dataclass

from stress.inputs.expressions import Expr
from stress.inputs.intervals import Ranges, interval
from stress.inputs.nodes import Array, Block, Letters, Number, Part, Words

LEAST, MOST = 0, 1


@dataclass(frozen=True)
class Extent:
    """`items` is the size as a person would name it: the longest array, the cells of a grid."""

    tokens: int
    items: int
    bytes: int
    empty_rows: int = 0  # those without a token
    nested_rows: int = 0  # those that hold an array or a repetition, and are made one by one


def extent(block: Block, ranges: Ranges, end: int) -> Extent:
    """Bounds on the size of a block: from below if `end` is LEAST, from above if it is MOST."""
    parts = [part_extent(part, ranges, end) for part in block.parts]
    return Extent(
        sum(part.tokens for part in parts),
        max((part.items for part in parts), default=0),
        sum(part.bytes for part in parts) + end * len(block.lines),
        sum(part.empty_rows for part in parts),
        sum(part.nested_rows for part in parts),
    )


def part_extent(part: Part, ranges: Ranges, end: int) -> Extent:
    def count(expr: Expr) -> int:
        return max(0, interval(expr, ranges)[end])

    choose = max if end == MOST else min
    if isinstance(part, Number):
        widest = max(len(str(value)) for value in ranges[part.slot]) if end == MOST else 1
        return Extent(1, 0, widest + 1 + (part.places + 1 if part.places else 0))
    if isinstance(part, Words):
        return Extent(1, 0, choose(len(word.encode()) for word in part.words) + 1)
    length = count(part.length)
    if isinstance(part, Letters):
        return Extent(length, length, length * len(choose(part.alphabet).encode()) + end)
    if isinstance(part, Array):
        rows, closing, nodes = [part_extent(part.item, ranges, end)], "", 0
    else:
        rows = [extent(body, ranges, end) for body in part.bodies]
        closing, nodes = part.closing or "", count(part.graph.nodes) if part.graph else 0
    nested = not isinstance(part, Array) and not all(body.flat for body in part.bodies)
    return Extent(
        length * choose(row.tokens for row in rows) + len(closing.split()),
        max(nodes, length * max(1, choose(row.items for row in rows))),
        length * max(1, choose(row.bytes for row in rows)) + len(closing) + bool(closing),
        length * choose(row.empty_rows + (not row.tokens) for row in rows),
        length * choose(row.nested_rows + nested for row in rows),
    )
