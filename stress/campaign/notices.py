"""What the user should know of a campaign, beside its results. `report/` has the words for each."""

from collections.abc import Callable
from typing import NamedTuple

from stress.generate import CaseCount
from stress.judge import Verdict
from stress.run import RunMode


class CaseSkipped(NamedTuple):
    """A saved case or a test is no input of today's problem."""

    place: str
    cause: str


class RareRule(NamedTuple):
    """Random cases almost never meet a rule of the format."""

    refusal: str


class TimeLimitMeasured(NamedTuple):
    """A package states no time limit, so it is `factor` times its slowest accepted run."""

    limit: float
    factor: float
    slowest: float


class Caught(NamedTuple):
    """A wrong submission has failed one of its package's tests."""

    solver: str
    verdict: Verdict
    test: str


class SteppedDown(NamedTuple):
    """A program behaved differently in a fresh process, so it leaves this run mode."""

    program: str
    mode: RunMode


class ReferenceUnsound(NamedTuple):
    """The sanitizers object to the reference."""

    reference: str
    kind: str
    line: int | None
    excerpt: str  # of the input, here and below


class HarmlessObjection(NamedTuple):
    """The sanitizers object to a solver, whose output is right all the same."""

    solver: str
    kind: str
    line: int | None
    excerpt: str
    is_fatal: bool  # a run with the sanitizers cannot go on past it


class NoSanitizers(NamedTuple):
    """A solver cannot be built with them, or cannot start."""

    solver: str


class MayDiffer(NamedTuple):
    """A line of a solver works otherwise at some judges, and none has been named."""

    solver: str
    line: int
    difference: str


class OutputContradicted(NamedTuple):
    """The reference disagrees with an output that the user put in the corpus."""

    file: str
    reference: str


class LimitDeferred(NamedTuple):
    """A TLE or an MLE has been reported, and the search goes on for a wrong answer."""

    solver: str
    verdict: Verdict
    excerpt: str


class TakenAsInvalid(NamedTuple):
    """A solver fails on an input of a doubtful format, which the reference cannot handle either."""

    solver: str
    excerpt: str


class Vouched(NamedTuple):
    """The user's input is now a saved case."""

    file: str


class NotSaved(NamedTuple):
    cause: str
    remedy: str


class NearTimeLimit(NamedTuple):
    solver: str
    seconds: float
    limit: float


class SpacingDiffers(NamedTuple):
    solvers: tuple[str, ...]


class SweepBegun(NamedTuple):
    total: CaseCount
    done: int  # by earlier runs


class SweepIsLong(NamedTuple):
    seconds: float | None  # None: years on any machine
    certain: bool


class SweepRestarted(NamedTuple):
    damaged: str | None  # the file of its progress. None: a program or a setting has changed


class ClusterEmpty(NamedTuple):
    wait_seconds: int


Notice = (
    CaseSkipped
    | RareRule
    | TimeLimitMeasured
    | Caught
    | SteppedDown
    | ReferenceUnsound
    | HarmlessObjection
    | NoSanitizers
    | MayDiffer
    | OutputContradicted
    | LimitDeferred
    | TakenAsInvalid
    | Vouched
    | NotSaved
    | NearTimeLimit
    | SpacingDiffers
    | SweepBegun
    | SweepIsLong
    | SweepRestarted
    | ClusterEmpty
)

Notify = Callable[[Notice], None]
