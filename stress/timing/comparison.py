"""Choosing what the solvers run on, and how often, within the time that was given."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, zip_longest

from stress.campaign import Listener, SearchOptions
from stress.campaign.job import SAMPLE
from stress.campaign.sources import all_rejected, draw_new
from stress.generate import small_cases
from stress.inputs import Case
from stress.target import Target
from stress.timing.figures import Input, Kind, Timings
from stress.timing.sizes import SizeSeries, extremes, size_of
from stress.timing.stopwatch import Stopwatch, open_stopwatch

_NEW_SHARE = 0.3  # of the time, after which inputs are only repeated
_ROUNDS_SHARE = 0.7  # and after which the slowest ones come first
_LEAST_SHAPES, _MOST_SHAPES = 4, 24
_LADDER_ROUNDS, _MOST_ROUNDS = 12, 18
_SURE_RUNS = 9
_GENERATED = 24
_BELOW_A_STOP = (0.3, 0.45, 0.67, 1.4)  # times the last size that a solver finished

_Chosen = tuple[Case | None, Kind]


def compare(target: Target, listener: Listener) -> Timings:
    """Time the solvers on the same inputs. Unless the user named them, the reference too."""
    if (reference := target.problem.reference) and not target.solvers_named:
        others = (solver for solver in target.solvers if solver.name != reference.name)
        target = replace(target, solvers=(reference, *others))
    with open_stopwatch(target, listener) as watch:
        try:
            _Comparison(watch, target.search).run()
        except KeyboardInterrupt:
            return watch.timings(interrupted=True)
        return watch.timings(interrupted=False)


class _Comparison:
    def __init__(self, watch: Stopwatch, options: SearchOptions) -> None:
        self._watch, self._job, self._most = watch, watch.pool.job, options.cases or math.inf
        self._seconds = options.seconds
        self._format = None if self._job.programs.generator else self._job.problem.inputs

    def run(self) -> None:
        watch = self._watch
        for case, kind in self._inputs():
            watch.add(case, kind)
            if len(watch.texts) >= self._most:
                break
        if not watch.texts:
            raise all_rejected(self._job, _GENERATED)
        # Growth rests on the smallest input and the ladder, so they are repeated first.
        steps = [item for item in watch.texts if item.kind in (Kind.SMALLEST, Kind.LADDER)]
        watch.repeat(next(iter(watch.texts)))
        self._repeat(_LADDER_ROUNDS * steps, _ROUNDS_SHARE)
        self._repeat_slowest()
        for _ in range(_MOST_ROUNDS if self._seconds < math.inf else 1):
            self._repeat(list(watch.texts)[::-1], share=1)
            self._repeat_slowest(at_least_once=False)

    def _repeat(self, items: Sequence[Input], share: float) -> None:
        for item in items:
            if self._watch.elapsed < share * self._seconds:
                self._watch.repeat(item)

    def _repeat_slowest(self, at_least_once: bool = True) -> None:
        """An input that only seemed the slowest loses its place, until one has kept it."""
        watch = self._watch
        for turn in count(not at_least_once):
            slowest = ((lane, watch.figures(lane).slowest) for lane in watch.lanes)
            unsure = [
                (lane, item)
                for lane, item in slowest
                if item and item.size < lane.stopped_at and len(lane.runs[item]) < _SURE_RUNS
            ]
            if not unsure or (turn and watch.elapsed > self._seconds):
                return
            for lane, item in unsure:
                watch.repeat(item, lane)

    def _inputs(self) -> Iterator[_Chosen]:
        """Smallest first, so that a limit is met once. Then shapes, while there is time."""
        job, watch, fmt = self._job, self._watch, self._format
        saved = [(known.case, Kind.SAVED) for known in job.known if known.entry]
        saved += [(case, Kind.SLOWEST) for case in watch.saved_slowest()]
        samples = [(known.case, Kind.SAMPLE) for known in job.known if known.source == SAMPLE]
        shapes: Iterator[_Chosen] = iter(())
        if fmt is None:
            yield from self._generated()
            yield from sorted(saved, key=lambda chosen: size_of(chosen[0]))
        else:
            ladder = SizeSeries(fmt, job.seed)
            yield next(small_cases(fmt), None) or ladder.case(1), Kind.SMALLEST
            waiting = sorted(saved, key=lambda chosen: -size_of(chosen[0]))
            for size in ladder.sizes():
                while waiting and size_of(waiting[-1][0]) < size:
                    yield waiting.pop()
                if any(size <= lane.stopped_at for lane in watch.lanes):
                    yield ladder.case(size), Kind.LADDER
            yield from reversed(waiting)
            yield from ((ladder.case(size), Kind.LADDER) for size in self._sizes_below_stops())
            drawn = islice(extremes(fmt, job.seed, job.constants), _MOST_SHAPES)
            shapes = ((case, Kind.SHAPE) for case in drawn)
        for turn, pair in enumerate(zip_longest(shapes, samples)):
            yield from filter(None, pair)
            if turn + 1 >= _LEAST_SHAPES and watch.elapsed > _NEW_SHARE * self._seconds:
                return

    def _sizes_below_stops(self) -> list[int]:
        """A solver that stops early needs more steps where it is slow, for its growth to show."""
        have = [item.size for item in self._watch.texts if item.kind is Kind.LADDER]
        wanted: list[int] = []
        for lane in self._watch.lanes:
            finished = [size for size in have if size < lane.stopped_at]
            if lane.stopped_at < math.inf and finished and not lane.built.expect:
                for size in (int(part * max(finished)) for part in _BELOW_A_STOP):
                    if all(abs(size - other) > 0.12 * size for other in (*have, *wanted)):
                        wanted.append(size)
        return sorted(wanted)

    def _generated(self) -> Iterator[_Chosen]:
        cases: list[Case] = []
        index = 0
        while index < _GENERATED:
            drawn = self._watch.pool.call(draw_new, index, _GENERATED - index)
            index, cases = index + drawn.walked, cases + drawn.cases
            if cases and self._watch.elapsed > _NEW_SHARE * self._seconds:
                break
        for place, case in enumerate(sorted(cases, key=size_of)):
            yield case, Kind.LADDER if place else Kind.SMALLEST
