"""Feedback answers one question: which of these cases are worth keeping, to be changed further?"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

from stress.campaign.search.executor import Observation
from stress.inputs import Case

POOL_SIZE = 3
_GAIN = 1.01  # over the score to beat, in both of two runs, to count as slower


class Kept(NamedTuple):
    score: float
    case: Case


Feedback = Callable[[Observation, float], list[Kept]]
"""Takes what a batch has shown, and the score that a case must exceed to enter the pool."""


def more_time(seen: Observation, to_beat: float) -> list[Kept]:
    """Keeps the slowest cases. Noise only adds time, so the quicker of two runs counts."""
    ((contestant, runs),), cases, kept = seen.runs.items(), seen.drawn.cases, []
    for i in heapq.nlargest(POOL_SIZE, runs, key=lambda i: runs[i].cpu):
        if runs[i].cpu >= _GAIN * to_beat and not runs[i].exceeded:
            again = seen.context.run_once(contestant.solver.program, cases[i], contestant.limits)
            kept.append(Kept(min(runs[i].cpu, again.cpu), cases[i]))
    return [item for item in kept if item.score >= _GAIN * to_beat]
