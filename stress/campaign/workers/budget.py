"""Keeps a program that is slow on some cases from using up a campaign.

Costly runs fall into tiers, and each tier may take a share of the batches' time. A case that is
at least as large as a costly one is run only while that tier has time left. Only time really
spent is charged, so a wrong guess about a case costs nothing.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from stress.campaign.calibration import Point, is_at_least, point_of
from stress.inputs import LARGE_TOKENS, Case, longest
from stress.run import Outcome

_EXCESSES = (0.004, 0.03, 0.25)  # seconds at which each of the first three tiers begins
_LARGE = 3  # the tier of long cases, whatever they cost: only they show some faults
_STOPPED = 4  # the tier of runs that were not waited for, and so gave nothing
_SHARES = (0.12, 0.12, 0.12, 0.4, 0.05)
_ADVANCES = (0.1, 0.1, 0.25, 1.5, 0.1)  # seconds that each tier has at the start
_PER_TOKEN = 3e-6  # seconds that any program may take for each token
_MOST_SIZES = 16
_AMPLE = 20  # cases: while each tier has time for so many, none needs to be measured
_MEASURED = 8  # of a batch's cheap cases
_MOST_SKIPPED = 30  # in a row: where no case is cheap, skipping gains nothing


def _point(case: Case) -> Point:
    """With each of the outermost numbers, since any one of them may set the cost."""
    return *point_of(case), *(abs(value) for value in case.values if isinstance(value, int))


@dataclass
class _Tier:
    share: float
    advance: float
    sizes: list[Point] = field(default_factory=list)  # the least that were this costly
    cheaper: Point = ()  # the greatest of each coordinate among the cases that cost less
    spent: float = 0
    admitted: int = 1

    def learn(self, point: Point) -> None:
        """Blame the coordinates in which the case is larger than every cheaper one, or else all."""
        if any(is_at_least(point, size) for size in self.sizes):
            return
        # Somewhere between a cheap size and this one, cases begin to be this costly.
        pairs = zip_longest(point, self.cheaper, fillvalue=0)
        size = tuple(
            math.isqrt(own * (cheap or own // 2 or 1) - 1) + 1 if own > cheap else 0
            for own, cheap in pairs
        )
        if not any(size):
            size = tuple(own - own // 4 for own in point)
        self.sizes = [size, *(old for old in self.sizes if not is_at_least(old, size))]
        del self.sizes[_MOST_SIZES:]


class CostBudget:
    """Of one program in one worker."""

    def __init__(self) -> None:
        self._tiers = list(map(_Tier, _SHARES, _ADVANCES))
        self._elapsed = 0.0
        self._skipped = 0

    @property
    def affordable(self) -> float:
        """Seconds for one case. A long campaign can wait longer."""
        return self._elapsed / 20

    def earn(self, seconds: float) -> None:
        """A batch that was held to this budget has taken so long."""
        self._elapsed += seconds

    def admit(self, cases: Sequence[Case], asked: Iterable[int], eager: bool = False) -> list[int]:
        """Those of the `asked` that there is time for. `eager`: do not skip many in a row."""
        elapsed, tiers = self._elapsed, self._tiers
        credits = [tier.advance + tier.share * elapsed - tier.spent for tier in tiers]
        means = [tier.spent / tier.admitted for tier in tiers]
        if all(credit >= _AMPLE * mean for credit, mean in zip(credits, means, strict=True)):
            return list(asked)
        admitted = []
        for i in asked:
            if (number := self._tier_of(cases[i])) is not None:
                if credits[number] < 0 and not (eager and self._skipped >= _MOST_SKIPPED):
                    self._skipped += 1
                    continue
                credits[number] -= means[number]
                tiers[number].admitted += 1
            self._skipped = 0
            admitted.append(i)
        return admitted

    def would_be_stopped(self, case: Case) -> bool:
        return self._tier_of(case) == _STOPPED

    def charge(
        self, cases: Sequence[Case], runs: Mapping[int, Outcome], free: Callable[[int], float]
    ) -> None:
        """Account for a batch. `free` gives the seconds that a case may take without charge."""
        costly = {}
        for i, outcome in runs.items():
            if outcome.exceeded is not None:
                costly[i] = _STOPPED
            elif outcome.cpu >= _EXCESSES[0]:
                excess = outcome.cpu - free(i) - _PER_TOKEN * cases[i].tokens
                if (number := bisect(_EXCESSES, excess) - 1) >= 0:
                    costly[i] = _LARGE if cases[i].tokens >= LARGE_TOKENS else number
        if cheap := [cases[i] for i in runs if i not in costly]:
            for case in (longest(cheap), *cheap[:: len(cheap) // _MEASURED + 1]):
                self._note_cheaper(_point(case), self._tiers)
        for i, number in sorted(costly.items(), key=lambda item: item[1]):
            tier, point = self._tiers[number], _point(cases[i])
            tier.spent += runs[i].cpu
            tier.learn(point)
            self._note_cheaper(point, self._tiers[number + 1 :])

    def _tier_of(self, case: Case) -> int | None:
        """The costliest tier that this case may belong to."""
        point = _point(case)
        for number in reversed(range(len(self._tiers))):
            if number == _LARGE and case.tokens >= LARGE_TOKENS:
                return number
            for size in self._tiers[number].sizes:
                if is_at_least(point, size):
                    return number
        return None

    @staticmethod
    def _note_cheaper(point: Point, tiers: Iterable[_Tier]) -> None:
        for tier in tiers:
            tier.cheaper = tuple(map(max, zip_longest(point, tier.cheaper, fillvalue=0)))
