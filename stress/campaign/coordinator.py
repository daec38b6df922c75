"""A campaign from start to end: known cases, the search, and an answer to each alarm."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stress.campaign.course import Indices
from stress.campaign.doubts import doubts
from stress.campaign.finding import publish
from stress.campaign.finding.docket import Docket
from stress.campaign.lab import Lab, open_lab
from stress.campaign.listener import Listener
from stress.campaign.reference.probe import probe
from stress.campaign.result import Result, SolverSummary
from stress.campaign.screen.batch import Batch, Summary
from stress.campaign.screen.supply import all_rejected, check_generable
from stress.campaign.search import Search
from stress.judge import Verdict
from stress.options import SearchOptions
from stress.problem import Problem, Solver
from stress.text import listed

_WRONG = (Verdict.WA, Verdict.RE)  # these come first: no faster machine would mend them


def fuzz(
    problem: Problem, solvers: Sequence[Solver], settings: SearchOptions, listener: Listener
) -> Result:
    """Search; minimize and save what fails."""
    with open_lab(problem, solvers, settings, listener) as lab:
        check_generable(lab.job, listener.note)
        return _Fuzzing(lab).run()


def replay(
    problem: Problem,
    solvers: Sequence[Solver],
    settings: SearchOptions,
    listener: Listener,
    case: Path | None = None,
) -> Result:
    """Run the samples and saved cases, or the one in `case`, fresh. Nothing is written."""
    settings = replace(settings, fresh=True, shrink_time=0)
    with open_lab(problem, solvers, settings, listener, case) as lab:
        return Campaign(lab, saving=False).run()


def minimize(
    problem: Problem,
    solvers: Sequence[Solver],
    settings: SearchOptions,
    listener: Listener,
    case: Path,
) -> Result:
    """Shrink and save the failure on the input in `case`."""
    with open_lab(problem, solvers, settings, listener, case) as lab:
        return Campaign(lab).run()


class Campaign:
    """Runs the known cases. A subclass says what else to search."""

    searches = False  # it makes new cases

    def __init__(self, lab: Lab, saving: bool = True) -> None:
        self.lab = lab
        # A sweep may have no end in sight, so there a finding cannot wait for it.
        deferring = lab.job.swept is None and (self.searches or len(lab.job.known) > 1)
        self.docket = Docket(lab, saving, deferring)
        self._saving = saving
        self.search = self.new_search()

    def new_search(self) -> Search:
        return Search(self.lab, Indices(self.lab.job))

    def advance(self, batch: Batch, seconds: float) -> tuple[Summary | None, float]:
        """Search up to an alarm or the end. Also returns how much of `seconds` that took."""
        return self.search.advance(batch, len(self.lab.job.known), math.inf), 0

    def finish(self) -> None:
        # A pending file is the only copy of a finding that could not be saved.
        if self._saving and all(finding.file for finding in self.docket.findings):
            publish.tidy(self.lab, self.lab.corpus, self.search.headway.mark)

    def run(self) -> Result:
        lab, interrupted = self.lab, False
        try:
            if self._saving or any(known.entry for known in lab.job.known):
                probe(lab)
            lineup = lab.job.lineup
            voters = tuple(entrant for entrant in lineup.solvers if not entrant.solver.expect)
            if len(voters) > 1 and not (lineup.reference or lineup.checker):
                lab.reach = replace(lab.reach, voters=voters)
            self.docket.recall()
            self._look()
            self.docket.settle_deferred()
            self.finish()
        except KeyboardInterrupt:
            interrupted = True
            self.docket.salvage_deferred()
        self._warn_of_slowness()
        self._note_spacing()
        headway = self.search.headway
        findings = sorted(self.docket.findings, key=lambda f: f.verdict not in _WRONG)
        result = Result(
            problem=lab.job.problem.name,
            seed=lab.job.seed,
            seconds=headway.seconds,
            findings=tuple(findings),
            solvers=tuple(SolverSummary.of(e, lab.mode(e.program)) for e in lab.job.lineup.solvers),
            tally=headway.coverage,
            exhausted=self.search.exhausted,
            interrupted=interrupted,
            unsettled=self.docket.unsettled,
        )
        return replace(result, warnings=tuple(doubts(lab, result, self.searches)))

    def _look(self) -> None:
        lab, parts = self.lab, self.docket.parts
        budget = left = math.inf if lab.settings.time is None else lab.settings.time
        while parts:
            demotions = lab.demotions
            alarm, spent = self.advance(Batch(tuple(parts.values()), lab.modes, lab.reach), left)
            left -= spent
            if alarm is None:
                return
            self._answer(alarm)
            if lab.demotions > demotions and parts:
                # What a misleading mode passed counts for nothing.
                self.search, left = self.new_search(), max(left, budget / 2)

    def _answer(self, alarm: Summary) -> None:
        if alarm.misled is not None:
            self.lab.step_down(alarm.misled)
            return
        before = self.search.headway.coverage.cases - alarm.coverage.cases
        for suspect in sorted(alarm.suspects, key=lambda suspect: suspect.trial.position):
            if suspect.entrant in self.docket.parts:  # else it left with one that it disagrees with
                self.docket.settle(suspect, before + suspect.trial.position + 1)

    def _note_spacing(self) -> None:
        blamed = {finding.solver for finding in self.docket.findings}
        usages = self.search.headway.coverage.usage.items()
        if names := [name for name, usage in usages if usage.respaced and name not in blamed]:
            self.lab.listener.note(
                f"{listed(names)} printed the expected tokens, but with other line breaks or "
                "spaces: if the judge minds that, add --exact"
            )

    def _warn_of_slowness(self) -> None:
        blamed = {finding.solver for finding in self.docket.findings}
        for entrant in self.lab.job.lineup.solvers:
            usage = self.search.headway.coverage.usage.get(entrant.name)
            limit = entrant.limits.seconds
            excused = entrant.name in blamed or entrant.program.sanitized or entrant.solver.only
            if usage and not excused and limit / 2 < usage.cpu <= limit:
                self.lab.listener.note(
                    f"{entrant.name} took {usage.cpu:.2f} s, over half of its time limit of "
                    f"{limit:g} s, which is close: `stress slowest` looks for a worse input"
                )


class _Fuzzing(Campaign):
    searches = True

    def advance(self, batch: Batch, seconds: float) -> tuple[Summary | None, float]:
        alarm, _ = super().advance(batch, seconds)
        if alarm is not None:
            return alarm, 0
        search, job = self.search, self.lab.job
        before = search.headway.seconds
        alarm = search.advance(batch, math.inf, seconds)
        if 0 < search.headway.mark - len(job.known) <= search.rejected:
            raise all_rejected(job, search.rejected)
        return alarm, search.headway.seconds - before
