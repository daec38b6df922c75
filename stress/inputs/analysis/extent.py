"""Estimating how large a case is from the ranges of its counts, without making one."""

from collections.abc import Mapping
from typing import NamedTuple

from stress.inputs.analysis.narrow import isolate, position_range
from stress.inputs.tree import Array, Block, Part, Repeat
from stress.inputs.tree.expressions import Expr, apply
from stress.inputs.tree.intervals import Bounds, Interval, Ranges, interval
from stress.inputs.tree.rules import Addend, Total

LEAST, MOST = 0, 1


class Extent(NamedTuple):
    """`items` is the size as a person would name it: the longest array, the cells of a grid."""

    tokens: int
    items: int
    bytes: int
    empty_rows: int = 0  # those without a token
    nested_rows: int = 0  # those that hold an array or a repetition, and are made one by one


def extent(block: Block, ranges: Ranges, end: int) -> Extent:
    """Bounds on the size of a block: from below if `end` is LEAST, from above if it is MOST."""
    parts = [part_extent(part, ranges, end) for part in block.parts]
    tokens, items, size, empty, nested = zip(*parts, strict=True)
    line_feeds = end * len(block.lines)
    return Extent(sum(tokens), max(items), sum(size) + line_feeds, sum(empty), sum(nested))


def part_extent(part: Part, ranges: Ranges, end: int) -> Extent:
    def count(expr: Expr) -> int:
        return max(0, interval(expr, ranges)[end])

    choose = max if end == MOST else min
    length = count(part.length)
    if not isinstance(part, Array | Repeat):
        return Extent(length, 0 if part.single else length, part.width(length, ranges, end == MOST))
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


def ranges_at(
    root: Block, bounds: Mapping[int, Bounds], ranges: Ranges, wanted: Mapping[int, int]
) -> dict[int, Interval]:
    """The ranges when each number in `wanted` is as near to its wish as the earlier ones allow.

    The budget of a `sum` is divided evenly. This is an estimate of size, not a valid case.
    """
    result = dict(ranges)

    def visit(block: Block, shares: dict[int, int]) -> None:
        totals = [rule for rule in block.own_rules if isinstance(rule, Total)]
        for part in block.parts:
            for total in totals:
                if total.carrier == part.slot and total.high:
                    shares = shares | {total.slot: interval(total.high, result)[1]}
            is_array = isinstance(part, Array)
            if part.position:
                result[part.position.slot] = position_range(part.position, result)
            for number in part.numbers:
                least, most = ranges[number.slot]
                low, high = bounds[number.slot].widest(result)
                low = min(most, max(least, low))
                high = max(low, min(most, high))
                if number.slot in wanted:
                    own = _divided(shares, part.length, result) if is_array else shares
                    most = min([high, *_ceilings(block, number.slot, own, result)])
                    low = high = max(low, min(most, wanted[number.slot]))
                result[number.slot] = low, high
                if is_array:
                    result[part.slot] = low, high
            if isinstance(part, Repeat):
                for body in part.bodies:
                    visit(body, _divided(shares, part.length, result))

    visit(root, {})
    return result


def _divided(shares: dict[int, int], rows: Expr, ranges: Ranges) -> dict[int, int]:
    count = max(1, interval(rows, ranges)[1]) if shares else 1
    return {total: share // count for total, share in shares.items()}


def _ceilings(block: Block, index: int, shares: dict[int, int], ranges: Ranges) -> list[int]:
    """The upper bounds that its shares of the sums put on the number in slot `index`."""
    addends = [r for r in block.own_rules if isinstance(r, Addend) and r.slot in shares]
    tests = [apply("<=", addend.term, shares[addend.slot]) for addend in addends]
    bounds = [bound for test in tests for upper, bound in isolate(test, index, ranges) if upper]
    return [interval(bound, ranges)[1] for bound in bounds]
