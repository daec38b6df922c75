"""A campaign from start to end: the known cases, the search, and an answer to each alarm."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from stress.campaign.finding import saving
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.listener import Listener
from stress.campaign.reference.probe import probe
from stress.campaign.result import Result
from stress.campaign.search.batch import BatchResult
from stress.campaign.search.executor import Contestant, Executor
from stress.campaign.search.loop import SearchLoop, Show
from stress.campaign.search.schedulers import ByCost, Scheduler, SearchProgress
from stress.campaign.sources import all_rejected, check_generable
from stress.campaign.start import open_pool
from stress.campaign.tally import CaseTally
from stress.campaign.warnings import remarks_on, warnings_about
from stress.campaign.workers.pool import WorkerPool, Workers
from stress.corpus import corpus_of
from stress.judge import Verdict
from stress.run import RunMode
from stress.target import Target

_BEFORE_FRESH_RUNS = 1.0  # seconds
_FIRST = (Verdict.WA, Verdict.RE)  # among the findings: no faster machine would mend these


def fuzz(target: Target, listener: Listener) -> Result:
    """Search; minimize and save what fails."""
    with open_pool(target, listener) as pool:
        check_generable(pool.job, listener.note)
        return Campaign(pool, target, listener, ByCost(pool.job)).run()


def replay(target: Target, listener: Listener) -> Result:
    """Run the samples and saved cases, or the target's one case, fresh. Nothing is written."""
    target = replace(target, search=replace(target.search, fresh=True, shrink_time=0))
    with open_pool(target, listener) as pool:
        return Campaign(pool, target, listener, ByCost(pool.job), saves=False).run()


def minimize(target: Target, listener: Listener) -> Result:
    """Shrink and save the failure on the target's one case."""
    with open_pool(target, listener) as pool:
        return Campaign(pool, target, listener, ByCost(pool.job)).run()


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
                pool.warm_up()
                if self.saves or any(known.entry for known in pool.job.known):
                    probe(pool, self.listener)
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
            self._answer(alarm)
            if len(stepped_down) > steps and self._tracker.contestants:
                self._progress = SearchProgress(self.scheduler.start)
                self._left = max(self._left, self._options.seconds / 2)
                alarms = self._alarms(workers)

    def _alarms(self, workers: Workers) -> Iterator[BatchResult]:
        """The known cases, a short search, the known cases again but fresh, and the rest.

        Fresh runs are slow, and most faults show at once. So those runs wait for a moment.
        """
        calibration, scheduler, progress = self.pool.calibration, self.scheduler, self._progress
        loop = SearchLoop(
            workers, calibration, scheduler, progress, self._options.cases, self._show, self._passed
        )
        while alarm := loop.run_required(self._executor()):
            yield alarm
        if scheduler.required:
            yield from self._new_alarms(loop, _BEFORE_FRESH_RUNS)
        again = SearchProgress(scheduler.start)
        while scheduler.required and (warm := self._warm()):
            fresh = SearchLoop(workers, replace(calibration, modes={}), scheduler, again)
            if (alarm := fresh.run_required(self._executor(warm))) is None:
                break
            yield alarm
        for name, usage in again.tally.usage.items():  # their costs count, but not a second time
            progress.tally.add(CaseTally(usage={name: usage._replace(cases=0, compared=0)}))
        yield from self._new_alarms(loop, math.inf)
        if scheduler.skips and 0 < progress.position[0] - scheduler.required <= progress.rejected:
            raise all_rejected(self.pool.job, progress.rejected)

    def _new_alarms(self, loop: SearchLoop, most_seconds: float) -> Iterator[BatchResult]:
        """Search among new cases for `most_seconds`, or until the campaign's time is up."""
        end = loop.progress.seconds + most_seconds
        while self.target.searches:
            before, executor = loop.progress.seconds, self._executor()
            alarm = loop.run(executor, self._left, pause=end - before)
            self._left -= loop.progress.seconds - before
            if alarm is None:
                return
            yield alarm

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
        return replace(result, warnings=tuple(warnings))
