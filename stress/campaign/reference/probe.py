"""Checking the reference before anything is compared with it, and learning its limits."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from stress.campaign.calibration import ReferenceLimits
from stress.campaign.job import SAMPLE, SAVED, KnownCase
from stress.campaign.listener import Listener
from stress.campaign.reference.answers import corrections
from stress.campaign.reference.growth import grow
from stress.campaign.sources import draw_new
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.faults import check_accepted, crashed, excerpt
from stress.campaign.workers.judging import judge, judge_fresh
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.validation import CONTRACT, validate
from stress.errors import StressError
from stress.generate import small_cases
from stress.inputs import Case
from stress.judge import Verdict
from stress.run import Outcome, Program

_FIRST = 20  # small cases that the reference must survive
_SIFTED = 2000  # small cases among which those are sought
_SECONDS = 1.0  # for them, past the first
_FIRST_PATIENCE = 5  # the first may carry a long precomputation


def probe(pool: WorkerPool, listener: Listener) -> None:
    """Set the reference's limits. Raises StressError if it or the validator is broken."""
    job, calibration, reference = pool.job, pool.calibration, pool.job.programs.reference
    samples = [known for known in job.known if known.source == SAMPLE]
    if job.programs.validator and samples:
        pool.call(_check_valid, samples)
    if reference is None:
        return
    listener.working(f"probing {reference.name}")
    limits = ReferenceLimits(reference.only, memory_mb=2 * reference.limits.memory_mb)
    calibration.reference = limits
    startup, answered = pool.call(_run_smallest, reference.program)
    calibration.reference = limits = replace(limits, startup=startup)
    fmt = job.problem.inputs
    # A generator's user has told us that the format alone does not make valid cases.
    if fmt is not None and job.programs.generator is None:
        count = len(fmt.dimensions)
        axes = [(axis,) for axis in range(count + 2) if axis != count or count > 1]
        growths = list(pool.map(grow, axes))
        sizes = tuple(growth.limit for growth in growths if growth.limit)
        per_token = max(growth.per_token for growth in growths) or limits.per_token
        calibration.reference = limits = replace(limits, sizes=sizes, per_token=per_token)
        answered |= any(growth.answered for growth in growths)
    samples = [known for known in samples if not limits.refusal(known.case)]
    shares = [samples[i :: pool.size] for i in range(min(pool.size, len(samples)))]
    list(pool.map(_check_samples, [(reference.program, share) for share in shares]))
    if not answered and not samples:
        cause = f"the reference {reference.name} printed nothing, on every case that it was given"
        raise StressError(cause, "It must read the input on stdin and print the answer on stdout.")
    _check_given_outputs(pool, listener, reference.name)


def _run_smallest(context: WorkerContext, reference: Program) -> tuple[float, bool]:
    """Returns the reference's start-up cost, and whether it printed anything."""
    cases, limits = _smallest(context), context.calibration.reference
    finished: list[Outcome] = []
    failure, deadline = None, math.inf
    for case in cases:
        wait = limits.wait(case.tokens, 1 if failure or finished else _FIRST_PATIENCE)
        outcome = context.run_once(reference, case, wait)
        if outcome.exceeded is None and outcome.exit != 0:
            outcome = context.fresh.run_once(reference, case, wait)
        if outcome.exceeded is None and outcome.exit == 0:
            finished.append(outcome)
            limits = replace(limits, startup=outcome.cpu)
            check_accepted(context, case, outcome.stdout)
        elif outcome.exceeded is None and context.job.programs.generator is None:
            raise _broken(reference, case, outcome)
        else:  # a generator's cases may be large, so one failure is not enough
            failure = failure or _broken(reference, case, outcome)
        deadline = min(deadline, time.monotonic() + _SECONDS)
        if time.monotonic() > deadline:
            break
    if failure and not finished:
        raise failure
    startup = statistics.median_low([outcome.cpu for outcome in finished] or [0])
    return startup, not cases or any(outcome.stdout.strip() for outcome in finished)


def _smallest(context: WorkerContext) -> list[Case]:
    fmt, refusal = context.job.problem.inputs, context.calibration.reference.refusal
    if fmt is None or context.job.programs.generator is not None:
        cases = sorted(draw_new(context, 0, _FIRST, _SECONDS).cases, key=lambda case: case.tokens)
        return [case for case in cases if not refusal(case)]
    trusted = (case for case in islice(small_cases(fmt), _SIFTED) if not refusal(case))
    return list(islice((case for case in trusted if validate(context, [case])[0]), _FIRST))


def _check_samples(
    context: WorkerContext, reference: Program, samples: Sequence[KnownCase]
) -> None:
    """The reference must pass each sample that it is quick enough for."""
    for sample in samples:
        case, expected = sample.case, sample.expected
        wait = context.calibration.reference.wait(case.tokens)
        if (failed := judge(context, reference, [case], [expected], wait)[1]) is None:
            continue
        if failed.outcome.exceeded:
            return  # the rest are larger
        outcome, failed = judge_fresh(context, reference, case, expected, wait)
        if failed and failed.failure.verdict is not Verdict.WA:
            raise _broken(reference, case, failed.outcome)
        if failed:
            raise StressError(
                f"the reference {reference.name} fails this sample",
                "Mend the reference or the sample. If more than one answer is right, add --checker "
                "FILE or --float-tol X.",
                sample.origin,
                excerpt(input=case.text, expected=expected, got=outcome.stdout),
            )


def _check_valid(context: WorkerContext, samples: Sequence[KnownCase]) -> None:
    for sample in samples:
        if not validate(context.fresh, [sample.case])[0]:
            raise StressError("the validator rejects this sample", CONTRACT, sample.origin)


def _check_given_outputs(pool: WorkerPool, listener: Listener, reference: str) -> None:
    """Tell of each `.out` that the reference contradicts.

    One in the corpus was put there to be trusted. One that merely lies beside `--case` may well be
    the faulty solver's own output, so the user has to choose.
    """
    given = {k.case: k for k in pool.job.known if k.source == SAVED and k.expected is not None}
    stored = [(case, known.expected) for case, known in given.items()]
    for case, answer in pool.call(corrections, stored).items() if stored else ():
        file = Path(given[case].origin).with_suffix(".out")
        cause = f"{file} and the reference {reference} disagree"
        remedy = "If the reference is right, delete the file. If not, mend the reference."
        if pool.job.case_file is not None:
            detail = excerpt(input=case.text, file=given[case].expected, reference=answer)
            raise StressError(cause, remedy, detail=detail)
        listener.note(f"{cause}, and the file is trusted. {remedy}")


def _broken(reference: Program, case: Case, outcome: Outcome) -> StressError:
    if outcome.exceeded is None:
        remedy = "Mend the reference. If this input is not valid, mend the format instead."
        return crashed("reference", reference, case, outcome, remedy)
    return StressError(
        f"the reference {reference.name} answers nothing: it exceeds its "
        f"{outcome.exceeded.value} limit even on the smallest cases",
        "Mend it, or let the format allow smaller cases.",
        detail=excerpt(input=case.text),
    )
