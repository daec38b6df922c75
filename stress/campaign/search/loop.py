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
from stress.campaign.search.batch import Batch, BatchResult, run_batch
from stress.campaign.search.executor import Executor
from stress.campaign.search.feedback import POOL_SIZE, Feedback
from stress.campaign.search.schedulers import Scheduler, SearchProgress
from stress.campaign.sources import Position, Span
from stress.campaign.workers.pool import Task, Workers
from stress.generate import END, LARGE

_LONGEST = 5  # times a batch's due, for one program in it
_SMALLEST, _LARGEST = 2, 16384  # cases in a batch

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
    feedback: Feedback | None = None

    def __post_init__(self) -> None:
        asked = math.inf if self.cases is None else max(self.cases, self.scheduler.required)
        self._most_cases = self.progress.tally.cases + asked
        self._gapless = True
        self._size = _SMALLEST
        self._work, self._effort = 0.0, 0.0  # recent positions, and the seconds that they took
        self._clock = 0.0  # when `progress.seconds` was last brought up to date
        self._pause = self._end = 0.0  # when this call stops handing out, and when the search does

    def run_required(self, executor: Executor) -> BatchResult | None:
        """Run the cases that no clock may skip. Returns the first alarming result, if any."""
        required = self.scheduler.required
        return self.run(executor, math.inf, (required,)) if required else None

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
    def _room(self) -> float:
        return self._most_cases - self.progress.tally.cases

    def _run(self, executor: Executor, stop: Position) -> BatchResult | None:
        progress = self.progress
        todo = [(progress.position, stop)]  # a heap of ranges
        held: dict[Position, BatchResult] = {}  # results that wait for an earlier one
        while not progress.exhausted:
            self._hand_out(executor, todo, min(stop, self.scheduler.horizon(progress, self._room)))
            over = not self.workers.busy
            for task, result in [] if over else self.workers.collect(0.1):
                held[result.start] = result
                self._resize(result)
                if result.is_alarming:
                    self._pause = self._end  # pausing would drop it, and time may run out
                if result.is_alarming or result.ended:
                    stop = min(stop, result.stop)
                elif result.stop < (asked := task.arguments[0].span.stop):
                    heapq.heappush(todo, (result.stop, asked))
            self._tick()
            # After the deadline we do not rerun skipped ranges, but finished batches count.
            skipping = over and self._pause == self._end and self.scheduler.skips
            while held and (progress.position in held or skipping) and not progress.exhausted:
                result = held.pop(min(held))
                if result.tally.cases > self._room:  # a shorter batch makes the count exact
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
        self, executor: Executor, todo: list[tuple[Position, Position]], horizon: Position
    ) -> None:
        left, due = self._pause - time.monotonic(), self.workers.batch_seconds
        seconds = min(max(left, due), _LONGEST * due)
        most, pool = int(min(2 * self._size, self._room)), self.progress.pool
        to_beat = pool[-1].score if len(pool) == POOL_SIZE else 0
        while left > 0 and self.workers.idle > 0 and todo and todo[0][0] < horizon:
            first, last = heapq.heappop(todo)
            source, stop = self.scheduler.pick(first, self._size, self.progress)
            if (stop := min(stop, last, horizon)) < last:
                heapq.heappush(todo, (stop, last))
            span = Span(first, stop, seconds, most)
            batch = Batch(source, span, executor, self.feedback, to_beat)
            self.workers.submit(Task(self.calibration, run_batch, (batch,)))

    def _numbered(self, result: BatchResult) -> BatchResult:
        """Tell each suspect of a batch that was just counted which case of the search it is."""
        first = self.progress.tally.cases - result.tally.cases + 1
        suspects = [s._replace(found_after=first + s.run.offset) for s in result.suspects]
        return result._replace(suspects=suspects)

    def _tick(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        self.progress.seconds += self._clock - before

    def _count(self, result: BatchResult) -> None:
        progress = self.progress
        self._gapless &= result.start == progress.position
        progress.exhausted = result.ended and self._gapless
        progress.rejected = 0 if result.tally.cases else progress.rejected + result.walked
        progress.position = result.stop
        progress.tally.add(result.tally)
        distinct = {kept.case: kept for kept in (*result.kept, *progress.pool)}
        progress.pool = heapq.nlargest(POOL_SIZE, distinct.values(), key=lambda kept: kept.score)
        self.calibration.modes.update(result.modes)

    def _resize(self, result: BatchResult) -> None:
        """Aim the next batches at the time that suits the workers."""
        if result.walked == result.tally.sources[LARGE] == 1:
            return  # it says nothing about the cases between the large ones
        self._work = 0.8 * self._work + result.walked
        self._effort = 0.8 * self._effort + result.seconds
        fitting = self.workers.batch_seconds * self._work / max(self._effort, 1e-6)
        self._size = int(max(_SMALLEST, min(fitting, 3 * self._size, _LARGEST)))

    def _show(self, cases: int) -> None:
        seconds, left = self.progress.seconds, max(0, self._end - self._clock)
        if cases and self._most_cases < math.inf:
            left = min(left, max(0, self._most_cases - cases) * seconds / cases)
        self.show(Progress(cases, seconds, None if left == math.inf else left))
