"""Which cases also run in a fresh process, to catch a host that hides a fault."""

import random
from collections.abc import Sequence

from stress.inputs import Case

_SHARE = 0.05  # of a worker's time
_ADVANCE = 0.5  # seconds more for the largest cases, most of which come early
_GROWTH = 4  # a case is the new largest when it is this many times the old


class Auditor:
    """Each worker has one."""

    def __init__(self) -> None:
        self._credit = 0.0  # seconds
        self._length = 0
        self._magnitude = 0
        self._random = random.Random(0)

    @property
    def has_time(self) -> bool:
        return self._credit > 0

    def choose(self, cases: Sequence[Case], magnitude: int, cost: float) -> set[int]:
        """The largest cases so far and a random one, if there is time for each to take `cost`."""
        positions, chosen = range(len(cases)), set[int]()
        if cost > self._credit + _ADVANCE:
            return chosen
        lengths = [len(case.text) for case in cases]
        if max(lengths) > _GROWTH * self._length:
            self._length = max(lengths)
            chosen.add(lengths.index(self._length))
        if magnitude > _GROWTH * self._magnitude:
            self._magnitude = magnitude
            chosen.add(max(positions, key=lambda i: cases[i].magnitude))
        if cost < self._credit:
            chosen.add(self._random.choice(positions))
        return chosen

    def account(self, screening: float, auditing: float) -> None:
        self._credit += _SHARE * screening - (1 - _SHARE) * auditing
