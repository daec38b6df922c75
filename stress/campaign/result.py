"""What a campaign hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from stress.campaign.leak import Leak
from stress.campaign.tally import CaseTally
from stress.campaign.unreached import Unreached
from stress.generate import ASTRONOMICAL, CaseCount
from stress.judge import Verdict
from stress.problem import Problem
from stress.programs import BuiltSolver
from stress.run import Crash, Dialogue, Limits, Program, RunMode
from stress.text import counted


@dataclass(frozen=True)
class Finding:
    """A solver, a verdict and a case, confirmed in a fresh process."""

    solver: str
    verdict: Verdict
    input: str
    expected: str | None  # None where no reference could answer
    actual: str
    stderr: str
    crash: Crash | None
    limits: Limits
    source: str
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
    original: str | None = None  # the generator's own input, if the shrunk one may be invalid
    leak: Leak | None = None  # where the solver contradicts itself, and no answer is expected
    dialogue: Dialogue | None = None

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


def in_words(total: CaseCount) -> str:
    if total.most >= ASTRONOMICAL:
        return "more cases than can be counted"
    return ("" if total.exact else "at most ") + counted(total.most, "case")


@dataclass(frozen=True)
class Result:
    problem: str
    seed: int
    seconds: float
    findings: tuple[Finding, ...]
    solvers: tuple[BuiltSolver, ...]
    modes: Mapping[Program, RunMode]  # as they were at the end
    tally: CaseTally
    exhausted: bool  # every valid input was tried
    interrupted: bool
    ran_out: bool = False  # the generators give no more cases
    unsettled: str | None = None  # a solver that had just failed, and was not yet confirmed
    sweep: SweepSummary | None = None
    unreached: Mapping[str, Unreached] = field(default_factory=dict)  # by the solver's name
    warnings: tuple[str, ...] = ()  # why a clean run shows less than it seems to
    unjudged: tuple[Finding, ...] = ()  # outputs that differ, where only a checker could decide
    drafted: Problem | None = None  # a package, with the format that was drafted on the way
    searched: bool = True  # false if a package gave no way to make new cases

    @property
    def clean(self) -> list[BuiltSolver]:
        """The solvers that were meant to pass, and against which nothing was found."""
        failed = {name for f in self.findings if not f.as_declared for name in f.accused}
        failed.update(name for difference in self.unjudged for name in difference.accused)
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
        return bool(self.missed) or not all(finding.as_declared for finding in self.findings)
