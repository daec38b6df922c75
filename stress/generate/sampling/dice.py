"""Random numbers, faster than `random`'s own methods, and what one case has drawn so far."""

import random
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from math import floor, isqrt
from typing import TypeVar

T = TypeVar("T")

_EXACT = 1 << 44  # up to here, scaling a float reaches every value about equally often
_LONG, _DEALS = 5000, 3


class Dice:
    def __init__(self, source: random.Random | None = None) -> None:
        self.source = source or random.Random(0)
        self.chance = self.source.random
        self.cap: int | None = None  # how far uniform values may lie from the one nearest to zero
        self.target = 0  # a number that this case's values, sums and products try to equal
        self.drawn: list[int] = []  # some of this case's numbers

    def integer(self, low: int, high: int) -> int:
        span = high - low + 1
        return low + (floor(self.chance() * span) if span < _EXACT else self.source.randrange(span))

    def integers(self, low: int, high: int, count: int) -> list[int]:
        span, chance = high - low + 1, self.chance
        if span < _EXACT:
            scale = float(span)
            return [low + floor(chance() * scale) for _ in repeat(None, count)]
        bits, draw = span.bit_length() + 16, self.source.getrandbits
        return [low + draw(bits) % span for _ in repeat(None, count)]

    def one_of(self, options: Sequence[T]) -> T:
        return options[floor(self.chance() * len(options))]

    def shuffled(self, *columns: Sequence[int]) -> list[list[int]]:
        """Columns of one length, all in the same random order."""
        if len(columns[0]) >= _LONG:
            with suppress(OverflowError):
                return self._dealt([array("q", column) for column in columns])
        order = self._order(len(columns[0]))
        return [[column[index] for index in order] for column in columns]

    def _order(self, count: int) -> list[int]:
        order, chance = list(range(count)), self.chance
        for last in range(count - 1, 0, -1):
            other = floor(chance() * (last + 1))
            order[last], order[other] = order[other], order[last]
        return order

    def _dealt(self, decks: "list[array[int]]") -> list[list[int]]:
        """Deal into piles, cut each, and stack them in any order. Slices do this ten times faster
        than a loop exchanges items, and a few rounds leave no pattern that a solver could use."""
        side = isqrt(len(decks[0]))
        for _ in range(_DEALS):
            piles = self.integer(side // 2, side)
            cuts = self.integers(0, len(decks[0]) // piles, piles)
            plan = list(zip(self._order(piles), cuts, strict=True))
            for number, deck in enumerate(decks):
                decks[number] = stack = array("q")
                for start, cut in plan:
                    pile = deck[start::piles]
                    stack += pile[cut:] + pile[:cut]
        return [deck.tolist() for deck in decks]

    def scale(self, most: int) -> int:
        """From 0 to `most`, with each number of bits as likely as any other."""
        bits = self.integer(0, most.bit_length())
        return self.integer(1 << bits >> 1, min(most, (1 << bits) - 1))

    def window(self, low: int, high: int, cap: int | None = None) -> tuple[int, int]:
        """The part of a range that lies within this cap, or else within the case's."""
        cap = cap or self.cap
        if cap is None:
            return low, high
        simplest = low if low > 0 else high if high < 0 else 0
        return max(low, simplest - cap), min(high, simplest + cap)
