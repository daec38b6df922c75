"""Saving findings, and keeping the corpus up to date."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stress.campaign.lab import Lab
from stress.campaign.reference.recheck import corrections
from stress.campaign.result import Finding
from stress.campaign.screen.bench import Trial
from stress.campaign.vetting import generator_hash
from stress.corpus import Corpus, Record
from stress.errors import StressError
from stress.problem import FILE_NAME, dump_problem
from stress.programs import BuiltSolver


def hold(lab: Lab, corpus: Corpus, entrant: BuiltSolver, trial: Trial) -> Path | None:
    record = Record(entrant.name, trial.failure.verdict.value, lab.job.seed, _text(trial.case.text))
    try:
        return corpus.hold(record, generator_hash(lab.job.lineup))
    except StressError:
        return None  # save() will meet the same error, and tell of it


def record_of(finding: Finding, seed: int, first: Trial) -> Record:
    return Record(
        finding.solver,
        finding.verdict.value,
        seed,
        _text(first.case.text),
        finding.proven_smallest,
        finding.failed_runs,
        finding.total_runs,
    )


def save(lab: Lab, corpus: Corpus, finding: Finding, trial: Trial, *records: Record) -> Finding:
    """Publish a finding. One that cannot be saved is still a finding."""
    problem, reference = lab.job.problem, lab.job.lineup.reference
    try:
        if problem.folder is None:
            corpus.keep(FILE_NAME, dump_problem(problem, corpus.folder).encode())
        given = lab.job.given(trial.case) is not None
        author = reference.program.digest if reference and not given else None
        generator = generator_hash(lab.job.lineup)
        path = corpus.publish(
            trial.case.text, trial.expected, author, *records, generator=generator
        )
    except StressError as error:
        lab.listener.note(f"{error.cause}. {error.remedy}")
        return finding
    return replace(finding, file=path)


def tidy(lab: Lab, corpus: Corpus, done: int) -> None:
    """Bring the corpus up to date, once the first `done` known cases have been run."""
    reference = lab.job.lineup.reference
    solvers = {entrant.name for entrant in lab.job.lineup.solvers}
    stored = []
    for index, known in enumerate(lab.job.known):
        entry = known.entry
        if entry is None or not entry.records or entry.path.parent != corpus.folder:
            continue
        if not entry.pending:
            if known.expected is None:
                stored.append((known.case, entry.expected))
        elif index < done and entry.records[0].solver in solvers:
            with suppress(StressError):  # what stays as it was is dealt with again next time
                corpus.release(entry.path)
    if reference is not None:
        with suppress(StressError):
            for case, expected in corrections(lab, stored).items():
                corpus.publish(case.text, expected, reference.program.digest)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
