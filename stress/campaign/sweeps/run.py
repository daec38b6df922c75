"""The campaign that runs every valid case."""

from collections.abc import Sequence
from dataclasses import replace

from stress.campaign.campaign import Campaign
from stress.campaign.listener import Listener
from stress.campaign.result import Result, SolverSummary, SweepSummary
from stress.campaign.search.schedulers import InOrder, SearchProgress
from stress.campaign.start import open_pool
from stress.campaign.sweeps.checkpoint import SweepCheckpoint
from stress.campaign.sweeps.forecast import Forecast
from stress.errors import StressError
from stress.generate import count_cases
from stress.inputs import Cap
from stress.options import SearchOptions
from stress.problem import Problem, Solver


def sweep(
    problem: Problem,
    solvers: Sequence[Solver],
    options: SearchOptions,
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
    total = count_cases(fmt)
    total = total._replace(exact=total.exact and problem.validator is None)
    with open_pool(replace(problem, generator=None), solvers, options, listener) as pool:
        checkpoint = SweepCheckpoint(pool.job, pool.calibration, options, listener, fmt)
        start = checkpoint.resume() or SearchProgress(InOrder.start)
        resumed_after = start.tally.cases
        forecast = Forecast(listener, total, resumed_after, start.seconds)
        try:
            result = Campaign(
                pool,
                options,
                listener,
                InOrder(fmt),
                resumed=start,
                checkpoint=checkpoint.note,
                show=forecast.show,
            ).run()
        finally:
            checkpoint.flush()
    if result.exhausted and not result.cases:
        raise StressError("no valid input is that small", "Raise --max, or check the rules.")
    reference, mode = pool.job.programs.reference, pool.calibration.mode
    summary = SweepSummary(
        scope=fmt.text.strip().replace("\n", "; ") + "".join(f" --max {cap}" for cap in caps),
        total=total,
        resumed_after=resumed_after,
        reference=SolverSummary.of(reference, mode(reference.program)) if reference else None,
        file=checkpoint.file if all(finding.as_declared for finding in result.findings) else None,
    )
    return replace(result, sweep=summary)
