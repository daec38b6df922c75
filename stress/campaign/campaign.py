"""A campaign from start to end: the known cases, the search, and an answer to each alarm."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from stress.campaign.finding import saving
from stress.campaign.finding.tracker import FindingTracker
from stress.campaign.listener import Listener, Progress
from stress.campaign.reference.probe import probe
from stress.campaign.result import Result, SolverSummary
from stress.campaign.search.batch import BatchResult
from stress.campaign.search.executor import Executor
from stress.campaign.search.loop import SearchLoop
from stress.campaign.search.schedulers import ByCost, Scheduler, SearchProgress
from stress.campaign.sources import all_rejected, check_generable
from stress.campaign.start import open_pool
from stress.campaign.warnings import remarks_on, warnings_about
from stress.campaign.workers.pool import WorkerPool, Workers
from stress.corpus import corpus_of
from stress.judge import Verdict
from stress.options import SearchOptions
from stress.problem import Problem, Solver
from stress.run import RunMode

_BEFORE_FRESH_RUNS = 1.0  # seconds
_FIRST = (Verdict.WA, Verdict.RE)  # among the findings: no faster machine would mend these


def fuzz(
    problem: Problem, solvers: Sequence[Solver], options: SearchOptions, listener: Listener
) -> Result:
    """Search; minimize and save what fails."""
    with open_pool(problem, solvers, options, listener) as pool:
        check_generable(pool.job, listener.note)
        return Campaign(pool, options, listener, ByCost(pool.job)).run()


def replay(
    problem: Problem,
    solvers: Sequence[Solver],
    options: SearchOptions,
    listener: Listener,
    case: Path | None = None,
) -> Result:
    """Run the samples and saved cases, or the one in `case`, fresh. Nothing is written."""
    options = replace(options, fresh=True, shrink_time=0)
    with open_pool(problem, solvers, options, listener, case) as pool:
        return Campaign(
            pool, options, listener, ByCost(pool.job), searches=False, saves=False
        ).run()


def minimize(
    problem: Problem,
    solvers: Sequence[Solver],
    options: SearchOptions,
    listener: Listener,
    case: Path,
) -> Result:
    """Shrink and save the failure on the input in `case`."""
    with open_pool(problem, solvers, options, listener, case) as pool:
        return Campaign(pool, options, listener, ByCost(pool.job), searches=False).run()


@dataclass
class Campaign:
    pool: WorkerPool
    options: SearchOptions
    listener: Listener
    scheduler: Scheduler
    searches: bool = True  # it goes on past the known cases
    saves: bool = True
    # For a sweep: where an earlier run stopped, who keeps the progress, and who shows it.
    resumed: SearchProgress | None = None
    checkpoint: Callable[[SearchProgress], None] | None = None
    show: Callable[[Progress], None] | None = None

    def __post_init__(self) -> None:
        self._corpus = corpus_of(self.pool.job.problem, self.options.corpus) if self.saves else None
        self._tracker = FindingTracker(self.pool, self.listener, self.options, self._corpus)
        self._progress = self.resumed or SearchProgress(self.scheduler.start)
        self._left = math.inf if self.options.time is None else self.options.time

    def run(self) -> Result:
        pool, tracker, programs = self.pool, self._tracker, self.pool.job.programs
        voters = tuple(solver for solver in programs.solvers if not solver.solver.expect)
        if len(voters) > 1 and not (programs.reference or programs.checker):
            pool.calibration.voters = voters
        with ExitStack() as stack:
            workers: Workers = pool
            if self.options.cluster is not None:
                from stress.campaign.cluster.client import connect

                workers = stack.enter_context(
                    connect(self.options.cluster, pool.job, self.listener)
                )
            try:
                if self.saves or any(known.entry for known in pool.job.known):
                    probe(pool, self.listener)
                tracker.rerun_saved()
                self._search(workers)
                tracker.settle_deferred()
                self._finish()
            except KeyboardInterrupt:
                tracker.salvage_deferred()
                return self._result(interrupted=True)
        return self._result(interrupted=False)

    def _search(self, workers: Workers) -> None:
        """Search until nothing more is found. A run mode that has misled us starts it anew."""
        stepped_down = self.pool.calibration.stepped_down
        budget = self._left
        alarms = self._alarms(workers)
        while self._tracker.contestants and (alarm := next(alarms, None)):
            steps = len(stepped_down)
            self._answer(*alarm)
            if len(stepped_down) > steps and self._tracker.contestants:
                self._progress = SearchProgress(self.scheduler.start)
                alarms, self._left = self._alarms(workers), max(self._left, budget / 2)

    def _alarms(self, workers: Workers) -> Iterator[tuple[BatchResult, SearchProgress]]:
        """The known cases, a short search, the known cases again but fresh, and the rest.

        Fresh runs are slow, and most faults show at once. So those runs wait for a moment.
        """
        calibration, progress, show = self.pool.calibration, self._progress, self.listener.progress
        loop = SearchLoop(
            workers,
            calibration,
            self.scheduler,
            progress,
            self.options.cases,
            self.show or show,
            self._passed,
        )
        while alarm := loop.run_required(self._executor()):
            yield alarm, progress
        yield from self._new_alarms(loop, _BEFORE_FRESH_RUNS)
        again = SearchProgress(self.scheduler.start)
        while (executor := self._executor(only_warm=True)).contestants:
            fresh = SearchLoop(
                workers, replace(calibration, modes={}), self.scheduler, again, None, lambda _: None
            )
            if (alarm := fresh.run_required(executor)) is None:
                break
            yield alarm, again
        yield from self._new_alarms(loop, math.inf)

    def _new_alarms(
        self, loop: SearchLoop, most_seconds: float
    ) -> Iterator[tuple[BatchResult, SearchProgress]]:
        progress, required = loop.progress, self.scheduler.required
        end = progress.seconds + most_seconds
        while self.searches:
            before = progress.seconds
            seconds = min(self._left, end - before)
            alarm = loop.run(self._executor(), seconds, last=seconds == self._left)
            self._left -= progress.seconds - before
            if alarm is None:
                break
            yield alarm, progress
        ended = most_seconds == math.inf and self.scheduler.skips
        if ended and 0 < progress.position[0] - required <= progress.rejected:
            raise all_rejected(self.pool.job, progress.rejected)

    def _executor(self, only_warm: bool = False) -> Executor:
        mode, contestants = self.pool.calibration.mode, self._tracker.contestants.values()
        chosen = (
            c for c in contestants if not only_warm or mode(c.solver.program) is not RunMode.FRESH
        )
        return Executor(tuple(chosen), thorough=not self.scheduler.skips)

    def _answer(self, alarm: BatchResult, progress: SearchProgress) -> None:
        if alarm.misled is not None:
            self.pool.calibration.step_down(alarm.misled, self.listener.note)
            return
        before = progress.tally.cases - alarm.tally.cases
        # A sweep may have no end in sight, so there a finding cannot wait for it.
        may_defer = self.checkpoint is None and (self.searches or self.scheduler.required > 1)
        for suspect in alarm.suspects:
            # It may have left together with a solver that it disagrees with.
            if suspect.solver in self._tracker.contestants:
                self._tracker.settle(suspect, before + suspect.run.offset + 1, may_defer)

    def _passed(self, progress: SearchProgress) -> None:
        """Progress is never saved past a finding, or a later run would claim to have passed it."""
        if self.checkpoint and all(finding.as_declared for finding in self._tracker.findings):
            self.checkpoint(progress)

    def _finish(self) -> None:
        if self.checkpoint:
            self._passed(self._progress)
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
            solvers=tuple(SolverSummary.of(s, mode(s.program)) for s in job.programs.solvers),
            tally=progress.tally,
            exhausted=progress.exhausted,
            interrupted=interrupted,
            unsettled=self._tracker.unsettled,
        )
        for remark in remarks_on(result):
            self.listener.note(remark)
        return replace(result, warnings=tuple(warnings_about(self.pool, result, self.searches)))
