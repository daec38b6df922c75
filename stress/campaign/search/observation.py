"""What the programs did on one batch: the suspects, the audit in fresh processes, the count."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from stress.campaign.reference.answers import ask_reference
from stress.campaign.reference.independence import check_independence
from stress.campaign.search.audit import Auditor
from stress.campaign.sources import Drawn, Position
from stress.campaign.tally import GENERATOR, CaseTally, Reached, Size, Uncompared, Usage
from stress.campaign.workers.budget import CostBudget
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.judging import FailedRun, failures
from stress.inputs import Case, longest
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.run import Coverage, Limits, Outcome, Program

_MEASURED = 16  # cases of a batch, about


@dataclass(frozen=True)
class Contestant:
    """A solver that is still in the search."""

    solver: BuiltSolver
    limits: Limits  # in a host
    confined: bool = False  # to the cases that its `only` rule admits
    known: frozenset[Failure] = frozenset()  # the ways in which it has failed already

    @property
    def is_slow(self) -> bool:
        """Another TLE would tell nothing new, so there is no point in waiting for it."""
        return Failure(Verdict.TLE) in self.known

    def is_news(self, run: FailedRun) -> bool:
        return run.failure not in self.known


class Suspect(NamedTuple):
    """A failure that is not yet confirmed."""

    solver: BuiltSolver
    run: FailedRun
    source: str
    fresh: bool  # it was seen in a fresh process
    found_after: int = 1  # cases, counting its own


@dataclass
class Observation:
    """Every solver has met the first `done` cases. A suspect or the clock lowers `done`."""

    context: WorkerContext
    drawn: Drawn
    runs: dict[Contestant, dict[int, Outcome]] = field(default_factory=dict)
    suspects: dict[BuiltSolver, Suspect] = field(default_factory=dict)
    expected: dict[int, bytes | None] = field(default_factory=dict)
    uncompared: dict[int, Uncompared] = field(default_factory=dict)
    reference_crashes: list[int] = field(default_factory=list)
    budgets: list[CostBudget] = field(default_factory=list)  # those that the batch was held to
    cpu: float = 0  # of the solvers and the reference together
    put_off: set[int] = field(default_factory=set)  # these count for nothing
    cut_off: list[Case] = field(default_factory=list)  # those of them that were begun
    skipped: list[Case] = field(default_factory=list)  # a few that would have been cut off

    def __post_init__(self) -> None:
        self.done = len(self.drawn.cases)
        self._peak_mb: dict[Contestant, float] = {}  # of the fresh runs
        self._size = Size()
        self._alone = CaseTally()  # what came of running tests alone
        self._reached: dict[str, Reached] = {}

    @property
    def counted(self) -> list[int]:
        return [i for i in range(self.done) if i not in self.put_off]

    @property
    def ran(self) -> list[int]:
        """Those of them that some solver was given."""
        return sorted(set().union(*self.runs.values()).intersection(self.counted))

    def judge(self, contestant: Contestant, seconds: float) -> None:
        """Compare its outputs with the expected ones. Where there are none, look for a leak."""
        solver, runs = contestant.solver, self.runs[contestant]
        self._compare(self.context, contestant, runs)
        if not self.uncompared or Failure(Verdict.WA) in contestant.known:
            return
        chosen, cases, expected = self._among(runs)
        outcomes, allowed = [runs[i] for i in chosen], None if self.drawn.given else seconds
        checked = check_independence(self.context, solver, cases, expected, outcomes, allowed)
        self._alone.add(checked.tally(solver))
        if checked.failed:
            self._suspect(self.context, solver, checked.failed, chosen)

    def _compare(
        self, context: WorkerContext, contestant: Contestant, runs: Mapping[int, Outcome]
    ) -> None:
        chosen, cases, expected = self._among(runs)
        outcomes = map(runs.__getitem__, chosen)
        failed = failures(context, contestant.solver.program, cases, expected, outcomes)
        if run := next(filter(contestant.is_news, failed), None):
            self._suspect(context, contestant.solver, run, chosen)

    def _among(
        self, runs: Mapping[int, Outcome]
    ) -> tuple[list[int], list[Case], list[bytes | None]]:
        # A crash or a limit counts even on a case that another solver has put off.
        chosen = [
            i
            for i, run in runs.items()
            if i < self.done and (i not in self.put_off or run.exit or run.exceeded)
        ]
        return chosen, [self.drawn.cases[i] for i in chosen], list(map(self.expected.get, chosen))

    def _suspect(
        self, context: WorkerContext, solver: BuiltSolver, run: FailedRun, chosen: list[int]
    ) -> None:
        i, fresh = chosen[run.offset], not context.is_warm(solver.program)
        number = i + 1 - sum(earlier < i for earlier in self.put_off)
        source = self.drawn.sources[i]
        self.suspects[solver] = Suspect(solver, run._replace(offset=i), source, fresh, number)
        self.done = i + 1

    def audit(self, spent: float) -> Program | None:
        """Run some of the cases fresh as well. Returns the reference if it then disagrees."""
        context, counted, began = self.context, self.ran, time.monotonic()
        cases = [self.drawn.cases[i] for i in counted]
        self._size = Size.of(cases if self.uncompared else _some_of(cases))
        if not cases or len(self.suspects) == len(self.runs):  # confirming them runs all fresh
            return None
        auditor, chosen = context.kept(Auditor), set()
        if not self.drawn.given:  # the known cases run fresh a little later
            places = auditor.choose(cases, self._size.magnitude, spent / len(cases))
            chosen = {counted[place] for place in places}
        misled = self._misleading_reference(chosen, auditor.has_time)
        for contestant, runs in () if misled else self.runs.items():
            program = contestant.solver.program
            if context.is_warm(program):
                suspect = self.suspects.get(contestant.solver)
                passed = chosen - {suspect.run.offset} if suspect else chosen
                again = [i for i in sorted(passed) if i in runs and not runs[i].exceeded]
                texts = [self.drawn.cases[i].text for i in again]
                with context.fresh.run(program, texts, contestant.limits) as run:
                    runs = dict(zip(again, run, strict=True))
                self._compare(context.fresh, contestant, runs)
            self._peak_mb[contestant] = max((run.peak_mb for run in runs.values()), default=0)
        auditor.account(spent, time.monotonic() - began)
        return misled

    def trace(self, solver: BuiltSolver, chosen: list[int]) -> Iterator[tuple[int, Coverage]]:
        """Run those of the cases that it has finished in its instrumented build, if it has one."""
        runs = next((runs for c, runs in self.runs.items() if c.solver is solver), None)
        if runs is None:  # the reference
            chosen = [i for i in chosen if self.expected.get(i) is not None]
        else:
            chosen = [i for i in chosen if i in runs and not runs[i].exceeded]
        reached = self._reached.setdefault(solver.name, Reached())
        cases = [self.drawn.cases[i] for i in chosen]
        for i, coverage in zip(chosen, self.context.trace(solver, cases), strict=False):
            if coverage is not None:
                reached.add(coverage.points)
                yield i, coverage

    def tally(self, stop: Position) -> CaseTally:
        drawn, counted = self.drawn, self.counted
        reasons = {i: why for i, why in self.uncompared.items() if i < self.done}
        tally = CaseTally(
            Counter(map(drawn.sources.__getitem__, counted)), Counter(reasons.values())
        )
        tally.add(self._alone)
        tally.put_off, tally.reached = self.done - len(counted), self._reached
        tally.largest = tally.largest_compared = self._size
        new = counted[len(drawn.given) :]  # past the known cases
        # If a suspect is cleared later, it may be because the reference was wrong there.
        doubted = [suspect.run.offset for suspect in self.suspects.values()]
        if reasons or drawn.given or doubted:
            left_out = {*reasons, *doubted, *range(len(drawn.given))}
            tally.largest_compared = Size.of(
                [drawn.cases[i] for i in self.ran if i not in left_out]
            )
        for contestant, runs in self.runs.items():
            times = [runs[i].cpu for i in counted if i in runs]
            tally.usage[contestant.solver.name] = Usage(
                cases=len(times),
                compared=len(times) - len(reasons.keys() & runs.keys()),
                cpu=max(times, default=0),
                peak_mb=self._peak_mb.get(contestant, 0),
                respaced=contestant.solver.program in self.context.respaced,
            )
        if tally.sources[GENERATOR]:
            tally.generated = {zlib.crc32(drawn.cases[i].text) for i in new}
        if rejected := [row for row in drawn.rejected if row[0] < stop]:
            tally.rejected = Counter(source for _, source, _ in rejected)
            tally.largest_rejected = Size.of(_some_of([case for _, _, case in rejected]))
        return tally

    def _misleading_reference(self, chosen: set[int], has_time: bool) -> Program | None:
        context, given, crashes = self.context, self.drawn.given, self.reference_crashes
        reference = context.job.programs.reference
        if reference is None or not context.is_warm(reference.program):
            return None
        for i in sorted(chosen.union(crashes[:1] if has_time else ())):
            case, warm = self.drawn.cases[i], self.expected.get(i)
            if (i < len(given) and given[i] is not None) or (warm is None and i not in crashes):
                continue
            (fresh,) = ask_reference(context.fresh, [case]).outputs
            if fresh not in (warm, None) and (
                warm is None or context.fresh.objection(case, warm, fresh) is not None
            ):
                return reference.program
        return None


def _some_of(cases: list[Case]) -> list[Case]:
    """Measuring every case would cost a tenth of the time. These few can only understate."""
    if len(cases) <= 2 * _MEASURED:
        return cases
    return [longest(cases), *cases[:: -(len(cases) // _MEASURED)]]
