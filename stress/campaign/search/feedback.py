"""Feedback answers one question: which of these cases are worth keeping, to be changed further?"""

import heapq
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.run import Outcome

POOL_SIZE = 3
_GAIN = 1.01  # over the score to beat, in both of two runs, to count as slower


class Kept(NamedTuple):
    score: float
    case: Case


class Feedback:
    """Keeps nothing."""

    def select(
        self,
        context: WorkerContext,
        cases: Sequence[Case],
        runs: Mapping[int, Outcome],
        to_beat: float,
    ) -> list[Kept]:
        """`runs` are the first solver's. To enter the pool, a score must exceed `to_beat`."""
        return []


class MoreTime(Feedback):
    """Keeps the slowest cases. Noise only adds time, so the quicker of two runs counts."""

    def select(
        self,
        context: WorkerContext,
        cases: Sequence[Case],
        runs: Mapping[int, Outcome],
        to_beat: float,
    ) -> list[Kept]:
        solver, kept = context.job.programs.solvers[0], []
        for i in heapq.nlargest(POOL_SIZE, runs, key=lambda i: runs[i].cpu):
            if runs[i].cpu >= _GAIN * to_beat and not runs[i].exceeded:
                again = context.run_once(solver.program, cases[i], solver.limits)
                kept.append(Kept(min(runs[i].cpu, again.cpu), cases[i]))
        return [item for item in kept if item.score >= _GAIN * to_beat]
