"""A search on all of a package's submissions, which share one budget of time.

The wrong ones are searched apart from the accepted ones, and get the time for as long as one of
them passes. Those that should be too slow meet only hard cases.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from stress.campaign.bench import Bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.turns import choose_budget
from stress.campaign.campaign import Campaign
from stress.campaign.events import Progress, Working
from stress.campaign.inputs.known import SAVED, TEST
from stress.campaign.judges.base import Judge
from stress.campaign.result import CampaignResult
from stress.campaign.search.loop import Search
from stress.campaign.search.suspects import Contestant, Suspect
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.options import SearchOptions
from stress.programs import BuiltSolver
from stress.text import counted

# Of the whole time: for the wrong ones at first, the slow ones at most, the accepted ones at least.
_FIRST_PART, _SLOW_PART, _ACCEPTED_PART = 0.3, 0.3, 0.15
_SHRINK_PART = 0.15  # for all the declared faults together
_TRIES = 24  # hard cases for each slow one, where there is no time to go by
_MOST_HARD = 1000
_LEAST_SECONDS = 0.01


@dataclass
class _Stage:
    solvers: Sequence[BuiltSolver]
    search: Search | None = None
    seconds: float = 0  # that its search has had


class PackageCampaign(Campaign):
    def __init__(self, bench: Bench, options: SearchOptions, is_brief: bool) -> None:
        """`is_brief`: failures that are no news are hardly shrunk."""
        every = bench.programs.solvers
        self._slow = [s for s in every if "TLE" in s.expect and "WA" not in s.expect]
        self._wrong = _Stage([s for s in every if s.expect and s not in self._slow])
        self._stage = self._accepted = _Stage([s for s in every if not s.expect])
        if is_brief and options.time:
            seconds = _SHRINK_PART * options.time / max(3, len(self._wrong.solvers))
            options = replace(options, brief_shrink=min(seconds, options.shrink_time))
        super().__init__(bench, options, searches=True)
        self._time = Countdown(options.seconds)

    @property
    def _contestants(self) -> list[Contestant]:
        return [each for each in super()._contestants if each.solver in self._stage.solvers]

    def _left(self, solvers: Sequence[BuiltSolver]) -> list[BuiltSolver]:
        return [solver for solver in solvers if solver in self._tracker.contestants]

    def _run_all(self) -> None:
        whole, wrong, accepted = self._time.seconds, self._wrong, self._accepted
        self._tracker.rerun_saved([*wrong.solvers, *accepted.solvers])
        try:
            self._run_stage(wrong, _FIRST_PART * whole)
            self._catch_slow(_SLOW_PART * whole)
            if whole < math.inf:
                owed = _ACCEPTED_PART * whole * bool(accepted.solvers)
                self._run_stage(wrong, self._time.left - owed)
            self._run_stage(accepted, max(self._time.left, _ACCEPTED_PART * whole))
        finally:
            self._search = accepted.search or wrong.search or self._search
            self._seconds = self._time.elapsed

    def _run_stage(self, stage: _Stage, seconds: float) -> None:
        """Begin its search, or go on with it, for so much longer."""
        if not self._left(stage.solvers) or (stage.search and seconds <= 0):
            return
        self._stage, limit = stage, self._options.time and max(seconds, _LEAST_SECONDS)
        if stage.search is None:
            self._budget = choose_budget(limit, self._options.cases)
            self._search = self._begin(again=False)
        else:
            self._search, self._budget = stage.search, stage.search.budget
            self._budget.time.refund(self._budget.time.elapsed - stage.seconds)
            self._budget.time.seconds = stage.seconds + seconds
        try:
            self._run_search()
        finally:
            stage.search, stage.seconds = self._search, self._budget.time.elapsed

    def _catch_slow(self, seconds: float) -> None:
        """Side by side, as each takes a whole time limit to catch."""
        pool, slow = self._bench.pool, self._left(self._slow)
        if not slow:
            return
        self._bench.tell(Working(f"looking for hard cases for {counted(len(slow), 'submission')}"))
        each = seconds * min(pool.size, len(slow)) / len(slow)
        calls = [(self._bench.judge, solver, each) for solver in slow]
        for suspect in list(filter(None, pool.map(_first_failure, calls))):
            self._tracker.report_as_found(suspect)

    def _show(self, progress: Progress) -> None:
        left = None if self._options.time is None else max(0, self._time.left)
        self._bench.tell(progress._replace(seconds_left=left))

    def _completed(self, result: CampaignResult) -> CampaignResult:
        # Where accepted ones have run, what the result says of the cases is about those.
        result = super()._completed(result)
        known = self._bench.inputs.known
        left = len(known.of(TEST)) - result.tally.sources[TEST]
        if left <= 0 or not result.clean:
            return result
        warning = f"the time ran out before {counted(left, 'test')}: `stress tests` runs them all"
        return replace(result, warnings=(warning,))


def _first_failure(
    runners: Runners, judge: Judge, solver: BuiltSolver, seconds: float
) -> Suspect | None:
    cases = _hard_cases(runners, judge, solver)
    timed = islice(cases, _TRIES) if seconds == math.inf else Countdown(seconds).limit(cases)
    for number, (source, case) in enumerate(timed, 1):
        if case is None:
            continue
        _, failed = judge.marker.run_fresh(runners, solver.program, case, None, solver.limits)
        if failed and judge.inputs.validators.ask(runners, [case])[0]:
            return Suspect(solver, failed, source, fresh=True, found_after=number)
    return None


def _hard_cases(
    runners: Runners, judge: Judge, solver: BuiltSolver
) -> Iterator[tuple[str, Case | None]]:
    """Those that it has failed before, then the tests from the longest, and then new ones."""
    known = judge.inputs.known
    saved = [k for k in known if k.entry and any(r.solver == solver.name for r in k.entry.records)]
    tests = [each for each in reversed(list(known)) if each.source != SAVED]
    old = ((each.source, each.case) for each in (*saved, *tests))
    return chain(old, judge.inputs.hard(runners, range(_MOST_HARD)))
