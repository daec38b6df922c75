"""The executor answers one question: what happens when the programs meet these cases?"""

import math
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stress.campaign.reference.answers import Answers, ask_reference
from stress.campaign.reference.independence import check_independence
from stress.campaign.search.audit import Auditor
from stress.campaign.sources import Drawn, Position
from stress.campaign.tally import GENERATOR, CaseTally, Size, Usage
from stress.campaign.workers.budget import CostBudget
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.judging import FailedRun, judge
from stress.generate import SMALL
from stress.inputs import Case, longest
from stress.judge import Failure, Verdict
from stress.programs import BuiltSolver
from stress.run import Limits, Outcome, Program

_MEASURED = 64  # cases of a batch, about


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


@dataclass(frozen=True)
class Executor:
    """Gives each case to the reference and then to each solver, on stdin."""

    contestants: tuple[Contestant, ...]
    compares: bool = True  # if not, only time, limits and crashes are observed
    thorough: bool = False  # the reference answers every case that it can, whatever that costs

    def run(self, context: WorkerContext, drawn: Drawn, seconds: float) -> "Observation":
        """After `seconds`, no program starts another case."""
        budget = context.kept(CostBudget, context.job.problem.inputs)
        answers = Answers([None] * len(drawn.cases), len(drawn.cases))
        if self.compares:
            limited = None if self.thorough or drawn.given else budget
            answers = ask_reference(context, drawn.cases, drawn.given, seconds, limited)
        observation = Observation(context, drawn, answers)
        for contestant in self.contestants:
            runs = observation.screen(contestant, seconds)
            for i, (tier, cpu) in answers.costly.items():
                if i in runs:
                    budget.refund(tier, min(cpu, 2 * runs[i].cpu) / len(self.contestants))
        return observation


class Observation:
    """Every solver has run on the first `done` cases. A suspect or the clock lowers `done`."""

    def __init__(self, context: WorkerContext, drawn: Drawn, answers: Answers) -> None:
        self.done = answers.done
        self.suspects: dict[BuiltSolver, Suspect] = {}
        self.runs: dict[Contestant, dict[int, Outcome]] = {}
        self.context, self.drawn, self._answers = context, drawn, answers
        self._peak_mb: dict[Contestant, float] = {}  # of the fresh runs
        self._size = Size()
        self._alone = CaseTally()  # what came of running tests alone

    def screen(self, contestant: Contestant, seconds: float) -> dict[int, Outcome]:
        context, drawn, program = self.context, self.drawn, contestant.solver.program
        chosen: Sequence[int] = range(self.done)
        if contestant.confined and (only := contestant.solver.only):
            chosen = [i for i in chosen if only.holds(drawn.cases[i])]
        budget = None
        if contestant.is_slow:  # the sizes that it cannot finish get a bounded share of the time
            budget = context.slow.setdefault(program, CostBudget(context.job.problem.inputs))
            small = {i for i in chosen if i < len(drawn.given) or drawn.sources[i] == SMALL}
            chosen = [i for i in chosen if i in small or budget.admits(drawn.cases[i])]
        outcomes = self._judge(context, contestant, chosen, seconds)
        self.runs[contestant] = runs = dict(zip(chosen, outcomes, strict=False))
        if len(outcomes) < len(chosen):
            self.done = min(self.done, chosen[len(outcomes)])
        if finished := [outcome.cpu for outcome in outcomes[:4] if not outcome.exceeded]:
            context.startup[program] = min(*finished, context.startup.get(program, math.inf))
        if budget:
            for i, outcome in runs.items():
                budget.charge(drawn.cases[i], outcome, context.startup.get(program, 0))
        return runs

    def audit(self, spent: float) -> Program | None:
        """Run some of the cases fresh as well. Returns the reference if it then disagrees."""
        context, cases, began = self.context, self.drawn.cases[: self.done], time.monotonic()
        self._size = Size.of(cases if self._answers.reasons else _some_of(cases))
        if not cases or len(self.suspects) == len(self.runs):  # confirming them runs all fresh
            return None
        auditor = context.kept(Auditor)
        # The known cases all run fresh a little later.
        chosen = set() if self.drawn.given else auditor.choose(cases, self._size.magnitude)
        misled = self._misleading_reference(chosen, auditor.has_time)
        for contestant, runs in () if misled else self.runs.items():
            outcomes = list(runs.values())
            if context.is_warm(contestant.solver.program):
                suspect = self.suspects.get(contestant.solver)
                passed = chosen - {suspect.run.offset} if suspect else chosen
                again = [i for i in sorted(passed) if i in runs and i < self.done]
                outcomes = self._judge(context.fresh, contestant, again, math.inf)
            self._peak_mb[contestant] = max((run.peak_mb for run in outcomes), default=0)
        auditor.account(spent, time.monotonic() - began)
        return misled

    def tally(self, stop: Position) -> CaseTally:
        drawn, done = self.drawn, self.done
        reasons = {i: why for i, why in self._answers.reasons.items() if i < done}
        tally = CaseTally(Counter(drawn.sources[:done]), Counter(reasons.values()))
        tally.add(self._alone)
        tally.largest = tally.largest_compared = self._size
        new = range(len(drawn.given), done)  # past the known cases
        if reasons or drawn.given:
            tally.largest_compared = Size.of([drawn.cases[i] for i in new if i not in reasons])
        for contestant, runs in self.runs.items():
            times = [outcome.cpu for i, outcome in runs.items() if i < done]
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

    def _judge(
        self, context: WorkerContext, contestant: Contestant, chosen: Sequence[int], seconds: float
    ) -> list[Outcome]:
        solver, drawn = contestant.solver, self.drawn
        hurried = contestant.is_slow and not drawn.given
        limits = context.cut_off(solver) if hurried else contestant.limits
        cases = [drawn.cases[i] for i in chosen]
        answers = [self._answers.outputs[i] for i in chosen]
        outcomes, failed = judge(
            context, solver.program, cases, answers, limits, contestant.is_news, seconds
        )
        is_screening = context is self.context and self._answers.reasons
        if is_screening and Failure(Verdict.WA) not in contestant.known:
            allowed = None if drawn.given else seconds
            checked = check_independence(context, solver, cases, answers, outcomes, allowed)
            failed = checked.failed or failed
            self._alone.add(checked.tally(solver))
        if failed is not None:
            i, fresh = chosen[failed.offset], not context.is_warm(solver.program)
            run = failed._replace(offset=i)
            self.suspects[solver] = Suspect(solver, run, drawn.sources[i], fresh)
            self.done = min(self.done, i + 1)
        return outcomes

    def _misleading_reference(self, chosen: set[int], has_time: bool) -> Program | None:
        context, given, answers = self.context, self.drawn.given, self._answers
        reference = context.job.programs.reference
        if reference is None or not context.is_warm(reference.program):
            return None
        crashes = answers.crashed
        for i in sorted(chosen.union(crashes[:1] if has_time else ())):
            case, warm = self.drawn.cases[i], answers.outputs[i]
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
