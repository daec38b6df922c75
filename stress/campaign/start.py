"""Getting ready for a campaign: build the programs, gather the known cases, open the pool."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from stress.campaign.job import SAMPLE, SAVED, Job, KnownCase
from stress.campaign.listener import Listener
from stress.campaign.sources import generated
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.validation import try_validator
from stress.corpus import Entry, corpus_of, load_entry
from stress.errors import StressError
from stress.inputs import Case
from stress.problem import Problem
from stress.programs import build_programs
from stress.target import Target

_DRAWS, _SECONDS = 500, 2.0  # spent on making a case again

_INVALID = "the validator rejects it, or crashes on it"
_FOREIGN = (
    "it was saved with another generator, and there is no format or validator to check it. "
    "If it is valid, delete its .json"
)


def open_pool(target: Target, listener: Listener) -> WorkerPool:
    """The job's known cases are the samples and the corpus, or else the target's one case."""
    listener.working("building")
    problem, options, case_file = target.problem, target.search, target.case
    programs, threaded = build_programs(problem, target.solvers), options.cluster is not None
    job = Job(problem, programs, options.seed, (), programs.constants, case_file)
    entries, errors = (
        ([load_entry(case_file)], []) if case_file else corpus_of(problem, options.corpus).read()
    )
    with WorkerPool(job, 1, threaded=threaded) as pool:
        saved, refused = _admit_saved(pool, entries)
    if case_file and refused:
        raise refused[0]
    for skipped in errors + refused:
        place = f"skipped {skipped.place}: " if skipped.place else ""
        listener.note(place + skipped.cause)
    known = {} if case_file else _samples(problem)
    for item in saved:
        known[item.case] = _merged(known[item.case], item) if item.case in known else item
    job = replace(job, known=tuple(sorted(known.values(), key=lambda item: item.case.rank)))
    return WorkerPool(job, options.jobs, options.fresh, threaded)


def _samples(problem: Problem) -> dict[Case, KnownCase]:
    samples: dict[Case, KnownCase] = {}
    for sample in problem.samples:
        try:
            case = problem.admit(sample.input, sample.origin)
        except StressError as error:
            cause = f"this sample does not fit the format: {error.cause}"
            remedy = "A sample is valid by definition, so mend the format, or else the sample."
            raise StressError(cause, remedy, error.place, error.detail) from None
        if case is not None:
            output = sample.output.rstrip().encode() + b"\n"
            samples.setdefault(case, KnownCase(case, output, SAMPLE, sample.origin))
    return samples


def _admit_saved(
    pool: WorkerPool, entries: list[Entry]
) -> tuple[list[KnownCase], list[StressError]]:
    """The entries that are inputs of today's problem, and why the others are not.

    An output that a reference once gave is never taken from the corpus. Today's reference is asked
    again, so the answer follows every change to it, and exists only where it is trusted.
    """
    job, saved, refused = pool.job, [], []
    for entry in entries:
        place = str(entry.path)
        try:
            if (case := job.problem.admit(entry.input, place)) is None:
                raise StressError("this case breaks a --where rule", "Drop that rule.", place)
            saved.append(KnownCase(case, entry.given, SAVED, place, entry))
        except StressError as error:
            refused.append(error)
    if not saved or (job.problem.format is not None and job.programs.validator is None):
        return saved, refused
    objections = list(zip(saved, pool.call(_objections_to, saved), strict=True))
    refused += [StressError(why, "Give another case.", k.origin) for k, why in objections if why]
    return [known for known, why in objections if why is None], refused


def _merged(first: KnownCase, second: KnownCase) -> KnownCase:
    """One input that is there twice. Keep every record, and the output that is the most trusted."""
    assert second.entry is not None
    users_own = first.source == SAVED and not second.entry.records
    if second.expected is not None and (first.expected is None or users_own):
        first = replace(first, expected=second.expected, origin=second.origin)
    if first.entry is None:
        return replace(first, entry=second.entry)
    entry = replace(first.entry, records=first.entry.records + second.entry.records)
    return replace(first, entry=entry)


def _objections_to(context: WorkerContext, saved: Sequence[KnownCase]) -> list[str | None]:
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
    if entry is None or not entry.records or programs.generator is None:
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
    with closing(generated(context, record.seed, range(20 if same_problem else _DRAWS))) as it:
        for _, case in it:
            assert case is not None  # without a format there is no subtask
            lines = _lines(case)
            spaced |= any(line != b" ".join(line.split()) for line in lines)
            if lines in wanted:
                return True
            if time.monotonic() > deadline:
                break
    return bool(same_problem) and not spaced


def _lines(case: Case) -> list[bytes]:
    return [line.rstrip() for line in case.text.rstrip().split(b"\n")]
