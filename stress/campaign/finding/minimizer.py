"""From a suspect to the smallest failure that a fresh process confirms."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stress.campaign.bench import Bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.costs import SLOW_SECONDS
from stress.campaign.events import Working
from stress.campaign.finding.confirm import Confirmed, confirm
from stress.campaign.finding.oracle import Oracle, OutOfTimeError
from stress.campaign.judges.marker import FailedRun
from stress.campaign.questions import Cause
from stress.campaign.search.suspects import Contestant, Suspect
from stress.inputs import Case
from stress.judge import TIMEOUT, Failure, Verdict
from stress.run import Limits, RunMode

_GRADED = (Cause.DRAFT, Cause.MANY_ANSWERS)  # the questions whose weight depends on the case
_MARGIN = 1.2  # a shrunk case exceeds a limit by this much, so that it does so on replay too
_FEW_RUNS = 2  # one to find a smaller case, and one to confirm it
_SALVAGE_SECONDS = 0.5  # the longest run that somebody who pressed Ctrl-C is made to wait for


class Minimizer:
    """Works on one suspect for at most `seconds`. What it has so far outlives an interruption."""

    def __init__(self, bench: Bench, suspect: Suspect, seconds: float) -> None:
        self.suspect = suspect
        self.other_failure: Failure | None = None  # of a case smaller than the result
        self._bench, self._seconds = bench, seconds
        self._solver = suspect.solver
        self._confirmed: Confirmed | None = None
        self._oracle: Oracle | None = None
        self._most_weight: float | None = None

    def confirm(self) -> Confirmed | None:
        """The failure as it was found, in a fresh process."""
        suspect, limits = self.suspect, self._solver.limits
        self._confirmed = self._confirmed or confirm(self._bench, suspect, limits)
        return self._confirmed

    def run(self) -> Confirmed | None:
        """None if the suspect is innocent. Shrinking never makes a failure more doubtful.

        Asking each smaller failure for its questions takes time. So unless the first is known to
        have some that a smaller one often outweighs, that is done only if the result has.
        """
        first = self._confirmed
        if first is None or not any(each.cause in _GRADED for each in first.questions):
            result = self._minimized()
            first = self.confirm() if result and result.questions else None
            if first is None or (result and result.weight <= first.weight):
                return result
        self._most_weight = first.weight
        result = self._minimized() if first.weight < math.inf else None
        return first if result is None or result.weight > first.weight else result

    def _minimized(self) -> Confirmed | None:
        start = self._confirmed.run if self._confirmed else self.suspect.run
        # Confirming a TLE takes the whole limit, so an endless loop is made small first.
        time, slow = Countdown(self._seconds), start.failure == TIMEOUT
        if slow and (result := self._shrink_loop(start)):
            return result
        if (confirmed := self.confirm()) is None:
            return None
        if confirmed.run.failure != TIMEOUT:
            return self._shrink(confirmed.run) or confirmed
        result = None if slow else self._shrink_loop(confirmed.run)
        result = result or self._shrink_slow(confirmed.run, time.left)
        return replace(result, finished=confirmed.finished) if result else confirmed

    @property
    def best(self) -> FailedRun:
        """The smallest failure so far, confirmed or not."""
        return self._oracle.best if self._oracle else self.suspect.run

    @property
    def is_too_slow_to_salvage(self) -> bool:
        slow = self.best.failure == TIMEOUT
        return (self._solver.limits.seconds if slow else self.best.outcome.cpu) > _SALVAGE_SECONDS

    def salvage(self) -> Confirmed | None:
        """After an interruption: the best case that one quick fresh run confirms."""
        confirmed, limits = self._confirmed, self._solver.limits
        if self.is_too_slow_to_salvage or (confirmed and confirmed.run.case == self.best.case):
            return confirmed
        brief = replace(limits, seconds=min(limits.seconds, 2 * _SALVAGE_SECONDS))
        again = self._confirm(self.best, brief)
        if again is None or again.run.failure != self.best.failure:
            return confirmed
        again = self._marked(again)
        return confirmed if confirmed and again.weight > confirmed.weight else again

    def _confirm(self, run: FailedRun, limits: Limits) -> Confirmed | None:
        suspect = self.suspect._replace(run=run, fresh=False)
        return confirm(self._bench, suspect, limits)

    def _ask(self, start: FailedRun, limits: Limits, time: Countdown) -> Oracle:
        bench, contestant = self._bench, Contestant(self._solver, limits)
        overhead = bench.calibrator.current.reference.startup
        return Oracle(bench.pool, bench.judge, contestant, start, time, overhead, self._most_weight)

    def _shrink(self, start: FailedRun) -> Confirmed | None:
        limits = real = self._solver.limits
        if start.failure.verdict is Verdict.MLE:
            limits = real = replace(real, memory_mb=_MARGIN * real.memory_mb)
        elif start.outcome.exceeded is None:
            limits = replace(real, seconds=min(real.seconds, SLOW_SECONDS + 4 * start.outcome.cpu))
        time, calibrator = Countdown(self._seconds), self._bench.calibrator
        while self._seconds > 0:
            distrust = calibrator.current.distrust
            reproduced = not self.suspect.fresh or self._reproduces(start)
            if reproduced and (result := self._attempt(self._ask(start, limits, time), real)):
                return result
            if calibrator.current.distrust != distrust:  # the reference had misled the shrinker
                continue
            if reproduced and start.outcome.exceeded:
                break
            if not calibrator.step_down(self._solver.program):
                break
        return None

    @property
    def _clear(self) -> Limits:
        return replace(self._solver.limits, seconds=_MARGIN * self._solver.limits.seconds)

    def _shrink_loop(self, start: FailedRun) -> Confirmed | None:
        """Against a short cutoff. None if the result then finishes within the real limit."""
        real = self._solver.limits
        short = replace(real, seconds=min(SLOW_SECONDS, real.seconds / 4))
        oracle = self._ask(start, short, Countdown(self._seconds / 2))
        return self._attempt(oracle, self._clear) if self._seconds > 0 else None

    def _shrink_slow(self, start: FailedRun, seconds: float) -> Confirmed | None:
        """Mere slowness needs the real limit, so it is left as it is unless several runs fit."""
        if seconds < _FEW_RUNS * self._clear.seconds:
            return None
        # The first round has passed through ever shorter cases, of which some may be slow.
        leads = self._oracle.trail[:0:-1] if self._oracle else []
        oracle = self._ask(start, self._clear, Countdown(min(seconds, self._seconds / 2)))
        return self._attempt(oracle, self._clear, leads)

    def _reproduces(self, run: FailedRun) -> bool:
        """Whether the solver's run mode shows a failure that was seen in a fresh process."""
        if self._bench.calibrator.current.mode(self._solver.program) is RunMode.FRESH:
            return True
        oracle = self._ask(run, self._solver.limits, Countdown())
        return oracle.first_failing([run.case]) is not None

    def _attempt(
        self, oracle: Oracle, decisive: Limits, leads: Sequence[Case] = ()
    ) -> Confirmed | None:
        """Shrink, trying `leads` first. None if the result passes fresh under `decisive` limits."""
        self._bench.tell(Working(f"shrinking a failure of {self._solver.name}"))
        self._oracle, start, proven = oracle, oracle.best, False
        with suppress(OutOfTimeError):
            oracle.first_failing(leads)
            proven = self._bench.inputs.shrink(self._bench.pool, oracle) and oracle.decided
        best = oracle.best
        confirmed = self.confirm() if best.case == start.case else self._confirm(best, decisive)
        if confirmed is None or confirmed.run.failure != start.failure:
            return None
        if oracle.other and oracle.other[0].rank < best.case.rank:
            self.other_failure = oracle.other[1]
        return self._marked(replace(confirmed, proven_smallest=proven))

    def _marked(self, confirmed: Confirmed) -> Confirmed:
        """With the last failure that somebody vouched for, if shrinking went on from there."""
        run = self._oracle.original if self._oracle else None
        if run is None or run.case == confirmed.run.case:
            return confirmed
        is_first = run.case == self.suspect.run.case
        original = self.confirm() if is_first else self._confirm(run, self._solver.limits)
        if original is None:
            return confirmed
        return replace(confirmed, original=original, questions=original.questions)
