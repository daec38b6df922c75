"""Running one solver on a batch, and giving its slow cases no more than their share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.costs import SLOW
from stress.campaign.budget.shares import Patience
from stress.campaign.search.suspects import Contestant
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import failure_in
from stress.run import Limit, Limits, Outcome

_TIMED = 4  # runs of each batch, among which its quickest is sought


@dataclass
class Screening:
    """By the index of a case in its batch."""

    done: int  # a failure or the clock has stopped it before this case
    runs: dict[int, Outcome] = field(default_factory=dict)
    skipped: set[int] = field(default_factory=set)  # they looked slow, and were never begun
    cut_off: int | None = None  # it was begun, and not waited for


def screen(
    runners: Runners,
    contestant: Contestant,
    cases: Sequence[Case],
    cheap: Sequence[int],
    patience: Patience,
    seconds: float,
) -> Screening:
    """Run it up to its first crash or limit. The `cheap` cases are never skipped."""
    solver, limits = contestant.solver, contestant.limits
    chosen = list(range(len(cases)))
    if contestant.confined and solver.only:
        chosen = [i for i in chosen if solver.only.holds(cases[i])]
    if contestant.is_slow and patience >= Patience.LONG:
        limits = replace(limits, seconds=limits.seconds / 2)
    elif contestant.is_slow and patience is Patience.USUAL:
        patience = Patience.HASTY
    if patience >= Patience.USUAL or not chosen:
        return _run(runners, contestant, cases, chosen, limits, seconds)

    costs = runners.costs(solver.program, "solver", cases[0])
    tiers = costs.admit(cases, chosen) | dict.fromkeys(set(cheap).intersection(chosen), -1)
    # A case that is known to be slow has been admitted on its share, so it runs to its end.
    is_foreseen = max(tiers.values(), default=-1) >= SLOW
    if contestant.is_slow or (patience is Patience.HASTY and not is_foreseen):
        limits = runners.cut_off(solver)
    screening = _run(runners, contestant, cases, sorted(tiers), limits, seconds)
    costs.charge(cases, screening.runs, lambda i: runners.startup(solver.program))
    screening.skipped = set(chosen).difference(tiers)
    return screening


def _run(
    runners: Runners,
    contestant: Contestant,
    cases: Sequence[Case],
    chosen: Sequence[int],
    limits: Limits,
    seconds: float,
) -> Screening:
    program, screening = contestant.solver.program, Screening(len(cases))
    built, runs = runners.local(program), screening.runs
    with runners.run(program, [cases[i].text for i in chosen], limits) as run:
        for i, outcome in zip(chosen, Countdown(seconds).limit(run), strict=False):
            runs[i] = outcome
            if (failure := failure_in(built, outcome)) is None:
                continue
            if outcome.exceeded is Limit.TIME and limits.seconds < contestant.solver.limits.seconds:
                screening.cut_off = i
            if screening.cut_off is not None or contestant.is_news(failure):
                screening.done = i + 1
                break
        else:
            if len(runs) < len(chosen):
                screening.done = chosen[len(runs)]
    for i in chosen[: min(_TIMED, len(runs))]:
        if not runs[i].exceeded:
            runners.note_run(program, runs[i].cpu)
    return screening
