"""A host only raises suspicion. A fresh process, run as a judge would run it, decides."""

from dataclasses import dataclass, replace

from stress.campaign.bench import Bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.budget.shares import Patience
from stress.campaign.events import Working
from stress.campaign.judges.base import Asking, Judge
from stress.campaign.judges.marker import FailedRun, Marker
from stress.campaign.questions import Question, weight_of
from stress.campaign.search.suspects import Suspect
from stress.campaign.workers.pool import WorkerPool
from stress.campaign.workers.runners import Runners
from stress.inputs import Case
from stress.judge import TIMEOUT, Verdict
from stress.judge.transcript import is_interactor_random
from stress.programs import BuiltSolver
from stress.run import Limit, Limits, Program

_RUNS, _SECONDS = 10, 0.1  # to see whether a failure is steady; at least _LEAST_RUNS
_LEAST_RUNS = 3
_CLOSE = 1.5  # times the limit, within which a time is called close to it
_FLAKY_RUNS, _FLAKY_SECONDS = 30, 1.5  # to see a failure again that did not come at once


@dataclass(frozen=True)
class Confirmed:
    """A failure in a fresh process, and how often it came."""

    run: FailedRun
    failed_runs: int = 1
    total_runs: int = 1
    proven_smallest: bool = False
    original: "Confirmed | None" = None  # a certain failure, if it was shrunk to a doubtful one
    questions: tuple[Question, ...] = ()
    random_interactor: bool = False
    finished: float | None = None  # the seconds that a TLE took as first found, if it came close

    @property
    def verdict(self) -> Verdict:
        return self.run.failure.verdict

    @property
    def weight(self) -> float:
        return weight_of(self.questions)


def confirm(bench: Bench, suspect: Suspect, limits: Limits) -> Confirmed | None:
    """Run a case fresh, with a fresh reference, checker and validator. None if it then passes."""
    pool, judge = bench.pool, bench.judge
    solver, run, verdict = suspect.solver, suspect.run, suspect.run.failure.verdict
    bench.tell(Working(f"confirming a failure of {solver.name}"))
    asking = Asking()
    if verdict is not Verdict.WA:  # then the expected output is only for show, and not worth a wait
        brief = bench.calibrator.current.reference.brief_wait(0)
        asking = Asking(Patience.USUAL, longest_wait=brief.seconds)
    # If everything ran fresh already, a slow wrong answer need not be waited for again just now.
    is_decided = suspect.fresh and not bench.calibrator.current.modes and _is_slow(run)
    is_decided = is_decided and verdict is Verdict.WA and not judge.marker.helpers
    is_decided = is_decided and not (bench.inputs.validators or run.leak or run.expected is None)
    valid, expected = (
        (True, run.expected) if is_decided else pool.call(judge.consult, run.case, asking)
    )
    if not valid:
        return None
    # It runs alone, so that nothing else slows it.
    if run.failure == TIMEOUT and limits == solver.limits:
        confirmed = pool.call(_timed, judge, solver, run.case, expected)
        return _upheld(bench, solver, confirmed)
    failed = run if is_decided else pool.call(judge.run_fresh, solver, run.case, expected, limits)
    confirmed = Confirmed(failed) if failed else None
    if failed is None and run.outcome.exceeded is None and run.leak is None:
        # A failure that was already seen in a fresh process counts, however seldom it comes back.
        stands_alone = verdict is Verdict.RE or (run.outcome.dialogue and run.expected is None)
        seen = int(suspect.fresh and bool(stands_alone or run.expected == expected))
        so_far = Confirmed(run._replace(expected=expected), seen, seen + 1)
        time = Countdown(_FLAKY_SECONDS)
        confirmed = _repeat(pool, judge.marker, solver.program, limits, so_far, _FLAKY_RUNS, time)
    return _upheld(bench, solver, confirmed)


def _is_slow(run: FailedRun) -> bool:
    return run.outcome.cpu > _SECONDS


def _timed(
    runners: Runners, judge: Judge, solver: BuiltSolver, case: Case, expected: bytes | None
) -> Confirmed | None:
    """It gets longer than its limit, which shows whether it is close to passing."""
    limit, time = solver.limits.seconds, Countdown()
    patient = replace(solver.limits, seconds=limit if solver.expect else _CLOSE * limit)
    outcome, failed = judge.marker.run_fresh(runners, solver.program, case, expected, patient)
    if outcome.exceeded is None and outcome.cpu > limit:
        late = FailedRun(0, case, expected, outcome._replace(exceeded=Limit.TIME), TIMEOUT)
        return Confirmed(late, finished=outcome.cpu)
    if outcome.exceeded is None and time.elapsed > limit:  # it has slept, or has waited for a core
        failed = judge.run_fresh(runners, solver, case, expected, solver.limits)
    return Confirmed(failed) if failed else None


def rerun_saved(bench: Bench, solver: BuiltSolver, case: Case, runs: int) -> Confirmed | None:
    """Run a saved case fresh up to `runs` times, until it fails."""
    pool, judge = bench.pool, bench.judge
    valid, expected = pool.call(judge.consult, case)
    for number in range(1, runs + 1) if valid else ():
        if failed := pool.call(judge.run_fresh, solver, case, expected, solver.limits):
            return _upheld(bench, solver, Confirmed(failed, 1, number))
    return None


def count_failures(
    pool: WorkerPool, marker: Marker, solver: BuiltSolver, confirmed: Confirmed
) -> Confirmed:
    """See how often a confirmed failure comes.

    Runs that exceed a limit take too long to repeat, and a leak has been seen to be steady.
    """
    if confirmed.run.outcome.exceeded is not None or confirmed.run.leak:
        return confirmed
    time = Countdown(_SECONDS)
    return _repeat(pool, marker, solver.program, solver.limits, confirmed, _RUNS, time) or confirmed


def _upheld(bench: Bench, solver: BuiltSolver, confirmed: Confirmed | None) -> Confirmed | None:
    pool, judge = bench.pool, bench.judge
    # A package has said that such a solver is wrong, and that the reference is right.
    is_agreed = solver.expect and bench.problem.package
    if confirmed is None or not (
        is_agreed or judge.upholds(pool, bench.calibrator, bench.tell, confirmed.run)
    ):
        return None
    return replace(confirmed, questions=pool.call(judge.questions, solver, confirmed.run))


def _repeat(
    pool: WorkerPool,
    marker: Marker,
    program: Program,
    limits: Limits,
    so_far: Confirmed,
    runs: int,
    time: Countdown,
) -> Confirmed | None:
    call = program, so_far.run.case, so_far.run.expected, limits
    calls = time.limit([call] * (runs - so_far.total_runs), _LEAST_RUNS - so_far.total_runs)
    # These run side by side, so a limit that is exceeded among them proves nothing.
    repeats = [pair for pair in pool.map(marker.run_fresh, calls) if not pair[0].exceeded]
    counted = [run for _, run in repeats]
    dialogues = [so_far.run.outcome.dialogue, *(outcome.dialogue for outcome, _ in repeats)]
    failed = list(filter(None, counted))
    if not failed and not so_far.failed_runs:
        return None
    return replace(
        so_far,
        run=so_far.run if so_far.failed_runs else failed[0],
        failed_runs=so_far.failed_runs + len(failed),
        total_runs=so_far.total_runs + len(counted),
        random_interactor=so_far.random_interactor or is_interactor_random(dialogues),
    )
