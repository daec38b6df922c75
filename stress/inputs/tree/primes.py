"""Telling primes from other numbers."""

from functools import lru_cache
from math import gcd, prod

_SMALL = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61)
_PRODUCT = prod(_SMALL)


def is_prime(number: int) -> bool:
    if number <= _SMALL[-1]:
        return number in _SMALL
    return gcd(number, _PRODUCT) == 1 and _has_no_witness(number)


@lru_cache(maxsize=8192)
def _has_no_witness(number: int) -> bool:
    """Miller and Rabin's test. With these witnesses it is exact up to 3·10^24."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in (2, 7, 61) if number < 2**32 else _SMALL[:13]:
        power = pow(witness, number >> twos, number)
        if power != 1 and all(pow(power, 1 << i, number) != number - 1 for i in range(twos)):
            return False
    return True
