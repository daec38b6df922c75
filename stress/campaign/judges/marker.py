"""A marker tells whether one output is right, with or without an expected one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from stress.campaign.leak import Leak
from stress.campaign.questions import Cause
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import (
    Answer,
    Failure,
    TokenComparison,
    Verdict,
    differs_by_rounding,
    failure_in,
    spacing_difference,
)
from stress.problem import OutputRules
from stress.programs import BuiltSolver
from stress.run import Limits, Outcome, Program, Runner, Runs

_KEPT_OUTPUT = 1 << 16  # bytes of what a run printed before it crashed or exceeded a limit

Answered = tuple[Case, bytes | None]
"""A case, and its expected output if there is one."""


class FailedRun(NamedTuple):
    offset: int  # among the cases that were given
    case: Case
    expected: bytes | None
    outcome: Outcome
    failure: Failure
    comment: str = ""  # the checker's or the interactor's
    leak: Leak | None = None  # what shows a wrong answer where none was expected


class Marker:
    """Compares tokens with those of the expected output."""

    group = 1  # outputs that are marked at once

    def __init__(self, rules: OutputRules) -> None:
        self._rules = rules
        self.tokens = TokenComparison.of(rules)
        self.is_unsure = rules.needs_checker  # an output that it objects to may be right
        self.has_one_answer = not (rules.judged_by or rules.builtin_checker or self.is_unsure)
        self.has_loose_answers = rules.loose_answers
        self.is_known_unique = rules.one_answer
        self.helpers: list[Program] = []  # the last has the last word, and needs no expected output
        self.doubted: Program | None = None  # gives the expected outputs, so matching is no proof
        self.respaced: set[Program] = set()  # these have passed with unexpected spacing

    def engage(self, runners: Runners, runner: Runner) -> Runs:
        return runner

    def run(
        self,
        runners: Runners,
        program: Program,
        cases: Sequence[Case],
        expected: Sequence[bytes | None],
        limits: Limits,
        wanted: Callable[[FailedRun], bool] = lambda run: True,
    ) -> tuple[list[Outcome], FailedRun | None]:
        """Run the cases in turn, up to the first wanted failure."""
        with runners.run(program, [case.text for case in cases], limits) as run:
            marked, kept = tee(run)
            failures = self.failures(runners, program, cases, expected, marked)
            failed = next(filter(wanted, failures), None)
            return list(islice(kept, failed.offset + 1 if failed else None)), failed

    def run_fresh(
        self, runners: Runners, program: Program, case: Case, expected: bytes | None, limits: Limits
    ) -> tuple[Outcome, FailedRun | None]:
        (outcome,), failed = self.run(runners.fresh, program, [case], [expected], limits)
        return outcome, failed

    def failures(
        self,
        runners: Runners,
        program: Program,
        cases: Sequence[Case],
        expected: Sequence[bytes | None],
        outcomes: Iterable[Outcome],
    ) -> Iterator[FailedRun]:
        """The failures among the outcomes of the first cases, in order."""
        built, waiting = runners.local(program), dict[int, Outcome]()

        def wrong_answers() -> Iterator[FailedRun]:
            # With no expected output, a checker is shown the output itself, and may still refuse.
            answers = [
                (cases[i].text, run.stdout, run.stdout if (right := expected[i]) is None else right)
                for i, run in waiting.items()
            ]
            objections = self.objections(runners, answers)
            for (i, run), answer, why in zip(waiting.items(), answers, objections, strict=True):
                if why is None:
                    self._passed(program, answer)
                else:
                    yield FailedRun(i, cases[i], expected[i], run, Failure(Verdict.WA), why)
            waiting.clear()

        for i, outcome in enumerate(outcomes):
            if failure := failure_in(built, outcome):
                yield from wrong_answers()
                cut = outcome._replace(stdout=outcome.stdout[:_KEPT_OUTPUT])
                yield self._with_cause(FailedRun(i, cases[i], expected[i], cut, failure))
            elif program == self.doubted or self.needs_marking(outcome.stdout, expected[i]):
                waiting[i] = outcome
                if len(waiting) == self.group:
                    yield from wrong_answers()
        yield from wrong_answers()

    def needs_marking(self, output: bytes, expected: bytes | None) -> bool:
        return expected is not None and output != expected

    def objections(self, runners: Runners, answers: Sequence[Answer]) -> list[str | None]:
        """For each output: None if it is right, or else the reason, which may be empty."""
        return list(self.tokens.objections(answers))

    def accepts(self, runners: Runners, case: Case, output: bytes, expected: bytes) -> bool:
        return self.objections(runners, [(case.text, output, expected)]) == [None]

    def excuse(self, output: bytes, expected: bytes) -> Cause | None:
        """Why an output that it objects to may be right all the same."""
        rules = self._rules
        if self.is_unsure and not self._contradicts(output, expected):
            return Cause.MANY_ANSWERS
        if self.helpers or rules.exact or rules.bytewise or rules.float_tol is not None:
            return None
        return Cause.ROUNDING if differs_by_rounding(self.tokens, output, expected) else None

    def refusals_in(self, output: bytes) -> tuple[int, int]:
        """How often it says that there is no answer: as a line, and as a token anywhere."""
        refusals, text = {word.encode() for word in self._rules.refusals}, output.lower()
        lines = sum(line.strip() in refusals for line in text.splitlines())
        return lines, sum(token in refusals for token in text.split())

    def _contradicts(self, output: bytes, expected: bytes) -> bool:
        """Whether they cannot both be right, however many answers there are."""
        ours, theirs = self.refusals_in(output), self.refusals_in(expected)
        if ours[0] != theirs[0] and (ours[1] != theirs[1] or not ours[1]):
            return True
        got, wanted = (b"".join(text.split(None, 1)[:1]) for text in (output, expected))
        is_near = self.tokens.same(got, wanted) or differs_by_rounding(self.tokens, got, wanted)
        return self._rules.optimum_first and not is_near

    def check_expected(self, runners: Runners, case: Case, expected: bytes) -> None:
        """Raises if the marker refuses the expected output itself, and so can accuse nobody."""

    def notes(self, run: FailedRun) -> Iterator[str]:
        """What it can tell the reader of a finding."""
        return iter(())

    def doubt(self, runners: Runners, solver: BuiltSolver, cases: Iterable[Answered]) -> str | None:
        """A warning, if it rejects no plausible change to a passing solver's outputs."""
        return None

    def _passed(self, program: Program, answer: Answer) -> None:
        _, output, expected = answer
        if program not in self.respaced and spacing_difference(output, expected) is not None:
            self.respaced.add(program)

    def _with_cause(self, run: FailedRun) -> FailedRun:
        return run
