"""Whether a saved case is still an input of the problem, where a format cannot tell."""

import time
from collections.abc import Sequence
from contextlib import closing

from stress.campaign.generators import Origin, made, random_seed
from stress.campaign.job import KnownCase
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.validation import try_validator
from stress.inputs import Case
from stress.run.draws import Steering

_DRAWS, _SECONDS = 500, 2.0  # spent on making a case again

_INVALID = "the validator rejects it, or crashes on it"
_FOREIGN = (
    "it was saved with another generator, and there is no format or validator to check it. "
    "If it is valid, delete its .json"
)


def objections_to(context: WorkerContext, saved: Sequence[KnownCase]) -> list[str | None]:
    """Where a format cannot tell: why each saved case is no input of the problem, or else None."""
    if context.job.programs.validator is None:
        today = context.job.programs.generator_hash
        return [None if _is_made(context, known, today) else _FOREIGN for known in saved]
    cases = [known.case for known in saved]
    return [
        None if valid or try_validator(context.fresh, [case])[0] else _INVALID
        for case, valid in zip(cases, try_validator(context, cases), strict=True)
    ]


def _is_made(context: WorkerContext, known: KnownCase, generator_today: str | None) -> bool:
    """Whether today's generator made it. The user answers for a case of their own."""
    entry, programs = known.entry, context.job.programs
    if entry is None or not entry.records or not programs.generators:
        return True
    if entry.generator is not None:
        return entry.generator == generator_today
    # Earlier versions did not record the generator, and squeezed the spaces in its output. An
    # unchanged reference shows that the problem is the same, and the first cases show whether
    # squeezing does harm. Failing that, the generator has to make the case again.
    same_problem = programs.reference and entry.reference == programs.reference.program.digest
    record = entry.records[0]
    wanted = _lines(known.case), _lines(Case.raw(record.first_input.encode()))
    deadline = time.monotonic() + _SECONDS
    spaced = False
    seeds = (random_seed(record.seed, i) for i in range(20 if same_problem else _DRAWS))
    with closing(made(context, (Origin(0, Steering(seed)) for seed in seeds))) as cases:
        for case in filter(None, cases):
            lines = _lines(case)
            spaced |= any(line != b" ".join(line.split()) for line in lines)
            if lines in wanted:
                return True
            if time.monotonic() > deadline:
                break
    return bool(same_problem) and not spaced


def _lines(case: Case) -> list[bytes]:
    return [line.rstrip() for line in case.text.rstrip().split(b"\n")]
