"""With no reference, solvers are compared with each other: the commonest answer is expected."""

import math
import time
from collections.abc import Mapping, Sequence

from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.judge import TokenComparison

Votes = dict[str, bytes]
"""For one case, the output of each solver that finished, by its name."""


def collect_votes(
    context: WorkerContext, cases: Sequence[Case], seconds: float = math.inf
) -> list[Votes]:
    """The votes on the first cases: all of them, unless a solver takes more than `seconds`."""
    votes: list[Votes] = [{} for _ in cases]
    for voter in context.calibration.voters:
        deadline = time.monotonic() + seconds
        asked = [i for i in range(len(votes)) if voter.admits(cases[i])]
        hurried = seconds < math.inf and voter.program in context.slow
        limits = context.cut_off(voter) if hurried else voter.limits
        with context.run(voter.program, [cases[i].text for i in asked], limits) as run:
            for i, outcome in zip(asked, run, strict=True):
                if outcome.exceeded is None and outcome.exit == 0:
                    votes[i][voter.name] = outcome.stdout
                if time.monotonic() > deadline:
                    del votes[i + 1 :]
                    break
    return votes


def fresh_votes(context: WorkerContext, case: Case) -> Votes:
    return collect_votes(context.fresh, [case])[0]


def by_answer(comparison: TokenComparison, votes: Mapping[str, bytes]) -> list[list[str]]:
    """The solvers grouped by their answers. The largest group is first; in a tie, the earliest."""
    groups: list[list[str]] = []
    for name, output in votes.items():
        own = next((g for g in groups if comparison.matches(output, votes[g[0]])), None)
        if own is None:
            groups.append([name])
        else:
            own.append(name)
    return sorted(groups, key=len, reverse=True)
