"""What the raw runs allow us to say: who is faster, from what size, and whether to believe it."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from stress.judge import Verdict
from stress.timing.figures import Figures, Input

_NOISY = 0.15  # the typical relative spread of one case's runs
_CROWDED = 1.6  # wall time over CPU time
_LEAST_RUNS, _FEW_RUNS_GAP = 6, 2  # with fewer pairs of runs, only so large a ratio is believed
# Two copies of one program differ by a little, however often they run.
_LEAST_GAP, _LEAST_WORK_GAP, _LEAST_MEMORY_GAP = 1.05, 1.1, 1.02
_LEAST_WORK, _LEAST_MB = 0.0001, 0.5  # seconds and megabytes of difference
_CROSSING_GAP, _CROSSING_SECONDS = 1.3, 0.0005


class Ratio(NamedTuple):
    """Of one solver's cost to another's. With six pairs of runs or more, the true ratio lies
    between `low` and `high` with a confidence of 95%. With fewer, those are just the extremes."""

    value: float
    low: float
    high: float
    pairs: int
    differs: bool


class Contrast(NamedTuple):
    """Two solvers, each on its slowest or its heaviest input among those that both ran."""

    time: Ratio
    work: Ratio | None
    memory: Ratio


class Crossing(NamedTuple):
    early: Figures  # the faster one up to the size `until`
    late: Figures  # the faster one from the size `since`
    until: int
    since: int


def reach(solvers: Sequence[Figures]) -> int:
    """The last point of the curves that any of them was run at."""
    return max((item.step or 0 for figures in solvers for item in figures.runs), default=0)


def contenders(solvers: Sequence[Figures]) -> list[Figures]:
    """Those that were right and went all the way, from the fastest."""
    whole = [f for f in solvers if f.runs and reach([f]) == reach(solvers) and not f.confined]
    return sorted((f for f in whole if f.verdict is Verdict.OK), key=lambda f: f.worst)


def ranked(solvers: Sequence[Figures]) -> list[Figures]:
    """Give a relative time to those that never crashed and were never stopped."""
    timed = [f for f in solvers if f.verdict in (Verdict.OK, Verdict.WA) and not f.stopped]
    best = next(iter(contenders(solvers) or sorted(timed, key=lambda f: f.worst)), None)
    return [
        replace(f, relative=found.time.value)
        if best and f in timed and (found := contrast(f, best))
        else f
        for f in solvers
    ]


def contrast(one: Figures, other: Figures) -> Contrast | None:
    shared = one.runs.keys() & other.runs.keys()
    ours, theirs = (f.slowest_of(item for item in f.runs if item in shared) for f in (one, other))
    if ours is None or theirs is None:
        return None
    times = [[run.cpu for run in own] for own in (one.runs[ours], other.runs[theirs])]
    heaviest = (f.runs[f.heaviest_of(shared) or item] for f, item in ((one, ours), (other, theirs)))
    peaks = [[run.peak_mb for run in own] for own in heaviest]
    time = _ratio(times[0], times[1], _LEAST_GAP, 0)
    memory = _ratio(peaks[0], peaks[1], _LEAST_MEMORY_GAP, _LEAST_MB)
    work = None
    ours = theirs if one.is_about_slowest(theirs) and theirs in one.hosted else ours
    if ours in one.hosted and theirs in other.hosted:
        work = _ratio(one.hosted[ours], other.hosted[theirs], _LEAST_WORK_GAP, _LEAST_WORK)
    return Contrast(time, work, memory)


def _ratio(ours: Sequence[float], theirs: Sequence[float], gap: float, least: float) -> Ratio:
    """Runs are paired from the last one back. The two of a pair ran in the same round, so a drift
    in the machine's speed cancels. The interval is that of the sign test for their median."""
    ours, theirs = ([max(x, 1e-6) for x in own] for own in (ours, theirs))
    ratios = sorted(a / b for a, b in zip(reversed(ours), reversed(theirs), strict=False))
    outside = max(0, math.floor(len(ratios) / 2 - 0.98 * math.sqrt(len(ratios)) - 0.5))
    a, b = statistics.median(ours), statistics.median(theirs)
    many = len(ratios) >= _LEAST_RUNS
    value, margin = (statistics.median(ratios), 1) if many else (a / b, _FEW_RUNS_GAP)
    low, high = min(value, ratios[outside]), max(value, ratios[-1 - outside])
    clear = (low > margin or high < 1 / margin) and max(value, 1 / value) > gap
    return Ratio(value, low, high, len(ratios), clear and abs(a - b) > least)


def crossings(one: Figures, other: Figures) -> Iterator[Crossing]:
    """Where the clear lead passes from one to the other."""
    theirs = {item.step: item for item in other.curve}
    alike = one.solver.program.language == other.solver.program.language
    leads = []
    for item in (item for item in one.curve if item.step in theirs):
        pair = (one, item), (other, theirs[item.step])
        first, second = sorted(pair, key=lambda point: _cost(point[0], point[1], alike))
        least = _cost(*first, alike)
        clear = _cost(*second, alike) > max(_CROSSING_GAP * least, least + _CROSSING_SECONDS)
        if clear and not first[0].was_stopped(first[1]):
            leads.append((item.size, first[0]))
    for (until, early), (since, late) in pairwise(leads):
        if early is not late:
            yield Crossing(early, late, until, since)


def _cost(figures: Figures, item: Input, same_runtime: bool) -> float:
    """Where two solvers have the same runtime, its start-up would only add noise."""
    return figures.work(item) + (0 if same_runtime else figures.runtime)


def doubts(solvers: Sequence[Figures]) -> Iterator[str]:
    spreads = [spread for figures in solvers for spread in _spreads(figures)]
    waits = [
        statistics.median(run.wall / run.cpu for run in runs)
        for figures in solvers
        if (runs := [run for own in figures.runs.values() for run in own if run.cpu > 0.02])
    ]
    remedy = "Close other programs, and measure again."
    if spreads and (spread := statistics.median(spreads)) > _NOISY:
        yield f"the machine is noisy: runs on one input differ by {spread:.0%}. {remedy}"
    elif waits and min(waits) > _CROWDED:
        yield f"the machine is busy, so times are noisy: the solvers wait for a core. {remedy}"


def _spreads(figures: Figures) -> list[float]:
    times = ([run.cpu for run in runs] for runs in figures.runs.values() if len(runs) > 1)
    return [statistics.stdev(own) / statistics.fmean(own) for own in times if min(own) > 0]
