"""From a suspect to the smallest failure that a fresh process confirms."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from stress.campaign.finding.confirm import Confirmed, confirm
from stress.campaign.finding.oracle import Oracle, OutOfTimeError
from stress.campaign.lab import Lab
from stress.campaign.screen.batch import Suspect
from stress.campaign.screen.bench import Trial
from stress.campaign.screen.supply import Draw
from stress.inputs import Case
from stress.judge import Failure, Verdict
from stress.run import Limits, RunMode
from stress.shrink import shrink, shrink_text

_MARGIN = 1.2  # a shrunk case passes a limit by this much, so that it passes it on replay too
_CUTOFF = 0.2  # CPU seconds after which a candidate is not waited for
_SALVAGE_SECONDS = 0.5  # the longest run that somebody who pressed Ctrl-C is made to wait for
_RESEED_SHARE, _RESEED_SECONDS, _RESEED_BATCH = 0.3, 2.0, 64


@dataclass(frozen=True)
class Minimized:
    confirmed: Confirmed
    proven: bool = False
    other: tuple[Case, Failure] | None = None  # a smaller case that fails in another way


class Minimizer:
    """Works on one suspect. What it has so far outlives an interruption."""

    def __init__(self, lab: Lab, suspect: Suspect, seconds: float) -> None:
        self._lab = lab
        self._suspect = suspect
        self._entrant = suspect.entrant
        self._seconds = seconds
        self._confirmed: Confirmed | None = None
        self._oracle: Oracle | None = None

    def confirm(self) -> Confirmed | None:
        """The failure as it was found, in a fresh process."""
        suspect = self._suspect
        self._confirmed = self._confirmed or confirm(
            self._lab, self._entrant, suspect.trial, seen_fresh=suspect.fresh
        )
        return self._confirmed

    def run(self) -> Minimized | None:
        """None if the suspect is innocent."""
        trial = self._confirmed.trial if self._confirmed else self._suspect.trial
        # Confirming a TLE takes the whole limit, so it waits until the case is small.
        if trial.failure.verdict is Verdict.TLE and (result := self._shrink_slow(trial)):
            return result
        if (confirmed := self.confirm()) is None:
            return None
        verdict = confirmed.trial.failure.verdict
        if verdict is trial.failure.verdict is Verdict.TLE:
            return Minimized(confirmed)
        shrinker = self._shrink_slow if verdict is Verdict.TLE else self._shrink
        return shrinker(confirmed.trial) or Minimized(confirmed)

    @property
    def best(self) -> Trial:
        """The smallest failure so far, confirmed or not."""
        return self._oracle.best if self._oracle else self._suspect.trial

    @property
    def is_too_slow_to_salvage(self) -> bool:
        slow = self.best.failure.verdict is Verdict.TLE
        return (self._entrant.limits.seconds if slow else self.best.outcome.cpu) > _SALVAGE_SECONDS

    def salvage(self) -> Minimized | None:
        """After an interruption: the best case that one quick fresh run confirms."""
        confirmed = self._confirmed
        settled = confirmed is not None and confirmed.trial.case == self.best.case
        if not settled and not self.is_too_slow_to_salvage:
            limits = self._entrant.limits
            quick = replace(limits, seconds=min(limits.seconds, 2 * _SALVAGE_SECONDS))
            again = confirm(self._lab, self._entrant, self.best, quick)
            if again is not None and again.trial.failure == self.best.failure:
                confirmed = again
        return Minimized(confirmed) if confirmed else None

    def _shrink(self, start: Trial) -> Minimized | None:
        limits = real = self._entrant.limits
        if start.failure.verdict is Verdict.MLE:
            limits = real = replace(real, memory_mb=_MARGIN * real.memory_mb)
        elif start.outcome.exceeded is None:
            cutoff = _CUTOFF + 4 * start.outcome.cpu
            limits = replace(real, seconds=min(real.seconds, cutoff))
        deadline = time.monotonic() + self._seconds
        program = self._entrant.program
        while self._seconds > 0:
            reach = self._lab.reach
            reproduced = not self._suspect.fresh or self._reproduces(start)
            if reproduced and (result := self._attempt(start, limits, real, deadline)):
                return result
            if self._lab.reach != reach:  # the shrinker was misled by the reference
                continue
            if (reproduced and start.outcome.exceeded) or not self._lab.step_down(program):
                break
        return None

    def _shrink_slow(self, start: Trial) -> Minimized | None:
        """An endless loop shrinks against a short cutoff. Mere slowness needs the real limit."""
        real = self._entrant.limits
        clear = replace(real, seconds=_MARGIN * real.seconds)
        short = replace(real, seconds=min(_CUTOFF, real.seconds / 4))
        for limits in (short, clear) if self._seconds > 0 else ():
            deadline = time.monotonic() + self._seconds / 2
            # The cutoff has passed through ever shorter cases. The last slow one is a head start.
            leads = self._oracle.trail[:0:-1] if self._oracle and limits is clear else []
            if result := self._attempt(start, limits, clear, deadline, leads):
                return result
        return None

    def _reproduces(self, trial: Trial) -> bool:
        """Whether the solver's mode shows a failure that was seen in a fresh process."""
        if self._lab.mode(self._entrant.program) is RunMode.FRESH:
            return True
        oracle = Oracle(self._lab, self._entrant, trial, self._entrant.limits, float("inf"))
        return oracle.first_failing([trial.case]) is not None

    def _attempt(
        self,
        start: Trial,
        limits: Limits,
        decisive: Limits,
        deadline: float,
        leads: Sequence[Case] = (),
    ) -> Minimized | None:
        """Shrink under `limits`. None if the result does not fail fresh under `decisive` ones."""
        lab = self._lab
        lab.listener.working(f"shrinking a failure of {self._entrant.name}")
        oracle = self._oracle = Oracle(lab, self._entrant, start, limits, deadline)
        proven = False
        with suppress(OutOfTimeError):
            oracle.first_failing(leads)
            proven = self._search(oracle) and oracle.decided
        best = oracle.best
        lab.listener.working(f"confirming a failure of {self._entrant.name}")
        if best.case == start.case:
            confirmed = self._confirmed = self._confirmed or confirm(lab, self._entrant, best)
        else:
            confirmed = confirm(lab, self._entrant, best, decisive)
        if confirmed is None or confirmed.trial.failure != start.failure:
            return None
        smaller = oracle.other and oracle.other[0].rank < best.case.rank
        return Minimized(confirmed, proven, oracle.other if smaller else None)

    def _search(self, oracle: Oracle) -> bool:
        job = self._lab.job
        if job.problem.inputs is not None:
            return shrink(job.problem.inputs, oracle.best.case, oracle.first_failing).proven
        for cases in self._reseeded():
            smaller = [case for case in cases if case.rank < oracle.best.case.rank]
            oracle.first_failing(sorted(smaller, key=lambda case: case.rank))
        if job.lineup.validator is not None:
            shrink_text(oracle.best.case, oracle.first_failing)
        return False

    def _reseeded(self) -> Iterator[list[Case]]:
        """Without a format, more seeds are the one sure way to a smaller valid case."""
        lab = self._lab
        deadline = time.monotonic() + min(_RESEED_SECONDS, _RESEED_SHARE * self._seconds)
        for start in count(len(lab.job.known), _RESEED_BATCH * lab.pool.size):
            if time.monotonic() > deadline:
                return
            firsts = range(start, start + _RESEED_BATCH * lab.pool.size, _RESEED_BATCH)
            draws = [Draw(lab.modes, first, first + _RESEED_BATCH) for first in firsts]
            yield [case for drawn in lab.pool.map(draws) for case in drawn.cases]
