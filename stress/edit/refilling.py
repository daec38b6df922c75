"""Changing one field of a case at a time, in the ways that tend to change what it costs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from stress.edit.columns import CaseColumns
from stress.edit.fit import fit
from stress.edit.rewiring import rewired
from stress.generate.sampling import fills
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.landmarks import BUCKET_COUNTS, hard_numbers, landmarks, prime_up_to
from stress.inputs import Case, Format
from stress.inputs.tree import Array, Repeat

Column = list[int]


@dataclass(frozen=True)
class _Range:
    """The values that a field can take, and a way to draw those that tend to matter."""

    source: Random
    low: int
    high: int
    constants: tuple[int, ...]

    def step(self) -> int:
        bits = self.source.randint(1, max(1, (self.high - self.low).bit_length()))
        return self.source.choice((-1, 1)) * (1 + self.source.getrandbits(bits) // 2)

    def near(self, value: int) -> int:
        return min(self.high, max(self.low, value + self.step()))

    def notable(self, column: Column) -> int:
        source, low, high = self.source, self.low, self.high
        choices = (
            [low, high],
            [source.choice(column)],
            [self.near(source.choice(column))],
            [source.randint(low, high)],
            [prime_up_to(source.choice((high, source.choice(column))))],
            landmarks(low, high)[-12:],
            hard_numbers(low, high)[-6:],
            self.constants,
        )
        return min(high, max(low, source.choice(source.choice(choices) or [high])))


def _tiled(values: Column, span: _Range) -> Column:
    unit = values[: 1 + span.source.getrandbits(span.source.randint(1, len(values).bit_length()))]
    return (unit * (len(values) // len(unit) + 1))[: len(values)]


def _ramp(values: Column, span: _Range) -> Column:
    """Multiples of one stride also meet in one bucket of a hash table."""
    source, room = span.source, span.high - span.low + 1
    strides = ([1], [1 << source.randrange(room.bit_length())], BUCKET_COUNTS, span.constants)
    stride = source.choice(source.choice(strides) or [1])
    steps = max(1, room // stride)
    return [span.low + i % steps * stride for i in range(len(values))]


def _few(values: Column, span: _Range) -> Column:
    choices = [span.notable(values) for _ in range(span.source.choice((1, 1, 2, 3)))]
    return span.source.choices(choices, k=len(values))


def _shifted(values: Column, span: _Range) -> Column:
    step = span.step()
    return [min(span.high, max(span.low, value + step)) for value in values]


_ORDERS: tuple[fills.Order, ...] = (
    *(fills.rising, fills.falling, fills.zigzag, fills.peaked),
    lambda dice, values: values[::-1],
    lambda dice, values: dice.source.sample(values, len(values)),
)
_VALUES = (_few, _few, _few, _shifted, _shifted, _tiled, _ramp)


def refilled(fmt: Format, case: Case, source: Random, constants: tuple[int, ...]) -> Case | None:
    """The case with one stretch of one field reordered or refilled; None if that is not valid."""
    table, parts = CaseColumns(fmt, case.values), fmt.root.all_parts
    edges = [part.bodies[0] for part in parts if isinstance(part, Repeat) and part.graph]
    fields = [field for field in table.columns if not any(field in e.parts[:2] for e in edges)]
    if not fields or (edges and source.random() < 0.4):
        return rewired(fmt, case, source)
    field = source.choice(fields)
    column, span = table.columns[field], _Range(source, *table.span(field), constants)
    distinct = any(isinstance(p, Array) and p.item is field and p.distinct for p in parts)
    refills = (_few, _shifted, _shifted) if len(column) == 1 else (_ramp,) if distinct else _VALUES
    changes: list[Callable[[Column], Column]] = [partial(refill, span=span) for refill in refills]
    if len(column) > 1:
        changes += [partial(order, Dice(source)) for order in _ORDERS]
    length = max(1, len(column) >> source.choice((0, 0, 0, 1, 1, 2, 3, 30)))
    start = source.choice((0, len(column) - length, source.randint(0, len(column) - length)))
    window = slice(start, start + length)
    column[window] = source.choice(changes)(column[window])
    return fit(fmt, table.with_columns({field: column}))
