"""Climbing toward the input on which a solver takes longest."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import NamedTuple

from stress.campaign import Listener, SearchOptions
from stress.campaign.lab import Lab, open_lab
from stress.campaign.reference.probe import probe
from stress.campaign.screen.bench import Bench, RunModes
from stress.campaign.screen.supply import all_rejected, check_generable, supply
from stress.campaign.screen.validation import validate
from stress.edit import mutated
from stress.inputs import Case
from stress.judge import Verdict
from stress.problem import Problem, Solver
from stress.text import counted
from stress.timing.figures import Kind, Timings
from stress.timing.sizes import extremes
from stress.timing.stopwatch import Stopwatch

_ROUND = 0.7  # seconds between two meetings of the workers
_SURVEY_SHARE = 0.35  # of the budget goes to new shapes before the climb begins
_KEPT = 3
_GAIN = 1.01  # over the parent, in both of two runs, to count as slower
_FINAL_RUNS, _FINAL_SECONDS = 5, 1.0


class _Timed(NamedTuple):
    cpu: float  # infinite for a run that failed: nothing is worse
    case: Case


@dataclass
class _Haul:
    best: list[_Timed]
    tried: int = 0
    drawn: int = 0  # new shapes


@dataclass(frozen=True)
class _Round:
    """One worker's turn: it times `given`, then changes `parent`, or else draws new shapes."""

    modes: RunModes
    seconds: float
    most: float  # cases
    given: tuple[Case, ...]
    parent: _Timed | None
    first: int  # this worker draws the shapes first, first + step, …
    step: int
    seed: str

    def run(self, bench: Bench) -> _Haul:
        deadline, entrant = time.monotonic() + self.seconds, bench.job.lineup.solvers[0]
        haul = _Haul([self.parent] if self.parent else [])

        def cost(case: Case) -> float:
            outcome = bench.run_once(entrant.program, self.modes, case, entrant.limits)
            return math.inf if outcome.exceeded or outcome.exit else outcome.cpu

        for number, case in enumerate(self._candidates(bench, haul), 1):
            known = any(case == timed.case for timed in haul.best)
            if case and not known and validate(bench, self.modes, [case])[0]:
                haul.tried += 1
                cpu, record = cost(case), _GAIN * haul.best[0].cpu if haul.best else 0
                if record < cpu < math.inf:
                    cpu = min(cpu, cost(case))
                if cpu > record or self.parent is None:
                    haul.best = _top([*haul.best, _Timed(cpu, case)])
            failed = bool(haul.best) and haul.best[0].cpu == math.inf
            late = time.monotonic() > deadline and number >= len(self.given)
            if failed or late or haul.tried >= self.most:
                break
        return haul

    def _candidates(self, bench: Bench, haul: _Haul) -> Iterator[Case | None]:
        yield from self.given
        job, source = bench.job, Random(self.seed)
        fmt = job.problem.inputs
        while fmt is not None and self.parent is not None:
            yield mutated(fmt, haul.best[0].case, source, job.constants.numbers)
        if fmt is not None and job.lineup.generator is None:
            shapes = extremes(fmt, job.seed, job.constants, self.first, self.step)
        else:
            indices = count(len(job.known) + self.first, self.step)
            shapes = (next(iter(supply(bench, self.modes, i, i + 1).cases), None) for i in indices)
        for case in shapes:
            haul.drawn += 1
            yield case


def _top(timed: Iterable[_Timed]) -> list[_Timed]:
    distinct = {item.case: item for item in timed}
    return sorted(distinct.values(), key=lambda item: -item.cpu)[:_KEPT]


def slowest(
    problem: Problem, solver: Solver, settings: SearchOptions, listener: Listener
) -> Timings:
    """Search with the fast paths, then time the slowest few fresh, and save the worst."""
    with open_lab(problem, [solver], replace(settings, shrink_time=0), listener) as lab:
        check_generable(lab.job, listener.note)
        probe(lab)
        with closing(Stopwatch(lab)) as watch:
            haul, interrupted = _Haul([]), True
            with suppress(KeyboardInterrupt):
                _climb(lab, [*watch.shelved(), *(known.case for known in lab.job.known)], haul)
                interrupted = False
            lab.pool.abort()
            if not haul.best and not interrupted:
                raise all_rejected(lab.job, haul.drawn)
            _decide(watch, haul.best[: 1 if interrupted else None])
            return watch.timings(interrupted, haul.tried)


def _climb(lab: Lab, given: list[Case], haul: _Haul) -> None:
    settings, lineup, began = lab.settings, lab.job.lineup, time.monotonic()
    seconds = math.inf if settings.time is None else settings.time
    most = math.inf if settings.cases is None else settings.cases
    # Only a validator can vouch for a change to what a generator has made.
    changeable = lab.job.problem.inputs and (lineup.validator or not lineup.generator)
    firsts = list(range(lab.pool.size))
    for number in count():
        spent, before = time.monotonic() - began, haul.tried
        surveying = max(spent / max(seconds, 1e-9), haul.tried / most) < _SURVEY_SHARE
        rounds = []
        for worker in range(int(min(lab.pool.size, most - haul.tried))):
            # One turn in four keeps to new shapes, and one to a runner-up: a climb can be stuck.
            turn = (number * lab.pool.size + worker) % 4
            climbing = changeable and haul.best and not surveying and turn != 3
            rounds.append(
                _Round(
                    modes=lab.modes,
                    seconds=min(_ROUND, seconds - spent, _SURVEY_SHARE * seconds),
                    most=max(1, (most - haul.tried) / lab.pool.size // 2)
                    if settings.cases
                    else most,
                    given=() if number else tuple(given[worker :: lab.pool.size]),
                    parent=haul.best[min(turn == 1, len(haul.best) - 1)] if climbing else None,
                    first=firsts[worker],
                    step=lab.pool.size,
                    seed=f"{lab.job.seed} {number} {worker}",
                )
            )
        for worker, share in enumerate(lab.pool.map(rounds)):
            firsts[worker] += share.drawn * lab.pool.size
            haul.best = _top([*haul.best, *share.best])
            haul.tried, haul.drawn = haul.tried + share.tried, haul.drawn + share.drawn
        worst, left = haul.best[0].cpu if haul.best else 0, began + seconds - time.monotonic()
        stuck = haul.tried == before and seconds == math.inf
        if worst == math.inf or left <= 0 or haul.tried >= most or stuck:
            return
        progress = f"{counted(haul.tried, 'case')}, the slowest {1000 * worst:,.0f} ms"
        lab.listener.working(progress + f", {left:.0f} s left" * (left < math.inf))


def _decide(watch: Stopwatch, candidates: list[_Timed]) -> None:
    """Leave only the input that is the slowest in a fresh process."""
    (lane,), deadline = watch.lanes, watch.elapsed + _FINAL_SECONDS
    for timed in candidates:
        if lane.verdict is Verdict.OK:
            watch.add(timed.case, Kind.SLOWEST)
    for run in range(1, _FINAL_RUNS):
        worst = watch.figures(lane).slowest
        if (
            worst is None
            or lane.verdict is not Verdict.OK
            or (run > 1 and watch.elapsed > deadline)
        ):
            break
        for item in list(lane.runs) if watch.elapsed < deadline else [worst]:
            watch.repeat(item)
    worst = watch.figures(lane).slowest
    lane.runs = {item: runs for item, runs in lane.runs.items() if item == worst}
