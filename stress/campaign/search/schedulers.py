"""Schedulers. Each answers one question: which source runs next, and for how many cases?"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from stress.campaign.job import Job
from stress.campaign.search.feedback import Kept
from stress.campaign.sources import MOST_REJECTED, EveryCase, FuzzCases, Position, Source
from stress.campaign.tally import CaseTally
from stress.generate import END, PAGE, LargeTurns, place_after
from stress.inputs import LARGE_TOKENS, Format


@dataclass
class SearchProgress:
    """Every case before `position` is done, and is counted here."""

    position: Position
    tally: CaseTally = field(default_factory=CaseTally)
    seconds: float = 0
    pool: list[Kept] = field(default_factory=list)  # the cases that the feedback has kept
    rejected: int = 0  # positions since the last valid case
    exhausted: bool = False  # every valid input has been tried


class Scheduler(ABC):
    """The defaults suit sources that number their cases."""

    start: Position = (0,)
    required = 0  # so many cases at the start run whatever `--time` and `--cases` say
    skips = True  # cases count even if they lie past some that there was no time for

    @abstractmethod
    def pick(self, first: Position, size: int, progress: SearchProgress) -> tuple[Source, Position]:
        """The source of a batch of about `size` cases from `first` on, and where it ends."""

    def horizon(self, progress: SearchProgress, cases: float) -> Position:
        """How far it is worth going for so many more cases."""
        if progress.rejected >= MOST_REJECTED:
            return progress.position
        return END if cases == math.inf else (progress.position[0] + int(cases),)


class ByCost(Scheduler):
    """For `fuzz`: the known cases, then new ones. Each large case gets a batch to itself."""

    def __init__(self, job: Job) -> None:
        self.required = len(job.known)
        fmt = None if job.programs.generator else job.problem.inputs
        large = LargeTurns(fmt) if fmt else None
        self._large = large if large and large.exist and large.cost >= LARGE_TOKENS else None

    def pick(self, first: Position, size: int, progress: SearchProgress) -> tuple[Source, Position]:
        (index,), known = first, self.required
        stop = index + size
        if size > PAGE:  # a page that two workers share is made twice
            stop -= (stop - known) % PAGE
        if self._large:  # in a batch that is cut short, it would be made for nothing
            stop = min(stop, max(known + self._large.next(index - known)[1], index + 1))
        return FuzzCases(), (stop,)


class InOrder(Scheduler):
    """For `sweep`: every valid case, with none left out."""

    start = ()
    skips = False

    def __init__(self, fmt: Format) -> None:
        self._format = fmt

    def pick(self, first: Position, size: int, progress: SearchProgress) -> tuple[Source, Position]:
        return EveryCase(self._format), place_after(self._format, first, size)

    def horizon(self, progress: SearchProgress, cases: float) -> Position:
        return END if cases > 0 else progress.position
