"""Which solvers are still in a campaign, and what has been found against each."""

import math
import signal
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from stress.campaign.finding import publish
from stress.campaign.finding.confirm import check_reference_steady, consult, recall, steadiness
from stress.campaign.finding.describe import describe
from stress.campaign.finding.minimizer import Minimized, Minimizer
from stress.campaign.job import SAVED
from stress.campaign.lab import Lab
from stress.campaign.result import Finding
from stress.campaign.screen.batch import Part, Suspect
from stress.campaign.screen.bench import Trial
from stress.corpus import Record
from stress.errors import StressError
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.text import one_line_excerpt

_SLACK = 1.25  # on a screening limit that has raised a false alarm
_FLAKY_RUNS, _MOST_FLAKY_RUNS = 8, 200  # times the runs that a saved flaky failure needed


_LIMIT_VERDICTS = (Verdict.TLE, Verdict.MLE)


@dataclass(frozen=True)
class _Inquiry:
    """A suspect on its way to becoming a finding."""

    suspect: Suspect
    found_after: int
    minimizer: Minimizer
    pending: Path | None  # the file that keeps it safe meanwhile


class Docket:
    """With `deferring`, a TLE or MLE waits while the search goes on for a wrong answer."""

    def __init__(self, lab: Lab, saving: bool = True, deferring: bool = False) -> None:
        self.findings: list[Finding] = []
        self.parts = {
            entrant: Part(entrant, entrant.limits, confined=not entrant.solver.expect)
            for entrant in lab.job.lineup.solvers
        }
        self.unsettled: str | None = None  # the solver whose suspect an interrupt left unconfirmed
        self._lab = lab
        self._reported: set[tuple[BuiltSolver, Failure]] = set()
        self._deferring = deferring
        self._deferred: list[_Inquiry] = []
        self._corpus = lab.corpus if saving else None

    def recall(self) -> None:
        """Give each declared fault, and each flaky solver, its own saved case first."""
        lab = self._lab
        for saved in lab.job.known:
            for record in saved.entry.records if saved.entry and not saved.entry.pending else ():
                entrant = next((e for e in self.parts if e.name == record.solver), None)
                if entrant is None or any(f.solver == entrant.name for f in self.findings):
                    continue
                flaky = record.failed_runs < record.total_runs
                if not flaky and record.verdict not in entrant.solver.expect:
                    continue
                lab.listener.working(f"running {entrant.name} on its saved case")
                rarity = math.ceil(record.total_runs / max(1, record.failed_runs))
                runs = min(_FLAKY_RUNS * rarity, _MOST_FLAKY_RUNS) if flaky else 1
                if confirmed := recall(lab, entrant, saved.case, runs):
                    confirmed = steadiness(lab, entrant, confirmed) if flaky else confirmed
                    minimized = Minimized(confirmed, record.proven_smallest)
                    finding = describe(lab, entrant, minimized, SAVED, 1, saved.case)
                    if self._corpus is not None:
                        finding = self._save(finding, confirmed.trial, record)
                    self._report(entrant, finding, confirmed.trial)

    def settle(self, suspect: Suspect, found_after: int) -> bool:
        """Confirm, shrink, save and report. False if the suspect is innocent."""
        lab, corpus, entrant = self._lab, self._corpus, suspect.entrant
        lab.listener.working(f"confirming a failure of {entrant.name}")
        minimizer = Minimizer(lab, suspect, lab.settings.shrink_time)
        pending = publish.hold(lab, corpus, entrant, suspect.trial) if corpus else None
        deferring = self._deferring and not entrant.solver.expect
        return self._pursue(_Inquiry(suspect, found_after, minimizer, pending), deferring)

    def settle_deferred(self) -> None:
        while self._deferred:
            self._pursue(self._deferred.pop(0), deferring=False)

    def salvage_deferred(self) -> None:
        """After an interruption, report them as they were found."""
        for inquiry in self._deferred:
            self._conclude(inquiry, inquiry.minimizer.salvage(), hurried=True)

    def _pursue(self, inquiry: _Inquiry, deferring: bool) -> bool:
        lab, suspect, minimizer = self._lab, inquiry.suspect, inquiry.minimizer
        entrant, reach = suspect.entrant, lab.reach
        minimized, reported = None, len(self.findings)
        try:
            if deferring and suspect.trial.failure.verdict in _LIMIT_VERDICTS:
                confirmed = minimizer.confirm()
                if confirmed and confirmed.trial.failure.verdict in _LIMIT_VERDICTS:
                    self._defer(inquiry, confirmed.trial.failure)
                    return True
                minimized = minimizer.run() if confirmed else None
            else:
                minimized = minimizer.run()
            if minimized is not None:
                if minimized.confirmed.trial.failure.verdict is Verdict.WA:
                    check_reference_steady(lab, minimized.confirmed.trial)
                confirmed = steadiness(lab, entrant, minimized.confirmed)
                minimized = replace(minimized, confirmed=confirmed)
            elif lab.reach == reach:  # otherwise the reference is known to be the cause
                self._dismiss(suspect)
            self._conclude(inquiry, minimized)
        except KeyboardInterrupt:
            lab.pool.abort()
            if len(self.findings) == reported:
                self.unsettled = entrant.name
                if self._corpus and minimized is None and minimizer.is_too_slow_to_salvage:
                    publish.hold(lab, self._corpus, entrant, minimizer.best)
                if minimized := minimized or minimizer.salvage():
                    self._conclude(inquiry, minimized, hurried=True)
                    self.unsettled = None
            raise
        return minimized is not None

    def _defer(self, inquiry: _Inquiry, failure: Failure) -> None:
        entrant = inquiry.suspect.entrant
        part = self.parts[entrant]
        known = part.known | {failure}
        if not self._lab.settings.keep_going:
            known |= set(map(Failure, _LIMIT_VERDICTS))
        self.parts[entrant] = replace(part, known=known)
        self._deferred.append(inquiry)
        limit = "time" if failure.verdict is Verdict.TLE else "memory"
        self._lab.listener.note(
            f"{entrant.name} exceeds its {limit} limit on "
            f"{one_line_excerpt(inquiry.suspect.trial.case.text)}. That is reported last: first "
            "the search goes on for a wrong answer, at the sizes that it can finish"
        )

    def _conclude(
        self, inquiry: _Inquiry, minimized: Minimized | None, hurried: bool = False
    ) -> None:
        lab, corpus, suspect = self._lab, self._corpus, inquiry.suspect
        entrant = suspect.entrant
        if minimized and (entrant, minimized.confirmed.trial.failure) not in self._reported:
            trial, first = minimized.confirmed.trial, None if hurried else suspect.trial.case
            finding = describe(lab, entrant, minimized, suspect.source, inquiry.found_after, first)
            if corpus is not None:
                record = publish.record_of(finding, lab.job.seed, suspect.trial)
                finding = self._save(finding, trial, record)
            self._report(entrant, finding, trial)
            if finding.file is None:
                return
        if corpus and inquiry.pending:
            with suppress(StressError):  # left behind, it is only replayed once more
                corpus.release(inquiry.pending)

    def _save(self, finding: Finding, trial: Trial, record: Record) -> Finding:
        assert self._corpus is not None
        if finding.expected is None:  # what solvers have voted for is no answer to keep
            trial = trial._replace(expected=None)
        return publish.save(self._lab, self._corpus, finding, trial, record)

    def _stop_voting(self, entrant: BuiltSolver) -> None:
        reach = self._lab.reach
        self._lab.reach = replace(reach, voters=tuple(v for v in reach.voters if v != entrant))

    def _dismiss(self, suspect: Suspect) -> None:
        """A fresh process cleared the solver. Find what raised the false alarm."""
        lab, trial, part = self._lab, suspect.trial, self.parts[suspect.entrant]
        lineup = lab.job.lineup
        if trial.failure.verdict is Verdict.TLE:
            limits = replace(part.limits, seconds=_SLACK * part.limits.seconds)
            self.parts[suspect.entrant] = replace(part, limits=limits)
            if part.limits == suspect.entrant.limits:
                return  # once may be a busy machine
        elif lineup.reference and trial.failure.verdict is Verdict.WA:
            _, expected = consult(lab, trial.case)
            if expected != trial.expected and lab.step_down(lineup.reference.program):
                return
        for program in (suspect.entrant.program, lineup.checker, lineup.validator):
            if program and lab.step_down(program):
                return

    def _report(self, entrant: BuiltSolver, finding: Finding, trial: Trial) -> None:
        if self._corpus is None:
            saved = next((k.entry for k in self._lab.job.known if k.case == trial.case), None)
            finding = replace(finding, file=saved.path if saved else None)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:  # a finding that is listed has been shown
            self.findings.append(finding)
            self._lab.listener.found(finding)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if not (finding.as_declared and entrant.solver.only):
            self._reported.add((entrant, trial.failure))
        part = self.parts.pop(entrant, None)
        if part is None:  # a deferred finding, after a wrong answer
            return
        if finding.as_declared and entrant.solver.only:
            self.parts[entrant] = replace(part, confined=True)  # it must still be right inside
        elif self._lab.settings.keep_going:
            self.parts[entrant] = replace(part, known=part.known | {trial.failure})
        else:
            self._stop_voting(entrant)
            for rival in [e for e in self.parts if e.name in finding.accused]:
                del self.parts[rival]
                self._stop_voting(rival)
