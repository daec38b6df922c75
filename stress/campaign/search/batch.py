"""One turn of the search loop, inside a worker: draw the cases, run them, keep the telling ones."""

import time
from typing import NamedTuple

from stress.campaign.search.executor import Executor, Suspect
from stress.campaign.search.feedback import Feedback, Kept
from stress.campaign.sources import Position, Source, Span
from stress.campaign.tally import CaseTally
from stress.campaign.workers.context import WorkerContext
from stress.run import Program, RunMode


class Batch(NamedTuple):
    source: Source
    span: Span
    executor: Executor
    feedback: Feedback | None
    to_beat: float  # the score that a case needs to enter the pool


class BatchResult(NamedTuple):
    start: Position
    stop: Position  # the cases from here on are still to do
    walked: int  # positions, also those that gave no case
    ended: bool  # every valid input lies below `stop`
    tally: CaseTally
    kept: list[Kept]
    suspects: list[Suspect]
    misled: Program | None  # the reference, if it answered otherwise in a fresh process
    modes: dict[Program, RunMode]  # where runners stepped down by themselves
    seconds: float

    @property
    def is_alarming(self) -> bool:
        return bool(self.suspects or self.misled)


def run_batch(context: WorkerContext, batch: Batch) -> BatchResult:
    began, modes = time.monotonic(), context.calibration.modes
    drawn = batch.source.draw(context, batch.span)
    seen = batch.executor.run(context, drawn, batch.span.seconds)
    kept = batch.feedback(seen, batch.to_beat) if batch.feedback else []
    seconds = time.monotonic() - began
    misled = seen.audit(seconds) if batch.executor.compares else None
    whole = seen.done == len(drawn.cases)
    stop = drawn.stop if whole else drawn.positions[seen.done]
    return BatchResult(
        start=batch.span.start,
        stop=stop,
        walked=drawn.walked if whole else seen.done,
        ended=drawn.ended and whole,
        tally=seen.tally(stop),
        kept=kept,
        suspects=sorted(seen.suspects.values(), key=lambda suspect: suspect.run.offset),
        misled=misled,
        modes={p: mode for p in modes if (mode := context.runner(p).mode) != modes[p]},
        seconds=seconds,
    )
