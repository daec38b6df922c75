"""Keeps a program that is slow on some cases from using up a campaign.

Costly runs fall into tiers, and each tier may take a share of the worker's time. A case that is
at least as large as a costly one is run only while that tier has time left. Only time really
spent is charged, so a wrong guess about a case costs nothing.
"""

import time
from bisect import bisect

from stress.campaign.calibration import Point, is_at_least, point_of
from stress.inputs import LARGE_TOKENS, Case, Format
from stress.run import Outcome

_TIERS = (0.004, 0.03, 0.25)  # seconds of excess at which each tier begins
_LARGE = len(_TIERS)  # the tier of long cases, whatever they cost: only they show some faults
_SHARES = (0.12, 0.12, 0.12, 0.4)
_NUMBERS_SHARE = 0.35  # where cases are single numbers, and no long ones want the time
_ADVANCES = (0.25, 0.25, 0.25, 1.5)  # seconds that each tier has at the start
_WASTE = 2  # a run that gave no answer is charged so many times
_PER_TOKEN = 3e-6  # seconds that any program may take for each token
_MOST_SIZES = 16


class CostBudget:
    def __init__(self, fmt: Format | None) -> None:
        numbers = fmt is not None and not fmt.dimensions
        self._shares = [_NUMBERS_SHARE if numbers else share for share in _SHARES]
        self._costly: list[list[Point]] = [[] for _ in _SHARES]  # the least sizes in each tier
        self._spent = [0.0 for _ in _SHARES]
        self._began = time.monotonic()

    @property
    def has_met_costly_cases(self) -> bool:
        return any(self._costly)

    @property
    def affordable(self) -> float:
        """Seconds for one case. A long campaign can wait longer."""
        return (time.monotonic() - self._began) / 5

    def tier(self, case: Case) -> int | None:
        """The costliest tier that this case may belong to."""
        point = point_of(case)
        if case.tokens >= LARGE_TOKENS and self._costly[_LARGE]:
            return _LARGE
        for tier in reversed(range(len(_TIERS))):
            if any(is_at_least(point, size) for size in self._costly[tier]):
                return tier
        return None

    def allows(self, tier: int) -> bool:
        return self._spent[tier] <= _ADVANCES[tier] + self._shares[tier] * (
            time.monotonic() - self._began
        )

    def admits(self, case: Case) -> bool:
        tier = self.tier(case) if self.has_met_costly_cases else None
        return tier is None or self.allows(tier)

    def charge(self, case: Case, outcome: Outcome, startup: float) -> int | None:
        """Account for one run. Returns its tier, if it was costly."""
        if (cpu := outcome.cpu) < _TIERS[0]:
            return None
        tier = bisect(_TIERS, cpu - 3 * startup - _PER_TOKEN * case.tokens) - 1
        if tier < 0 and outcome.exceeded is None:
            return None
        tier = _LARGE if case.tokens >= LARGE_TOKENS else max(0, tier)
        self._spent[tier] += cpu if outcome.exceeded is None else _WASTE * cpu
        *lengths, magnitude = point = point_of(case)
        sizes = self._costly[tier]
        if not any(is_at_least(point, size) for size in sizes):
            # A little smaller is costly too, and it is not known whether the values matter.
            size = (*lengths, magnitude // 2 if len(lengths) == 1 else 0)
            sizes[:] = [size, *(old for old in sizes if not is_at_least(old, size))][:_MOST_SIZES]
        return tier

    def refund(self, tier: int, cpu: float) -> None:
        """A reference is not slow where the solvers take as long."""
        self._spent[tier] -= cpu
