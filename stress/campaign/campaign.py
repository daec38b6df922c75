"""A campaign from start to end: the known cases, the search, and an answer to each alarm."""

import heapq
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import repeat

from stress.campaign.finding import saving
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.job import SAMPLE
from stress.campaign.listener import Listener
from stress.campaign.reference.probe import learn_limits, probe
from stress.campaign.result import Result
from stress.campaign.search.batch import BatchResult
from stress.campaign.search.by_cost import GUIDED_FROM, ByCost
from stress.campaign.search.executor import Executor
from stress.campaign.search.loop import SearchLoop, Show
from stress.campaign.search.observation import Contestant
from stress.campaign.search.schedulers import Scheduler, SearchProgress, SomeKnown
from stress.campaign.sources import all_rejected, check_generable
from stress.campaign.start import open_pool
from stress.campaign.tally import CaseTally, Reached
from stress.campaign.unreached import Unreached, find_unreached
from stress.campaign.warnings import remarks_on, warnings_about
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.pool import WorkerPool, Workers
from stress.corpus import corpus_of
from stress.generate import END, FIRST
from stress.judge import Verdict
from stress.run import RunMode
from stress.target import Target

_BEFORE_PROBE, _BEFORE_FRESH_RUNS = 0.3, 1.0  # seconds, at most
_SMALL_SIZES = 72  # a brute force that tries every subset has got slow by this size
_MOST_FRESH = 32  # of the known cases
_OVERTIME = 0.6  # of a time limit
_LEAST_SECONDS = 0.1  # for new cases, however long the probe took
_TRACE_SECONDS = 0.5
_TRACEABLE = 0.05  # CPU seconds of start-up, past which too few cases could be traced
_FIRST = (Verdict.WA, Verdict.RE)  # among the findings: no faster machine would mend these


def fuzz(target: Target, listener: Listener) -> Result:
    """Search; minimize and save what fails."""
    with open_pool(target, listener) as pool:
        check_generable(pool.job, listener.note)
        return Campaign(pool, target, listener, ByCost(pool.job, target.search)).run()


def replay(target: Target, listener: Listener) -> Result:
    """Run the samples and saved cases, or the target's one case. Nothing is written."""
    target = replace(target, search=replace(target.search, shrink_time=0))
    with open_pool(target, listener) as pool:
        if len(pool.job.known) <= _MOST_FRESH:  # each would run fresh in any case
            pool.calibration.modes.clear()
        return Campaign(pool, target, listener, _known_only(pool, target), saves=False).run()


def minimize(target: Target, listener: Listener) -> Result:
    """Shrink and save the failure on the target's one case."""
    with open_pool(target, listener) as pool:
        return Campaign(pool, target, listener, _known_only(pool, target)).run()


def _known_only(pool: WorkerPool, target: Target) -> Scheduler:
    return ByCost(pool.job, target.search, searches=False)


@dataclass
class Campaign:
    """Runs the search loop, and has each suspect that it raises confirmed or dismissed."""

    pool: WorkerPool
    target: Target
    listener: Listener
    scheduler: Scheduler
    saves: bool = True
    checkpoint: Callable[[SearchProgress], None] | None = None  # keeps a sweep's progress

    def __post_init__(self) -> None:
        options = self._options = self.target.search
        self._corpus = corpus_of(self.pool.job.problem, options.corpus) if self.saves else None
        self._tracker = FindingTracker(self.pool, self.listener, options, self._corpus)
        self._left = options.seconds  # seconds for new cases

    def run(self, start: SearchProgress | None = None, show: Show | None = None) -> Result:
        """A sweep gives the `start` that it resumes from, and its own way to `show` progress."""
        self._progress = start or SearchProgress(self.scheduler.start)
        self._show = show or self.listener.progress
        pool, tracker, programs = self.pool, self._tracker, self.pool.job.programs
        voters = tuple(solver for solver in programs.solvers if not solver.expect)
        if len(voters) > 1 and not (programs.reference or programs.checker):
            pool.calibration.voters = voters
        with ExitStack() as stack:
            workers: Workers = pool
            if (address := self._options.cluster) is not None:
                from stress.campaign.cluster.client import connect

                workers = stack.enter_context(connect(address, pool.job, self.listener))
            try:
                with self._charged():
                    pool.warm_up()
                    if self.saves or any(known.entry for known in pool.job.known):
                        probe(pool, self.listener, lazy=self.scheduler.skips)
                tracker.rerun_saved()
                self._search(workers)
                tracker.settle_deferred()
                self._finish()
            except KeyboardInterrupt:
                pool.abort()  # describing a finding may need a worker
                tracker.salvage_deferred()
                return self._result(interrupted=True)
        return self._result(interrupted=False)

    def _search(self, workers: Workers) -> None:
        """Search until nothing more is found. A run mode that has misled us starts it anew."""
        stepped_down, alarms = self.pool.calibration.stepped_down, self._alarms(workers)
        while self._tracker.contestants and (alarm := next(alarms, None)):
            steps = len(stepped_down)
            began = time.monotonic()
            self._answer(alarm)
            if not self._tracker.has_found:
                self._left -= time.monotonic() - began  # a false alarm
            if len(stepped_down) > steps and self._tracker.contestants:
                self._progress = SearchProgress(self.scheduler.start)
                self._left = max(self._left, self._options.seconds / 2)
                alarms = self._alarms(workers)

    def _alarms(self, workers: Workers) -> Iterator[BatchResult]:
        """The known cases and then the search. Most faults show at once, so what is slow waits.

        The smallest cases come before the reference is probed. The first thousand come before the
        known cases run again fresh, and before the programs are built to record their coverage.
        """
        pool, scheduler, progress = self.pool, self.scheduler, self._progress
        loop = SearchLoop(
            workers, pool.calibration, scheduler, progress, self._options.cases, self._show
        )
        loop.passed, loop.overtime = self._passed, self._overtime
        while alarm := loop.run_required(self._executor()):
            yield alarm
        if isinstance(scheduler, ByCost) and self.target.searches:
            yield from self._new_alarms(loop, FIRST, _BEFORE_PROBE)
            if self._left > 0 and not pool.calibration.reference.starts_slowly:
                with self._charged():
                    scheduler.add_probed(learn_limits(pool, repeat(_SMALL_SIZES)))
            yield from self._new_alarms(loop, GUIDED_FROM, _BEFORE_FRESH_RUNS)
        with self._charged():
            yield from self._fresh_alarms(workers)
        if isinstance(scheduler, ByCost) and scheduler.can_guide and self._is_worth_tracing(loop):
            self.listener.working("building to record coverage")
            traced = [*self._tracker.contestants, *filter(None, [pool.job.programs.reference])]
            list(pool.map(WorkerContext.instrumented, [(solver.program,) for solver in traced]))
            scheduler.guide()
        yield from self._new_alarms(loop)
        if scheduler.skips and 0 < progress.position[0] - scheduler.required <= progress.rejected:
            raise all_rejected(pool.job, progress.rejected)

    def _new_alarms(
        self, loop: SearchLoop, most_cases: int | None = None, most_seconds: float = math.inf
    ) -> Iterator[BatchResult]:
        """Search among the first `most_cases` new cases for `most_seconds`, or to the end."""
        end = loop.progress.seconds + most_seconds
        stop = END if most_cases is None else (self.scheduler.required + most_cases,)
        while self.target.searches:
            before, executor = loop.progress.seconds, self._executor()
            if loop.progress.position[:1] == (self.scheduler.required,):
                self._left = max(self._left, min(_LEAST_SECONDS, self._options.seconds))
            alarm = loop.run(executor, self._left, stop, pause=end - before)
            self._left -= loop.progress.seconds - before
            if alarm is None:
                return
            yield alarm

    def _fresh_alarms(self, workers: Workers) -> Iterator[BatchResult]:
        """Run the known cases again, fresh. Of many: the samples, a solver's own, the largest."""
        known, names = self.pool.job.known, {solver.name for solver in self._tracker.contestants}

        def priority(i: int) -> tuple[bool, bool, int]:
            records = entry.records if (entry := known[i].entry) else ()
            return known[i].source == SAMPLE, any(r.solver in names for r in records), i

        chosen = heapq.nlargest(_MOST_FRESH, range(self.scheduler.required), key=priority)
        again = SearchProgress(Scheduler.start)
        while chosen and (warm := self._warm()):
            calibration = replace(self.pool.calibration, modes={})
            fresh = SearchLoop(workers, calibration, SomeKnown(chosen), again)
            if (alarm := fresh.run_required(self._executor(warm))) is None:
                break
            yield alarm
        for name, usage in again.tally.usage.items():  # their costs count, but not a second time
            self._progress.tally.add(CaseTally(usage={name: usage._replace(cases=0, compared=0)}))

    @contextmanager
    def _charged(self) -> Iterator[None]:
        """Count what is done inside against `--time`."""
        began = time.monotonic()
        yield
        self._left -= (spent := time.monotonic() - began)
        self._progress.seconds += spent if self.scheduler.skips else 0

    @property
    def _overtime(self) -> float:
        """A clean run ends within one time limit of `--time`. One that is shorter than a time
        limit has to wait that long, or it could never see a solver exceed it."""
        limit = max(solver.limits.seconds for solver in self.pool.job.programs.solvers)
        return _OVERTIME * limit if self._options.seconds >= limit else limit + 1

    def _is_worth_tracing(self, loop: SearchLoop) -> bool:
        more = self._left > 0 and loop.room > 0 and self.target.searches
        return more and self.pool.calibration.reference.startup < _TRACEABLE

    def _unreached(self, result: Result) -> dict[str, Unreached]:
        scheduler, progress = self.scheduler, self._progress
        if not isinstance(scheduler, ByCost) or not self.target.searches or result.interrupted:
            return {}
        seconds = min(_TRACE_SECONDS, self._left + self._overtime)
        sources, reached = scheduler.sources_run(progress.position), progress.tally.reached
        calls = [(s, reached.get(s.name, Reached()), sources, seconds) for s in result.clean]
        found = zip(result.clean, self.pool.map(find_unreached, calls), strict=True)
        return {solver.name: lines for solver, lines in found if lines}

    def _warm(self) -> list[Contestant]:
        """Those whose verdicts on the known cases rest on a host: their own, or the reference's."""
        job, mode = self.pool.job, self.pool.calibration.mode
        asked = job.programs.reference if any(k.expected is None for k in job.known) else None
        return [
            contestant
            for solver, contestant in self._tracker.contestants.items()
            if any(mode(s.program) is not RunMode.FRESH for s in (solver, asked) if s)
        ]

    def _executor(self, contestants: Sequence[Contestant] = ()) -> Executor:
        """For these contestants, or else for all that are left."""
        chosen = contestants or self._tracker.contestants.values()
        return Executor(tuple(chosen), thorough=not self.scheduler.skips)

    def _answer(self, alarm: BatchResult) -> None:
        if alarm.misled is not None:
            self.pool.calibration.step_down(alarm.misled, self.listener.note)
            return
        # A sweep may have no end in sight, so there a finding cannot wait for it.
        may_defer = self.scheduler.skips and (self.target.searches or self.scheduler.required > 1)
        for suspect in alarm.suspects:
            # It may have left together with a solver that it disagrees with.
            if suspect.solver in self._tracker.contestants:
                self._tracker.settle(suspect, may_defer)

    def _passed(self) -> None:
        """Progress is never saved past a finding, or a later run would claim to have passed it."""
        if self.checkpoint and all(finding.as_declared for finding in self._tracker.findings):
            self.checkpoint(self._progress)

    def _finish(self) -> None:
        if self.checkpoint:
            self._passed()
        elif self._corpus and all(finding.file for finding in self._tracker.findings):
            # Otherwise a pending file is the only copy of a finding that could not be saved.
            saving.tidy(self.pool, self._corpus, self._progress.position[0])

    def _result(self, interrupted: bool) -> Result:
        job, progress, mode = self.pool.job, self._progress, self.pool.calibration.mode
        result = Result(
            problem=job.problem.name,
            seed=job.seed,
            seconds=progress.seconds,
            findings=tuple(sorted(self._tracker.findings, key=lambda f: f.verdict not in _FIRST)),
            solvers=job.programs.solvers,
            modes={program: mode(program) for program in job.programs.all},
            tally=progress.tally,
            exhausted=progress.exhausted,
            interrupted=interrupted,
            unsettled=self._tracker.unsettled,
        )
        for remark in remarks_on(result):
            self.listener.note(remark)
        warnings = warnings_about(self.pool, result, self.target.searches)
        return replace(result, warnings=tuple(warnings), unreached=self._unreached(result))
