"""The sizes of a case, by which cases are compared."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from stress.inputs.tree import Array, Block, Number, Repeat, Values
from stress.inputs.tree.numerals import read_number, simplicity

_PLAIN_INTEGERS = re.compile(rb"(?:-?+[0-9]{1,19}+\s++)*+")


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
    lengths = sizes.lengths
    for node, column in root.columns((values,)):
        if node.free:
            dimension = counts[node.free.slot]
            lengths[dimension] = max(lengths[dimension], max(map(len, column)))
        if isinstance(node, Repeat):
            sizes.tokens += len(column) * len((node.closing or "").split())
            sizes.rows += sum(map(len, column))
        else:
            sizes.tokens += len(column) if node.single else sum(map(len, column))
        if isinstance(node, Number):
            sizes.weight += sum(map(abs, column))
            if node.slot in counts:
                lengths[counts[node.slot]] = max(lengths[counts[node.slot]], max(column))
            else:
                largest = max(max(column), -min(column)) // 10**node.places
                sizes.magnitude = max(sizes.magnitude, largest)
    return sizes


def token_order(block: Block, values: Values) -> Iterator[int]:
    """For each token, its position among the values that it could have, simplest first."""
    for part, value in zip(block.parts, values, strict=True):
        if not isinstance(part, Repeat):
            codes = part.item.encode(value if isinstance(part, Array) else (value,))
            yield from map(simplicity, codes) if isinstance(part.item, Number) else codes
            continue
        if not part.either and all(isinstance(field, Number) for field in part.bodies[0].parts):
            yield from map(simplicity, chain.from_iterable(value))
        else:
            for index, row in value if part.either else ((0, row) for row in value):
                yield from token_order(part.bodies[index], row)
        yield from [0] * len((part.closing or "").split())


def measure_raw(text: bytes) -> Sizes:
    """The sizes of a text with no format: what looks like an integer is one, the rest letters."""
    numbers, letters = list[int](), 0
    if _PLAIN_INTEGERS.fullmatch(text):  # the usual case, and ten times as quick
        numbers = list(map(int, text.replace(b"-", b"").split()))
    for token in () if numbers else _raw_tokens(text):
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
