"""Lanes: the sources of `fuzz` beside the stream of cheap cases, and how much each is due."""

import math
from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from stress.campaign.search.executor import Patience
from stress.campaign.search.feedback import Feedback
from stress.campaign.search.guided import CasePool, Mutants, NewBehaviour, rounds_around
from stress.campaign.search.schedulers import Pace
from stress.campaign.sources import Listed, Source
from stress.generate import PAGE
from stress.inputs import Case

_SHORT_STRETCHES = 8 * PAGE  # cases at the start, among which the lanes have many turns
_STRETCH = 4  # after those, a stretch is as long as so many rounds of mutation
_WAITING = 16  # cases in a queue

Rank = tuple[int, int]


def stretch_around(index: int) -> tuple[int, int]:
    """The stream runs in ever longer stretches, and the lanes have their turns in between."""
    scale = 1 if index < _SHORT_STRETCHES else _STRETCH
    start, stop = rounds_around(index // scale)
    return scale * start, scale * stop


class Offer(NamedTuple):
    source: Source
    stop: int  # the number of the first case that it leaves out
    feedback: Feedback | None = None


@dataclass(kw_only=True)
class Lane(ABC):
    """From the stream's index `begin` on, it is due `rate` cases for each of the stream's."""

    begin: float = math.inf
    rate: float = 0
    early: float = 4  # cases more, each time that the index grows by a factor of e
    share: float  # of the time that the stream has taken
    bonus: float = 0  # more of it, where any run is dear and so should try a lot
    after: float = math.inf  # CPU seconds of the stream, after which a slow search lets it go ahead
    behind: int = 0  # cases of the stream that come before it even then
    patience: Patience = Patience.SHORT
    pace: Pace = field(default_factory=lambda: Pace(1))

    def due(self, index: int) -> float:
        """How many cases it should have had by this index of the stream."""
        if index < self.begin:
            return 0
        since = max(0, stretch_around(index)[0] - self.begin)
        return min(self.most, 1 + int(self.rate * since + self.early * math.log(1 + since / 256)))

    @property
    def most(self) -> float:
        return math.inf

    @abstractmethod
    def offer(self, numbers: range, counted: int) -> Offer | None:
        """Some of these cases, or None if it must wait. Those below `counted` are done."""


@dataclass
class Series(Lane):
    source: Source

    def offer(self, numbers: range, counted: int) -> Offer:
        return Offer(self.source, numbers.stop)


@dataclass
class Queue(Lane):
    """Cases that come to the coordinator during the search. The lowest rank runs first."""

    name: str
    waiting: list[tuple[Rank, Case]] = field(default_factory=list)
    taken: list[Case] = field(default_factory=list)

    def add(self, ranked: Iterable[tuple[Rank, Case]]) -> None:
        for rank, case in ranked:
            if case not in self.taken and all(case != other for _, other in self.waiting):
                insort(self.waiting, (rank, case), key=itemgetter(0))
                del self.waiting[_WAITING:]

    @property
    def most(self) -> float:
        return len(self.taken) + len(self.waiting)

    def offer(self, numbers: range, counted: int) -> Offer:
        while len(self.taken) < numbers.stop:
            self.taken.append(self.waiting.pop(0)[1])
        cases = self.taken[numbers.start : numbers.stop]
        return Offer(Listed(self.name, cases, numbers.start), numbers.stop)


@dataclass
class Guided(Lane):
    pool: CasePool
    place: int  # of its counter in a position
    starved: bool = False

    def offer(self, numbers: range, counted: int) -> Offer | None:
        if (current := self.pool.round_of(numbers.start, counted)) is None:
            return None
        stop = min(numbers.stop, rounds_around(numbers.start)[1])
        feedback = NewBehaviour(self.pool.features, self.place, current.dry, self.starved)
        return Offer(Mutants(current.parents, self.starved), stop, feedback)
