"""Which solvers are still in a campaign, and what has been found against each."""

import math
import signal
from contextlib import suppress
from dataclasses import replace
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
from stress.errors import StressError
from stress.judge import Verdict
from stress.lineup import Entrant

_SLACK = 1.25  # on a screening limit that has raised a false alarm
_KNOWN_SLOW = 0.25  # CPU seconds that a solver gets once its TLE is reported
_FLAKY_RUNS, _MOST_FLAKY_RUNS = 8, 200  # times the runs that a saved flaky failure needed


class Docket:
    def __init__(self, lab: Lab, saving: bool = True) -> None:
        self.findings: list[Finding] = []
        self.parts = {
            entrant: Part(entrant, entrant.limits, confined=not entrant.solver.expect)
            for entrant in lab.job.lineup.entrants
        }
        self.unsettled: str | None = None  # the solver whose suspect an interrupt left unconfirmed
        self._lab = lab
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
                    finding = describe(lab, entrant, minimized, SAVED, 1)
                    if self._corpus is not None:
                        finding = publish.save(lab, self._corpus, finding, confirmed.trial, record)
                    self._report(entrant, finding, confirmed.trial)

    def settle(self, suspect: Suspect, found_after: int) -> bool:
        """Confirm, shrink, save and report. False if the suspect is innocent."""
        lab, corpus, entrant = self._lab, self._corpus, suspect.entrant
        lab.listener.working(f"confirming a failure of {entrant.name}")
        minimizer = Minimizer(lab, suspect, lab.settings.shrink_seconds)
        pending, minimized, reported = None, None, len(self.findings)
        try:
            pending = publish.hold(lab, corpus, entrant, suspect.trial) if corpus else None
            minimized = minimizer.run()
            if minimized is not None:
                if minimized.confirmed.trial.failure.verdict is Verdict.WA:
                    check_reference_steady(lab, minimized.confirmed.trial)
                confirmed = steadiness(lab, entrant, minimized.confirmed)
                minimized = replace(minimized, confirmed=confirmed)
            else:
                self._dismiss(suspect)
            self._conclude(suspect, minimized, found_after, pending)
        except KeyboardInterrupt:
            lab.pool.abort()
            if len(self.findings) == reported:
                self.unsettled = entrant.name
                if corpus and minimized is None and minimizer.is_too_slow_to_salvage:
                    publish.hold(lab, corpus, entrant, minimizer.best)
                if minimized := minimized or minimizer.salvage():
                    self._conclude(suspect, minimized, found_after, pending)
                    self.unsettled = None
            raise
        return minimized is not None

    def _conclude(
        self, suspect: Suspect, minimized: Minimized | None, found_after: int, pending: Path | None
    ) -> None:
        lab, corpus, entrant = self._lab, self._corpus, suspect.entrant
        if minimized and minimized.confirmed.trial.failure not in self.parts[entrant].known:
            trial = minimized.confirmed.trial
            finding = describe(lab, entrant, minimized, suspect.source, found_after)
            if corpus is not None:
                record = publish.record_of(finding, lab.job.seed, suspect.trial)
                finding = publish.save(lab, corpus, finding, trial, record)
            self._report(entrant, finding, trial)
            if finding.file is None:
                return
        if corpus and pending:
            with suppress(StressError):  # left behind, it is only replayed once more
                corpus.release(pending)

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

    def _report(self, entrant: Entrant, finding: Finding, trial: Trial) -> None:
        if self._corpus is None:
            saved = next((k.entry for k in self._lab.job.known if k.case == trial.case), None)
            finding = replace(finding, file=saved.path if saved else None)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:  # a finding that is listed has been shown
            self.findings.append(finding)
            self._lab.listener.found(finding)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        part = self.parts.pop(entrant)
        if finding.as_declared and entrant.solver.only:
            self.parts[entrant] = replace(part, confined=True)  # it must still be right inside
        elif self._lab.settings.keep_going:
            limits = part.limits
            if finding.verdict is Verdict.TLE:
                limits = replace(limits, seconds=min(limits.seconds, _KNOWN_SLOW))
            self.parts[entrant] = replace(part, limits=limits, known=part.known | {trial.failure})
