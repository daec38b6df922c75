"""The sizes of a case, by which cases are compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from stress.inputs.check import rows_by_body
from stress.inputs.nodes import Array, Block, Letters, Number, Repeat, Scalar, Values, Words
from stress.inputs.tokens import read_number, simplicity


@dataclass(slots=True)
class Sizes:
    """`weight` is the sum of the magnitudes of all numbers; letters and words have none."""

    tokens: int
    lengths: list[int]
    magnitude: int = 0
    weight: int = 0
    rows: int = 0


def measure(root: Block, values: Values, counts: Mapping[int, int], dimensions: int) -> Sizes:
    sizes = Sizes(0, [0] * dimensions)
    _add_rows(root, (values,), counts, sizes)
    return sizes


def _add_rows(
    block: Block, rows: Sequence[Values], counts: Mapping[int, int], sizes: Sizes
) -> None:
    lengths = sizes.lengths
    for index, part in enumerate(block.parts):
        column: Sequence[Any] = [row[index] for row in rows]
        if isinstance(part, Array):
            part, column = part.item, _joined(column)
        if not column:
            continue
        if isinstance(part, Number):
            sizes.tokens += len(column)
            sizes.weight += sum(map(abs, column))
            if (dimension := counts.get(part.slot)) is not None:
                lengths[dimension] = max(lengths[dimension], max(column))
            else:
                largest = max(max(column), -min(column)) // 10**part.places
                sizes.magnitude = max(sizes.magnitude, largest)
            continue
        if isinstance(part, Words):
            sizes.tokens += len(column)
            continue
        if part.free:
            dimension = counts[part.free.slot]
            lengths[dimension] = max(lengths[dimension], max(map(len, column)))
        if isinstance(part, Letters):
            sizes.tokens += sum(map(len, column))
        else:
            sizes.tokens += len(column) * len((part.closing or "").split())
            for body, own in rows_by_body(part, _joined(column)):
                sizes.rows += len(own)
                _add_rows(body, own, counts, sizes)


def _joined(column: Sequence[Sequence[Any]]) -> Sequence[Any]:
    return column[0] if len(column) == 1 else list(chain.from_iterable(column))


def token_order(block: Block, values: Values) -> Iterator[int]:
    """For each token, its position among the values that it could have, simplest first."""
    for part, value in zip(block.parts, values, strict=True):
        if isinstance(part, Number):
            yield simplicity(value)
        elif isinstance(part, Array):
            yield from _positions(part.item, value)
        elif not isinstance(part, Repeat):
            yield from _positions(part, (value,))
        else:
            body = part.bodies[0]
            if part.either:
                for index, row in value:
                    yield from token_order(part.bodies[index], row)
            elif all(isinstance(field, Number) for field in body.parts):
                yield from map(simplicity, chain.from_iterable(value))
            else:
                for row in value:
                    yield from token_order(body, row)
            yield from [0] * len((part.closing or "").split())


def _positions(field: Scalar, column: Sequence[Any]) -> Iterator[int]:
    if isinstance(field, Number):
        return map(simplicity, column)
    if isinstance(field, Words):
        return map(field.words.index, column)
    return map(field.alphabet.index, "".join(column))


def measure_raw(text: bytes) -> Sizes:
    """The sizes of a text with no format: what looks like an integer is one, the rest letters."""
    numbers, letters = [], 0
    for token in _raw_tokens(text):
        if isinstance(token, int):
            numbers.append(abs(token))
        else:
            letters += len(token)
    count = len(numbers) + letters
    return Sizes(count, [count], max(numbers, default=0), sum(numbers))


def raw_order(text: bytes) -> Iterator[int]:
    for token in _raw_tokens(text):
        yield from (simplicity(token),) if isinstance(token, int) else map(ord, token)


def _raw_tokens(text: bytes) -> Iterator[int | str]:
    for word in text.decode(errors="replace").split():
        # Beyond what 64 bits hold, a run of digits is a string to nearly every solver.
        number = read_number(word, 0) if len(word) <= 20 else None
        yield word if number is None else number
