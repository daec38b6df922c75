"""Numbers at which programs tend to change their behaviour."""

from bisect import bisect_left, bisect_right
from functools import lru_cache, partial
from itertools import accumulate
from math import factorial, isqrt
from operator import mul

from stress.inputs.tree.primes import is_prime

WORD_LIMITS = (2**31, 2**32, 2**53, 2**63, 2**64, 2**24, 2**15, 2**16, 2**7, 2**8)

BUCKET_COUNTS = (541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153)
"""Sizes that the hash tables of GCC's library grow through. Their multiples share a bucket."""

_LARGEST_PRIME = 10**24


def _landmarks() -> list[int]:
    marks = {0} | {base**power for base in (2, 10) for power in range(130) if base**power < 2**130}
    marks |= {isqrt(limit) for limit in WORD_LIMITS} | {10**9 + 7, 998_244_353}
    near = {mark + step for mark in marks for step in (-1, 0, 1)}
    return sorted(near | {-mark for mark in near})


def _hard_numbers() -> list[int]:
    numbers = {factorial(n) for n in range(3, 22)} | {720_720, 735_134_400, 963_761_198_400}
    numbers.update(accumulate(filter(is_prime, range(48)), mul))
    a, b = 1, 2
    while a < 2**64:
        numbers.add(a)
        a, b = b, a + b
    return sorted(numbers)


def _between(numbers: list[int], low: int, high: int) -> list[int]:
    return numbers[bisect_left(numbers, low) : bisect_right(numbers, high)]


landmarks = partial(_between, _landmarks())
"""Those in a range among powers of two and ten, roots of word limits and usual moduli, each ±1."""

hard_numbers = partial(_between, _hard_numbers())
"""Those in a range that have many divisors, or are slow for Euclid's algorithm."""


@lru_cache(maxsize=4096)
def prime_up_to(most: int) -> int:
    candidates = range(min(most, _LARGEST_PRIME), 2, -1)
    return next(filter(is_prime, candidates), 2)


@lru_cache(maxsize=1024)
def divisors(number: int) -> list[int]:
    """Those below 2,000, and their partners."""
    small = [d for d in range(1, min(isqrt(number), 2000) + 1) if number % d == 0] or [1]
    return small + [number // d for d in small]
