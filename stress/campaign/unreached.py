"""The lines of a solver that no traced case has run. They are where a clean run shows nothing."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stress.campaign.sources import Source, Span
from stress.campaign.tally import Reached
from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.programs import BuiltSolver
from stress.run import unreached_lines

_LEAST = 10  # traced cases, below which a line that has not run says little
_FIRST, _GROWTH = 16, 4  # cases in the first draw from the stream, and in each next one
_COSTLY = 6  # cases of each other source


class Unreached(NamedTuple):
    lines: tuple[range, ...]
    traced: int  # cases


def find_unreached(
    context: WorkerContext,
    solver: BuiltSolver,
    reached: Reached,
    sources: Sequence[tuple[Source, int]],
    seconds: float,
) -> Unreached | None:
    """While lines are left and there is time, trace more of the cases that the search has run.

    `sources` says how many each gave. The first is the stream.
    """
    if (program := context.instrumented(solver.program)) is None:
        return None
    deadline = time.monotonic() + seconds
    for cases in _draws(context, sources, deadline):
        if not unreached_lines(program, reached.points):
            return None
        for coverage in context.trace(solver, list(filter(solver.admits, cases))):
            if coverage is not None:
                reached.add(coverage.points)
            if time.monotonic() > deadline:
                break
    lines = tuple(unreached_lines(program, reached.points))
    return Unreached(lines, reached.cases) if lines and reached.cases >= _LEAST else None


def _draws(
    context: WorkerContext, sources: Sequence[tuple[Source, int]], deadline: float
) -> Iterator[list[Case]]:
    """The first cases, then the first few costly ones, and then the rest of the stream."""
    (stream, count), *costly = sources
    stop = min(count, len(context.job.known) + _FIRST)
    spans = [(stream, 0, stop)]
    spans += [(source, i, i + 1) for source, given in costly for i in range(min(given, _COSTLY))]
    while stop < count:
        spans.append((stream, stop, stop := min(count, _GROWTH * stop, stop + 1024)))
    for source, first, last in spans:
        if (left := deadline - time.monotonic()) <= 0:
            return
        yield source.draw(context, Span((first,), (last,), left)).cases
