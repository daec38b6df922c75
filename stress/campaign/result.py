"""What a campaign hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from stress.campaign.explanation import FailingPart, Why
from stress.campaign.leak import Leak
from stress.campaign.notices import Notice
from stress.campaign.questions import Doubt, Question
from stress.campaign.tally import CaseTally
from stress.generate import CaseCount
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import Crash, Dialogue, Limits, Program, Remark, RunMode


class Voucher(StrEnum):
    """Who says that a case is an input of the problem."""

    SAMPLE = "sample"  # the problem's author, in a sample or a test
    USER = "user"  # they gave the file themselves
    VALIDATOR = "validator"
    FORMAT = "format"
    GENERATOR = "generator"
    STEERING = "steering"  # a generator printed it, with its draws chosen by us
    DRAFT = "draft"  # a format that has unread sentences or guesses
    NOBODY = "nobody"

    @property
    def is_final(self) -> bool:
        """Whether the input is valid, whatever speaks against it."""
        return self in (Voucher.SAMPLE, Voucher.USER, Voucher.VALIDATOR)


@dataclass(frozen=True)
class Counterexample:
    """A solver, a verdict and a case, confirmed in a fresh process.

    It is a finding, or with `questions` an open question.
    """

    solver: str
    verdict: Verdict
    input: str
    expected: str | None  # None where no reference could answer
    actual: str
    stderr: str
    crash: Crash | None
    limits: Limits
    source: str
    vouched_by: Voucher
    found_after: int
    failed_runs: int
    total_runs: int
    as_declared: bool
    proven_smallest: bool  # no smaller input fails in the same way
    file: Path | None = None
    explanation: str = ""
    notes: tuple[str, ...] = ()
    # Where solvers disagree and there is no reference: each one's output, by its name.
    answers: Mapping[str, str] = field(default_factory=dict)
    disputed: bool = False  # no answer has a majority, so any of those solvers may be the wrong one
    original: str | None = None  # a failing input that is vouched for, if the shrunk one is not
    leak: Leak | None = None  # where the solver contradicts itself, and no answer is expected
    dialogue: Dialogue | None = None
    random_interactor: bool = False  # if the runs differ, it is not the solver that is flaky
    questions: tuple[Question, ...] = ()
    undefined: tuple[Crash, ...] = ()  # what the sanitizers object to on this input
    warnings: tuple[Remark, ...] = ()  # about the solver's source
    part: FailingPart | None = None
    shape: tuple[str, ...] = ()  # of an input that is too long to read
    why: Why = Why()  # noqa: RUF009

    @property
    def doubt(self) -> Doubt | None:
        return self.questions[0].doubt if self.questions else None

    @property
    def accused(self) -> list[str]:
        return list(self.answers) if self.disputed else [self.solver]

    @property
    def transcript(self) -> list[dict[str, str]] | None:
        """Each turn of an interactive problem's dialogue: its `speaker` and its `text`."""
        turns = self.dialogue.transcript if self.dialogue else ()
        listed = [{"speaker": who, "text": text.decode(errors="replace")} for who, text in turns]
        return listed if self.dialogue else None

    @property
    def flaky(self) -> bool:
        return self.failed_runs < self.total_runs


@dataclass(frozen=True)
class SweepSummary:
    """What a sweep set out to cover. Its result also counts the runs that it went on from."""

    scope: str  # the format and its caps
    total: CaseCount
    resumed_after: int  # cases
    reference: BuiltSolver | None
    file: Path | None  # the record of a finished sweep, or else its saved progress


class Unreached(NamedTuple):
    """The lines of a solver that no traced case has run."""

    lines: tuple[range, ...]
    traced: int  # cases


@dataclass(frozen=True)
class CampaignResult:
    problem: str
    seed: int
    seconds: float
    findings: tuple[Counterexample, ...]
    solvers: tuple[BuiltSolver, ...]
    modes: Mapping[Program, RunMode]  # as they were at the end
    tally: CaseTally
    exhausted: bool  # every valid input was tried
    interrupted: bool
    searched: bool  # new cases were to be made, and there was a way to make them
    put_off: int = 0  # slow cases that were begun, and not run to their end
    unsettled: str | None = None  # a solver that had just failed, and was not yet confirmed
    sweep: SweepSummary | None = None
    unreached: Mapping[str, Unreached] = field(default_factory=dict)  # by the solver's name
    warnings: tuple[str, ...] = ()  # why a clean run shows less than it seems to
    unjudged: tuple[Counterexample, ...] = ()  # the open questions
    notices: tuple[Notice, ...] = ()
    sanitized: Mapping[str, int] = field(default_factory=dict)  # cases that each ran so again
    faults: Mapping[str, str] = field(default_factory=dict)  # see `Package`

    @property
    def clean(self) -> list[BuiltSolver]:
        """The solvers that were meant to pass, and against which nothing was found."""
        failed = {name for f in self.findings if not f.as_declared for name in f.accused}
        failed.update(name for question in self.unjudged for name in question.accused)
        failed.add(self.unsettled or "")
        return [s for s in self.solvers if s.name not in failed and (s.only or not s.expect)]

    @property
    def cases(self) -> int:
        return self.tally.cases

    @property
    def missed(self) -> tuple[BuiltSolver, ...]:
        """The solvers whose declared fault was not caught."""
        caught = {finding.solver for finding in self.findings if finding.as_declared}
        return tuple(s for s in self.solvers if s.expect and s.name not in caught)

    @property
    def ok(self) -> bool:
        """Nothing was found, or every solver behaved as declared."""
        return not (self.failed or self.unjudged)

    @property
    def failed(self) -> bool:
        is_declared = all(finding.as_declared for finding in self.findings)
        return bool(self.missed or self.faults) or not is_declared
