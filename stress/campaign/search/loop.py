"""The search loop: hand out batches, and take their results back in order.

A batch counts only when those before it in its source are done, and work past a suspect is done
again. If the budget repeats, that holds across sources too. Then the first failing case wins and
the count of cases is the same, however many workers there are.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stress.campaign.budget.shares import MAIN, Duty
from stress.campaign.budget.turns import Budget
from stress.campaign.calibration import Calibrator
from stress.campaign.events import Progress
from stress.campaign.inputs.sources import Position, Source
from stress.campaign.judges.base import Judge
from stress.campaign.search.batch import BatchResult, Order, run_batch
from stress.campaign.search.put_off import PutOff
from stress.campaign.search.suspects import Contestant
from stress.campaign.tally import CaseTally, Usage
from stress.campaign.workers.pool import Workers
from stress.campaign.workers.tasks import Task

_LONGEST = 5  # times the length that a batch should have, for one program in it


@dataclass(eq=False)
class _Piece:
    """Some positions of a source that have had their turn, and have not been counted yet."""

    source: Source
    start: Position
    stop: Position
    size: int = 0  # cases, about, once it has been sent
    task: Task | None = None
    result: BatchResult | None = None


@dataclass
class Search:
    workers: Workers
    calibrator: Calibrator
    budget: Budget
    judge: Judge
    sources: Sequence[Source]
    tally: CaseTally  # of the cases that have been counted
    most_rejected: float  # positions in a row without a valid case, before it gives up
    show: Callable[[Progress], None]
    passed: Callable[[], None]  # called after each batch that raised no alarm

    def __post_init__(self) -> None:
        self.put_off = PutOff()
        self.sources = [*self.sources, self.put_off]
        self.rejected = 0  # positions since the last valid case
        self._most_cases = self.tally.cases + self.budget.cases
        self._pieces: list[_Piece] = []  # in the order of their turns
        self._has_listed_all = False
        self._has_new_cases = any(source.share == MAIN for source in self.sources)
        self.is_paused = False  # no source gets a new turn

    @property
    def exhausted(self) -> bool:
        """Every valid input has been tried."""
        owed = (source for source in self.sources if source.duty is not Duty.OPTIONAL)
        is_paid = all(source.done == source.next and not source.has_more for source in owed)
        return self._has_listed_all and is_paid and not self.tally.skipped

    def run(
        self, contestants: Sequence[Contestant], should_pause: Callable[[], bool]
    ) -> BatchResult | None:
        """Search to the end, to a pause, or until a batch raises an alarm.

        Nothing is running afterwards.
        """
        self.put_off.keep_for({each.solver for each in contestants if not each.is_slow})
        self.is_paused = False
        while True:
            self._hand_out(contestants)
            if not self.workers.busy:  # the time has run out for the cases before any such batch
                alarm = next((p.result for p in self._pieces if _is_alarming(p)), None)
                alarm = alarm and _numbered(alarm, self.tally.cases)
                break
            for task, result in self.workers.collect():
                self._arrive(task, result)
            if alarm := self._count_ready():
                break
            self._show()
            self.is_paused = self.is_paused or should_pause()
        self.workers.cancel()
        for piece in self._pieces:
            piece.task = piece.result = None
        return alarm

    def _hand_out(self, contestants: Sequence[Contestant]) -> None:
        for piece, room in self._wanted():
            source = piece.source
            size = int(min(source.pace.batch_size, room))
            stop = min(piece.stop, source.position_after(piece.start, size))
            if (offer := source.offer(piece.start, stop)) is None:
                continue
            self._split(piece, offer.stop)
            left, usual = self.budget.time.left, self.workers.batch_seconds
            inputs = self.judge.inputs
            order = Order(
                offer,
                piece.start,
                most=int(min(2 * size, room)),
                patience=self.budget.patience(source),
                fresh=source.rerun,
                seconds=min(max(left, usual), _LONGEST * usual),
                search_seconds=left,
                largest=self.tally.largest,
                measures_reach=self._has_new_cases and inputs.has_bounds_beyond(self.tally.reach),
            )
            piece.size = size
            piece.task = Task(self.calibrator.current, run_batch, (self.judge, contestants, order))
            self.workers.submit(piece.task)

    def _wanted(self) -> Iterator[tuple[_Piece, float]]:
        """The pieces to send next, each with the most cases that --cases leaves for it.

        Those that have had their turn come first, and then new turns for as long as a worker is
        idle. While an alarm waits, only what it waits for is wanted.
        """
        alarm = next(filter(_is_alarming, self._pieces), None)
        room, index = self._most_cases - self.tally.cases, 0
        while self.rejected < self.most_rejected and self.workers.idle > 0:
            is_new = index == len(self._pieces)
            if (is_new and not self._take_turn(room)) or (piece := self._pieces[index]) is alarm:
                return
            own_room = math.inf if _is_uncapped(piece.source) else room
            is_needed = alarm is None or self._precedes(piece, alarm)
            if piece.task is None and own_room > 0 and is_needed:
                if is_new or self.budget.allows(piece.source):
                    yield piece, own_room
                if is_new and piece.task is None:  # it waits for a batch that is running
                    return
            if not piece.source.rerun:
                room -= piece.result.tally.cases if piece.result else piece.size
            index += 1

    def _take_turn(self, room: float) -> bool:
        ready = [source for source in self.sources if source.has_more and not self.is_paused]
        if room <= 0:  # for good, once nothing is left that could fall short of its size
            ready = [] if self._pieces else list(filter(_is_uncapped, ready))
        if turn := self.budget.choose(self.sources, ready):
            source, count = turn
            self._pieces.append(_Piece(source, *source.claim(count)))
        return turn is not None

    def _split(self, piece: _Piece, at: Position) -> None:
        if at < piece.stop:
            rest = _Piece(piece.source, at, piece.stop)
            self._pieces.insert(self._pieces.index(piece) + 1, rest)
            piece.stop = at

    def _precedes(self, earlier: _Piece, later: _Piece) -> bool:
        """Whether the later one has to wait for the earlier."""
        source = earlier.source
        return self.budget.repeats or source is later.source or source.duty is Duty.REQUIRED

    def _arrive(self, task: Task, result: BatchResult) -> None:
        self.put_off.add(result.put_off)
        piece = next((piece for piece in self._pieces if piece.task is task), None)
        if piece is None:  # every valid input has been tried since
            return
        piece.result = result
        # The slowest case ran in a solver and in the reference.
        slowest = 2 * max((usage.cpu for usage in result.tally.usage.values()), default=0)
        piece.source.pace.learn(result.walked, result.seconds, slowest, self.workers.batch_seconds)
        if result.ended:
            piece.source.length = 0
        else:
            self._split(piece, result.stop)

    def _count_ready(self) -> BatchResult | None:
        """Count each result that waits for nothing, up to the first alarming one."""
        waiting: list[_Piece] = []
        for piece in list(self._pieces):
            result = piece.result
            if result is None or any(self._precedes(earlier, piece) for earlier in waiting):
                waiting.append(piece)
                continue
            if piece not in self._pieces:
                continue
            before = self.tally.cases
            if before + result.tally.cases > self._most_cases and not _is_uncapped(piece.source):
                piece.task = piece.result = None  # a shorter batch makes the count exact
                waiting.append(piece)
                continue
            self._count(piece, result)
            if result.is_alarming:
                return _numbered(result, 0 if piece.source.rerun else before)
            self.passed()
        return None

    def _count(self, piece: _Piece, result: BatchResult) -> None:
        source, tally = piece.source, result.tally
        self._pieces.remove(piece)
        source.count(result.stop, result.kept)
        source.finished += tally.cases
        self.calibrator.slow_down(result.modes)
        if source.rerun:  # their costs count, but they do not count a second time
            costs = {name: Usage(cpu=u.cpu, peak_mb=u.peak_mb) for name, u in tally.usage.items()}
            self.tally.add(CaseTally(usage=costs))
            return
        self.tally.add(tally)
        has_valid = tally.cases or tally.skipped or result.put_off
        self.rejected = 0 if has_valid else self.rejected + result.walked
        if result.ended:
            self._end(source)

    def _end(self, source: Source) -> None:
        """When the main source has given every valid case, the optional ones can add nothing."""
        ended = [source]
        if source.share == MAIN:
            self._has_listed_all = True
            ended += [s for s in self.sources if s.duty is Duty.OPTIONAL and not s.rerun]
        for each in ended:
            each.length = 0
        self._pieces = [piece for piece in self._pieces if piece.source not in ended]

    def _show(self) -> None:
        held = (p.result.tally.cases for p in self._pieces if p.result and not p.source.rerun)
        cases, time = self.tally.cases + sum(held), self.budget.time
        seconds, left = time.elapsed, max(0, time.left)
        if cases and self._most_cases < math.inf:
            left = min(left, max(0, self._most_cases - cases) * seconds / cases)
        self.show(Progress(cases, seconds, None if left == math.inf else left))


def _is_alarming(piece: _Piece) -> bool:
    return piece.result is not None and piece.result.is_alarming


def _is_uncapped(source: Source) -> bool:
    """Whether its cases run whatever --cases says."""
    return source.duty is Duty.REQUIRED or source.rerun


def _numbered(result: BatchResult, before: int) -> BatchResult:
    """Tell each suspect which case of the search it is."""
    suspects = [s._replace(found_after=before + s.found_after) for s in result.suspects]
    return result._replace(suspects=suspects)
