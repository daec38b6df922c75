"""Changing one field of a case at a time, in the ways that tend to change what it costs."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from stress.generate.sampling.landmarks import BUCKET_COUNTS, hard_numbers, landmarks, prime_up_to
from stress.inputs import Case, Format
from stress.inputs.nodes import Array, Letters, Number, Repeat, Scalar, blocks_in
from stress.shrink.columns import columns_of, refilled
from stress.shrink.fit import fit

Column = list[int]


@dataclass(frozen=True)
class _Range:
    """The values that a field can take, and a way to draw the telling ones."""

    source: Random
    low: int
    high: int
    constants: tuple[int, ...]

    def step(self) -> int:
        bits = self.source.randint(1, max(1, (self.high - self.low).bit_length()))
        return self.source.choice((-1, 1)) * (1 + self.source.getrandbits(bits) // 2)

    def near(self, value: int) -> int:
        return min(self.high, max(self.low, value + self.step()))

    def telling(self, column: Column) -> int:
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


def _zigzag(values: Column, span: _Range) -> Column:
    ordered = sorted(values)
    return [ordered[-1 - i // 2 if i % 2 else i // 2] for i in range(len(values))]


def _peak(values: Column, span: _Range) -> Column:
    ordered = sorted(values)
    return ordered[::2] + ordered[1::2][::-1]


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
    choices = [span.telling(values) for _ in range(span.source.choice((1, 1, 2, 3)))]
    return span.source.choices(choices, k=len(values))


def _shifted(values: Column, span: _Range) -> Column:
    step = span.step()
    return [min(span.high, max(span.low, value + step)) for value in values]


_Change = Callable[[Column, _Range], Column]
_ORDERS: tuple[_Change, ...] = (
    lambda values, span: sorted(values),
    lambda values, span: sorted(values, reverse=True),
    lambda values, span: values[::-1],
    lambda values, span: span.source.sample(values, len(values)),
    _zigzag,
    _peak,
)
_VALUES: tuple[_Change, ...] = (_few, _few, _few, _shifted, _shifted, _tiled, _ramp)


def mutated(fmt: Format, case: Case, source: Random, constants: tuple[int, ...]) -> Case | None:
    """A valid case of the same shape, or None if this try gave none."""
    columns = columns_of(fmt.root, [case.values])
    parts = [part for block in blocks_in(fmt.root) for part in block.parts]
    ends = [
        end for p in parts if isinstance(p, Repeat) and p.graph for end in p.bodies[0].parts[:2]
    ]
    fields = [field for field in columns if field.slot not in fmt.counts and field not in ends]
    if not fields:
        return None
    field = source.choice(fields)
    column, span = columns[field], _Range(source, *_bounds(fmt, field), constants)
    if len(column) == 1:
        changes: tuple[_Change, ...] = (_few, _shifted, _shifted)
    elif any(isinstance(p, Array) and p.item is field and p.distinct for p in parts):
        changes = (*_ORDERS, _ramp)
    else:
        changes = (*_ORDERS, *_VALUES)
    length = max(1, len(column) >> source.choice((0, 0, 0, 1, 1, 2, 3, 30)))
    start = source.choice((0, len(column) - length, source.randint(0, len(column) - length)))
    window = slice(start, start + length)
    column[window] = source.choice(changes)(column[window], span)
    return fit(fmt, refilled(fmt.root, [case.values], {field: column})[0])


def _bounds(fmt: Format, field: Scalar) -> tuple[int, int]:
    if isinstance(field, Number):
        return fmt.ranges[field.slot]
    return 0, len(field.alphabet if isinstance(field, Letters) else field.words) - 1
