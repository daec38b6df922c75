"""The markers that are programs of the user's: a checker and an interactor."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap

from stress.campaign.faults import excerpt
from stress.campaign.inputs.known import KnownCases
from stress.campaign.judges.marker import Answered, FailedRun, Marker
from stress.campaign.judges.trial import Trial, accepts_anything
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import (
    Answer,
    Checker,
    InteractiveRunner,
    Interactor,
    Verdict,
)
from stress.problem import OutputRules
from stress.programs import BuiltSolver
from stress.run import PipedRunner, Program, Runner, Runs

_TRUSTED_AFTER = 32  # of the reference's outputs that a checker has accepted
_ACCEPTS_ANYTHING = (
    "rejected none of the wrong answers that it was tried on. It may check only their range, or "
    "print its verdict where it must exit with a status such as 1"
)


class CheckerMarker(Marker):
    group = 128  # as each visit to the checker's host has a cost of its own

    def __init__(self, rules: OutputRules, checker: Program) -> None:
        super().__init__(rules)
        self.helpers = [checker]
        self._checker, self._style = checker, rules.checker_style
        self._has_reference = rules.reference is not None
        self._by_runner: dict[Runner, Checker] = {}
        self._accepted = 0

    def needs_marking(self, output: bytes, expected: bytes | None) -> bool:
        if not self._has_reference:
            return True
        return expected is not None and (output != expected or self._accepted < _TRUSTED_AFTER)

    def objections(self, runners: Runners, answers: Sequence[Answer]) -> list[str | None]:
        runner = runners.runner(self._checker)
        if runner not in self._by_runner:
            self._by_runner[runner] = Checker(
                runner.program, runner, self._style, self._rules.has_scores
            )
        objections = list(self._by_runner[runner].objections(answers))
        for (_, output, expected), why in zip(answers, objections, strict=True):
            self._accepted += why is None and output == expected
        return objections

    def check_expected(self, runners: Runners, case: Case, expected: bytes) -> None:
        (objection,) = self.objections(runners, [(case.text, expected, expected)])
        if objection is not None:
            raise StressError(
                f"the checker {self._checker.name} rejects the expected output itself",
                "The checker or the reference is wrong. A checker is called with the files "
                "`input output answer`, and exits with 0 to accept.",
                detail=excerpt(
                    input=case.text, expected=expected, checker=objection.encode() or None
                ),
            )

    def notes(self, run: FailedRun) -> Iterator[str]:
        if run.comment:
            yield f"the checker says: {run.comment}"

    def doubt(self, runners: Runners, solver: BuiltSolver, cases: Iterable[Answered]) -> str | None:
        def trial(case: Case, expected: bytes | None) -> Trial:
            right = runners.run_once(solver.program, case, solver.limits).stdout
            return Trial(case, right, partial(map, partial(self._verdict, runners, case, expected)))

        marked = (pair for pair in cases if pair[1] is not None or not self._has_reference)
        if not accepts_anything(starmap(trial, marked)):
            return None
        more = "If it needs the right answer, add --ref FILE"
        if self._has_reference:
            more = "The solver's output is its second file, and the reference's its third"
        return f"the checker {self._checker.name} {_ACCEPTS_ANYTHING}. {more}"

    def _verdict(
        self, runners: Runners, case: Case, expected: bytes | None, output: bytes
    ) -> bool | None:
        try:
            return self.accepts(
                runners, case, output, expected if self._has_reference and expected else output
            )
        except StressError:
            return None

    def _passed(self, program: Program, answer: Answer) -> None:
        """Spacing is for the checker to mind."""


class InteractorMarker(Marker):
    """Has the solver talk to an interactor. A checker may then read what the interactor wrote."""

    def __init__(
        self,
        rules: OutputRules,
        interactor: Program,
        checker: CheckerMarker | None,
        known: KnownCases,
    ) -> None:
        super().__init__(rules)
        self.helpers = [interactor, *(checker.helpers if checker else ())]
        self._interactor, self._checker, self._known = interactor, checker, known
        self._style = rules.checker_style
        self._by_runner: dict[Runner, Interactor] = {}

    def engage(self, runners: Runners, runner: Runner) -> Runs:
        if not isinstance(runner, PipedRunner):
            return runner
        return InteractiveRunner(runner, self._partner(runners), self._answer_file)

    def needs_marking(self, output: bytes, expected: bytes | None) -> bool:
        return self._checker is not None and self._checker.needs_marking(output, expected)

    def objections(self, runners: Runners, answers: Sequence[Answer]) -> list[str | None]:
        return (
            self._checker.objections(runners, answers) if self._checker else [None] * len(answers)
        )

    def check_expected(self, runners: Runners, case: Case, expected: bytes) -> None:
        if self._checker:
            self._checker.check_expected(runners, case, expected)

    def notes(self, run: FailedRun) -> Iterator[str]:
        if (dialogue := run.outcome.dialogue) is None:
            return
        if run.comment:
            yield f"the {'checker' if dialogue.accepted else 'interactor'} says: {run.comment}"
        if dialogue.deadlock:
            yield (
                "each side is waiting for the other, so a flush is probably missing: flush after "
                "every line that you print. If you do, it may be reading too much, or nothing "
                "at all"
            )
        elif dialogue.accepted and run.failure.verdict is not Verdict.WA:
            yield (
                "the interactor had accepted the answer, and the solver then failed to end cleanly"
            )

    def doubt(self, runners: Runners, solver: BuiltSolver, cases: Iterable[Answered]) -> str | None:
        if self._checker:
            return self._checker.doubt(runners, solver, cases)

        def trial(case: Case) -> Trial:
            """Only the solver's last line is changed, so the replies before it stay the same."""
            dialogue = runners.fresh.run_once(solver.program, case, solver.limits).dialogue
            *before, last = (dialogue.said.strip() if dialogue else b"").split(b"\n")
            accepts = self._partner(runners).accepts

            def verdicts(answers: Sequence[bytes]) -> Iterator[bool | None]:
                return (accepts(case.text, b"\n".join([*before, each, b""])) for each in answers)

            return Trial(case, last, verdicts)

        if not accepts_anything(trial(case) for case, _ in cases):
            return None
        more = "If it leaves the verdict to a checker, add --checker FILE"
        return f"the interactor {self._interactor.name} {_ACCEPTS_ANYTHING}. {more}"

    def _partner(self, runners: Runners) -> Interactor:
        runner = runners.runner(self._interactor)
        assert isinstance(runner, PipedRunner)
        if runner not in self._by_runner:
            self._by_runner[runner] = Interactor(runner, self._style)
        return self._by_runner[runner]

    def _answer_file(self, text: bytes) -> bytes:
        return self._known.given(Case.raw(text)) or b""

    def _passed(self, program: Program, answer: Answer) -> None:
        """Spacing is for the checker to mind."""

    def _with_cause(self, run: FailedRun) -> FailedRun:
        rejection = run.outcome.dialogue and run.outcome.dialogue.rejection
        return run._replace(expected=None, comment=rejection or "")
