"""The scheduler of `fuzz`: cheap cases first, and a bounded share for each costlier source.

The stream of cheap cases sets the order. Every other source has a lane, which is due a number of
cases that follows from the stream's index alone. So a quick search is the same on any machine.
Only under `--time` does the clock have a say: a lane that has had more than its share waits, and
in a slow search one that has had less goes ahead.
"""

import math
from bisect import insort
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from stress.campaign.job import Job
from stress.campaign.search.batch import BatchResult, Turn
from stress.campaign.search.executor import Patience
from stress.campaign.search.feedback import Feedback
from stress.campaign.search.guided import CasePool, Mutants, NewBehaviour, rounds_around
from stress.campaign.search.schedulers import Pace, Scheduler, SearchProgress, room_at
from stress.campaign.sources import Costly, FuzzCases, Listed, Position, Source, moving_place
from stress.campaign.tally import PUT_OFF
from stress.generate import FIRST, LARGE, MIDDLE, PACKED, PAGE, CostlyCases, is_listable, largest
from stress.inputs import LARGE_TOKENS, Case
from stress.options import SearchOptions

GUIDED_FROM = 8 * PAGE  # the stream's index

_STRETCH = 4  # rounds of mutation
_SHORT = 100  # tokens: the stream has every size up to this
_TINY = 1000  # as the sum of a case's values and tokens: if that is slow, it may loop for ever
_SLOW = 400  # cases a second
_LEEWAY, _ADVANCE = 1.5, 0.2  # times its share, and seconds more, that a lane may have had
_TOKENS_PER_CASE = 100  # a large case is worth so many of its tokens for each cheap case
_DEAR, _MEASURABLE = 0.4, 0.015  # CPU seconds at full size, and those that let us foresee them
_LATE, _LATEST = 0.65, 6.5  # of the time, and seconds
_FIXED_WORK = 0.02  # seconds for a case of the smallest size
_WASTE = 2  # a batch whose cases were all put off is charged so many times more
_WAITING = 16  # cases that were put off


def _stretch_around(index: int) -> tuple[int, int]:
    """The stream runs in ever longer stretches, and the lanes have their turns in between."""
    start, stop = rounds_around(index // _STRETCH)
    return _STRETCH * start, _STRETCH * stop


@dataclass(kw_only=True)
class _Lane:
    """From the stream's index `begin` on, it is due `rate` cases for each of the stream's."""

    begin: float = math.inf
    rate: float = 0
    early: float = 4  # cases more, each time that the index grows by a factor of e
    share: float  # of the time that the stream has taken
    bonus: float = 0  # more of it, where any run is dear and so should try a lot
    after: float = math.inf  # seconds of the stream, after which it may go ahead in a slow search
    behind: int = 0  # cases of the stream that come before it even then
    patience: Patience = Patience.SHORT
    pace: Pace = field(default_factory=lambda: Pace(1))

    def due(self, index: int) -> float:
        if index < self.begin:
            return 0
        since = max(0, _stretch_around(index)[0] - self.begin)
        return min(self.most, 1 + int(self.rate * since + self.early * math.log(1 + since / 256)))

    @property
    def most(self) -> float:
        return math.inf

    def turn(self, numbers: range, counted: int) -> tuple[Source, Feedback | None, int] | None:
        """What runs these cases, and the number at which it stops. None if it has to wait."""
        raise NotImplementedError


@dataclass
class _Series(_Lane):
    source: Source

    def turn(self, numbers: range, counted: int) -> tuple[Source, None, int]:
        return self.source, None, numbers.stop


@dataclass
class _Queue(_Lane):
    """Cases that come to the coordinator during the search. The best ranked run first."""

    name: str
    waiting: list[tuple[tuple[int, int], Case]] = field(default_factory=list)
    taken: list[Case] = field(default_factory=list)

    def offer(self, ranked: Iterable[tuple[tuple[int, int], Case]]) -> None:
        for rank, case in ranked:
            if case not in self.taken and all(case != other for _, other in self.waiting):
                insort(self.waiting, (rank, case), key=itemgetter(0))
                del self.waiting[_WAITING:]

    @property
    def most(self) -> float:
        return len(self.taken) + len(self.waiting)

    def turn(self, numbers: range, counted: int) -> tuple[Source, None, int]:
        while len(self.taken) < numbers.stop:
            self.taken.append(self.waiting.pop(0)[1])
        cases = self.taken[numbers.start : numbers.stop]
        return Listed(self.name, cases, numbers.start), None, numbers.stop


@dataclass
class _Guided(_Lane):
    pool: CasePool

    def turn(self, numbers: range, counted: int) -> tuple[Source, Feedback, int] | None:
        if (current := self.pool.round_of(numbers.start, counted)) is None:
            return None
        stop = min(numbers.stop, rounds_around(numbers.start)[1])
        return (
            Mutants(current.parents),
            NewBehaviour(self.pool.features, _GUIDED, current.dry),
            stop,
        )


_PROBED, _PACKED, _MIDDLE, _GUIDED, _LARGE, _RETRIED = range(1, 7)  # places in a position


class ByCost(Scheduler):
    """A position counts the cases of the stream, the known ones first, and then of each lane."""

    start = (0,) * 7

    def __init__(self, job: Job, options: SearchOptions, searches: bool = True) -> None:
        super().__init__()
        self.required, self._seconds = len(job.known), options.seconds
        self._limit = max(solver.limits.seconds for solver in job.programs.solvers)
        self._lanes: dict[int, _Lane] = {}
        self._fixed_work = False
        self._urgent = False  # a tiny case is waiting to be run again
        self._dear = False  # a case at full size is likely to take long
        fmt = job.problem.inputs
        # A generator makes what its author wants, and a short list is run to its end.
        if fmt is None or job.programs.generator or not searches or is_listable(fmt):
            return
        costly, lanes = CostlyCases(fmt, job.seed, job.constants), self._lanes
        latest = math.inf if options.cases is None else max(FIRST, options.cases // 4)
        soon, later = min(0.3, self._seconds / 30), min(1.5, self._seconds / 6)
        lanes[_PROBED] = _Queue("probe", begin=min(2 * PAGE, latest), rate=1, share=1)
        if costly.can_pack:
            begin = min(PAGE, latest)
            lanes[_PACKED] = _Series(
                Costly(PACKED), begin=begin, rate=1 / 256, share=0.2, bonus=1.4, after=soon
            )
        size, self._longest = costly.full_size, max(largest(fmt)[0], default=0)
        long, short = size >= LARGE_TOKENS, size < _SHORT
        lanes[_MIDDLE] = _Series(
            Costly(MIDDLE),
            begin=min(2 * PAGE, latest),
            rate=1 / 128,
            early=0 if short else 12,
            share=0 if short else 0.5,
            bonus=0.4,
            after=soon,
        )
        lanes[_GUIDED] = _Guided(
            CasePool(job.seed), rate=1 / 10, early=250, share=0.5, behind=4 * PAGE
        )
        lanes[_LARGE] = _Series(
            Costly(LARGE),
            begin=min(16 * PAGE if long else 4 * PAGE, latest),
            rate=1 / max(64, min(size, 4_000_000) // _TOKENS_PER_CASE),
            share=0.8,
            after=later,
            patience=Patience.LONG if long else Patience.USUAL,
        )
        lanes[_RETRIED] = _Queue(PUT_OFF, share=0.8, after=later, patience=Patience.LONG)

    @property
    def can_guide(self) -> bool:
        return _GUIDED in self._lanes

    def guide(self) -> None:
        """The instrumented builds are ready."""
        self._lanes[_GUIDED].begin, self._lanes[_GUIDED].after = GUIDED_FROM, 0

    def add_probed(self, cases: list[Case]) -> None:
        """The reference's limits were learnt on these, and the solvers are to meet them too."""
        if isinstance(lane := self._lanes.get(_PROBED), _Queue):
            lane.taken += cases

    def sources_run(self, position: Position) -> list[tuple[Source, int]]:
        """The stream and the sources of costly cases, each with how many it has given."""
        lanes = self._lanes.items()
        costly = [(lane.source, position[i]) for i, lane in lanes if isinstance(lane, _Series)]
        return [(FuzzCases(), position[0]), *costly]

    def pick(
        self, first: Position, last: Position, room: float, progress: SearchProgress
    ) -> Turn | None:
        if (most := room_at(first, room, progress)) <= 0:
            return None
        if len(last) == len(first):  # what is left of an earlier batch
            place = moving_place(first, last)
            stop = last[place]
        else:
            place, stop = self._next(first, last[0], progress)
        lane, number = self._lanes.get(place), first[place]
        size = (lane.pace if lane else self.pace).size
        if lane is None and size > PAGE:  # a page that two workers share is made twice
            size -= (number + size - self.required) % PAGE
        numbers = range(number, min(stop, number + min(size, most)))
        turn = lane.turn(numbers, progress.position[place]) if lane else None
        if lane and turn is None:
            return None
        source, feedback, stop = turn or (FuzzCases(), None, numbers.stop)
        patience = lane.patience if lane else Patience.SHORT
        # A case is put off only while there is time to come back to it.
        retries = self._lanes and self._limit / 2 < self._seconds - progress.seconds < math.inf
        if patience is Patience.SHORT and not (retries and first[0] >= self.required):
            patience = Patience.USUAL
        return Turn(source, (*first[:place], stop, *first[place + 1 :]), feedback, patience)

    def learn(self, result: BatchResult, batch_seconds: float) -> None:
        place = moving_place(result.start, result.stop)
        lane = self._lanes.get(place)
        (lane.pace if lane else self.pace).learn(result, batch_seconds)
        if lane and result.tally.put_off and not result.tally.cases:
            lane.pace.seconds += _WASTE * result.seconds
        slowest = max((usage.cpu for usage in result.tally.usage.values()), default=0)
        self._dear |= bool(result.cut_off) or slowest > _DEAR
        if place == _MIDDLE and slowest > _MEASURABLE and result.tally.largest.lengths:
            self._dear |= slowest * self._longest > _DEAR * max(result.tally.largest.lengths)
        if not lane and result.stop[0] <= self.required + FIRST:  # the smallest cases
            self._fixed_work = result.seconds / max(1, result.walked) > _FIXED_WORK
        if isinstance(lane, _Guided):
            lane.pool.add(range(result.start[place], result.stop[place]), result.kept)
        if isinstance(queue := self._lanes.get(_RETRIED), _Queue):
            # Those that were seen to be slow come first, from the smallest. Then the largest.
            queue.offer(((0, case.weight + case.tokens), case) for case in result.cut_off)
            queue.offer(((1, -case.weight), case) for case in result.skipped)
            self._urgent = any(rank < (0, _TINY) for rank, _ in queue.waiting)

    def _next(self, first: Position, last: int, progress: SearchProgress) -> tuple[int, int]:
        """The place of the source that comes next, and the number up to which it may go."""
        index, clocked = first[0] - self.required, self._seconds < math.inf
        if index < 0 or not self._lanes:
            return 0, min(last, self.required) if index < 0 else last
        spent = {place: lane.pace.cost(first[place]) for place, lane in self._lanes.items()}
        stream, costliest = self.pace.cost(index), spent[_RETRIED] + spent[_LARGE]
        had = spent | {_RETRIED: costliest, _LARGE: costliest}  # these two have one share
        # One such case may take half of a short search, so it then comes late, and runs over.
        if self._dear and progress.seconds < min(_LATE * self._seconds, _LATEST):
            had[_LARGE] = math.inf
            had[_RETRIED] = had[_RETRIED] if self._urgent else math.inf
        shares = {
            place: (lane.share + lane.bonus * self._fixed_work) * stream
            for place, lane in self._lanes.items()
        }
        for place, lane in self._lanes.items():
            within = not clocked or had[place] <= _ADVANCE + _LEEWAY * shares[place]
            if within and first[place] < (due := lane.due(index)):
                return place, int(due)
        slow = sum(first) < _SLOW * progress.seconds
        for place in sorted(spent, key=spent.__getitem__) if clocked else ():
            lane, number = self._lanes[place], first[place]
            ready = stream >= lane.after and index >= lane.behind and (slow or place == _RETRIED)
            idle = number == progress.position[place] < lane.most
            if ready and idle and had[place] < shares[place]:
                return place, int(min(lane.most, number + lane.pace.size))
        begins = (lane.begin for lane in self._lanes.values() if lane.begin > index)
        return 0, min(last, self.required + int(min(_stretch_around(index)[1], *begins, math.inf)))
