"""The warnings of a clean run: each way in which it may have shown less than it seems to."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from stress.campaign.coverage import GENERATOR, CaseTally, Uncompared, Usage
from stress.campaign.job import SAMPLE, SAVED
from stress.campaign.lab import Lab
from stress.campaign.result import Result
from stress.campaign.screen.bench import Bench, RunModes
from stress.campaign.screen.supply import supply
from stress.errors import StressError
from stress.generate import LARGE
from stress.programs import BuiltSolver
from stress.text import counted

_FEW = 20  # cases
_MOSTLY = 0.9  # of the cases
_TRIALS, _TRIAL_SECONDS = 16, 1.0  # for the checker
_WHY_UNCOMPARED = {
    Uncompared.SLOW: "is too slow: give a quicker one, or let the inputs be smaller",
    Uncompared.CRASHES: "crashes or has undefined behaviour: mend it",
    Uncompared.UNTRUSTED: "is not trusted there: widen --ref-only, or narrow the inputs",
}


def doubts(lab: Lab, result: Result, searched: bool) -> Iterator[str]:
    """Each warning names a cause and its remedy. `searched`: new cases were to be made."""
    coverage, lineup = result.tally, lab.job.lineup
    if not result.clean or not coverage.cases:
        return
    if searched and not result.exhausted:
        yield from _of_the_cases(lab, coverage)
        if lineup.validator and lab.job.swept is None:
            yield from _of_the_validator(lineup.validator.name, coverage)
    yield from _of_the_answers(lab, result, searched)
    solver = next(e for e in lineup.solvers if e.name == result.clean[0].name)
    if lineup.checker and not result.interrupted:
        count = _TRIALS if searched else min(_TRIALS, len(lab.job.known))
        if lab.pool.call(_TryChecker(solver, lab.modes, count)):
            yield (
                f"the checker {lineup.checker.name} accepts answers that are plainly wrong. It "
                "must reject by its exit status, such as 1: printing WA is not enough"
                + ("" if lineup.reference else ". If it needs the right answer, add --ref FILE")
            )


def _of_the_cases(lab: Lab, coverage: CaseTally) -> Iterator[str]:
    known = coverage.sources[SAMPLE] + coverage.sources[SAVED]
    made, different = coverage.sources[GENERATOR], len(coverage.generated)
    if coverage.repeats >= made / 2 > 0 and different < max(100, made / 100):
        assert lab.job.lineup.generator is not None
        yield (
            f"the generator {lab.job.lineup.generator.name} made only "
            f"{counted(different, 'different input')} in {made:,} runs. Seed it from its first "
            "argument, not from the clock or a constant, or widen its ranges"
        )
    elif coverage.cases < _FEW:
        yield f"only {counted(coverage.cases, 'case')} ran: raise --time or --cases"
    elif coverage.cases == known:
        yield "only the samples and saved cases ran: raise --time or --cases"


def _of_the_validator(name: str, coverage: CaseTally) -> Iterator[str]:
    remedy = "Put its rules into the format, or write a generator and give it with --gen"
    rejected, large = coverage.rejected.total(), coverage.rejected[LARGE]
    lengths = zip(coverage.largest_rejected.lengths, coverage.largest.lengths, strict=False)
    if rejected >= _MOSTLY * (drawn := rejected + coverage.cases):
        yield (
            f"the validator {name} rejected {rejected:,} of {drawn:,} cases, so those that ran "
            f"may be much alike. {remedy}"
        )
    elif large > 3 * coverage.sources[LARGE] or any(a > max(4 * b, 50) for a, b in lengths):
        yield f"the validator {name} rejected all or most of the large cases. {remedy}"


def _of_the_answers(lab: Lab, result: Result, searched: bool) -> Iterator[str]:
    coverage, lineup = result.tally, lab.job.lineup
    usages = [coverage.usage.get(solver.name, Usage()) for solver in result.clean]
    ran, compared = min((usage.cases, usage.compared) for usage in usages)
    if compared == ran or (lineup.checker and not lineup.reference):
        return
    few = compared < (_FEW if searched else 1)
    if lineup.reference is None:
        if few or (searched and compared <= len(lab.job.known)):
            yield "there is no reference, so only crashes and limits can be found: add --ref FILE"
    elif few:
        why = _WHY_UNCOMPARED[coverage.uncompared.most_common(1)[0][0]]
        share = f"only {compared:,} of {ran:,} answers were" if compared else "no answer was"
        yield f"{share} compared, as the reference {lineup.reference.name} {why}"


@dataclass(frozen=True)
class _TryChecker:
    """Whether the checker accepts a passing solver's outputs once they have been spoilt."""

    solver: BuiltSolver
    modes: RunModes
    count: int

    def run(self, bench: Bench) -> bool:
        deadline, accepted = time.monotonic() + _TRIAL_SECONDS, False
        only, alone = self.solver.solver.only, bench.job.lineup.reference is None
        for case in supply(bench, self.modes, 0, self.count, _TRIAL_SECONDS).cases:
            if only and not only.holds(case):
                continue
            right = bench.run_once(self.solver.program, self.modes, case, self.solver.limits).stdout
            for wrong in (_spoilt(right, 1), _spoilt(right, 987_654_321)):
                with suppress(StressError):  # a checker that crashes clears nobody
                    answer = wrong if alone else right
                    if bench.objection(self.modes, case, wrong, answer) is not None:
                        return False
                    accepted = True
            if accepted and time.monotonic() > deadline:
                break
        return accepted


def _spoilt(output: bytes, step: int) -> bytes:
    """Other numbers and words in the same layout, so that a checker can still read it."""

    def other(token: re.Match[bytes]) -> bytes:
        return b"%d" % (int(token[1]) + step) if token[1] else b"x" * len(token[0])

    return re.sub(rb"(?<![.\d])(-?\d{1,30})|[^\s\d.]+", other, output) if output.strip() else b"7\n"
