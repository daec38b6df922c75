"""Schedulers. Each answers one question: which source runs next, and for how many cases?"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from stress.campaign.search.batch import BatchResult, Turn
from stress.campaign.sources import EveryCase, FuzzCases, Position
from stress.campaign.tally import CaseTally
from stress.generate import place_after
from stress.inputs import Format

_LARGEST = 16384  # cases in a batch


@dataclass
class SearchProgress:
    """Every case before `position` is done, and is counted here."""

    position: Position
    tally: CaseTally = field(default_factory=CaseTally)
    seconds: float = 0
    seconds_left: float = math.inf
    rejected: int = 0  # positions since the last valid case
    exhausted: bool = False  # every valid input has been tried


@dataclass
class Pace:
    """What a source's cases have cost, and so how many make a batch."""

    least: int = 2
    seconds: float = 0
    walked: int = 0

    def __post_init__(self) -> None:
        self.size = self.least
        self._work, self._effort = 0.0, 0.0  # recent positions, and the seconds that they took

    def learn(self, result: BatchResult, batch_seconds: float) -> None:
        self.seconds, self.walked = self.seconds + result.seconds, self.walked + result.walked
        # The slowest case says little about the others. It ran in a solver and in the reference.
        slowest = max((usage.cpu for usage in result.tally.usage.values()), default=0)
        aside = result.walked > 1 and 2 * slowest < result.seconds
        self._work = 0.8 * self._work + result.walked - aside
        self._effort = 0.8 * self._effort + result.seconds - 2 * slowest * aside
        fitting = batch_seconds * self._work / max(self._effort, 1e-6)
        self.size = int(max(self.least, min(fitting, 3 * self.size, _LARGEST)))

    def cost(self, cases: int) -> float:
        return cases * self.seconds / max(1, self.walked)


class Scheduler(ABC):
    """The defaults suit one source that numbers its cases."""

    start: Position = (0,)
    required = 0  # so many cases at the start run whatever `--time` and `--cases` say
    skips = True  # cases count even if they lie past some that there was no time for

    def __init__(self) -> None:
        self.pace = Pace()

    @abstractmethod
    def pick(
        self, first: Position, last: Position, room: float, progress: SearchProgress
    ) -> Turn | None:
        """A batch from `first` on that ends by `last`, or None to wait for those that are running.

        `room` is how many more cases are wanted, past those that `progress` has counted.
        """

    def learn(self, result: BatchResult, batch_seconds: float) -> None:
        """Results come here as they arrive, in any order."""
        self.pace.learn(result, batch_seconds)


def room_at(first: Position, room: float, progress: SearchProgress) -> int:
    """The room that is left once the numbered cases before `first` have been counted too."""
    return int(min(_LARGEST, room - sum(first) + sum(progress.position)))


class SomeKnown(Scheduler):
    """Only the known cases with these indices."""

    def __init__(self, indices: list[int]) -> None:
        super().__init__()
        self._indices, self.required = sorted(indices), max(indices) + 1

    def pick(self, first: Position, last: Position, room: float, progress: SearchProgress) -> Turn:
        wanted = tuple(index for index in self._indices if (index,) >= first)[:2]
        return Turn(FuzzCases(wanted), min(last, (wanted[-1] + 1,)))


class InOrder(Scheduler):
    """For `sweep`: every valid case, with none left out."""

    start = ()
    skips = False

    def __init__(self, fmt: Format) -> None:
        super().__init__()
        self._format = fmt

    def pick(
        self, first: Position, last: Position, room: float, progress: SearchProgress
    ) -> Turn | None:
        if room <= 0:
            return None
        stop = min(last, place_after(self._format, first, self.pace.size))
        return Turn(EveryCase(self._format), stop, size=int(min(2 * self.pace.size, room)))
