"""Checking the reference before anything is compared with it, and learning its size limits."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stress.campaign.budget.clock import Countdown
from stress.campaign.calibration import Calibrator, Point, ReferenceLimits, is_at_least, point_of
from stress.campaign.faults import crashed, excerpt
from stress.campaign.inputs.base import Inputs
from stress.campaign.inputs.known import SAMPLE, SAVED, KnownCase
from stress.campaign.judges.growth import Grower
from stress.campaign.judges.marker import Marker
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.errors import StressError
from stress.generate import largest
from stress.inputs import Case
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import Outcome

_SMALL_CASES, _SMALL_SECONDS = 40, 0.1  # that the reference is tried on; for those past the first
_FEW_CRASHES = 4  # which say nothing yet against a reference
_TIMED = 10  # answers, which are enough to time its start by
_SLOW_RUN = 0.5  # CPU seconds, after which there is no second run to time its start by
_PATIENCE = 5  # times the usual wait, where a run may carry a long precomputation


@dataclass(frozen=True)
class Probe:
    inputs: Inputs
    marker: Marker
    reference: BuiltSolver
    solvers: Sequence[BuiltSolver]
    is_accepted: bool  # by a package, so it gets its whole time limit, and has no size limit

    def check(self, pool: WorkerPool, calibrator: Calibrator, whole: bool) -> None:
        """Raises if the reference is broken.

        Its size limits are learnt too, but unless `whole` only as far as the saved cases go.
        """
        own, samples = self.reference.limits, self.inputs.known.of(SAMPLE)
        limits = ReferenceLimits(self.reference.only, memory_mb=2 * own.memory_mb)
        if self.is_accepted:
            limits = replace(limits, patience=max(limits.patience, own.seconds))
        calibrator.limit_reference(limits)
        startup, silent, crash = pool.call(self._run_smallest)
        calibrator.limit_reference(replace(limits, startup=startup))
        up_to = None if whole or silent else _around(self.inputs.known.of(SAVED))
        if crash and not samples:
            raise crash
        has_printed = self._learn_limits(pool, calibrator, up_to)
        try:
            self._check_samples(pool, samples)
        except StressError:  # it may be past a size limit there
            self._learn_limits(pool, calibrator, _around(samples))
            self._check_samples(pool, samples)
        if silent and not samples and not has_printed:
            raise StressError(
                f"the reference {self.reference.name} printed nothing, on every case that it "
                "was given",
                "It must read the input on stdin and print the answer on stdout.",
            )

    def keeps_up_to(self, pool: WorkerPool, calibrator: Calibrator, case: Case) -> bool:
        """Whether the reference may be believed on a case that it has answered.

        Agreement needs no such care. But a quick answer is suspect if smaller cases take far
        longer. A slow one is not, so the time that it took sets how long those are waited for.
        """
        limits, point = calibrator.current.reference, point_of(case)
        if case.format is None or self.inputs.free_format is None or self.is_accepted:
            return True
        if not limits.starts_slowly and not (limits.probed and is_at_least(limits.probed, point)):
            wait = limits.wait(case.tokens, _PATIENCE)
            cpu = pool.call(Runners.run_once, self.reference.program, case, wait).cpu
            calibrator.limit_reference(
                replace(limits, patience=max(limits.patience, _PATIENCE * cpu))
            )
        self._learn_limits(pool, calibrator, point)
        return calibrator.current.reference.refusal(case) is None

    def _learn_limits(self, pool: WorkerPool, calibrator: Calibrator, up_to: Point | None) -> bool:
        """Grow each coordinate as far as this. Returns whether the reference printed anything."""
        limits, fmt = calibrator.current.reference, self.inputs.free_format
        if fmt is None or up_to == () or self.is_accepted:
            return self.is_accepted
        lengths, magnitude = largest(fmt)
        full = (*lengths, math.prod(lengths) if len(lengths) > 1 else 0, magnitude)
        wanted, done = up_to or full, limits.probed or (0,) * len(full)
        calls = [
            (axis, done[axis] + 1, top)
            for axis, top in enumerate(map(min, full, wanted))
            if top > done[axis] and not any(size.point[axis] for size in limits.sizes)
        ]
        may_be_invalid = self.inputs.rules.is_doubtful and not self.inputs.validators
        grower = Grower(
            fmt, self.inputs.validators, self.reference.program, self.solvers, may_be_invalid
        )
        grown = list(pool.map(grower.grow, calls))
        sizes = (*limits.sizes, *(each.limit for each in grown if each.limit))
        probed = tuple(map(max, done, wanted))
        calibrator.limit_reference(replace(limits, sizes=sizes, probed=probed))
        return any(each.has_printed for each in grown)

    def _run_smallest(self, runners: Runners) -> tuple[float, bool, StressError | None]:
        """Returns the reference's start-up cost, whether it has printed nothing, and its crash if
        it fails most cases. One crash proves little: accepted solutions crash on odd inputs."""
        program, limits = self.reference.program, runners.calibration.reference
        cases = self.inputs.smallest(runners, _SMALL_CASES, lambda case: not limits.refusal(case))
        finished: list[Outcome] = []
        failures: list[tuple[Case, Outcome]] = []
        time = None
        for case in dict.fromkeys(cases):
            wait = limits.wait(case.tokens, 1 if time else _PATIENCE)
            outcome = runners.run_once(program, case, wait)
            if outcome.exit and not (outcome.exceeded or failures):
                outcome = runners.fresh.run_once(program, case, wait)
            if outcome.is_answer:
                finished.append(outcome)
                limits = replace(limits, startup=outcome.cpu)
                self.marker.check_expected(runners, case, outcome.stdout)
            else:
                failures.append((case, outcome))
            # The first run may have paid for imports, so the time counts from its end.
            time = time or Countdown(_SMALL_SECONDS)
            if finished and (time.is_over or finished[0].cpu > _SLOW_RUN or len(finished) > _TIMED):
                break
            if time.elapsed > _SLOW_RUN and (outcome.exceeded or len(failures) > _FEW_CRASHES):
                break
        may_be_invalid = self.inputs.rules.is_doubtful and self.inputs.known.of(SAMPLE)
        if failures and failures[0][1].exceeded and not (finished or may_be_invalid):
            raise self._broken(*failures[0])
        crashes = [(case, outcome) for case, outcome in failures if not outcome.exceeded]
        is_broken = len(crashes) > (max(_FEW_CRASHES, 2 * len(finished)) if finished else 0)
        crash = self._with_doubts(self._broken(*crashes[0])) if is_broken else None
        startup = statistics.median_low([outcome.cpu for outcome in finished] or [0])
        return startup, bool(cases) and not any(run.stdout.strip() for run in finished), crash

    def _check_samples(self, pool: WorkerPool, samples: Sequence[KnownCase]) -> None:
        shares = [(samples[i :: pool.size],) for i in range(min(pool.size, len(samples)))]
        list(pool.map(self._check_some, shares))

    def _check_some(self, runners: Runners, samples: Sequence[KnownCase]) -> None:
        """The reference must pass each sample that it is trusted on and quick enough for."""
        program, limits = self.reference.program, runners.calibration.reference
        for sample in (known for known in samples if not limits.refusal(known.case)):
            case, expected, wait = sample.case, sample.expected, limits.wait(sample.case.tokens)
            if (failed := self.marker.run(runners, program, [case], [expected], wait)[1]) is None:
                continue
            if failed.outcome.exceeded:
                return  # the rest are larger
            outcome, failed = self.marker.run_fresh(runners, program, case, expected, wait)
            if failed and failed.failure.verdict is not Verdict.WA:
                raise self._broken(case, failed.outcome)
            if failed and not self.marker.excuse(outcome.stdout, expected or b""):
                raise StressError(
                    f"the reference {program.name} fails this sample",
                    "Mend the reference or the sample, or check that both are this problem's. If "
                    "more than one answer is right, add --checker FILE or --float-tol X.",
                    sample.origin,
                    excerpt(input=case.text, expected=expected, got=outcome.stdout),
                )

    def _with_doubts(self, error: StressError) -> StressError:
        """A brute force often crashes on an input that breaks a promise of the statement."""
        doubts = [f"unread    {sentence}" for sentence in self.inputs.rules.unread]
        doubts += [f"guess     {guess}" for guess in self.inputs.rules.guesses]
        if not doubts:
            return error
        remedy = (
            "If this input is valid, mend the reference. If not, rule it out with --where RULE or "
            "--validator FILE, or correct the format and give it with --input."
        )
        return StressError(error.cause, remedy, error.place, "\n".join([error.detail, *doubts]))

    def _broken(self, case: Case, outcome: Outcome) -> StressError:
        program = self.reference.program
        if outcome.exceeded is None:
            remedy = "Mend the reference. If this input is not valid, mend the format instead."
            return crashed("reference", program, case, outcome, remedy)
        return StressError(
            f"the reference {program.name} answers nothing: it exceeds its "
            f"{outcome.exceeded.value} limit even on the smallest cases",
            "Mend it, or let the format allow smaller cases.",
            detail=excerpt(input=case.text),
        )


def _around(known: Sequence[KnownCase]) -> Point:
    points = (point_of(each.case) for each in known if each.case.format)
    return tuple(map(max, zip(*points, strict=True)))
