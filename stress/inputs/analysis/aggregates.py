"""What a fact about `sum(a)`, `min(a)` or `max(a)` says of the array's length and its items."""

from collections.abc import Iterator

from stress.inputs.tree import Array, Number
from stress.inputs.tree.expressions import Expr, apply, constant, slot
from stress.inputs.tree.intervals import Ranges
from stress.inputs.tree.sequences import AGGREGATES


def aggregates_in(test: Expr, array: Array) -> list[Expr]:
    own = (e for e in test.terms() if e.op in AGGREGATES and e.args[0] == slot(array.slot))
    return list(dict.fromkeys(own))


def consequences(
    aggregate: Expr, upper: bool, bound: Expr, array: Array, ranges: Ranges
) -> Iterator[Expr]:
    """What must hold if the aggregate is at most `bound`, or at least if that is not `upper`."""
    item, length = array.item, array.length
    assert isinstance(item, Number)
    low, high = map(constant, ranges[item.slot]) if array.position else (item.low, item.high)
    if aggregate.op == "sum of":
        steps = apply("/", apply("*", length, apply("-", length, 1)), 2)
        apart = apply("*", steps, item.step) if array.distinct else constant(0)
        if upper:
            yield apply("<=", apply("+", apply("*", length, low), apart), bound)
        else:
            yield apply("<=", bound, apply("-", apply("*", length, high), apart))
    elif aggregate.op in ("min of", "max of"):
        yield apply("<=", 1, length)
        on_every_item = upper == (aggregate.op == "max of")
        if on_every_item:
            yield Expr("<=", (slot(item.slot), bound) if upper else (bound, slot(item.slot)))
        apart = apply("-", length, 1) if array.distinct and on_every_item else constant(0)
        if upper:
            yield apply("<=", apply("+", low, apart), bound)
        else:
            yield apply("<=", bound, apply("-", high, apart))
