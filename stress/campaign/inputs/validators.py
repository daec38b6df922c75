"""Asking the user's validators, and telling one that rejects from one that crashes."""

from collections.abc import Sequence
from dataclasses import dataclass

from stress.campaign.faults import crashed
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import is_deliberate
from stress.run import Limits, Outcome, Program, describe_crash

HELPER_LIMITS = Limits(seconds=20, memory_mb=2048)
_BRIEF, _SHORT_BYTES = Limits(seconds=3, memory_mb=2048), 1000
CONTRACT = (
    "A validator reads a case on stdin, and exits with 0 or 42 if it is valid. It rejects one by "
    "a failed assertion or by any other exit status."
)


@dataclass(frozen=True)
class Validators:
    """False if there are none. Then every case passes."""

    programs: tuple[Program, ...]
    crash_rejects: bool  # as the judge of a package takes it
    statuses: tuple[int, ...]  # by which one accepts

    def __bool__(self) -> bool:
        return bool(self.programs)

    @property
    def name(self) -> str:
        """The first stands for them all in messages."""
        return self.programs[0].name

    def check(self, runners: Runners, cases: Sequence[Case]) -> list[bool]:
        """Whether each case is valid. One that crashes has not said no: that is an error."""
        pairs = zip(cases, self.ask(runners, cases), strict=True)
        return [self._ask_again(runners, case) if valid is None else valid for case, valid in pairs]

    def ask(self, runners: Runners, cases: Sequence[Case]) -> list[bool | None]:
        """The same, but None for a crash. This suits texts that it was never meant to read."""
        verdicts: list[bool | None] = [True] * len(cases)
        for validator in self.programs:
            asked = [i for i, verdict in enumerate(verdicts) if verdict]
            texts = [cases[i].text for i in asked]
            with runners.run_trusted(validator, texts, self._limits_for(texts)) as run:
                for i, outcome in zip(asked, run, strict=True):
                    verdicts[i] = self._verdict(validator, outcome)
        return list(map(bool, verdicts)) if self.crash_rejects else verdicts

    def _limits_for(self, texts: Sequence[bytes]) -> Limits:
        """A package's may loop on nonsense, and a short case is not worth a long wait."""
        is_short = self.crash_rejects and max(map(len, texts), default=0) < _SHORT_BYTES
        return _BRIEF if is_short else HELPER_LIMITS

    def _ask_again(self, runners: Runners, case: Case) -> bool:
        """In a fresh process, as the crash may have been the host's doing."""
        validator = self.programs[0]
        outcome = runners.fresh.run_once(validator, case, HELPER_LIMITS)
        if (verdict := self._verdict(validator, outcome)) is None:
            raise crashed("validator", validator, case, outcome, f"Mend it. {CONTRACT}")
        return verdict

    def _verdict(self, validator: Program, outcome: Outcome) -> bool | None:
        if outcome.exceeded is not None and self.crash_rejects:
            return False
        if outcome.exceeded is not None:
            cause = f"the validator {validator.name} exceeded its {outcome.exceeded.value} limit"
            raise StressError(cause, CONTRACT)
        if outcome.exit in self.statuses:
            return True
        return (
            False if not outcome.exit or is_deliberate(describe_crash(validator, outcome)) else None
        )
