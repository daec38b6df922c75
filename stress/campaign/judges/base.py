"""A campaign's judge: where expected outputs come from, and how far they can be believed.

`Judge` itself has only the outputs that came with the known cases, and sets a solver against
itself elsewhere. Each subclass adds a way to get more. A judge's `marker` compares the outputs.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import Patience, Share
from stress.campaign.calibration import Calibrator
from stress.campaign.events import Listener
from stress.campaign.inputs.base import Inputs
from stress.campaign.inputs.known import SAMPLE
from stress.campaign.judges.independence import Checked, Independence, independent_tests
from stress.campaign.judges.marker import Answered, FailedRun, Marker
from stress.campaign.questions import Cause, Question, weight_of
from stress.campaign.result import Counterexample
from stress.campaign.tally import CaseTally, Uncompared, Usage
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import Verdict
from stress.judge.shapes import shapes_of
from stress.programs import BuiltSolver
from stress.run import Limits, Outcome, Program

Expected = bytes | Uncompared
"""An expected output, or the reason why there is none."""

# For seeing whether a marker rejects anything: a few of the smallest cases, and ordinary ones.
_TRIALS, _TRIAL_SECONDS = (range(8), range(256, 280)), 1.0
_SHAPE_TRIALS, _FEW_OUTPUTS = (range(32), range(128, 192)), 8  # fewer share much by chance


class Asking(NamedTuple):
    """How much trouble is taken to get expected outputs."""

    patience: Patience = Patience.FULL
    solver_cpu: Sequence[float] = ()  # on each case. Only a search has it, and then shares its time
    seconds: float = math.inf  # after which no program starts another case
    longest_wait: float = math.inf  # for one case


def output_of(expected: Expected) -> bytes | None:
    return expected if isinstance(expected, bytes) else None


@dataclass(eq=False)
class Judge:
    inputs: Inputs
    marker: Marker
    solvers: tuple[BuiltSolver, ...]

    def __post_init__(self) -> None:
        self._shapes: set[str] | None = None

    # Running tests alone is then the only way to find a wrong answer, so it gets half of the time.
    alone_share = Share("tests alone", 0.5, advance=0.5)

    @property
    def trusted(self) -> tuple[BuiltSolver, ...]:
        """The programs that it runs for their answers, and does not judge."""
        return ()

    @property
    def needs_expected(self) -> bool:
        """Whether a wrong answer can show only beside an expected output."""
        return not self.marker.helpers and self._independence is None

    def answers(
        self,
        runners: Runners,
        cases: Sequence[Case],
        asking: Asking = Asking(),  # noqa: B008
    ) -> list[Expected]:
        """For the first cases: all of them, unless `asking.seconds` run out."""
        given = self.inputs.known.all_given(cases)
        asked = [i for i, output in enumerate(given) if output is None]
        if len(asked) == len(cases):
            return self._ask(runners, cases, asking) if cases else []
        if asking.solver_cpu:
            asking = asking._replace(solver_cpu=[asking.solver_cpu[i] for i in asked])
        replies = iter(self._ask(runners, [cases[i] for i in asked], asking) if asked else ())
        answers: list[Expected] = []
        for output in given:
            if (answer := next(replies, None) if output is None else output) is None:
                break
            answers.append(answer)
        return answers

    def _ask(self, runners: Runners, cases: Sequence[Case], asking: Asking) -> list[Expected]:
        return [Uncompared.ABSENT] * len(cases)

    def consult(
        self,
        runners: Runners,
        case: Case,
        asking: Asking = Asking(),  # noqa: B008
    ) -> tuple[bool, bytes | None]:
        """Whether the case is valid, and its expected output. Only fresh processes are asked."""
        runners = runners.fresh
        if not self.inputs.validators.check(runners, [case])[0]:
            return False, None
        expected = output_of(self.answers(runners, [case], asking)[0])
        is_loose = self.marker.has_loose_answers and self.inputs.known.given(case) is not None
        if expected is None or is_loose:
            return True, expected
        return True, self._sound(runners, case, expected)

    def _sound(self, runners: Runners, case: Case, expected: bytes) -> bytes | None:
        self.marker.check_expected(runners, case, expected)
        return expected

    def run_fresh(
        self,
        runners: Runners,
        solver: BuiltSolver,
        case: Case,
        expected: bytes | None,
        limits: Limits,
    ) -> FailedRun | None:
        """One case in a fresh process, and then its tests alone if it has no expected output."""
        outcome, failed = self.marker.run_fresh(runners, solver.program, case, expected, limits)
        return (
            failed or self.check_alone(runners.fresh, solver, [case], [expected], [outcome]).failed
        )

    def check_alone(
        self,
        runners: Runners,
        solver: BuiltSolver,
        cases: Sequence[Case],
        expected: Sequence[bytes | None],
        outcomes: Sequence[Outcome],
        seconds: float | None = None,
    ) -> Checked:
        """Set the outputs that had nothing to be compared with against each test's answer alone.

        A search gives `seconds`. Then this keeps within them and within its share of the time.
        """
        if self._independence is None:
            return Checked()
        pairs = zip(expected, outcomes, strict=False)
        files = {i: (cases[i], run) for i, (right, run) in enumerate(pairs) if right is None}
        if seconds is None:
            return self._independence.check(runners, solver, files, Countdown())
        time = Countdown(min(seconds, runners.ledger.credit(self.alone_share)))
        checked = self._independence.check(runners, solver, files, time)
        runners.ledger.charge(self.alone_share, time.elapsed)
        return checked

    @cached_property
    def _independence(self) -> Independence | None:
        compares_tokens = self.marker.has_one_answer or self.marker.is_unsure
        tests = independent_tests(self.inputs) if compares_tokens else None
        ask = self._outputs if self.trusted else None
        if tests is None:
            return None
        return Independence(self.inputs, tests, self.marker.tokens.float_tol, ask)

    def _outputs(self, runners: Runners, cases: Sequence[Case]) -> list[bytes | None]:
        return list(map(output_of, self.answers(runners, cases)))

    # Is a failure certain?

    def questions(
        self, runners: Runners, solver: BuiltSolver, run: FailedRun
    ) -> tuple[Question, ...]:
        """At most one about the answer, and then one about the input. None for a finding."""
        asked = self._about_answer(runners, run), self._about_input(runners, solver, run)
        return tuple(filter(None, asked))

    def surer(
        self, runners: Runners, solver: BuiltSolver, run: FailedRun, weight: float
    ) -> FailedRun | None:
        """This failure if its questions weigh less, or else a certain one on a similar case."""
        if weight_of(self.questions(runners, solver, run)) < weight:
            return run
        cases = [case for case in self.inputs.similar(runners, run.case) if case != run.case]
        if not cases:
            return None
        expected = list(map(output_of, self.answers(runners, cases, Asking(Patience.USUAL))))
        _, other = self.marker.run(runners, solver.program, cases, expected, solver.limits)
        if other is None or other.failure != run.failure or self.questions(runners, solver, other):
            return None
        return other._replace(offset=run.offset)

    def _about_answer(self, runners: Runners, run: FailedRun) -> Question | None:
        """To compare outputs with a reference's is to say that only one is right."""
        output, expected = run.outcome.stdout, run.expected
        if run.failure.verdict is Verdict.WA and expected is not None:
            excuse = self.marker.excuse(output, expected)
            if excuse is Cause.MANY_ANSWERS:
                usual = self._usual_shapes(runners) & shapes_of(run.case.text, expected)
                broken = usual - shapes_of(run.case.text, output)
                return (
                    Question(excuse, min(broken, key=len)) if broken else Question(excuse, weight=2)
                )
            if excuse:
                return Question(excuse, weight=2)
        is_unique = self.marker.is_known_unique or (self.trusted and not self.marker.is_unsure)
        return Question(Cause.NEIGHBOURS) if run.leak and not is_unique else None

    def _usual_shapes(self, runners: Runners) -> set[str]:
        """Those of every expected output that gives an answer, on some cheap cases."""
        if self._shapes is None:
            shown = [
                shapes_of(case.text, output)
                for case, output in self._trials(runners, lambda case: True, _SHAPE_TRIALS)
                if output and not self.marker.refusals_in(output)[0]
            ]
            self._shapes = set.intersection(*shown) if len(shown) >= _FEW_OUTPUTS else set()
        return self._shapes

    def _trials(
        self, runners: Runners, wanted: Callable[[Case], bool], trials: Sequence[range]
    ) -> list[Answered]:
        """A few known cases and these cheap ones, from the smallest."""
        inputs = self.inputs
        cases = [known.case for known in list(inputs.known)[: len(_TRIALS[0])]]
        for numbers in trials:
            cases += inputs.draw_some(runners, inputs.cheap, numbers, _TRIAL_SECONDS / 4).cases
        cases = sorted(filter(wanted, set(cases)), key=lambda case: case.rank)
        answers = self.answers(runners, cases, Asking(Patience.USUAL, seconds=_TRIAL_SECONDS))
        return list(zip(cases, map(output_of, answers), strict=False))

    def _about_input(
        self, runners: Runners, solver: BuiltSolver, run: FailedRun
    ) -> Question | None:
        if self._needs_blank_lines(runners, solver):
            return Question(Cause.BLANK_LINES)
        if self.inputs.voucher(run.case).is_final:
            return None
        return self._objection_to(runners, run) or self.inputs.question(runners, run.case)

    def _needs_blank_lines(self, runners: Runners, solver: BuiltSolver) -> bool:
        """Whether it passes some sample only with blank lines that the format leaves out."""

        def fails(case: Case, expected: bytes | None) -> bool:
            _, failed = self.marker.run(runners, solver.program, [case], [expected], solver.limits)
            return failed is not None

        return any(
            fails(known.case, known.expected) and not fails(known.as_given, known.expected)
            for known in self.inputs.known.of(SAMPLE)
            if known.as_given
        )

    def _objection_to(self, runners: Runners, run: FailedRun) -> Question | None:
        """What the programs that it trusts have against the input of this failure."""
        return None

    # Can its answers be believed?

    def prepare(
        self, pool: WorkerPool, calibrator: Calibrator, tell: Listener, whole: bool
    ) -> None:
        """Raises if it is broken. `whole`: learn now all that an accusation would make it learn."""

    def upholds(
        self, pool: WorkerPool, calibrator: Calibrator, tell: Listener, run: FailedRun
    ) -> bool:
        """Whether it stands by a failure that a fresh process has shown."""
        return True

    def check_steady(self, pool: WorkerPool, run: FailedRun) -> None:
        """Before a failure is reported. Raises if the expected output changes from run to run."""

    def misleading(self, runners: Runners, case: Case, answer: Expected) -> Program | None:
        """The program that gave this answer in a host, if it gives another in a fresh process."""
        return None

    def corrections(self, runners: Runners, indices: Sequence[int]) -> dict[int, bytes]:
        """For those of these known cases whose stored output is missing or wrong, the right one."""
        return {}

    # What is the user told?

    def annotate(
        self, pool: WorkerPool, solver: BuiltSolver, finding: Counterexample, run: FailedRun
    ) -> Counterexample:
        return finding

    def gaps(self, tally: CaseTally, clean: Sequence[BuiltSolver], searched: bool) -> Iterator[str]:
        """A warning, if few of these solvers' outputs were compared with anything."""
        usages = (tally.usage.get(solver.name, Usage()) for solver in clean)
        ran, compared = min((usage.cases, usage.compared) for usage in usages)
        if compared < ran:
            yield from self._too_few_compared(tally, ran, compared, searched)

    def _too_few_compared(
        self, tally: CaseTally, ran: int, compared: int, searched: bool
    ) -> Iterator[str]:
        """However often a search repeats a sample, it has no other expected output."""
        if (searched or not compared) and not self.marker.helpers:
            faults = "crashes and limits"
            if tally.independent:
                faults = "crashes, limits and state left over between tests"
            yield f"there is no reference, so only {faults} can be found: add --ref FILE"

    def distrust(
        self, runners: Runners, tally: CaseTally, solver: BuiltSolver, searched: bool
    ) -> list[str]:
        """Warnings about the programs that have passed this solver."""
        if not self.marker.helpers:
            return []
        trials = self._trials(runners, solver.admits, _TRIALS if searched else ())
        warning = self.marker.doubt(runners, solver, Countdown(_TRIAL_SECONDS).limit(trials, 2))
        return [warning] if warning else []
