"""Checking the reference before anything is compared with it, and learning its reach."""

import statistics
import time
from dataclasses import dataclass, replace
from itertools import islice

from stress.campaign.job import SAMPLE, Known
from stress.campaign.lab import Lab
from stress.campaign.reference.ladder import Ladder
from stress.campaign.reference.reach import Reach
from stress.campaign.reference.recheck import check_given_outputs
from stress.campaign.reference.trust import broken_reference, check_accepted, excerpt
from stress.campaign.screen.bench import FRESH, Bench, RunModes, Trial
from stress.campaign.screen.supply import supply
from stress.campaign.screen.validation import validate
from stress.errors import StressError
from stress.generate import small_cases
from stress.inputs import Case
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import Outcome

_FIRST = 20  # small cases that the reference must survive
_SIFTED = 2000  # small cases among which those are sought
_SECONDS = 1.0  # for them, past the first
_FIRST_PATIENCE = 5  # the first may carry a long precomputation


def probe(lab: Lab) -> None:
    """Set the lab's reach. Raises StressError if the reference or the validator is broken."""
    job, reference = lab.job, lab.job.lineup.reference
    samples = [known for known in job.known if known.source == SAMPLE]
    if job.lineup.validator and samples:
        lab.pool.call(_ValidSamples(tuple(samples)))
    if reference is None:
        return
    lab.listener.working(f"probing {reference.name}")
    lab.reach = Reach(reference.solver.only, memory_mb=2 * reference.limits.memory_mb)
    base, answered = lab.pool.call(_Opening(reference, lab.modes, lab.reach))
    lab.reach = replace(lab.reach, base=base)
    fmt = job.problem.inputs
    # A generator's user has told us that the format alone does not make valid cases.
    if fmt is not None and job.lineup.generator is None:
        count = len(fmt.dimensions)
        axes = [axis for axis in range(count + 2) if axis != count or count > 1]
        climbs = list(lab.pool.map([Ladder(axis, lab.modes, lab.reach) for axis in axes]))
        lab.reach = replace(lab.reach, walls=tuple(c.wall for c in climbs if c.wall))
        if per_token := max(climb.per_token for climb in climbs):
            lab.reach = replace(lab.reach, per_token=per_token)
        answered |= any(climb.answered for climb in climbs)
    samples = [known for known in samples if not lab.reach.refusal(known.case)]
    shares = [tuple(samples[i :: lab.pool.size]) for i in range(min(lab.pool.size, len(samples)))]
    list(lab.pool.map([_Samples(reference, lab.modes, lab.reach, share) for share in shares]))
    if not answered and not samples:
        cause = f"the reference {reference.name} printed nothing, on every case that it was given"
        raise StressError(cause, "It must read the input on stdin and print the answer on stdout.")
    check_given_outputs(lab)


@dataclass(frozen=True)
class _Opening:
    """The first small cases. Returns the reference's start-up cost, and whether it printed."""

    reference: BuiltSolver
    modes: RunModes
    reach: Reach

    def run(self, bench: Bench) -> tuple[float, bool]:
        cases = self._cases(bench)
        program, generated = self.reference.program, bench.job.lineup.generator is not None
        finished: list[Outcome] = []
        failure = None
        reach, deadline = self.reach, float("inf")
        for case in cases:
            limits = reach.limits(case.tokens, 1 if failure or finished else _FIRST_PATIENCE)
            outcome = bench.run_helper_once(program, self.modes, case, limits)
            if outcome.exceeded is None and outcome.exit != 0:
                outcome = bench.run_helper_once(program, FRESH, case, limits)
            if outcome.exceeded is None and outcome.exit == 0:
                finished.append(outcome)
                reach = replace(reach, base=outcome.cpu)
                check_accepted(bench, self.modes, case, outcome.stdout)
            elif outcome.exceeded is None and not generated:  # a generator's cases may be large
                raise broken_reference(self.reference, case, outcome)
            else:
                failure = failure or broken_reference(self.reference, case, outcome)
            deadline = min(deadline, time.monotonic() + _SECONDS)
            if time.monotonic() > deadline:
                break
        if failure and not finished:
            raise failure
        base = statistics.median_low([outcome.cpu for outcome in finished] or [0])
        return base, not cases or any(outcome.stdout.strip() for outcome in finished)

    def _cases(self, bench: Bench) -> list[Case]:
        job = bench.job
        if job.lineup.generator is not None:
            first = len(job.known)
            drawn = supply(bench, self.modes, first, first + _FIRST, _SECONDS).cases
            cases = sorted(drawn, key=lambda case: case.tokens)
            return [case for case in cases if not self.reach.refusal(case)]
        assert job.problem.inputs is not None
        small = islice(small_cases(job.problem.inputs), _SIFTED)
        trusted = (case for case in small if not self.reach.refusal(case))
        return list(islice((c for c in trusted if validate(bench, self.modes, [c])[0]), _FIRST))


@dataclass(frozen=True)
class _Samples:
    """The reference must pass each sample that it is quick enough for."""

    reference: BuiltSolver
    modes: RunModes
    reach: Reach
    samples: tuple[Known, ...]

    def run(self, bench: Bench) -> None:
        for sample in self.samples:
            trial = self._failure(bench, self.modes, sample)
            if trial and trial.outcome.exceeded:
                return  # the rest are larger
            if trial and (trial := self._failure(bench, FRESH, sample)):
                self._refuse(sample, trial)

    def _failure(self, bench: Bench, modes: RunModes, sample: Known) -> Trial | None:
        limits = self.reach.limits(sample.case.tokens)
        program = self.reference.program
        return bench.judge(program, modes, [sample.case], [sample.expected], limits)[1]

    def _refuse(self, sample: Known, trial: Trial) -> None:
        if trial.failure.verdict is not Verdict.WA:
            raise broken_reference(self.reference, sample.case, trial.outcome)
        raise StressError(
            f"the reference {self.reference.name} fails this sample",
            "Mend the reference or the sample. If more than one answer is right, add --checker "
            "FILE or --float-tol X.",
            sample.origin,
            excerpt(input=sample.case.text, expected=trial.expected, got=trial.outcome.stdout),
        )


@dataclass(frozen=True)
class _ValidSamples:
    samples: tuple[Known, ...]

    def run(self, bench: Bench) -> None:
        verdicts = validate(bench, FRESH, [sample.case for sample in self.samples])
        for sample, valid in zip(self.samples, verdicts, strict=True):
            if not valid:
                remedy = "A validator reads a case on stdin, and exits with 0 or 42 if it is valid."
                raise StressError("the validator rejects this sample", remedy, sample.origin)
