"""The cases at a range of indices: known ones, then the format's or the user's generator's."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from stress.campaign.coverage import GENERATOR, SWEEP
from stress.campaign.job import Job
from stress.campaign.screen.bench import Bench, RunModes
from stress.campaign.screen.validation import validate
from stress.errors import StressError
from stress.generate import END, Place, Stream, rare_rule, small_cases, walks_between
from stress.inputs import Case
from stress.run import Call, Limits, describe_crash

MOST_REJECTED = 20_000  # indices in a row without a valid case, before we give up

_LIMITS = Limits(seconds=20, memory_mb=2048)
_MOST_BYTES = 4 << 20  # in one batch, past its first case
_DRAW_SECONDS = 0.3
_SEEDS = 2**31 - 1  # a seed fits the `int` of any generator


Mark = Any
"""Where a case stands in a search: an index, or in a sweep a `Place`."""


@dataclass
class Supply:
    marks: list[Mark]
    sources: list[str]
    cases: list[Case]
    stop: Mark  # the first that was not looked at
    walked: int  # how many were looked at
    ended: bool = False  # there is no case at `stop`, or after it
    rejected: list[tuple[Mark, str, Case]] = field(default_factory=list)  # by the validator


@dataclass(frozen=True)
class Draw:
    """The task that only fetches cases."""

    modes: RunModes
    start: int
    stop: int

    def run(self, bench: Bench) -> Supply:
        return supply(bench, self.modes, self.start, self.stop, _DRAW_SECONDS)


def supply(
    bench: Bench, modes: RunModes, start: int, stop: int, seconds: float = math.inf
) -> Supply:
    """The valid cases from `start`, cut short where they grow too large or take too long."""
    indices, sources, cases = [], [], []
    room, deadline, reached, ended = _MOST_BYTES, time.monotonic() + seconds, start, False
    with closing(_draw(bench, modes, start, stop)) as drawn:
        for source, case in drawn:
            if case is not None:
                indices.append(reached)
                sources.append(source)
                cases.append(case)
                room -= len(case.text)
            reached += 1
            if room < 0 or (source == GENERATOR and time.monotonic() > deadline):
                break
        else:
            ended = reached < stop
    return _validated(
        bench, modes, Supply(indices, sources, cases, reached, reached - start, ended)
    )


def swept(bench: Bench, modes: RunModes, start: Place, stop: Place, most: int) -> Supply:
    """The valid cases between two places, from at most so many walks."""
    assert bench.job.swept is not None
    places, cases, room, walked = [], [], _MOST_BYTES, 0
    for place, case in walks_between(bench.job.swept, start, stop):
        if walked == most or room < 0:
            stop = place
            break
        walked += 1
        if case is not None:
            places.append(place)
            cases.append(case)
            room -= len(case.text)
    listed = Supply(places, [SWEEP] * len(cases), cases, stop, walked, stop == END)
    return _validated(bench, modes, listed)


def _validated(bench: Bench, modes: RunModes, drawn: Supply) -> Supply:
    if bench.job.lineup.validator is None:
        return drawn
    valid = validate(bench, modes, drawn.cases)
    rows = zip(drawn.marks, drawn.sources, drawn.cases, strict=True)
    return replace(
        drawn,
        rejected=[row for row, accepted in zip(rows, valid, strict=True) if not accepted],
        marks=list(compress(drawn.marks, valid)),
        sources=list(compress(drawn.sources, valid)),
        cases=list(compress(drawn.cases, valid)),
    )


def check_generable(job: Job, note: Callable[[str], None]) -> None:
    """Name a rule that random cases almost never meet. If no small case does either, give up."""
    fmt = job.problem.inputs
    if fmt is None or job.lineup.generator is not None or not (refusal := rare_rule(fmt)):
        return
    remedy = "Build it into the ranges, or write a generator and give it with --gen."
    if not any(small_cases(fmt)) and not any(case for _, case in Stream(fmt, 0).cases(0, 300)):
        raise StressError(f"no valid input was found: {refusal}", f"Check the rule. {remedy}")
    note(f"in nearly all random inputs {refusal}, so few are tried. {remedy}")


def all_rejected(job: Job, count: int) -> StressError:
    """A search that met no valid case has shown nothing."""
    validator = job.lineup.validator
    culprit = f"the validator {validator.name}" if validator else "the format's rules"
    return StressError(
        f"{culprit} rejected {count:,} generated cases in a row",
        "A validator reads a case on stdin, and exits with 0 or 42 if it is valid. If valid "
        "cases are rare, narrow the format, or write a generator and give it with --gen.",
    )


def _draw(
    bench: Bench, modes: RunModes, start: int, stop: int
) -> Generator[tuple[str, Case | None], None, None]:
    """One item for each index. None stands for a generator's case outside the subtask."""
    job = bench.job
    for known in job.known[start:stop]:
        yield known.source, known.case
    first, last = max(0, start - len(job.known)), stop - len(job.known)
    if first >= last:
        return
    if job.lineup.generator is None:
        yield from bench.stream.cases(first, last)
    else:
        yield from generated(bench, modes, job.seed, range(first, last))


def generated(
    bench: Bench, modes: RunModes, campaign_seed: int, indices: range
) -> Generator[tuple[str, Case | None], None, None]:
    generator = bench.job.lineup.generator
    assert generator is not None
    seeds = [(campaign_seed * 1_000_003 + i) % _SEEDS + 1 for i in indices]
    calls = [Call(b"", (str(seed),)) for seed in seeds]
    with bench.run_helper(generator, modes, calls, _LIMITS) as run:
        for seed, outcome in zip(seeds, run, strict=True):
            call = f"{generator.name} {seed}"
            if outcome.exceeded is not None:
                how = f"passed its {outcome.exceeded.name.lower()} limit"
            elif outcome.exit != 0:
                how = f"failed ({describe_crash(generator, outcome).kind})"
            elif not outcome.stdout.strip():
                how = "printed nothing"
            else:
                text = outcome.stdout.decode(errors="replace")
                yield GENERATOR, bench.job.problem.admit(text, f"the output of `{call}`")
                continue
            raise StressError(
                f"the generator `{call}` {how}",
                "Mend it: it gets a seed as its argument, and must print one input.",
                detail=outcome.stderr[-2000:].decode(errors="replace").rstrip(),
            )
