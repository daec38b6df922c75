"""Saving findings in the corpus, and keeping it up to date."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.campaign.finding.describe import as_text
from stress.campaign.job import Job, shares_of
from stress.campaign.listener import Listener
from stress.campaign.reference.answers import corrections
from stress.campaign.result import Finding
from stress.campaign.workers.judging import FailedRun
from stress.campaign.workers.pool import WorkerPool
from stress.corpus import Corpus, Record
from stress.errors import StressError
from stress.problem import FILE_NAME, Problem, dump_problem


def hold(job: Job, corpus: Corpus, solver: str, run: FailedRun) -> Path | None:
    """Keep a failure safe while it is shrunk."""
    record = Record(solver, run.failure.verdict.value, job.seed, as_text(run.case.text))
    with suppress(StressError):  # save() will meet the same error, and tell of it
        return corpus.hold(record, job.programs.generator_hash)
    return None


def record_of(finding: Finding, seed: int, first: FailedRun) -> Record:
    counts = finding.proven_smallest, finding.failed_runs, finding.total_runs
    return Record(finding.solver, finding.verdict.value, seed, as_text(first.case.text), *counts)


def keep_problem(problem: Problem, corpus: Corpus) -> None:
    """Give a problem that has no folder a problem.toml, which a replay command can name."""
    if problem.folder is None:
        corpus.keep(FILE_NAME, dump_problem(problem, corpus.folder).encode(errors="replace"))


def save(
    job: Job, corpus: Corpus, listener: Listener, finding: Finding, run: FailedRun, record: Record
) -> Finding:
    """One that cannot be saved is still a finding. What solvers have voted for is not saved."""
    reference, expected = job.programs.reference, None if finding.expected is None else run.expected
    author = reference.program.digest if reference and job.given(run.case) is None else None
    try:
        keep_problem(job.problem, corpus)
        path = corpus.publish(
            run.case.text, expected, author, record, generator=job.programs.generator_hash
        )
    except StressError as error:
        listener.note(f"{error.cause}. {error.remedy}")
        return finding
    return replace(finding, file=path)


def tidy(pool: WorkerPool, corpus: Corpus, done: int) -> None:
    """Bring the corpus up to date, once the first `done` known cases have been run."""
    reference = pool.job.programs.reference
    author = reference.program.digest if reference else None
    solvers = {solver.name for solver in pool.job.programs.solvers}
    answered = []
    with suppress(StressError):  # what stays as it was is dealt with again next time
        for index, known in enumerate(pool.job.known):
            entry = known.entry
            if entry is None or not entry.records or entry.path.parent != corpus.folder:
                continue
            if entry.pending and index < done and entry.records[0].solver in solvers:
                corpus.release(entry.path)
            elif not entry.pending and known.expected is None:
                answered.append(known)
        for share in shares_of(answered) if author else ():
            stored = [(known.case, known.entry.expected) for known in share if known.entry]
            for case, expected in pool.call(corrections, stored).items():
                corpus.publish(case.text, expected, author)
