"""A campaign from start to end: the known cases, the search, and an answer to each alarm."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from stress.campaign.background import BackgroundBuilds
from stress.campaign.bench import Bench
from stress.campaign.budget.shares import MAIN
from stress.campaign.budget.turns import choose_budget
from stress.campaign.events import Cancellation, Event, Listener, Progress
from stress.campaign.finding import saving
from stress.campaign.finding.tracker import LIMITS, FindingTracker
from stress.campaign.finding.undefined import Sanitizing
from stress.campaign.inputs.base import MOST_FRESH, MOST_REJECTED
from stress.campaign.inputs.sources import Series, Source
from stress.campaign.notices import Notice
from stress.campaign.result import CampaignResult, Unreached
from stress.campaign.search.batch import BatchResult
from stress.campaign.search.loop import Search
from stress.campaign.search.suspects import Contestant
from stress.campaign.search.unreached import find_unreached
from stress.campaign.start import open_target
from stress.campaign.tally import CaseTally
from stress.campaign.warnings import remarks_on, warnings_about
from stress.campaign.why.explainer import Explainer
from stress.campaign.workers.pool import Workers
from stress.campaign.workers.runners import Runners
from stress.corpus import corpus_of
from stress.judge import Verdict
from stress.options import SearchOptions
from stress.programs import build_settings
from stress.run import RunMode, tidy_cache
from stress.target import Target

_FIRST = (Verdict.WA, Verdict.RE)  # among the findings: no faster machine would mend these
_CHEAP_PART, _LAST_PART = 0.4, 0.1  # of the time
_TRACE_SECONDS = 0.5  # after a clean run, to look for lines that never ran


def fuzz(
    target: Target, tell: Listener, cancellation: Cancellation | None = None
) -> CampaignResult:
    """Search; minimize and save what fails."""

    def run(bench: Bench) -> CampaignResult:
        bench.inputs.check_generable(bench.tell)
        search = replace(target.search, traces=target.is_verbose or "out" in target.options)
        if bench.problem.package and not target.solvers_named:
            from stress.campaign.submissions import PackageCampaign  # late: it builds on this

            is_brief = "shrink_time" not in target.options
            return PackageCampaign(bench, search, is_brief).run()
        return Campaign(bench, search, searches=True).run()

    return on_bench(target, tell, cancellation, run)


def replay(
    target: Target, tell: Listener, cancellation: Cancellation | None = None
) -> CampaignResult:
    """Run the samples and saved cases, or the target's one case. Nothing is shrunk."""

    def run(bench: Bench) -> CampaignResult:
        if len(bench.inputs.known) <= MOST_FRESH:
            bench.calibrator.spare_hosts()
        return Campaign(bench, replace(target.search, shrink_time=0), saves=False).run()

    return on_bench(target, tell, cancellation, run)


def minimize(
    target: Target, tell: Listener, cancellation: Cancellation | None = None
) -> CampaignResult:
    """Shrink and save the failures on the known cases, such as the target's one case."""
    return on_bench(target, tell, cancellation, lambda bench: Campaign(bench, target.search).run())


def on_bench(
    target: Target,
    tell: Listener,
    cancellation: Cancellation | None,
    run: Callable[[Bench], CampaignResult],
) -> CampaignResult:
    """The result of `run`, with all the notices that were told on the way."""
    notices: list[Notice] = []

    def record(event: Event) -> None:
        if isinstance(event, Notice):
            notices.append(event)
        tell(event)

    problem = target.problem
    is_own = target.solvers_named or not (problem.package or problem.bundled_corpus)
    with (
        BackgroundBuilds(problem if is_own else None, target.solvers) as background,
        open_target(target, record, cancellation) as bench,
    ):
        result = replace(run(replace(bench, background=background)), notices=tuple(notices))
    if not result.interrupted:
        tidy_cache(build_settings(problem))
    return result


class Campaign:
    """Runs the search loop, and has each suspect that it raises confirmed or dismissed."""

    most_rejected: float = MOST_REJECTED

    def __init__(
        self, bench: Bench, options: SearchOptions, searches: bool = False, saves: bool = True
    ) -> None:
        self._bench, self._options, self._searches = bench, options, searches
        self._corpus = corpus_of(bench.problem, options.corpus) if saves else None
        self._tracker = FindingTracker(bench, options, self._corpus)
        self._explainer = Explainer(bench, self._tracker, options.explain)
        self._budget = choose_budget(options.time, options.cases)
        self._sanitizing = Sanitizing(bench, self._tracker, self._budget, options.shrink_time)
        self._workers: Workers = bench.pool
        self._new: list[Source] = []  # the sources of new cases
        self._search = self._search_of([], CaseTally())
        self._seconds = 0.0

    def run(self) -> CampaignResult:
        bench, tracker = self._bench, self._tracker
        with ExitStack() as stack:
            if (address := self._options.cluster) is not None:
                from stress.campaign.cluster.client import connect

                with self._budget.time.stopped():
                    self._workers = stack.enter_context(connect(address, bench))
            try:
                self._prepare()
                self._run_all()
                tracker.settle_deferred()
                self._explainer.run(is_last=True)
                self._finish()
                return self._result(interrupted=False)
            except KeyboardInterrupt:
                bench.pool.abort()  # describing a finding may need a worker
                tracker.salvage_deferred()
                return self._result(interrupted=True)

    def _prepare(self) -> None:
        bench = self._bench
        first = [solver.program for solver in (*bench.judge.trusted, *bench.programs.solvers[:1])]
        list(bench.pool.map(Runners.warm_up, [(first,)] * min(bench.pool.size, 2)))
        if self._corpus or any(known.entry for known in bench.inputs.known):
            bench.prepare_judge(whole=False)

    def _run_all(self) -> None:
        with self._budget.time.stopped():
            self._tracker.rerun_saved(list(self._tracker.contestants))
        self._search = self._begin(again=False)
        self._run_search()

    @property
    def _contestants(self) -> list[Contestant]:
        return list(self._tracker.contestants.values())

    def _begin(self, again: bool) -> Search:
        """A search from the first case on."""
        inputs, mode = self._bench.inputs, self._bench.calibrator.current.mode
        running = [*(each.solver for each in self._contestants), *self._bench.judge.trusted]
        hosted = any(mode(solver.program) is not RunMode.FRESH for solver in running)
        known = inputs.known_sources(hosted, {solver.name for solver in running})
        self._new = inputs.new_sources(self._bench.pool) if self._searches else []
        return self._search_of([*known, *self._new], CaseTally())

    def _search_of(self, sources: list[Source], tally: CaseTally) -> Search:
        bench = self._bench
        parts = self._workers, bench.calibrator, self._budget, bench.judge
        return Search(*parts, sources, tally, self.most_rejected, self._show, self._passed)

    def _run_search(self) -> None:
        """Until nothing more is found. A run mode that has misled us starts it anew."""
        time, stepped_down = self._budget.time, self._bench.calibrator.stepped_down
        try:
            while self._goes_on():
                search, contestants = self._search, self._contestants
                alarm = search.run(contestants, self._has_pause)
                if alarm is None:
                    if self._searches or search.tally.uncompared:
                        self._sanitizing.run(search.sources)
                    if search.is_paused:
                        continue
                    self._check_search()
                    return
                steps, found, before = len(stepped_down), self._tracker.count, time.elapsed
                try:
                    self._answer(alarm)
                finally:
                    if self._tracker.count > found:  # the work on a finding does not count
                        self._refund(alarm, time.elapsed - before)
                if len(stepped_down) > steps and self._goes_on():
                    time.refund(max(0, time.elapsed - time.seconds / 2))
                    self._search = self._begin(again=True)
        finally:
            self._seconds = time.elapsed

    def _refund(self, alarm: BatchResult, seconds: float) -> None:
        """The slow work on a limit is refunded only in part, but some time is always left for a
        wrong answer: the more, the less the cheap cases have had."""
        time, most = self._budget.time, self._options.limit_shrink
        if most == math.inf or not all(each.run.failure in LIMITS for each in alarm.suspects):
            time.refund(seconds)
            return
        cheap = sum(each.pace.seconds for each in self._new if each.share == MAIN)
        owed = _CHEAP_PART * time.seconds - cheap / self._bench.pool.size
        time.refund(max(min(seconds, most), max(owed, _LAST_PART * time.seconds) - time.left))

    def _has_pause(self) -> bool:
        """For the sanitizers. A case that was put off may be an endless loop, and goes first."""
        is_held_up = self._search.put_off.unfinished(set(self._tracker.contestants))
        return self._searches and not is_held_up and self._sanitizing.is_due

    def _goes_on(self) -> bool:
        return bool(self._contestants)

    @property
    def _may_defer(self) -> bool:
        """Whether other cases may yet show a wrong answer, or a surer failure."""
        return bool(self._new) or len(self._bench.inputs.known) > 1

    def _answer(self, alarm: BatchResult) -> None:
        calibrator, tracker = self._bench.calibrator, self._tracker
        if alarm.misleading is not None:
            calibrator.step_down(alarm.misleading)
            return
        for suspect in alarm.suspects:
            # It may have left together with a solver that it disagrees with.
            if suspect.solver in tracker.contestants:
                tracker.settle(suspect, self._may_defer)
        self._explainer.run(is_last=False)
        for case in {s.run.case for s in alarm.suspects if s.run.expected is not None}:
            # It was counted as compared, but has since proved to be past the reference's limits.
            why = calibrator.current.reference.refusal(case)
            if why and self._bench.inputs.known.given(case) is None:
                self._search.tally.discount(why)

    def _show(self, progress: Progress) -> None:
        self._bench.tell(progress)

    def _passed(self) -> None:
        """A batch has raised no alarm."""

    def _check_search(self) -> None:
        self._bench.inputs.check_some_valid(self._search.tally, self._search.rejected)

    def _finish(self) -> None:
        # Unless every finding has its file, a pending file is the only copy of one.
        found = self._tracker.findings + self._tracker.unjudged
        if self._corpus and all(each.file for each in found):
            (done,) = self._search.sources[0].done
            saving.tidy(self._bench, self._corpus, done)

    def _result(self, interrupted: bool) -> CampaignResult:
        bench, search, tracker = self._bench, self._search, self._tracker
        result = CampaignResult(
            problem=bench.problem.name,
            seed=bench.inputs.seed,
            seconds=self._seconds,
            findings=tuple(sorted(tracker.findings, key=lambda f: f.verdict not in _FIRST)),
            solvers=bench.programs.solvers,
            modes={
                program: bench.calibrator.current.mode(program) for program in bench.programs.all
            },
            tally=search.tally,
            exhausted=search.exhausted,
            interrupted=interrupted,
            searched=self._searches and (bool(self._new) or interrupted),
            unsettled=tracker.unsettled,
            unjudged=tuple(tracker.unjudged),
            sanitized=self._sanitizing.cases,
            faults=dict(package.faults) if (package := bench.problem.package) else {},
        )
        result = self._completed(result)
        ran_out = search.rejected >= self.most_rejected
        result = replace(
            result, warnings=(*result.warnings, *warnings_about(result, bench, ran_out))
        )
        if not interrupted:
            result = replace(result, unreached=self._unreached(result))
        for remark in remarks_on(result, bench):
            bench.tell(remark)
        return result

    def _completed(self, result: CampaignResult) -> CampaignResult:
        return replace(result, put_off=self._search.put_off.unfinished(set(result.clean)))

    def _unreached(self, result: CampaignResult) -> dict[str, Unreached]:
        """For those of the clean solvers that have lines which never ran."""
        series = [
            (source.make, range(source.start[0], source.done[0]))
            for source in self._search.sources
            if isinstance(source, Series) and not source.rerun
        ]
        if not (self._options.traces and self._new and series and result.clean):
            return {}
        seconds = _TRACE_SECONDS / len(result.clean)
        calls = [(self._bench.inputs, solver, series, seconds) for solver in result.clean]
        found = zip(result.clean, self._bench.pool.map(find_unreached, calls), strict=True)
        return {solver.name: lines for solver, lines in found if lines}
