"""Getting expected outputs from the reference, within its reach and at a bearable pace."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from stress.campaign.coverage import Uncompared
from stress.campaign.reference.reach import Reach
from stress.campaign.reference.voting import camps, collect_votes
from stress.campaign.screen.bench import Bench, RunModes
from stress.inputs import Case, longest
from stress.run import Outcome


@dataclass
class Answers:
    """By position: an output, or the reason why there is none."""

    outputs: list[bytes | None]
    reasons: dict[int, Uncompared] = field(default_factory=dict)
    crashed: list[int] = field(default_factory=list)
    costly: dict[int, tuple[int, float]] = field(default_factory=dict)  # tier and CPU seconds
    done: int = 0  # the time ran out at this position

    def record(self, position: int, outcome: Outcome) -> None:
        if outcome.exceeded is not None:
            self.reasons[position] = Uncompared.SLOW
        elif outcome.exit != 0:
            self.reasons[position] = Uncompared.CRASHES
            self.crashed.append(position)
        else:
            self.outputs[position] = outcome.stdout


def ask_reference(
    bench: Bench,
    modes: RunModes,
    reach: Reach,
    cases: Sequence[Case],
    given: Sequence[bytes | None] = (),
    seconds: float = math.inf,
    paced: bool = False,
    brief: bool = False,
) -> Answers:
    """Answers for the cases, of which the first few may have `given` ones.

    A `brief` wait gives up on a surprisingly slow case. A `paced` one also skips costly cases.
    """
    answers = Answers([*given, *[None] * (len(cases) - len(given))], done=len(cases))
    asked = [i for i, output in enumerate(answers.outputs) if output is None]
    reference = bench.job.lineup.reference
    if reference is None:
        votes = collect_votes(bench, modes, reach.voters, [cases[i] for i in asked], seconds)
        for i, own in zip(asked, votes, strict=False):
            if len(own) > 1:
                answers.outputs[i] = own[camps(bench.job.tokens, own)[0][0]]
            else:
                answers.reasons[i] = Uncompared.ABSENT
        answers.done = asked[len(votes)] if len(votes) < len(asked) else len(cases)
        return answers
    program = reference.program
    if reach.sanitized and (checked := bench.sanitized_reference):
        program, modes = checked, modes and {checked: checked.modes[0]}
    if reach.only or reach.walls:
        answers.reasons = {i: why for i in asked if (why := reach.refusal(cases[i]))}
        asked = [i for i in asked if i not in answers.reasons]

    deadline = time.monotonic() + seconds
    while asked:
        group = _next_group(bench, cases, asked, answers) if paced else asked
        if group:
            tokens = longest([cases[i] for i in group]).tokens
            limits = reach.limits(tokens, 2)
            if paced or brief:
                limits = reach.brief_limits(tokens, bench.pace.affordable if paced else 0)
            with bench.run_helper(program, modes, [cases[i].text for i in group], limits) as run:
                for i, outcome in zip(group, run, strict=True):
                    answers.record(i, outcome)
                    tier = bench.pace.charge(cases[i], outcome, reach.base) if paced else None
                    if tier is not None:
                        answers.costly[i] = tier, outcome.cpu
                    overdrawn = tier is not None and not bench.pace.allows(tier)
                    if overdrawn or time.monotonic() > deadline:
                        break
        asked = [i for i in asked if answers.outputs[i] is None and i not in answers.reasons]
        if asked and asked[0] > 0 and time.monotonic() > deadline:
            answers.done = asked[0]
            break
    return answers


def _next_group(
    bench: Bench, cases: Sequence[Case], asked: list[int], answers: Answers
) -> list[int]:
    """Pass over the cases whose tier has no time left. Stop after one that may use it up."""
    if not bench.pace.wary:
        return asked
    group = []
    for i in asked:
        tier = bench.pace.tier(cases[i])
        if tier is not None and not bench.pace.allows(tier):
            answers.reasons[i] = Uncompared.SLOW
            continue
        group.append(i)
        if tier:
            break
    return group
