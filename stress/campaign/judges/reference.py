"""Judging by a reference, where it is trusted and not too slow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.costs import STOPPED
from stress.campaign.budget.shares import Patience, Share
from stress.campaign.calibration import Calibrator
from stress.campaign.events import Listener, Working
from stress.campaign.faults import excerpt
from stress.campaign.inputs.base import FEW_CASES
from stress.campaign.inputs.known import SAMPLE, SAVED
from stress.campaign.judges.base import Asking, Expected, Judge, output_of
from stress.campaign.judges.growth import AS_SLOW
from stress.campaign.judges.marker import FailedRun
from stress.campaign.judges.probe import Probe
from stress.campaign.notices import OutputContradicted, ReferenceUnsound
from stress.campaign.questions import INVALID, Cause, Question
from stress.campaign.result import Counterexample, Voucher
from stress.campaign.tally import CaseTally, Size, Uncompared
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.inputs import LARGE_TOKENS, Case, longest
from stress.judge import Verdict
from stress.programs import BuiltSolver, are_copies
from stress.run import Crash, Outcome, Program, describe_crash
from stress.text import listed, one_line_excerpt

_SHORT = 100  # tokens
_SANITIZED_PATIENCE = 5  # times the wait for the plain reference
_WHY_UNCOMPARED = {
    Uncompared.SLOW: "is too slow: give a quicker one, or let the inputs be smaller",
    Uncompared.CRASHES: "crashes or has undefined behaviour: mend it",
    Uncompared.UNTRUSTED: "is not trusted there: widen --ref-only, or narrow the inputs",
}


@dataclass(eq=False)
class ReferenceJudge(Judge):
    reference: BuiltSolver
    accepted: frozenset[Path]  # a package's accepted solutions, of which the reference is one

    alone_share = Share("tests alone", 0.1, advance=0.5)

    @property
    def trusted(self) -> tuple[BuiltSolver, ...]:
        return (self.reference,)

    @property
    def needs_expected(self) -> bool:
        return self._independence is None

    def _is_reference(self, solver: BuiltSolver) -> bool:
        return solver.solver.path.resolve() == self.reference.solver.path.resolve()

    def _sound(self, runners: Runners, case: Case, expected: bytes) -> bytes | None:
        """Where a package's reference is among the solvers, its bad output is a finding."""
        if self.accepted and any(map(self._is_reference, self.solvers)):
            return expected if self.marker.accepts(runners, case, expected, expected) else None
        return super()._sound(runners, case, expected)

    @cached_property
    def _probe(self) -> Probe:
        is_accepted = self.reference.solver.path.resolve() in self.accepted
        return Probe(self.inputs, self.marker, self.reference, self.solvers, is_accepted)

    def _ask(self, runners: Runners, cases: Sequence[Case], asking: Asking) -> list[Expected]:
        limits = runners.calibration.reference
        refusals = list(map(limits.refusal, cases)) if limits.only or limits.sizes else None
        asked = [i for i in range(len(cases)) if not (refusals and refusals[i])]
        runs, done = self._run(runners, cases, asked, asking) if asked else ({}, len(cases))
        return [
            _expected(runs[i]) if i in runs else (refusals and refusals[i]) or Uncompared.SLOW
            for i in range(done)
        ]

    def _run(
        self, runners: Runners, cases: Sequence[Case], asked: list[int], asking: Asking
    ) -> tuple[dict[int, Outcome], int]:
        """Its runs on those of the cases that are worth the wait, and how far the time reached.

        In a search, the cases on which it takes far longer than the solvers get only a share of
        the time. Those of a costly source have been paid for already, if it finishes them.
        """
        program, limits = self.reference.program, runners.calibration.reference
        tokens, is_costly = (
            longest([cases[i] for i in asked]).tokens,
            asking.patience is Patience.LONG,
        )
        # A short case at full size gets as long as an accepted solution may take.
        is_patient = is_costly and tokens < LARGE_TOKENS
        wait, costs = limits.wait(tokens, 2), None
        if asking.patience is not Patience.FULL:
            wait = limits.brief_wait(tokens)
        if asking.patience is not Patience.FULL and asking.solver_cpu:
            costs = runners.costs(program, "full size" if is_patient else "reference", cases[0])
            asked = list(costs.admit(cases, asked, least=STOPPED if is_costly else 0))
            wait = limits.brief_wait(tokens, costs.affordable)
            least = self.reference.limits.seconds if is_patient else 0
            wait = replace(wait, seconds=max(wait.seconds, least, AS_SLOW * max(asking.solver_cpu)))
        wait = replace(wait, seconds=min(wait.seconds, asking.longest_wait))
        if runners.calibration.sanitized and (checked := runners.sanitized(program)):
            program, runners = checked, runners.for_build(checked, program)
        with runners.run_trusted(program, [cases[i].text for i in asked], wait) as run:
            runs = dict(zip(asked, Countdown(asking.seconds).limit(run), strict=False))

        def free(i: int) -> float:
            return math.inf if is_costly else 3 * limits.startup + AS_SLOW * asking.solver_cpu[i]

        if costs:
            costs.charge(cases, runs, free)
        return runs, asked[len(runs)] if len(runs) < len(asked) else len(cases)

    def prepare(
        self, pool: WorkerPool, calibrator: Calibrator, tell: Listener, whole: bool
    ) -> None:
        tell(Working(f"probing {self.reference.name}"))
        self._probe.check(pool, calibrator, whole)
        known = self.inputs.known
        given = [i for i, k in enumerate(known) if k.source == SAVED and k.expected is not None]
        for i, answer in pool.call(self.corrections, given).items() if given else ():
            file, name = Path(known[i].origin).with_suffix(".out"), self.reference.name
            # One in the corpus was put there to be trusted. One that merely lies beside `--case`
            # may well be the faulty solver's own output, so the user has to choose.
            if known.is_one_file:
                raise StressError(
                    f"{file} and the reference {name} disagree",
                    "If the reference is right, delete the file. If not, mend the reference.",
                    detail=excerpt(
                        input=known[i].case.text, file=known[i].expected, reference=answer
                    ),
                )
            tell(OutputContradicted(str(file), name))

    def corrections(self, runners: Runners, indices: Sequence[int]) -> dict[int, bytes]:
        def differing(runners: Runners, indices: Sequence[int]) -> dict[int, bytes]:
            known, found = [self.inputs.known[i] for i in indices], {}
            answers = self._ask(runners, [each.case for each in known], Asking())
            for i, each, answer in zip(indices, known, answers, strict=True):
                stored = each.expected or (each.entry.expected if each.entry else None)
                if isinstance(answer, bytes) and (
                    stored is None or not self.marker.accepts(runners, each.case, stored, answer)
                ):
                    found[i] = answer
            return found

        return differing(runners.fresh, list(differing(runners, indices)))

    def upholds(
        self, pool: WorkerPool, calibrator: Calibrator, tell: Listener, run: FailedRun
    ) -> bool:
        """Not if the case is past the reference's size limits, or shows undefined behaviour in it.

        After the latter its sanitized build answers, and says nothing where it misbehaves.
        """
        if not self._rests_on_reference(run):
            if run.expected is None and pool.call(self._objection_to, run):
                # It may be only the size that makes a brute force crash.
                self._probe.keeps_up_to(pool, calibrator, run.case)
            return True
        if not self._probe.keeps_up_to(pool, calibrator, run.case):
            return False
        if calibrator.current.sanitized or not (crash := pool.call(self._objection, run.case)):
            return True
        calibrator.sanitize_reference()
        shown = one_line_excerpt(run.case.text)
        tell(ReferenceUnsound(self.reference.name, crash.kind, crash.line, shown))
        return False

    def _objection_to(self, runners: Runners, run: FailedRun) -> Question | None:
        is_draft = self.inputs.voucher(run.case) is Voucher.DRAFT
        if run.expected is not None:
            outputs = (known.expected for known in self.inputs.known.of(SAMPLE))
            is_mute = is_draft and not run.expected.strip() and all(map(_says_something, outputs))
            return INVALID if is_mute else None
        if is_draft:
            return None if self._copes_with(runners, run.case) else INVALID
        crash = self._crash_on(runners, run.case)
        return Question(Cause.REFERENCE_CRASHES, crash) if crash else None

    def _copes_with(self, runners: Runners, case: Case) -> bool:
        """Not if it crashes or hangs. On a long input a brute force is slow without hanging."""
        limits, needs_answer = runners.calibration.reference, self.inputs.needs_answer(case)
        if limits.refusal(case):
            return not needs_answer
        outcome = runners.run_once(self.reference.program, case, limits.brief_wait(0))
        may_be_slow = outcome.exceeded and case.tokens > _SHORT and not needs_answer
        return bool(outcome.is_answer or may_be_slow)

    def _crash_on(self, runners: Runners, case: Case) -> str | None:
        """Its kind and place, if the reference may be asked about this case and soon crashes."""
        program, limits = self.reference.program, runners.calibration.reference
        if limits.refusal(case):
            return None
        outcome = runners.run_once(program, case, limits.brief_wait(0))
        if outcome.exceeded or not outcome.exit:
            return None
        crash = describe_crash(program, outcome)
        return f"{crash.kind} at {program.name}:{crash.line}" if crash.line else crash.kind

    def _rests_on_reference(self, run: FailedRun) -> bool:
        answered = run.expected is not None and self.inputs.known.given(run.case) is None
        return answered and run.failure.verdict is Verdict.WA

    def _objection(self, runners: Runners, case: Case) -> Crash | None:
        """That of the sanitizers."""
        if (program := runners.sanitized(self.reference.program)) is None:
            return None
        wait = runners.calibration.reference.wait(case.tokens, _SANITIZED_PATIENCE)
        outcome = runners.fresh.run_once(program, case, wait)
        return describe_crash(program, outcome) if outcome.exit and not outcome.exceeded else None

    def check_steady(self, pool: WorkerPool, run: FailedRun) -> None:
        if self._rests_on_reference(run):
            list(pool.map(self._check_again, [(run.case, run.expected)] * 2))

    def _check_again(self, runners: Runners, case: Case, expected: bytes) -> None:
        wait = runners.calibration.reference.wait(case.tokens, 2)
        outcome, failed = self.marker.run_fresh(
            runners, self.reference.program, case, expected, wait
        )
        if failed and outcome.exceeded is None and not self.marker.excuse(outcome.stdout, expected):
            raise StressError(
                f"the reference {self.reference.name} gives different answers to one input",
                "Make it deterministic. If both answers are right, add --checker FILE.",
                detail=excerpt(input=case.text, once=expected, then=outcome.stdout),
            )

    def misleading(self, runners: Runners, case: Case, answer: Expected) -> Program | None:
        program, warm = self.reference.program, output_of(answer)
        has_run = answer is Uncompared.CRASHES or warm is not None
        if not (has_run and runners.is_warm(program)) or self.inputs.known.given(case) is not None:
            return None
        fresh = output_of(self._ask(runners.fresh, [case], Asking())[0])
        if fresh is None or fresh == warm:
            return None
        agree = warm is not None and self.marker.accepts(runners.fresh, case, warm, fresh)
        return None if agree else program

    def annotate(
        self, pool: WorkerPool, solver: BuiltSolver, finding: Counterexample, run: FailedRun
    ) -> Counterexample:
        """Say so if others give the answer that it is blamed for, or its package accepts it."""
        known = self.inputs.known.find(run.case)
        is_sample = known is not None and known.source == SAMPLE
        if finding.verdict is not Verdict.WA or run.leak or solver.expect or is_sample:
            return finding
        if run.expected is None or self._is_reference(solver):
            return finding
        doubt = f"so the reference {self.reference.name} may be the wrong one"
        others = [
            other
            for other in self.solvers
            if other.program.digest != solver.program.digest
            and not other.expect
            and other.admits(run.case)
        ]
        agree = pool.map(self._errs_alike, [(other.program, run) for other in others])
        if allies := [other.name for other in compress(others, list(agree))]:
            note = f"{listed([solver.name, *allies])} agree here, {doubt}"
        elif solver.solver.path.resolve() in self.accepted:
            note = f"the package lists both as accepted, {doubt}"
        else:
            return finding
        return replace(finding, notes=(*finding.notes, note))

    def _errs_alike(self, runners: Runners, program: Program, run: FailedRun) -> bool:
        wait = runners.calibration.reference.wait(run.case.tokens)
        outcome, failed = self.marker.run_fresh(runners, program, run.case, run.expected, wait)
        is_wrong = failed is not None and failed.failure.verdict is Verdict.WA
        return is_wrong and self.marker.tokens.matches(outcome.stdout, run.outcome.stdout)

    def gaps(self, tally: CaseTally, clean: Sequence[BuiltSolver], searched: bool) -> Iterator[str]:
        yield from super().gaps(tally, clean, searched)
        for solver in clean if searched else ():
            is_listed = self.accepted and self._is_reference(solver)
            is_listed = is_listed or solver.solver is self.reference.solver
            if not is_listed and are_copies(solver, self.reference):
                yield (
                    f"the reference {self.reference.name} is the same program as {solver.name}, so "
                    "no wrong answer can show: give --ref one that was written apart from it"
                )

    def distrust(
        self, runners: Runners, tally: CaseTally, solver: BuiltSolver, searched: bool
    ) -> list[str]:
        """A brute force may well crash beyond some size. Below it, a crash leaves a hole."""
        warnings, case = super().distrust(runners, tally, solver, searched), tally.reference_crash
        if case is None or not tally.largest_compared.covers(Size.of([case])):
            return warnings
        if crash := self._crash_on(runners.fresh, case):
            warnings.append(
                f"the reference {self.reference.name} crashes on some inputs, which were skipped. "
                f"The smallest is {one_line_excerpt(case.text)} ({crash}): mend the reference, or "
                "rule that input out if it is invalid"
            )
        return warnings

    def _too_few_compared(
        self, tally: CaseTally, ran: int, compared: int, searched: bool
    ) -> Iterator[str]:
        if compared < (FEW_CASES if searched else 1):
            why = _WHY_UNCOMPARED[tally.uncompared.most_common(1)[0][0]]
            share = f"only {compared:,} of {ran:,} answers were" if compared else "no answer was"
            yield f"{share} compared, as the reference {self.reference.name} {why}"


def _expected(outcome: Outcome) -> Expected:
    if outcome.exceeded is not None:
        return Uncompared.SLOW
    return Uncompared.CRASHES if outcome.exit else outcome.stdout


def _says_something(output: bytes | None) -> bool:
    return output is None or bool(output.strip())
