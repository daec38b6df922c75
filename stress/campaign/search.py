"""Handing out shares of the cases, and taking summaries back in order.

A summary counts only when all before it is done, and work past a suspect is dropped. So the first
failing case wins and the count of cases is the same, however many workers there are.
"""

import heapq
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from stress.campaign.course import Course
from stress.campaign.coverage import CaseTally
from stress.campaign.lab import Lab
from stress.campaign.listener import Progress
from stress.campaign.screen.batch import Batch, Summary
from stress.campaign.screen.supply import Mark
from stress.generate import LARGE

_LONGEST = 5  # times a batch's due, for one program in it
_SMALLEST, _LARGEST = 2, 16384  # cases in a batch


@dataclass
class Headway:
    """All before `mark` is done, and is counted here."""

    mark: Mark
    coverage: CaseTally = field(default_factory=CaseTally)
    seconds: float = 0


class Search:
    """`passed` is told of the headway whenever a batch has passed with no alarm."""

    def __init__(
        self,
        lab: Lab,
        course: Course,
        headway: Headway | None = None,
        passed: Callable[[Headway], None] = lambda headway: None,
    ) -> None:
        self.headway = headway or Headway(course.start)
        self.exhausted = False
        self.rejected = 0  # indices since the last valid case
        self._lab, self._crew, self._course, self._passed = lab, lab.crew, course, passed
        asked = math.inf if lab.settings.cases is None else lab.settings.cases
        self._most_cases = self.headway.coverage.cases + max(asked, course.required)
        self._gapless = True
        self._size = _SMALLEST
        self._work, self._effort = 0.0, 0.0  # recent indices, and the seconds that they took
        self._clock = 0.0  # when `headway.seconds` was last brought up to date

    @property
    def _room(self) -> float:
        return self._most_cases - self.headway.coverage.cases

    def advance(self, template: Batch, stop: Mark, seconds: float) -> Summary | None:
        """Go on to `stop` or the end of the time. An alarming summary comes back at once."""
        self._clock = time.monotonic()
        try:
            alarm = self._advance(template, stop, self._clock + seconds)
        finally:
            self._tick()
        self._crew.cancel()
        return alarm

    def _advance(self, template: Batch, stop: Mark, end: float) -> Summary | None:
        headway = self.headway
        todo: list[tuple[Mark, Mark]] = [(headway.mark, stop)]  # a heap of ranges
        held: dict[Mark, Summary] = {}
        while not self.exhausted:
            horizon = self._course.horizon(headway.mark, self._room, self.rejected)
            self._hand_out(template, todo, min(stop, horizon), end)
            over = not self._crew.busy
            for batch, summary in [] if over else self._crew.collect(0.1):
                held[summary.start] = summary
                self._resize(summary)
                if summary.alarming or summary.ended:
                    stop = min(stop, summary.stop)
                elif summary.stop < batch.stop:
                    heapq.heappush(todo, (summary.stop, batch.stop))
            self._tick()
            # Once the time is up, a gap stays a gap, and what ran past it may still count.
            leaps = over and not self._course.gapless
            while held and (headway.mark in held or leaps) and not self.exhausted:
                summary = held.pop(min(held))
                if summary.coverage.cases > self._room:  # a shorter share makes the count exact
                    heapq.heappush(todo, (summary.start, summary.stop))
                    break
                self._commit(summary)
                if summary.alarming:
                    return summary
                self._passed(headway)
            if over:
                break
            self._show(end, held)
        return None

    def _hand_out(
        self, template: Batch, todo: list[tuple[Mark, Mark]], horizon: Mark, end: float
    ) -> None:
        left, due = end - time.monotonic(), self._crew.batch_seconds
        seconds = min(max(left, due), _LONGEST * due)
        most = int(min(2 * self._size, self._room))
        while left > 0 and self._crew.idle > 0 and todo and todo[0][0] < horizon:
            first, last = heapq.heappop(todo)
            cut = self._course.cut(first, self._size, min(last, horizon))
            if cut < last:
                heapq.heappush(todo, (cut, last))
            self._crew.submit(replace(template, start=first, stop=cut, most=most, seconds=seconds))

    def _tick(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        self.headway.seconds += self._clock - before

    def _commit(self, summary: Summary) -> None:
        self._gapless &= summary.start == self.headway.mark
        self.exhausted = summary.ended and self._gapless
        self.rejected = 0 if summary.coverage.cases else self.rejected + summary.walked
        self.headway.mark = summary.stop
        self.headway.coverage.add(summary.coverage)
        self._lab.modes.update(summary.modes)

    def _resize(self, summary: Summary) -> None:
        if summary.walked == summary.coverage.sources[LARGE] == 1:
            return  # it says nothing about the cases between the large ones
        self._work = 0.8 * self._work + summary.walked
        self._effort = 0.8 * self._effort + summary.seconds
        fitting = self._crew.batch_seconds * self._work / max(self._effort, 1e-6)
        self._size = int(max(_SMALLEST, min(fitting, 3 * self._size, _LARGEST)))

    def _show(self, end: float, held: dict[Mark, Summary]) -> None:
        cases = self.headway.coverage.cases + sum(s.coverage.cases for s in held.values())
        seconds, left = self.headway.seconds, max(0, end - self._clock)
        if cases and self._most_cases < math.inf:
            left = min(left, max(0, self._most_cases - cases) * seconds / cases)
        self._lab.listener.progress(Progress(cases, seconds, None if left == math.inf else left))
