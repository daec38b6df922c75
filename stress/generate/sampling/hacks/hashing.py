"""Keys that collide in the hash tables of GCC and Python, where an integer is its own hash.

Java's HashMap turns a crowded bucket into a balanced tree, so it has no such keys.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import cycle, islice, pairwise

from stress.generate.sampling import fills
from stress.generate.sampling.dice import Dice
from stress.generate.sampling.fills import Fill
from stress.generate.sampling.landmarks import BUCKET_COUNTS

PRIMES = (
    *(1031, 1109, 1193, 1289, 1381, 1493, 1613, 1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971),
    *(3209, 3469, 3739, 4027, 4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497),
    *(10273, 11113, 12011, 12983, 14033, 15173, 16411, 17749, 19183, 20753, 22447, 24281, 26267),
    *(28411, 30727, 33223, 35933, 38873, 42043, 45481, 49201, 53201, 57557, 62233, 67307, 72817),
    *(78779, 85229, 92203, 99733, 107897, 116731, 126271, 136607, 147793, 159871, 172933, 187091),
    *(202409, 218971, 236897, 256279, 277261, 299951, 324503, 351061, 379787, 410857, 444487),
    *(480881, 520241, 562841, 608903, 658753, 712697, 771049, 834181, 902483, 976369, 1056323),
    *(1142821, 1236397, 1337629, 1447153, 1565659, 1693859, 1832561, 1982627, 2144977, 2320627),
)
"""The bucket counts to which GCC's `reserve` rounds up."""

_FULL = 0.95  # of a table; the rest is for keys that the solver adds, which must not make it grow
_LINEAR_PROBES = 10

Probes = Callable[[int, int], Iterator[int]]
"""The slots at which a table looks for a key, given the key and a size that is a power of two."""


def _multiples(size: int, low: int, high: int, most: int) -> range:
    """Negative keys are hashed as unsigned, which puts them in another bucket."""
    return range(-(-max(low, 1) // size) * size, high + 1, size)[
        : max(0, min(most, int(_FULL * size)))
    ]


def one_bucket(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Enough other keys to make a table grow to some size, then multiples of that size.

    A larger size takes more keys before it grows again, but has fewer multiples in the range.
    """

    def layout(smaller: int, size: int) -> tuple[int, range]:
        keys = _multiples(size, low, high, count)
        return max(0, smaller + 1 - len(keys)), keys

    def steps(candidate: tuple[int, range]) -> int:
        others, keys = candidate
        walks = count - others - len(keys)
        return len(keys) * (walks + len(keys) // 4) if walks >= 0 else 0

    best = max((layout(*sizes) for sizes in pairwise(BUCKET_COUNTS)), key=steps)
    if not steps(best):
        return fills.multiples(dice, low, high, count)
    others, keys = best
    padding = list(islice((x for x in range(high, low - 1, -1) if x % keys.step), others))
    return padding + list(islice(cycle(keys), count - len(padding)))


def sums_in_one_bucket(dice: Dice, low: int, high: int, count: int) -> list[int]:
    """Equal items, whose prefix sums are multiples of the size at which the table works most."""
    steps = {
        size: min(size, count) ** 2 - smaller**2
        for smaller, size in pairwise(BUCKET_COUNTS)
        if low <= size <= high
    }
    return [max(steps, key=steps.__getitem__, default=high)] * count


def reserved(size: int = 0, per_item: int = 0) -> Fill:
    """Against a table that was given room at the start, and so never grows."""

    def fill(dice: Dice, low: int, high: int, count: int) -> list[int]:
        prime = PRIMES[min(bisect_left(PRIMES, size + per_item * count), len(PRIMES) - 1)]
        return list(islice(cycle(_multiples(prime, low, high, count) or [high]), count))

    return fill


def cpython_dict(key: int, size: int) -> Iterator[int]:
    slot = key % size
    while True:
        yield slot
        key >>= 5
        slot = (5 * slot + 1 + key) % size


def cpython_set(key: int, size: int) -> Iterator[int]:
    for slot in cpython_dict(key, size):
        yield from range(slot, min(slot + _LINEAR_PROBES, size))


def pypy_dict(key: int, size: int) -> Iterator[int]:
    """PyPy's sets are such tables too."""
    slot = key % size
    while True:
        yield slot
        slot = (5 * slot + 1 + key) % size
        key >>= 5


def probed(probes: Probes) -> Fill:
    """Keys that take the slots where one more key will be looked for, then that key over and over.

    The slots of a smaller table are the low bits of those of a larger one. So the keys are made
    for a table that is surely large enough, and it does not matter how the real one grows.
    """

    def fill(dice: Dice, low: int, high: int, count: int) -> list[int]:
        start = max(low, 0)
        if high - start < 2:
            return fills.anywhere(dice, low, high, count)
        size = 1 << min((high - start).bit_length() - 1, (8 * count).bit_length())
        # A table grows when it is three fifths full, and must not outgrow `size`.
        slots = islice(probes(start + size, size), min(count, size) // 2)
        keys = list(dict.fromkeys(start + (slot - start) % size for slot in slots))
        return keys + [start + size] * (count - len(keys))

    return fill
