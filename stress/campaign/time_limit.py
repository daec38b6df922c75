"""The time limit of a package that states none, which follows from its accepted submissions."""

import hashlib
import math
from dataclasses import replace
from itertools import product
from pathlib import Path

from stress.campaign.bench import open_bench
from stress.campaign.budget.clock import Countdown
from stress.campaign.events import Listener, Working
from stress.campaign.inputs.known import KnownCases, known_test
from stress.campaign.notices import TimeLimitMeasured
from stress.campaign.workers.runners import Runners
from stress.problem import Problem
from stress.programs import BuiltSolver, build_programs, build_settings
from stress.run.cache import cached
from stress.target import Target

LONGEST_RUN = 30  # seconds

_SECONDS = 2  # for measuring, where a search has all the submissions to get through
_UNKNOWN = (
    "the package states no time limit, and its tests were not all timed, so no accepted "
    "submission was held to one: add --time-limit S"
)


def with_derived_limit(problem: Problem, slowest: float, tell: Listener) -> Problem:
    assert problem.package is not None
    assert problem.package.time_rule is not None
    factor, step = problem.package.time_rule
    limit = round(step * max(1, math.ceil(factor * slowest / step)), 6)
    tell(TimeLimitMeasured(limit, factor, slowest))
    package = replace(problem.package, time_rule=None)
    return replace(problem.with_settings(time_limit=limit), package=package)


def with_time_limit(target: Target, tell: Listener) -> Target:
    """It is measured once for the same programs and tests. A guess at it accuses nobody."""
    problem, package = target.problem, target.problem.package
    if package is None or package.time_rule is None or problem.limits.exact_time_limit:
        return target
    right = [s for s in problem.solvers if s.sets_limit and not (s.expect or s.stands_in)]
    programs = build_programs(problem, right)
    known = KnownCases(sorted(map(known_test, package.tests), key=lambda k: -len(k.case.text)))
    runs = list(product([known], range(len(known)), programs.solvers))
    seconds = math.inf if target.solvers_named or not target.searches else _SECONDS

    def measure(folder: Path) -> None:
        tell(Working("timing the accepted submissions"))
        options = replace(target.search, fresh=True)
        with open_bench(problem, programs, options, tell, known) as bench:
            times = bench.pool.map(_seconds, Countdown(seconds).limit(runs))
            (folder / "seconds").write_text(" ".join(map(str, times)))

    tests = [hashlib.sha256(test.case.text).digest() for test in known]
    key = "times", seconds, tests, [solver.program.fingerprint for solver in programs.solvers]
    times = (cached(build_settings(problem), key, measure) / "seconds").read_text().split()
    problem = with_derived_limit(problem, max(map(float, times), default=0), tell)
    is_whole = any(not test.is_sample for test in package.tests)
    is_whole &= not (package.is_kattis and problem.input.commands)
    if is_whole and runs and len(times) == len(runs):
        return replace(target, problem=problem)
    solvers = tuple(replace(s, tolerated=s.tolerated | {"TLE"}) for s in target.solvers)
    problem = replace(problem, package=replace(package.with_gaps(_UNKNOWN), time_rule=None))
    return replace(target, problem=problem, solvers=solvers)


def _seconds(runners: Runners, known: KnownCases, index: int, solver: BuiltSolver) -> float:
    limits = replace(solver.limits, seconds=LONGEST_RUN)
    outcome = runners.run_once(solver.program, known[index].case, limits)
    return outcome.cpu if outcome.is_answer else 0
