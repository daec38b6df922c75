"""Where the reference may be asked at all.

Beyond a wall it is never run: a brute force there is not only slow, but may shift past 32 bits and
answer quickly and wrongly.
"""

import math
from dataclasses import dataclass, replace
from operator import ge
from typing import NamedTuple

from stress.campaign.coverage import Uncompared
from stress.inputs import Case, Condition
from stress.programs import BuiltSolver
from stress.run import Limits

Point = tuple[int, ...]
"""What may make a case costly: each of its lengths, their product, and its magnitude."""

_PATIENCE = 1.0  # seconds that the reference gets for a small case
_PER_TOKEN = 1e-5  # and more for each token
_BRIEF, _LONGEST_BRIEF = 0.4, 2.5  # seconds, where an answer is not worth a long wait
_SURPRISE = 5  # times its usual cost, past which a case's shape has made the reference slow
_LEAST_MEMORY = 1024  # MB


def point_of(case: Case) -> Point:
    lengths = case.lengths
    return (*lengths, math.prod(n or 1 for n in lengths), case.magnitude)


def covers(wall: Point, point: Point) -> bool:
    return all(map(ge, point, wall))


class Wall(NamedTuple):
    point: Point
    reason: Uncompared


@dataclass(frozen=True)
class Reach:
    only: Condition | None = None
    walls: tuple[Wall, ...] = ()
    base: float = 0  # the reference's CPU seconds on the smallest cases
    memory_mb: float = 0
    per_token: float = _PER_TOKEN  # its CPU seconds on long random cases
    sanitized: bool = False  # it has shown undefined behaviour, so its checked build answers
    voters: tuple[BuiltSolver, ...] = ()  # with no reference: the solvers, compared with each other

    def refusal(self, case: Case) -> Uncompared | None:
        """Why the reference must not be asked about this case."""
        if self.only is not None and not self.only.holds(case):
            return Uncompared.UNTRUSTED
        if self.walls:
            point = point_of(case)
            return next((wall.reason for wall in self.walls if covers(wall.point, point)), None)
        return None

    def limits(self, tokens: float, patience: float = 1) -> Limits:
        """The reference is not being judged: its limits only say how long we wait."""
        seconds = _PATIENCE + 3 * self.base + _PER_TOKEN * tokens
        return Limits(patience * seconds, max(_LEAST_MEMORY, self.memory_mb))

    def brief_limits(self, tokens: float, least: float = 0) -> Limits:
        """For one case among many. A brute force that is quick on random cases may take for ever
        on a path or on equal items, and the search must not wait for that."""
        full = self.limits(tokens)
        brief = 3 * self.base + min(_LONGEST_BRIEF, _BRIEF + _SURPRISE * self.per_token * tokens)
        return replace(full, seconds=min(full.seconds, max(least, brief)))
