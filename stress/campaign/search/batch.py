"""One turn of the search loop, inside a worker: draw the cases, run them, keep the telling ones."""

import time
from typing import NamedTuple

from stress.campaign.search.executor import Executor, Patience
from stress.campaign.search.feedback import Feedback, Kept
from stress.campaign.search.observation import Suspect
from stress.campaign.sources import Position, Source, Span
from stress.campaign.tally import CaseTally
from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.run import Program, RunMode


class Turn(NamedTuple):
    """What a scheduler has picked: a source, how far it goes, and how its cases are treated."""

    source: Source
    stop: Position
    feedback: Feedback | None = None
    patience: Patience = Patience.USUAL
    size: int = 0  # positions, where the number up to `stop` can only be guessed


class BatchResult(NamedTuple):
    start: Position
    stop: Position  # the cases from here on are still to do
    walked: int  # positions, also those that gave no case
    ended: bool  # every valid input lies below `stop`
    tally: CaseTally
    kept: list[Kept]
    suspects: list[Suspect]
    cut_off: list[Case]
    skipped: list[Case]  # a few that would have been cut off
    misled: Program | None  # the reference, if it answered otherwise in a fresh process
    modes: dict[Program, RunMode]  # where runners stepped down by themselves
    seconds: float
    cpu: float  # of the programs alone: unlike `seconds`, it leaves out starting a host

    @property
    def is_alarming(self) -> bool:
        return bool(self.suspects or self.misled)


def run_batch(context: WorkerContext, turn: Turn, span: Span, executor: Executor) -> BatchResult:
    began, modes = time.monotonic(), context.calibration.modes
    drawn = turn.source.draw(context, span)
    seen = executor.run(context, drawn, span.seconds, turn.patience)
    for budget in seen.budgets:
        budget.earn(time.monotonic() - began)
    misled = seen.audit(time.monotonic() - began) if executor.compares else None
    kept = turn.feedback(seen) if turn.feedback else []
    whole = seen.done == len(drawn.cases)
    stop = drawn.stop if whole else drawn.positions[seen.done]
    return BatchResult(
        start=span.start,
        stop=stop,
        walked=drawn.walked if whole else seen.done,
        ended=drawn.ended and whole,
        tally=seen.tally(stop),
        kept=kept,
        suspects=sorted(seen.suspects.values(), key=lambda suspect: suspect.run.offset),
        cut_off=seen.cut_off,
        skipped=seen.skipped,
        misled=misled,
        modes={p: mode for p in modes if (mode := context.runner(p).mode) != modes[p]},
        seconds=time.monotonic() - began,
        cpu=seen.cpu,
    )
