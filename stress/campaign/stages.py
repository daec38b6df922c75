"""The stages of a search, in order, and the time that is left for them."""

import heapq
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import repeat

from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.job import SAMPLE
from stress.campaign.listener import Listener
from stress.campaign.reference.probe import learn_limits
from stress.campaign.search.batch import BatchResult
from stress.campaign.search.by_cost import GUIDED_FROM, ByCost
from stress.campaign.search.executor import Executor
from stress.campaign.search.loop import SearchLoop, Show
from stress.campaign.search.observation import Contestant
from stress.campaign.search.schedulers import Scheduler, SearchProgress, SomeKnown
from stress.campaign.sources import all_rejected
from stress.campaign.tally import CaseTally, Reached
from stress.campaign.unreached import Unreached, find_unreached
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.pool import WorkerPool, Workers
from stress.generate import END, FIRST
from stress.programs import BuiltSolver
from stress.run import RunMode
from stress.target import Target

MOST_FRESH = 32  # of the known cases

_BEFORE_PROBE, _BEFORE_FRESH_RUNS = 0.3, 1.0  # seconds, at most
_FRESH_SECONDS, _FRESH_SHARE = 2.0, 0.2  # for the known cases, or this much of the time if more
_SMALL_SIZES = 72  # a brute force that tries every subset has got slow by this size
_QUICK_START = 0.01  # CPU seconds: a dearer reference is probed only when it accuses a solver
_PROBE_SECONDS = 1.0  # and so is any reference in a search that has less time left
_OVERTIME = 0.6  # of a time limit
_LEAST_SECONDS = 0.1  # for new cases, however long the probe and the known cases took
_TRACE_SECONDS = 0.5
_TRACEABLE = 0.05  # CPU seconds of start-up, past which too few cases could be traced


@dataclass
class Stages:
    pool: WorkerPool
    target: Target
    listener: Listener
    scheduler: Scheduler
    tracker: FindingTracker
    progress: SearchProgress

    def __post_init__(self) -> None:
        self._seconds = self._left = self.target.search.seconds

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Count what is done inside against `--time`, unless it leads to a finding.

        A sweep's time is for its cases alone, so that each run of it gets further.
        """
        began, found = time.monotonic(), self.tracker.count
        yield
        if self.scheduler.skips and self.tracker.count == found:
            self._left -= (spent := time.monotonic() - began)
            self.progress.seconds += spent

    def restart(self) -> None:
        self.progress = SearchProgress(self.scheduler.start)
        self._left = max(self._left, self._seconds / 2)

    def alarms(
        self, workers: Workers, show: Show, passed: Callable[[], None]
    ) -> Iterator[BatchResult]:
        """The known cases and then the search. Most faults show at once, so what is slow waits.

        The smallest cases come before the reference is probed. The first thousand come before the
        known cases run again fresh, and before the programs are built to record their coverage.
        """
        pool, scheduler, progress = self.pool, self.scheduler, self.progress
        cases = self.target.search.cases
        loop = SearchLoop(
            workers, pool.calibration, scheduler, progress, cases, show, passed, self._overtime
        )
        while alarm := self._run(loop, self._executor(), math.inf, scheduler.required):
            yield alarm
        if isinstance(scheduler, ByCost) and self.target.searches:
            self._left = max(self._left, min(_LEAST_SECONDS, self._seconds))
            yield from self._new_alarms(loop, FIRST, _BEFORE_PROBE)
            has_time = self._left > _PROBE_SECONDS and loop.room > 0
            if has_time and pool.calibration.reference.startup < _QUICK_START:
                with self.charged():
                    scheduler.add_probed(learn_limits(pool, repeat(_SMALL_SIZES)))
            yield from self._new_alarms(loop, GUIDED_FROM, _BEFORE_FRESH_RUNS)
        yield from self._fresh_alarms(workers)
        starved = progress.tally.rejected.total() > progress.tally.cases - scheduler.required
        quick = starved or pool.calibration.reference.startup < _TRACEABLE
        goes_on = self._left > 0 and loop.room > 0
        if isinstance(scheduler, ByCost) and scheduler.can_guide and quick and goes_on:
            self.listener.working("building to record coverage")
            traced = [*self.tracker.contestants, *filter(None, [pool.job.programs.reference])]
            list(pool.map(WorkerContext.instrumented, [(solver.program,) for solver in traced]))
            scheduler.guide(starved)
        yield from self._new_alarms(loop)
        none_valid = progress.tally.cases <= scheduler.required and progress.rejected > 0
        if scheduler.skips and none_valid:
            raise all_rejected(pool.job, progress.rejected)

    def unreached(self, solvers: Sequence[BuiltSolver]) -> dict[str, Unreached]:
        """For those of the solvers that have lines which never ran."""
        if not (isinstance(self.scheduler, ByCost) and self.target.searches and solvers):
            return {}
        seconds = min(_TRACE_SECONDS, self._left + self._overtime) / len(solvers)
        sources, reached = (
            self.scheduler.sources_run(self.progress.position),
            self.progress.tally.reached,
        )
        calls = [(s, reached.get(s.name, Reached()), sources, seconds) for s in solvers]
        found = zip(solvers, self.pool.map(find_unreached, calls), strict=True)
        return {solver.name: lines for solver, lines in found if lines}

    @property
    def _overtime(self) -> float:
        """A clean run ends within one time limit of `--time`. One that is shorter than a time
        limit has to wait that long, or it could never see a solver exceed it."""
        limit = max(solver.limits.seconds for solver in self.pool.job.programs.solvers)
        return _OVERTIME * limit if self._seconds >= limit else limit + 1

    def _run(
        self,
        loop: SearchLoop,
        executor: Executor,
        seconds: float,
        stop: int | None,
        pause: float = math.inf,
    ) -> BatchResult | None:
        if stop == 0:
            return None
        before = loop.progress.seconds
        alarm = loop.run(executor, seconds, END if stop is None else (stop,), pause)
        self._left -= loop.progress.seconds - before
        return alarm

    def _new_alarms(
        self, loop: SearchLoop, most_cases: int | None = None, most_seconds: float = math.inf
    ) -> Iterator[BatchResult]:
        """Search among the first `most_cases` new cases for `most_seconds`, or to the end."""
        end = loop.progress.seconds + most_seconds
        stop = most_cases and self.scheduler.required + most_cases
        while self.target.searches and (
            alarm := self._run(
                loop, self._executor(), self._left, stop, end - loop.progress.seconds
            )
        ):
            yield alarm

    def _fresh_alarms(self, workers: Workers) -> Iterator[BatchResult]:
        """Run the known cases again, fresh. Of many: the samples, a solver's own, the largest."""
        known, names = self.pool.job.known, {solver.name for solver in self.tracker.contestants}

        def priority(i: int) -> tuple[bool, bool, int]:
            records = entry.records if (entry := known[i].entry) else ()
            return known[i].source == SAMPLE, any(r.solver in names for r in records), i

        chosen = heapq.nlargest(MOST_FRESH, range(self.scheduler.required), key=priority)
        again, seconds = (
            SearchProgress(Scheduler.start),
            max(_FRESH_SECONDS, _FRESH_SHARE * self._left),
        )
        seconds = min(seconds, max(_LEAST_SECONDS, self._left + self._overtime / 2))
        while chosen and (warm := self._warm()):
            calibration, scheduler = replace(self.pool.calibration, modes={}), SomeKnown(chosen)
            loop = SearchLoop(workers, calibration, scheduler, again)
            alarm = self._run(
                loop, self._executor(warm), seconds - again.seconds, scheduler.required
            )
            if alarm is None:
                break
            yield alarm
        self.progress.seconds += again.seconds
        for name, usage in again.tally.usage.items():  # their costs count, but not a second time
            self.progress.tally.add(CaseTally(usage={name: usage._replace(cases=0, compared=0)}))

    def _warm(self) -> list[Contestant]:
        """Those whose verdicts on the known cases rest on a host: their own, or the reference's."""
        job, mode = self.pool.job, self.pool.calibration.mode
        asked = job.programs.reference if any(k.expected is None for k in job.known) else None
        return [
            contestant
            for solver, contestant in self.tracker.contestants.items()
            if any(mode(s.program) is not RunMode.FRESH for s in (solver, asked) if s)
        ]

    def _executor(self, contestants: Sequence[Contestant] = ()) -> Executor:
        """For these contestants, or else for all that are left."""
        chosen = contestants or self.tracker.contestants.values()
        return Executor(tuple(chosen), thorough=not self.scheduler.skips)
