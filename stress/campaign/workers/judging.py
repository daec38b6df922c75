"""Running one solver on a list of cases, up to its first failure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from stress.campaign.leak import Leak
from stress.campaign.workers.context import WorkerContext
from stress.inputs import Case
from stress.judge import Failure, Verdict, failure_in, spacing_difference
from stress.run import Limits, Outcome, Program

_CHECKER_GROUP = 128  # answers that go to a checker at once
_VOUCHED = 32
_KEPT_OUTPUT = 1 << 16  # bytes of what a run printed before it crashed or exceeded a limit


class FailedRun(NamedTuple):
    offset: int  # among the cases that were given
    case: Case
    expected: bytes | None
    outcome: Outcome
    failure: Failure
    comment: str = ""  # the checker's or the interactor's
    leak: Leak | None = None  # what shows a wrong answer where none was expected


def judge(
    context: WorkerContext,
    program: Program,
    cases: Sequence[Case],
    expected: Sequence[bytes | None],
    limits: Limits,
    wanted: Callable[[FailedRun], bool] = lambda run: True,
) -> tuple[list[Outcome], FailedRun | None]:
    """Run the cases in turn, up to the first wanted failure."""
    with context.run(program, [case.text for case in cases], limits) as run:
        judged, kept = tee(run)
        failed = next(filter(wanted, failures(context, program, cases, expected, judged)), None)
        return list(islice(kept, failed.offset + 1 if failed else None)), failed


def failures(
    context: WorkerContext,
    program: Program,
    cases: Sequence[Case],
    expected: Sequence[bytes | None],
    outcomes: Iterable[Outcome],
) -> Iterator[FailedRun]:
    """The failures among the outcomes of the first cases, in order."""
    unjudged: dict[int, Outcome] = {}  # they differ from the expected bytes, or await the checker
    checker, respaced = context.job.programs.checker, context.respaced
    checked = checker is not None
    # With no reference, a checker is shown the output as the answer: it may still refuse it.
    alone = checked and context.job.programs.reference is None
    # Once a checker has accepted some of the reference's outputs, an equal output is right.
    checks_all = checker is not None and (alone or context.vouched[checker] < _VOUCHED)
    built = context.built.get(program, program)

    def wrong_answers() -> Iterator[FailedRun]:
        answers = [
            (cases[i].text, run.stdout, run.stdout if (right := expected[i]) is None else right)
            for i, run in unjudged.items()
        ]
        objections = list(context.comparison.objections(answers))
        for (i, run), answer, why in zip(unjudged.items(), answers, objections, strict=True):
            if why is not None:
                yield FailedRun(i, cases[i], expected[i], run, Failure(Verdict.WA), why)
            elif checker and run.stdout == expected[i]:
                context.vouched[checker] += 1
            elif not (checked or program in respaced or spacing_difference(*answer[1:]) is None):
                respaced.add(program)
        unjudged.clear()

    for i, outcome in enumerate(outcomes):
        if failure := failure_in(built, outcome):
            yield from wrong_answers()
            cut = outcome._replace(stdout=outcome.stdout[:_KEPT_OUTPUT])
            why = outcome.dialogue.rejection if outcome.dialogue else None
            yield FailedRun(
                i, cases[i], None if program.piped else expected[i], cut, failure, why or ""
            )
        elif program.piped and not checked:
            continue  # the interactor has accepted it
        elif alone if expected[i] is None else checks_all or outcome.stdout != expected[i]:
            unjudged[i] = outcome
            if not checked or len(unjudged) == _CHECKER_GROUP:
                yield from wrong_answers()
    yield from wrong_answers()


def judge_fresh(
    context: WorkerContext, program: Program, case: Case, expected: bytes | None, limits: Limits
) -> tuple[Outcome, FailedRun | None]:
    """One case, in a fresh process."""
    (outcome,), failed = judge(context.fresh, program, [case], [expected], limits)
    return outcome, failed
