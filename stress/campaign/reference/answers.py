"""Getting expected outputs from the reference, where it is trusted and not too slow."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stress.campaign.reference.voting import by_answer, collect_votes
from stress.campaign.tally import Uncompared
from stress.campaign.workers.budget import CostBudget
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.faults import check_accepted
from stress.campaign.workers.validation import validate
from stress.inputs import Case, longest
from stress.run import Outcome

Stored = Sequence[tuple[Case, bytes | None]]

AS_SLOW = 3  # times a solver's time: a reference that takes no more is not a weak one


@dataclass
class Answers:
    """For each case: an output, or the reason why there is none."""

    outputs: list[bytes | None]
    done: int  # the time ran out at this case
    reasons: dict[int, Uncompared] = field(default_factory=dict)
    crashed: list[int] = field(default_factory=list)
    cpu: float = 0  # of all the runs

    def record(self, i: int, outcome: Outcome) -> None:
        self.cpu += outcome.cpu
        if outcome.exceeded is not None:
            self.reasons[i] = Uncompared.SLOW
        elif outcome.exit != 0:
            self.reasons[i] = Uncompared.CRASHES
            self.crashed.append(i)
        else:
            self.outputs[i] = outcome.stdout


def ask_reference(
    context: WorkerContext,
    cases: Sequence[Case],
    given: Sequence[bytes | None] = (),
    seconds: float = math.inf,
    brief: bool = False,
    budget: CostBudget | None = None,
    solver_cpu: Sequence[float] = (),
) -> Answers:
    """Answers for the cases, of which the first few may have `given` ones.

    A `brief` wait gives up on a surprisingly slow case. With a `budget`, the cases on which the
    reference takes far longer than the `solver_cpu` get only a share of the time.
    """
    answers = Answers([*given, *[None] * (len(cases) - len(given))], len(cases))
    asked = [i for i, output in enumerate(answers.outputs) if output is None]
    reference, limits = context.job.programs.reference, context.calibration.reference
    if reference is None:
        votes = collect_votes(context, [cases[i] for i in asked], seconds)
        for i, own in zip(asked, votes, strict=False):
            if len(own) > 1:
                answers.outputs[i] = own[by_answer(context.job.tokens, own)[0][0]]
            else:
                answers.reasons[i] = Uncompared.ABSENT
        answers.done = asked[len(votes)] if len(votes) < len(asked) else len(cases)
        return answers
    program = reference.program
    if context.calibration.sanitized and (checked := context.sanitized(program)):
        modes = {checked: checked.modes[0]} if context.is_warm(program) else {}
        program, context = checked, context.calibrated(modes=modes)
    if limits.only or limits.sizes:
        answers.reasons = {i: why for i in asked if (why := limits.refusal(cases[i]))}
        asked = [i for i in asked if i not in answers.reasons]
    if budget and len(admitted := budget.admit(cases, asked)) < len(asked):
        answers.reasons |= dict.fromkeys(set(asked).difference(admitted), Uncompared.SLOW)
        asked = admitted
    if not asked:
        return answers

    tokens = longest([cases[i] for i in asked]).tokens
    wait = limits.wait(tokens, 2)
    if budget or brief:
        wait = limits.brief_wait(tokens, budget.affordable if budget else 0)
        wait = replace(wait, seconds=max(wait.seconds, AS_SLOW * max(solver_cpu, default=0)))
    runs, deadline = {}, time.monotonic() + seconds
    with context.run_trusted(program, [cases[i].text for i in asked], wait) as run:
        for i, outcome in zip(asked, run, strict=True):
            runs[i] = outcome
            answers.record(i, outcome)
            if time.monotonic() > deadline and len(runs) < len(asked):
                answers.done = asked[len(runs)]
                break
    if budget:
        budget.charge(cases, runs, lambda i: 3 * limits.startup + AS_SLOW * solver_cpu[i])
    return answers


def consult(context: WorkerContext, case: Case, brief: bool = False) -> tuple[bool, bytes | None]:
    """Whether the case is valid, and its expected output. Only fresh processes are asked."""
    context = context.fresh
    if not validate(context, [case])[0]:
        return False, None
    (expected,) = ask_reference(context, [case], [context.job.given(case)], brief=brief).outputs
    if expected is not None:
        check_accepted(context, case, expected)
    return True, expected


def corrections(context: WorkerContext, stored: Stored) -> dict[Case, bytes]:
    """The reference's answer wherever it has one and the stored output is missing or wrong."""

    def differing(context: WorkerContext, stored: Stored) -> dict[Case, bytes]:
        answers = ask_reference(context, [case for case, _ in stored]).outputs
        return {
            case: answer
            for (case, output), answer in zip(stored, answers, strict=True)
            if answer is not None
            and (output is None or context.objection(case, output, answer) is not None)
        }

    doubted = differing(context, stored)
    return differing(context.fresh, [pair for pair in stored if pair[0] in doubted])
