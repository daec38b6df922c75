"""Gathering the samples and saved cases that a campaign starts with.

An output that a reference once gave is never taken from the corpus. Today's reference is asked
again, so the answer follows every change to it, and exists only where it is trusted.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from stress.campaign.job import SAMPLE, SAVED, Job, Known
from stress.campaign.pool import Pool
from stress.campaign.vetting import Vetting
from stress.corpus import Corpus, Entry, load_entry
from stress.errors import StressError
from stress.inputs import Case
from stress.problem import Problem


def gather(job: Job, pool: Pool, corpus: Corpus, note: Callable[[str], None]) -> tuple[Known, ...]:
    """Each input once, smallest first. Where a sample is saved too, its own output counts."""
    known: dict[Case, Known] = {}
    problem = job.problem
    for sample in problem.samples:
        if case := _admit_sample(problem, sample.input, sample.origin):
            output = sample.output.rstrip().encode() + b"\n"
            known.setdefault(case, Known(case, output, SAMPLE, sample.origin))
    entries, errors = corpus.read()
    counting, refused = _admit_saved(job, pool, entries)
    for saved in counting:
        first = known.get(saved.case)
        known[saved.case] = saved if first is None else _merged(first, saved)
    for skipped in errors + refused:
        note(f"skipped {skipped.place}: {skipped.cause}" if skipped.place else skipped.cause)
    return tuple(sorted(known.values(), key=lambda item: item.case.rank))


def from_file(job: Job, pool: Pool, path: Path) -> tuple[Known, ...]:
    """The one case in `path`, with the expected output that lies beside it, if any."""
    counting, refused = _admit_saved(job, pool, [load_entry(path)])
    if refused:
        raise refused[0]
    return tuple(counting)


def _admit_sample(problem: Problem, text: str, origin: str) -> Case | None:
    try:
        return problem.admit(text, origin)
    except StressError as error:
        cause = f"this sample does not fit the format: {error.cause}"
        remedy = "A sample is valid by definition, so mend the format, or else the sample."
        raise StressError(cause, remedy, error.place, error.detail) from None


def _admit_saved(
    job: Job, pool: Pool, entries: list[Entry]
) -> tuple[list[Known], list[StressError]]:
    """The entries that are inputs of today's problem, and why the others are not."""
    saved, refused = [], []
    for entry in entries:
        place = str(entry.path)
        try:
            case = job.problem.admit(entry.input, place)
        except StressError as error:
            refused.append(error)
            continue
        if case is None:
            refused.append(StressError("this case breaks a --where rule", "Drop that rule.", place))
        else:
            saved.append(Known(case, entry.given, SAVED, place, entry))
    if not saved or (job.problem.format is not None and job.lineup.validator is None):
        return saved, refused
    objections = list(zip(saved, pool.call(Vetting(tuple(saved))), strict=True))
    refused += [StressError(why, "Give another case.", k.origin) for k, why in objections if why]
    return [known for known, why in objections if why is None], refused


def _merged(first: Known, second: Known) -> Known:
    """Keep every record, and the output that is the most trusted."""
    assert second.entry is not None
    users_own = first.source == SAVED and not second.entry.records
    if second.expected is not None and (first.expected is None or users_own):
        first = replace(first, expected=second.expected, origin=second.origin)
    if first.entry is None:
        return replace(first, entry=second.entry)
    entry = replace(first.entry, records=first.entry.records + second.entry.records)
    return replace(first, entry=entry)
