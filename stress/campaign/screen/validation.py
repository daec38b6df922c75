"""Asking the user's validator, and telling one that rejects from one that crashes."""

from collections.abc import Sequence

from stress.campaign.reference.trust import excerpt
from stress.campaign.screen.bench import FRESH, Bench, RunModes
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import is_deliberate
from stress.run import Limits, Outcome, Program, describe_crash

_LIMITS = Limits(seconds=20, memory_mb=2048)
_VALID = (0, 42)  # testlib's status and Kattis's
_CONTRACT = (
    "A validator reads a case on stdin, and exits with 0 or 42 if it is valid. It rejects one by "
    "a failed assertion or by any other exit status."
)


def validate(bench: Bench, modes: RunModes, cases: Sequence[Case]) -> list[bool]:
    """Whether each case is valid. A validator that crashes has not said no: that is an error."""
    verdicts = try_validator(bench, modes, cases)
    return [
        _ask_again(bench, case) if verdict is None else verdict
        for case, verdict in zip(cases, verdicts, strict=True)
    ]


def try_validator(bench: Bench, modes: RunModes, cases: Sequence[Case]) -> list[bool | None]:
    """The same, but None for a crash. This suits texts that it was never meant to read."""
    validator = bench.job.lineup.validator
    if validator is None:
        return [True] * len(cases)
    with bench.run_helper(validator, modes, [case.text for case in cases], _LIMITS) as run:
        return [_verdict(validator, outcome) for outcome in run]


def _verdict(validator: Program, outcome: Outcome) -> bool | None:
    if outcome.exceeded is not None:
        cause = f"the validator {validator.name} exceeded its {outcome.exceeded.value} limit"
        raise StressError(cause, _CONTRACT)
    if outcome.exit in _VALID:
        return True
    return False if is_deliberate(describe_crash(validator, outcome)) else None


def _ask_again(bench: Bench, case: Case) -> bool:
    """In a fresh process, as the crash may have been the host's doing."""
    validator = bench.job.lineup.validator
    assert validator is not None
    outcome = bench.run_helper_once(validator, FRESH, case, _LIMITS)
    if (verdict := _verdict(validator, outcome)) is not None:
        return verdict
    crash = describe_crash(validator, outcome)
    raise StressError(
        f"the validator {validator.name} crashes ({crash.kind})",
        f"Mend it. {_CONTRACT}",
        f"{validator.name}:{crash.line}" if crash.line else "",
        excerpt(input=case.text, error=crash.message.encode() or None),
    )
