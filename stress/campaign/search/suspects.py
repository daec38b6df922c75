"""The solvers that are in a search, and their failures before they are confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stress.campaign.judges.marker import FailedRun
from stress.judge import TIMEOUT, Failure
from stress.programs import BuiltSolver
from stress.run import Limits


@dataclass(frozen=True, eq=False)
class Contestant:
    """A solver that is still in the search."""

    solver: BuiltSolver
    limits: Limits  # in a host
    confined: bool = False  # to the cases that its `only` rule admits
    known: frozenset[Failure] = frozenset()  # the ways in which it has failed already
    # Those that have raised questions. Another is news only if its own weigh less than this.
    questioned: Mapping[Failure, float] = field(default_factory=dict)

    @classmethod
    def of(cls, solver: BuiltSolver) -> "Contestant":
        may_be_slow = "TLE" in solver.solver.tolerated and not solver.expect
        return cls(solver, solver.limits, not solver.expect, frozenset([TIMEOUT] * may_be_slow))

    def is_news(self, failure: Failure) -> bool:
        return failure not in self.known and failure not in self.questioned

    @property
    def is_slow(self) -> bool:
        """Another TLE would tell nothing new, so there is no point in waiting for it."""
        return TIMEOUT in self.known


class Suspect(NamedTuple):
    """A failure that is not yet confirmed."""

    solver: BuiltSolver
    run: FailedRun
    source: str
    fresh: bool  # it was seen in a fresh process
    found_after: int = 1  # cases, counting its own
