"""The fast path screens; a fresh process decides."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from stress.campaign.lab import Lab
from stress.campaign.reference.answers import ask_reference
from stress.campaign.reference.reach import Reach
from stress.campaign.reference.trust import check_accepted, excerpt
from stress.campaign.screen.bench import FRESH, Bench, Trial
from stress.campaign.screen.validation import validate
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import Crash, Limits, Outcome, Program, describe_crash
from stress.text import one_line_excerpt

_RUNS, _SECONDS = 10, 0.25  # to see whether a failure is steady; at least _LEAST_RUNS
_LEAST_RUNS = 3
_SANITIZED_PATIENCE = 5  # times the wait for the plain reference
_FLAKY_RUNS, _FLAKY_SECONDS = 30, 1.5  # to see a failure again that did not come at once


@dataclass(frozen=True)
class Confirmed:
    """A failure in a fresh process, and how often it came."""

    trial: Trial
    failed_runs: int = 1
    total_runs: int = 1


@dataclass(frozen=True)
class Rerun:
    program: Program
    case: Case
    expected: bytes | None
    limits: Limits

    def run(self, bench: Bench) -> tuple[Outcome, Trial | None]:
        (outcome,), trial = bench.judge(
            self.program, FRESH, [self.case], [self.expected], self.limits
        )
        return outcome, trial


def confirm(
    lab: Lab,
    entrant: BuiltSolver,
    trial: Trial,
    limits: Limits | None = None,
    seen_fresh: bool = False,
) -> Confirmed | None:
    """Run a case fresh, everything about it included. None if the solver then passes."""
    case = trial.case
    valid, expected = consult(lab, case, brief=trial.failure.verdict is not Verdict.WA)
    if not valid:
        return None
    rerun = Rerun(entrant.program, case, expected, limits or entrant.limits)
    _, failed = lab.pool.call(rerun)  # alone, so that nothing else slows it
    if failed is not None:
        return _vouched_for(lab, Confirmed(failed))
    if trial.outcome.exceeded is not None:
        return None
    # A failure that was already seen in a fresh process counts, however seldom it comes back.
    seen = int(seen_fresh and (trial.failure.verdict is Verdict.RE or trial.expected == expected))
    flaky = _repeat(lab, rerun, Confirmed(trial, seen, seen + 1), _FLAKY_RUNS, _FLAKY_SECONDS)
    return flaky and _vouched_for(lab, flaky)


def recall(lab: Lab, entrant: BuiltSolver, case: Case, runs: int) -> Confirmed | None:
    """Run a saved case fresh up to `runs` times, until it fails."""
    valid, expected = consult(lab, case)
    for run in range(1, runs + 1 if valid else 0):
        _, failed = lab.pool.call(Rerun(entrant.program, case, expected, entrant.limits))
        if failed is not None:
            return _vouched_for(lab, Confirmed(failed, 1, run))
    return None


def steadiness(lab: Lab, entrant: BuiltSolver, confirmed: Confirmed) -> Confirmed:
    """Count how often a confirmed failure comes. Runs that pass a limit are too dear to repeat."""
    trial = confirmed.trial
    if trial.outcome.exceeded is not None or confirmed.total_runs >= _RUNS:
        return confirmed
    rerun = Rerun(entrant.program, trial.case, trial.expected, entrant.limits)
    return _repeat(lab, rerun, confirmed, _RUNS, _SECONDS) or confirmed


def _repeat(
    lab: Lab, rerun: Rerun, so_far: Confirmed, runs: int, seconds: float
) -> Confirmed | None:
    deadline = time.monotonic() + seconds

    def reruns() -> Iterator[Rerun]:
        for run in range(so_far.total_runs, runs):
            if run < _LEAST_RUNS or time.monotonic() < deadline:
                yield replace(rerun)

    trials = [trial for _, trial in lab.pool.map(reruns())]
    # These ran side by side, so a time limit among them proves nothing.
    counted = [trial for trial in trials if trial is None or trial.outcome.exceeded is None]
    failed = [trial for trial in counted if trial]
    if not failed and not so_far.failed_runs:
        return None
    return Confirmed(
        so_far.trial if so_far.failed_runs else failed[0],
        so_far.failed_runs + len(failed),
        so_far.total_runs + len(counted),
    )


def _vouched_for(lab: Lab, confirmed: Confirmed) -> Confirmed | None:
    """None if the expected answer comes from undefined behaviour in the reference.

    From then on the reference's sanitized build answers, and says nothing where it misbehaves.
    """
    trial, reference = confirmed.trial, lab.job.lineup.reference
    if reference is None or trial.failure.verdict is not Verdict.WA or lab.reach.sanitized:
        return confirmed
    if trial.expected is None or lab.job.given(trial.case) is not None:
        return confirmed
    lab.listener.working(f"checking the answer of {reference.name}")
    limits = lab.reach.limits(trial.case.tokens, _SANITIZED_PATIENCE)
    crash = lab.pool.call(_RunSanitized(trial.case, limits))
    if crash is None:
        return confirmed
    lab.reach = replace(lab.reach, sanitized=True)
    place = f" at line {crash.line}" if crash.line else ""
    lab.listener.note(
        f"the reference {reference.name} has undefined behaviour ({crash.kind}{place}) on the "
        f"input {one_line_excerpt(trial.case.text)}, so it is not believed on such inputs"
    )
    return None


@dataclass(frozen=True)
class _RunSanitized:
    case: Case
    limits: Limits

    def run(self, bench: Bench) -> Crash | None:
        program = bench.sanitized_reference
        if program is None:
            return None
        outcome = bench.run_helper_once(program, FRESH, self.case, self.limits)
        crashed = outcome.exit != 0 and outcome.exceeded is None
        return describe_crash(program, outcome) if crashed else None


def check_reference_steady(lab: Lab, trial: Trial) -> None:
    """Before a wrong answer is reported: a reference that changes its mind accuses nobody."""
    reference = lab.job.lineup.reference
    if reference is None or trial.expected is None or lab.job.given(trial.case) is not None:
        return
    limits = lab.reach.limits(trial.case.tokens, 2)
    reruns = [Rerun(reference.program, trial.case, trial.expected, limits) for _ in range(2)]
    with closing(lab.pool.map(reruns)) as results:
        for outcome, failed in results:
            if failed is not None and outcome.exceeded is None:
                raise StressError(
                    f"the reference {reference.name} gives different answers to one input",
                    "Make it deterministic. If both answers are right, add --checker FILE.",
                    detail=excerpt(input=trial.case.text, once=trial.expected, then=outcome.stdout),
                )


def consult(lab: Lab, case: Case, brief: bool = False) -> tuple[bool, bytes | None]:
    """Whether the case is valid, and its expected output, from fresh processes.

    With `brief`, the output is only for show, and is not waited for.
    """
    reach = replace(lab.reach, per_token=0) if brief else lab.reach
    return lab.pool.call(_Consult(case, lab.job.given(case), reach, brief))


@dataclass(frozen=True)
class _Consult:
    case: Case
    given: bytes | None
    reach: Reach
    brief: bool

    def run(self, bench: Bench) -> tuple[bool, bytes | None]:
        if not validate(bench, FRESH, [self.case])[0]:
            return False, None
        answers = ask_reference(
            bench, FRESH, self.reach, [self.case], [self.given], brief=self.brief
        )
        (expected,) = answers.outputs
        if expected is not None:
            check_accepted(bench, FRESH, self.case, expected)
        return True, expected
