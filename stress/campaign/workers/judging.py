"""Running one solver on a list of cases, up to its first failure."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from stress.campaign.leak import Leak
from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.judge import Failure, Verdict, failure_in, spacing_difference
from stress.run import Limits, Outcome, Program

_CHECKER_GROUP = 128  # answers that go to a checker at once
_KEPT_OUTPUT = 1 << 16  # bytes of what a run printed before it crashed or exceeded a limit


class FailedRun(NamedTuple):
    offset: int  # among the cases that were given
    case: Case
    expected: bytes | None
    outcome: Outcome
    failure: Failure
    comment: str = ""  # the checker's
    leak: Leak | None = None  # what shows a wrong answer where none was expected


def judge(
    context: WorkerContext,
    program: Program,
    cases: Sequence[Case],
    expected: Sequence[bytes | None],
    limits: Limits,
    wanted: Callable[[FailedRun], bool] = lambda run: True,
    seconds: float = math.inf,
) -> tuple[list[Outcome], FailedRun | None]:
    """Run the cases in turn, up to the first wanted failure or until the time is spent."""
    outcomes: list[Outcome] = []
    unjudged: list[int] = []  # outputs that differ from the expected bytes, or await the checker
    checked, respaced = context.job.programs.checker is not None, context.respaced
    # With no reference, a checker is shown the output as the answer: it may still refuse it.
    alone = checked and context.job.programs.reference is None

    def answer_to(i: int) -> bytes:
        return outcomes[i].stdout if (answer := expected[i]) is None else answer

    def wrong_answers() -> Iterator[FailedRun]:
        answers = [(cases[i].text, outcomes[i].stdout, answer_to(i)) for i in unjudged]
        objections = list(context.comparison.objections(answers))
        for i, answer, why in zip(unjudged, answers, objections, strict=True):
            if why is not None:
                yield FailedRun(i, cases[i], expected[i], outcomes[i], Failure(Verdict.WA), why)
            elif not (checked or program in respaced or spacing_difference(*answer[1:]) is None):
                respaced.add(program)
        unjudged.clear()

    def failures() -> Generator[FailedRun, None, None]:
        deadline, built = time.monotonic() + seconds, context.built.get(program, program)
        with context.run(program, [case.text for case in cases], limits) as run:
            for i, outcome in enumerate(run):
                outcomes.append(outcome)
                if failure := failure_in(built, outcome):
                    yield from wrong_answers()
                    cut = outcome._replace(stdout=outcome.stdout[:_KEPT_OUTPUT])
                    yield FailedRun(i, cases[i], expected[i], cut, failure)
                elif alone if expected[i] is None else checked or outcome.stdout != expected[i]:
                    unjudged.append(i)
                    if not checked or len(unjudged) == _CHECKER_GROUP:
                        yield from wrong_answers()
                if time.monotonic() > deadline:
                    break
        yield from wrong_answers()

    with closing(failures()) as found:
        failed = next(filter(wanted, found), None)
    return (outcomes if failed is None else outcomes[: failed.offset + 1]), failed


def judge_fresh(
    context: WorkerContext, program: Program, case: Case, expected: bytes | None, limits: Limits
) -> tuple[Outcome, FailedRun | None]:
    """One case, in a fresh process."""
    (outcome,), failed = judge(context.fresh, program, [case], [expected], limits)
    return outcome, failed
