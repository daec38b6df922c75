"""The campaign that runs every valid case."""

from collections.abc import Sequence
from dataclasses import replace

from stress.campaign.coordinator import Campaign
from stress.campaign.course import Places
from stress.campaign.lab import Lab, open_lab
from stress.campaign.listener import Listener
from stress.campaign.result import Result, SolverSummary, SweepSummary
from stress.campaign.screen.batch import Batch, Summary
from stress.campaign.search import Headway, Search
from stress.campaign.sweeping.forecast import Forecast
from stress.campaign.sweeping.ledger import Ledger
from stress.errors import StressError
from stress.generate import END, census
from stress.inputs import Cap, Format
from stress.options import SearchOptions
from stress.problem import Problem, Solver


def sweep(
    problem: Problem,
    solvers: Sequence[Solver],
    settings: SearchOptions,
    listener: Listener,
    caps: tuple[Cap, ...] = (),
) -> Result:
    """Run every valid case within the caps; minimize and save what fails."""
    if problem.inputs is None or (problem.generator and not problem.validator):
        raise StressError(
            "a sweep lists the cases of a format, which a generator cannot do",
            "Give --input FORMAT, and --validator FILE for what the format cannot say.",
        )
    fmt = problem.inputs.capped(caps)
    total = census(fmt)
    total = total._replace(exact=total.exact and problem.validator is None)
    forecast = Forecast(listener, total)
    with open_lab(replace(problem, generator=None), solvers, settings, forecast, swept=fmt) as lab:
        campaign = _Sweep(lab, fmt)
        start = campaign.search.headway
        resumed_after = start.coverage.cases
        forecast.begin(resumed_after, start.seconds)
        try:
            result = campaign.run()
        finally:
            campaign.ledger.flush()
    if result.exhausted and not result.cases:
        raise StressError("no valid input is that small", "Raise --max, or check the rules.")
    reference = lab.job.lineup.reference
    swept = SweepSummary(
        scope=fmt.text.strip().replace("\n", "; ") + "".join(f" --max {cap}" for cap in caps),
        total=total,
        resumed_after=resumed_after,
        reference=SolverSummary.of(reference, lab.mode(reference.program)) if reference else None,
        file=campaign.ledger.file if campaign.clean else None,
    )
    return replace(result, sweep=swept)


class _Sweep(Campaign):
    searches = True

    def __init__(self, lab: Lab, fmt: Format) -> None:
        self.ledger = Ledger(lab, fmt)
        self._course = Places(fmt)
        self._saved = self.ledger.resume()
        super().__init__(lab)

    @property
    def clean(self) -> bool:
        """Progress is never saved past a finding, or a later run would claim to have passed it."""
        return all(finding.as_declared for finding in self.docket.findings)

    def new_search(self) -> Search:
        saved, self._saved = self._saved, None
        return Search(self.lab, self._course, saved, self._passed)

    def advance(self, batch: Batch, seconds: float) -> tuple[Summary | None, float]:
        before = self.search.headway.seconds
        return self.search.advance(batch, END, seconds), self.search.headway.seconds - before

    def finish(self) -> None:
        self._passed(self.search.headway)

    def _passed(self, headway: Headway) -> None:
        if self.clean:
            self.ledger.note(headway, self.search.exhausted)
