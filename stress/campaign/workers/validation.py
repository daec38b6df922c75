"""Asking the user's validator, and telling one that rejects from one that crashes."""

from collections.abc import Sequence

from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.faults import crashed
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import VALID_STATUSES, is_deliberate
from stress.run import Limits, Outcome, Program, describe_crash

HELPER_LIMITS = Limits(seconds=20, memory_mb=2048)
CONTRACT = (
    "A validator reads a case on stdin, and exits with 0 or 42 if it is valid. It rejects one by "
    "a failed assertion or by any other exit status."
)


def validate(context: WorkerContext, cases: Sequence[Case]) -> list[bool]:
    """Whether each case is valid. A validator that crashes has not said no: that is an error."""
    verdicts = zip(cases, try_validator(context, cases), strict=True)
    return [_ask_again(context, case) if valid is None else valid for case, valid in verdicts]


def try_validator(context: WorkerContext, cases: Sequence[Case]) -> list[bool | None]:
    """The same, but None for a crash. This suits texts that it was never meant to read.

    In a package, any failure is a rejection, as its judge takes it.
    """
    verdicts: list[bool | None] = [True] * len(cases)
    for validator in context.job.programs.validators:
        asked = [i for i, verdict in enumerate(verdicts) if verdict]
        with context.run_trusted(validator, [cases[i].text for i in asked], HELPER_LIMITS) as run:
            for i, outcome in zip(asked, run, strict=True):
                verdicts[i] = _verdict(validator, outcome)
    return list(map(bool, verdicts)) if context.job.problem.package else verdicts


def _verdict(validator: Program, outcome: Outcome) -> bool | None:
    if outcome.exceeded is not None:
        cause = f"the validator {validator.name} exceeded its {outcome.exceeded.value} limit"
        raise StressError(cause, CONTRACT)
    if outcome.exit in VALID_STATUSES:
        return True
    return False if is_deliberate(describe_crash(validator, outcome)) else None


def _ask_again(context: WorkerContext, case: Case) -> bool:
    """In a fresh process, as the crash may have been the host's doing."""
    validator = context.job.programs.validator
    assert validator is not None
    outcome = context.fresh.run_once(validator, case, HELPER_LIMITS)
    if (verdict := _verdict(validator, outcome)) is None:
        raise crashed("validator", validator, case, outcome, f"Mend it. {CONTRACT}")
    return verdict
