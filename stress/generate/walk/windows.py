"""Dividing a `sum` or `count` rule among the rows that add to it.

The two slots after a running total hold its window: the least and the most that it may be when
the current row ends. A window leaves room for the rows to come, and excludes no valid case unless
the chooser asks for less than the whole slack.
"""

from collections.abc import Generator, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import lru_cache

from stress.generate.walk.chooser import Chooser
from stress.inputs import Format
from stress.inputs.analysis.facts import share_of
from stress.inputs.analysis.narrow import isolate
from stress.inputs.tree import Array, Block, Number, Part, Repeat
from stress.inputs.tree.expressions import HUGE, Env, Expr, apply, slot
from stress.inputs.tree.intervals import Bounds, Interval
from stress.inputs.tree.rules import Addend, Total


def open_window(total: Total, env: Env) -> None:
    env[total.slot + 1] = total.low.run(env) if total.low else -HUGE
    env[total.slot + 2] = total.high.run(env) if total.high else HUGE


def window_bounds(fmt: Format, number: Number, block: Block) -> Bounds:
    """The number's bounds, narrowed to keep each total that it completes inside its window."""
    low, high = fmt.bounds[number.slot].low, fmt.bounds[number.slot].high
    for rule in block.own_rules:
        if not isinstance(rule, Addend) or max(rule.term.slots, default=-1) != number.slot:
            continue
        if rule.arrays and number not in max(rule.arrays, key=lambda a: a.slot).numbers:
            continue  # it is not the last choice in each term, or there may be no term at all
        floor, ceiling = (apply("-", slot(rule.slot + i), slot(rule.slot)) for i in (1, 2))
        for test in (Expr("<=", (floor, rule.term)), Expr("<=", (rule.term, ceiling))):
            for upper, bound in isolate(test, number.slot, fmt.ranges):
                if upper:
                    high = apply("min", high, bound)
                else:
                    low = apply("max", low, bound)
    return Bounds(low, high)


class SumDivider:
    """Moves the windows of the totals that the rows or items of one part add to."""

    def __init__(self, fmt: Format, part: Array | Repeat, block: Block, addends: Sequence[Addend]):
        self._format, self._part, self._block = fmt, part, block
        self._addends = {addend.slot: addend for addend in addends}
        if isinstance(part, Array):
            inner: list[Part] = [part.item]
        else:
            inner = [node for body in part.bodies for node in body.all_nodes]
        self._numbers = sorted({number.slot for node in inner for number in node.numbers})
        used = [addend.term.slots for addend in addends] + [node.length.slots for node in inner]
        used += [fmt.bounds[index].slots for index in self._numbers]
        singles = {n.slot for block in fmt.root.all_blocks for n in block.numbers}
        self._outer = sorted(set().union(*used) & singles - {*self._numbers})
        self._shares = lru_cache(maxsize=256)(self._find_shares)

    def rows(self, env: Env, chooser: Chooser, count: int) -> AbstractContextManager[Iterable[int]]:
        """Each row's index, with the windows set for it. Afterwards they are as before."""
        if self._addends:
            return closing(self._rows(env, chooser, count))
        return nullcontext(range(count))

    def _rows(self, env: Env, chooser: Chooser, count: int) -> Generator[int, None, None]:
        outer = tuple([env[i] for i in self._outer])
        totals = [(t, *share, env[t + 1], env[t + 2]) for t, share in self._shares(outer)]
        try:
            for row in range(count):
                left = count - row
                for t, least, most, floor, ceiling in totals:
                    slack, spare = ceiling - env[t] - least * left, env[t] + most * left - floor
                    if slack < 0 or spare < 0:
                        raise self._addends[t].broken()
                    if ceiling != HUGE:
                        env[t + 2] = env[t] + least + chooser.portion(slack, left)
                    if floor != -HUGE:
                        env[t + 1] = min(env[t + 2], env[t] + most - chooser.portion(spare, left))
                yield row
        finally:
            for t, _, _, floor, ceiling in totals:
                env[t + 1], env[t + 2] = floor, ceiling

    def check(self, env: Env) -> None:
        """Refuses rows that were drawn all at once, if they took a total out of its window."""
        for t in self._addends:
            if not env[t + 1] <= env[t] <= env[t + 2]:
                raise self._addends[t].broken()

    def _find_shares(self, outer: tuple[int, ...]) -> list[tuple[int, Interval]]:
        """What one row can add to each total, now that the numbers outside the rows are known."""
        ranges = self._format.ranges | {i: (x, x) for i, x in zip(self._outer, outer, strict=True)}
        for index in self._numbers:
            least, most = ranges[index]
            low, high = self._format.bounds[index].widest(ranges)
            ranges[index] = max(least, low), max(least, low, min(most, high))
        return [(t, share_of(self._part, t, self._block, ranges)) for t in self._addends]
