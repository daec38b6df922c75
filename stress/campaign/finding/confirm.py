"""A host only raises suspicion. A fresh process, run as a judge would run it, decides."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from stress.campaign.listener import Listener
from stress.campaign.reference.answers import consult
from stress.campaign.reference.independence import judge_solver_fresh
from stress.campaign.reference.probe import keeps_up_to
from stress.campaign.search.observation import Suspect
from stress.campaign.workers.context import WorkerContext
from stress.campaign.workers.faults import excerpt
from stress.campaign.workers.judging import FailedRun, judge_fresh
from stress.campaign.workers.pool import WorkerPool
from stress.errors import StressError
from stress.inputs import Case
from stress.judge import Verdict
from stress.programs import BuiltSolver
from stress.run import Crash, Limits, Program, describe_crash
from stress.text import one_line_excerpt

_RUNS, _SECONDS = 10, 0.1  # to see whether a failure is steady; at least _LEAST_RUNS
_LEAST_RUNS = 3
_FLAKY_RUNS, _FLAKY_SECONDS = 30, 1.5  # to see a failure again that did not come at once
_SANITIZED_PATIENCE = 5  # times the wait for the plain reference


@dataclass(frozen=True)
class Confirmed:
    """A failure in a fresh process, and how often it came."""

    run: FailedRun
    failed_runs: int = 1
    total_runs: int = 1
    proven_smallest: bool = False
    original: Case | None = None  # a generator's case, if nothing vouches for what it was shrunk to

    @property
    def verdict(self) -> Verdict:
        return self.run.failure.verdict


def confirm(
    pool: WorkerPool, listener: Listener, suspect: Suspect, limits: Limits
) -> Confirmed | None:
    """Run a case fresh, with a fresh reference, checker and validator. None if it then passes."""
    solver, run, verdict = suspect.solver, suspect.run, suspect.run.failure.verdict
    listener.working(f"confirming a failure of {solver.name}")
    valid, expected = pool.call(consult if verdict is Verdict.WA else _consult_briefly, run.case)
    if not valid:
        return None
    # It runs alone, so that nothing else slows it.
    _, failed = pool.call(judge_solver_fresh, solver, run.case, expected, limits)
    confirmed = Confirmed(failed) if failed else None
    if failed is None and run.outcome.exceeded is None and run.leak is None:
        # A failure that was already seen in a fresh process counts, however seldom it comes back.
        stands_alone = verdict is Verdict.RE or (run.outcome.dialogue and run.expected is None)
        seen = int(suspect.fresh and bool(stands_alone or run.expected == expected))
        so_far = Confirmed(run._replace(expected=expected), seen, seen + 1)
        confirmed = _repeat(pool, solver.program, limits, so_far, _FLAKY_RUNS, _FLAKY_SECONDS)
    return confirmed if confirmed and _answer_is_sound(pool, listener, confirmed) else None


def rerun_saved(
    pool: WorkerPool, listener: Listener, solver: BuiltSolver, case: Case, runs: int
) -> Confirmed | None:
    """Run a saved case fresh up to `runs` times, until it fails."""
    valid, expected = pool.call(consult, case)
    for number in range(1, runs + 1 if valid else 0):
        if failed := pool.call(judge_solver_fresh, solver, case, expected, solver.limits)[1]:
            confirmed = Confirmed(failed, 1, number)
            return confirmed if _answer_is_sound(pool, listener, confirmed) else None
    return None


def count_failures(pool: WorkerPool, solver: BuiltSolver, confirmed: Confirmed) -> Confirmed:
    """See how often a confirmed failure comes.

    Runs that exceed a limit are too dear to repeat, and a leak has been seen to be steady.
    """
    if confirmed.run.outcome.exceeded is not None or confirmed.run.leak:
        return confirmed
    return _repeat(pool, solver.program, solver.limits, confirmed, _RUNS, _SECONDS) or confirmed


def check_reference_steady(pool: WorkerPool, confirmed: Confirmed) -> None:
    """Before a wrong answer is reported: a reference that changes its mind accuses nobody."""
    if (reference := _accuser(pool, confirmed)) is None:
        return
    case, expected = confirmed.run.case, confirmed.run.expected
    rerun = reference, case, expected, pool.calibration.reference.wait(case.tokens, 2)
    with closing(pool.map(judge_fresh, [rerun, rerun])) as results:
        for outcome, failed in results:
            if failed is not None and outcome.exceeded is None:
                raise StressError(
                    f"the reference {reference.name} gives different answers to one input",
                    "Make it deterministic. If both answers are right, add --checker FILE.",
                    detail=excerpt(input=case.text, once=expected, then=outcome.stdout),
                )


def _consult_briefly(context: WorkerContext, case: Case) -> tuple[bool, bytes | None]:
    """Beside a crash or a limit the expected output is only for show, and not worth a wait."""
    limits = replace(context.calibration.reference, per_token=0)
    return consult(context.calibrated(reference=limits), case, brief=True)


def _repeat(
    pool: WorkerPool, program: Program, limits: Limits, so_far: Confirmed, runs: int, seconds: float
) -> Confirmed | None:
    deadline = time.monotonic() + seconds

    def reruns() -> Iterator[tuple[object, ...]]:
        for number in range(so_far.total_runs, runs):
            if number < _LEAST_RUNS or time.monotonic() < deadline:
                yield program, so_far.run.case, so_far.run.expected, limits

    # These run side by side, so a limit that is exceeded among them proves nothing.
    counted = [run for outcome, run in pool.map(judge_fresh, reruns()) if not outcome.exceeded]
    failed = list(filter(None, counted))
    if not failed and not so_far.failed_runs:
        return None
    return replace(
        so_far,
        run=so_far.run if so_far.failed_runs else failed[0],
        failed_runs=so_far.failed_runs + len(failed),
        total_runs=so_far.total_runs + len(counted),
    )


def _accuser(pool: WorkerPool, confirmed: Confirmed) -> Program | None:
    """The reference, if the failure rests on its answer alone."""
    reference, run = pool.job.programs.reference, confirmed.run
    answered = run.expected is not None and pool.job.given(run.case) is None
    return reference.program if reference and answered and confirmed.verdict is Verdict.WA else None


def _answer_is_sound(pool: WorkerPool, listener: Listener, confirmed: Confirmed) -> bool:
    """False if the case is past the reference's size limits, or shows undefined behaviour in it.

    After the latter its sanitized build answers, and says nothing where it misbehaves.
    """
    reference, case = _accuser(pool, confirmed), confirmed.run.case
    if reference is None:
        return True
    if not keeps_up_to(pool, reference, case):
        return False
    if pool.calibration.sanitized:
        return True
    if (crash := pool.call(_crash_when_sanitized, reference, case)) is None:
        return True
    pool.calibration.sanitized = True
    place = f" at line {crash.line}" if crash.line else ""
    listener.note(
        f"the reference {reference.name} has undefined behaviour ({crash.kind}{place}) on the "
        f"input {one_line_excerpt(case.text)}, so it is not believed on such inputs"
    )
    return False


def _crash_when_sanitized(context: WorkerContext, reference: Program, case: Case) -> Crash | None:
    if (program := context.sanitized(reference)) is None:
        return None
    wait = context.calibration.reference.wait(case.tokens, _SANITIZED_PATIENCE)
    outcome = context.fresh.run_once(program, case, wait)
    return describe_crash(program, outcome) if outcome.exit and not outcome.exceeded else None
