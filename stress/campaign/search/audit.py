"""Which cases also run in a fresh process, to catch a host that hides a fault."""

import random
from collections.abc import Sequence

from stress.inputs import Case

_SHARE = 0.05  # of a worker's time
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

    def choose(self, cases: Sequence[Case], magnitude: int) -> set[int]:
        """The positions of the largest cases so far, and of a random one if there is time."""
        positions = range(len(cases))
        chosen = set()
        lengths = [len(case.text) for case in cases]
        if max(lengths) > _GROWTH * self._length:
            self._length = max(lengths)
            chosen.add(lengths.index(self._length))
        if magnitude > _GROWTH * self._magnitude:
            self._magnitude = magnitude
            chosen.add(max(positions, key=lambda i: cases[i].magnitude))
        if self.has_time:
            chosen.add(self._random.choice(positions))
        return chosen

    def account(self, screening: float, auditing: float) -> None:
        self._credit += _SHARE * screening - (1 - _SHARE) * auditing
