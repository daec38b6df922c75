"""The search loop: hand out batches, and take their results back in order.

`fuzz`, `sweep` and `slowest` all run this loop, each with its own scheduler, executor and feedback.
A result counts only when all before it is done, and work past a suspect is dropped. So the first
failing case wins and the count of cases is the same, however many workers there are.
"""

import heapq
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from stress.campaign.calibration import Calibration
from stress.campaign.listener import Progress
from stress.campaign.search.batch import BatchResult, run_batch
from stress.campaign.search.executor import Executor
from stress.campaign.search.schedulers import Scheduler, SearchProgress
from stress.campaign.sources import MOST_REJECTED, Position, Span
from stress.campaign.workers.pool import Task, Workers
from stress.generate import END

_LONGEST = 5  # times a batch's due, for one program in it
_LONGEST_HOLD = 1.0  # seconds that an alarm waits for a costly case before it, under a clock

Show = Callable[[Progress], None]


@dataclass
class SearchLoop:
    workers: Workers
    calibration: Calibration
    scheduler: Scheduler
    progress: SearchProgress
    cases: int | None = None  # how many more to run
    show: Show = lambda progress: None
    passed: Callable[[], None] = lambda: None  # called after each batch that raised no alarm
    overtime: float = math.inf  # seconds past the end that a running batch is waited for

    def __post_init__(self) -> None:
        asked = math.inf if self.cases is None else max(self.cases, self.scheduler.required)
        self._most_cases = self.progress.tally.cases + asked
        self._gapless, self._ended = True, self.progress.exhausted
        self._clock = 0.0  # when `progress.seconds` was last brought up to date
        self._pause = self._end = 0.0  # when this call stops handing out, and when the search does

    def run(
        self, executor: Executor, seconds: float, stop: Position = END, pause: float = math.inf
    ) -> BatchResult | None:
        """Search up to `stop`, or for `seconds`. An alarming result comes back at once.

        After `pause` seconds it returns too, but skips no case: the next call goes on from there.
        """
        self._clock = time.monotonic()
        self._end, self._pause = self._clock + seconds, self._clock + min(seconds, pause)
        try:
            alarm = self._run(executor, stop)
        finally:
            self._tick()
        self.workers.cancel()
        return alarm

    @property
    def room(self) -> float:
        return self._most_cases - self.progress.tally.cases

    def _run(self, executor: Executor, stop: Position) -> BatchResult | None:
        progress = self.progress
        todo = [(progress.position, stop)]  # a heap of ranges
        held: dict[Position, BatchResult] = {}  # results that wait for an earlier one
        give_up = self._end + self.overtime
        while not self._ended:
            self._hand_out(executor, todo, stop)
            late = self._clock > give_up and self.scheduler.skips
            over = late or not self.workers.busy
            for task, result in [] if over else self.workers.collect(0.1):
                held[result.start] = result
                self.scheduler.learn(result, self.workers.batch_seconds)
                if result.is_alarming:
                    self._pause = self._end  # pausing would drop it, and time may run out
                    if self._end < math.inf:
                        give_up = min(give_up, self._clock + _LONGEST_HOLD + result.seconds)
                if result.is_alarming or result.ended:
                    stop = min(stop, result.stop)
                elif result.stop < (asked := task.arguments[0].stop):
                    heapq.heappush(todo, (result.stop, asked))
            self._tick()
            # After the deadline we do not rerun skipped ranges, but finished batches count.
            skipping = late or (over and self._pause == self._end and self.scheduler.skips)
            while held and (progress.position in held or skipping) and not self._ended:
                result = held.pop(min(held))
                if result.tally.cases > self.room:  # a shorter batch makes the count exact
                    heapq.heappush(todo, (result.start, result.stop))
                    break
                self._count(result)
                if result.is_alarming:
                    return self._numbered(result)
                self.passed()
            if over:
                break
            self._show(progress.tally.cases + sum(r.tally.cases for r in held.values()))
        return None

    def _hand_out(
        self, executor: Executor, todo: list[tuple[Position, Position]], stop: Position
    ) -> None:
        left, due = self._pause - time.monotonic(), self.workers.batch_seconds
        seconds = min(max(left, due), _LONGEST * due)
        self.progress.seconds_left = self._end - time.monotonic()
        if left <= 0 or (self.scheduler.skips and self.progress.rejected >= MOST_REJECTED):
            return
        while self.workers.idle > 0 and todo and todo[0][0] < stop:
            first, last = todo[0]
            if (turn := self.scheduler.pick(first, last, self.room, self.progress)) is None:
                return
            heapq.heappop(todo)
            if turn.stop < last:
                heapq.heappush(todo, (turn.stop, last))
            span = Span(first, turn.stop, seconds, turn.size)
            self.workers.submit(Task(self.calibration, run_batch, (turn, span, executor)))

    def _numbered(self, result: BatchResult) -> BatchResult:
        """Tell each suspect of a batch that was just counted which case of the search it is."""
        before = self.progress.tally.cases - result.tally.cases
        suspects = [s._replace(found_after=before + s.found_after) for s in result.suspects]
        return result._replace(suspects=suspects)

    def _tick(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        self.progress.seconds += self._clock - before

    def _count(self, result: BatchResult) -> None:
        progress = self.progress
        self._gapless &= result.start == progress.position
        valid = result.tally.cases + result.tally.put_off
        progress.rejected = 0 if valid else progress.rejected + result.walked
        progress.position = result.stop
        progress.tally.add(result.tally)
        self._ended = result.ended
        progress.exhausted = result.ended and self._gapless and not progress.tally.put_off
        self.calibration.modes.update(result.modes)

    def _show(self, cases: int) -> None:
        seconds, left = self.progress.seconds, max(0, self._end - self._clock)
        if cases and self._most_cases < math.inf:
            left = min(left, max(0, self._most_cases - cases) * seconds / cases)
        self.show(Progress(cases, seconds, None if left == math.inf else left))
