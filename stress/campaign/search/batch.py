"""One turn of the search loop, inside a worker: draw the cases, run them, keep the telling ones."""

import time
from dataclasses import dataclass

from stress.campaign.search.executor import Executor, Suspect
from stress.campaign.search.feedback import Feedback, Kept
from stress.campaign.sources import Position, Source
from stress.campaign.tally import CaseTally
from stress.campaign.workers.context import WorkerContext
from stress.run import Program, RunMode


@dataclass(frozen=True)
class Batch:
    source: Source
    executor: Executor
    feedback: Feedback
    start: Position
    stop: Position
    most: int  # positions to look at, where the number between two can only be guessed
    seconds: float  # after which no program starts another case
    to_beat: float  # the score that a case needs to enter the pool


@dataclass(frozen=True)
class BatchResult:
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
    drawn = batch.source.draw(context, batch.start, batch.stop, batch.most, batch.seconds)
    seen = batch.executor.run(context, drawn, batch.seconds)
    kept = batch.feedback.select(
        context, drawn.cases, next(iter(seen.runs.values())), batch.to_beat
    )
    seconds = time.monotonic() - began
    misled = seen.audit(seconds) if batch.executor.compares else None
    whole = seen.done == len(drawn.cases)
    stop = drawn.stop if whole else drawn.positions[seen.done]
    return BatchResult(
        start=batch.start,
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
