"""Feedback answers one question: which of these cases are worth keeping, to be changed further?"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

from stress.campaign.search.observation import Observation
from stress.inputs import Case

POOL_SIZE = 3
_GAIN = 1.01  # over the score to beat, in both of two runs, to count as slower


class Kept(NamedTuple):
    """A case, with its time or else with the behaviour that was new in it."""

    case: Case
    score: float = 0
    number: int = 0  # among the cases of its source
    program: str = ""  # whose `features` they are; "" for those of the output
    features: frozenset[int] = frozenset()
    operands: tuple[tuple[int, int], ...] = ()
    answer: int | None = None  # the number that the output starts with


Feedback = Callable[[Observation], list[Kept]]


def more_time(to_beat: float, seen: Observation) -> list[Kept]:
    """Keeps the slowest cases. Noise only adds time, so the quicker of two runs counts."""
    ((contestant, runs),), cases, kept = seen.runs.items(), seen.drawn.cases, []
    for i in heapq.nlargest(POOL_SIZE, runs, key=lambda i: runs[i].cpu):
        if runs[i].cpu >= _GAIN * to_beat and not runs[i].exceeded:
            again = seen.context.run_once(contestant.solver.program, cases[i], contestant.limits)
            kept.append(Kept(cases[i], min(runs[i].cpu, again.cpu)))
    return [item for item in kept if item.score >= _GAIN * to_beat]
