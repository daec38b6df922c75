"""The executor answers one question: what happens when the programs meet these cases?"""

import math
import time
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

from stress.campaign.reference.answers import AS_SLOW, ask_reference
from stress.campaign.search.observation import Contestant, Observation
from stress.campaign.sources import Drawn
from stress.campaign.tally import PUT_OFF
from stress.campaign.workers.context import WorkerContext
from stress.generate import LARGE, MIDDLE, SMALL
from stress.inputs import LARGE_TOKENS, longest
from stress.judge import failure_in
from stress.run import Limit, Limits, Outcome

_MIDDLE_WAIT = 0.45  # CPU seconds


class Patience(Enum):
    """How long a batch's cases are waited for."""

    SHORT = auto()  # costly cases get a share of the time, and a slow one is put off
    USUAL = auto()  # up to the time limit
    LONG = auto()  # the same, for a case known to be costly: it may as well run in a fresh process


@dataclass(frozen=True)
class Executor:
    """Gives each case to each solver and then to the reference, on stdin.

    The solvers go first, since their time tells how long the reference is worth waiting for.
    """

    contestants: tuple[Contestant, ...]
    compares: bool = True  # if not, only time, limits and crashes are observed
    thorough: bool = False  # the reference answers every case that it can, whatever that costs

    def run(
        self, context: WorkerContext, drawn: Drawn, seconds: float, patience: Patience
    ) -> Observation:
        """After `seconds`, no program starts another case."""
        context, began = context.fresh if patience is Patience.LONG else context, time.monotonic()
        seen = Observation(context, drawn)
        for contestant in self.contestants:
            self._screen(seen, contestant, seconds, patience)
        if self.compares:
            self._consult(seen, seconds + 2 * (time.monotonic() - began))
        for contestant in self.contestants:
            seen.judge(contestant, seconds)
        return seen

    def _screen(
        self, seen: Observation, contestant: Contestant, seconds: float, patience: Patience
    ) -> None:
        """Run one solver up to its first crash or limit, giving costly cases a bounded share."""
        context, drawn, solver = seen.context, seen.drawn, contestant.solver
        cases, program, limits = drawn.cases, solver.program, contestant.limits
        chosen = seen.counted
        if contestant.confined and solver.only:
            chosen = [i for i in chosen if solver.only.holds(cases[i])]
        slow = contestant.is_slow and not drawn.given
        # One slow solver among others only drops out of a case, and does not put it off for all.
        puts_off = patience is Patience.SHORT and not any(c.solver.expect for c in self.contestants)
        puts_off &= not slow or len(self.contestants) == 1
        if slow:
            context.slow.add(program)
        if not puts_off and not (slow and patience is not Patience.LONG):
            limits = replace(limits, seconds=limits.seconds / 2) if slow else limits
            seen.runs[contestant] = _run(seen, contestant, chosen, limits, seconds)
            return
        # Small cases always run. Those of middle size have their own share of the time, so they
        # run up to the sizes that have been cut off.
        if MIDDLE in drawn.sources[:1]:
            budget, limits = context.budget(program, MIDDLE), context.cut_off(solver, _MIDDLE_WAIT)
            free = {i for i in chosen if not budget.would_be_stopped(cases[i])}
        else:
            budget, limits = context.budget(program), context.cut_off(solver)
            free = {i for i in chosen if drawn.sources[i] == SMALL}
        admitted = free.union(budget.admit(cases, (i for i in chosen if i not in free), True))
        seen.budgets.append(budget)
        runs = _run(seen, contestant, sorted(admitted), limits, seconds)
        budget.charge(cases, runs, lambda i: 3 * context.startup.get(program, 0))
        if puts_off:
            cut = {i for i, outcome in runs.items() if _was_cut_off(contestant, outcome, limits)}
            skipped = [i for i in chosen if i not in admitted]
            seen.put_off.update(cut, skipped)
            seen.cut_off += [cases[i] for i in cut]
            runs = {i: outcome for i, outcome in runs.items() if i not in cut}
            seen.skipped += islice(filter(budget.would_be_stopped, (cases[i] for i in skipped)), 2)
        seen.runs[contestant] = runs

    def _consult(self, seen: Observation, seconds: float) -> None:
        drawn, asked, cpu = seen.drawn, seen.counted, [0.0] * len(seen.drawn.cases)
        for runs in seen.runs.values():
            for i, outcome in runs.items():
                cpu[i] = max(cpu[i], outcome.cpu)
        if not self.thorough and not drawn.given:
            asked = seen.ran
        if asked and all(
            asked[-1] in runs and runs[asked[-1]].exceeded for runs in seen.runs.values()
        ):
            asked.pop()  # there is no answer to compare, and the reference may take as long
        seen.cpu = sum(cpu)
        budget, reference = None, seen.context.job.programs.reference
        if reference and not self.thorough and not drawn.given:
            # A short case at full size gets as long as an accepted solution may take.
            patient = drawn.sources[:1] in ([LARGE], [PUT_OFF])
            if patient := patient and longest(drawn.cases).tokens < LARGE_TOKENS:
                cpu = [max(own, reference.limits.seconds / AS_SLOW) for own in cpu]
            budget = seen.context.budget(reference.program, LARGE if patient else "")
            seen.budgets.append(budget)
        cases, given = [drawn.cases[i] for i in asked], drawn.given[: len(asked)]
        answers = ask_reference(
            seen.context, cases, given, seconds, budget=budget, solver_cpu=[cpu[i] for i in asked]
        )
        seen.cpu += answers.cpu
        seen.expected = dict(zip(asked, answers.outputs, strict=True))
        seen.uncompared = {asked[i]: why for i, why in answers.reasons.items()}
        seen.reference_crashes = [asked[i] for i in answers.crashed]
        if answers.done < len(asked):
            seen.done = asked[answers.done]


def _run(
    seen: Observation, contestant: Contestant, chosen: list[int], limits: Limits, seconds: float
) -> dict[int, Outcome]:
    context, program, deadline = seen.context, contestant.solver.program, time.monotonic() + seconds
    runs, built = {}, context.built.get(program, program)
    with context.run(program, [seen.drawn.cases[i].text for i in chosen], limits) as run:
        for i, outcome in zip(chosen, run, strict=True):
            runs[i] = outcome
            # After a cut-off, the budget should hear of it before it admits the other cases.
            if (failure := failure_in(built, outcome)) and (
                failure not in contestant.known or _was_cut_off(contestant, outcome, limits)
            ):
                seen.done = i + 1
                break
            if time.monotonic() > deadline and len(runs) < len(chosen):
                seen.done = chosen[len(runs)]
                break
    if finished := [outcome.cpu for outcome in islice(runs.values(), 4) if not outcome.exceeded]:
        context.startup[program] = min(*finished, context.startup.get(program, math.inf))
    return runs


def _was_cut_off(contestant: Contestant, outcome: Outcome, limits: Limits) -> bool:
    return outcome.exceeded is Limit.TIME and limits.seconds < contestant.solver.limits.seconds
