"""Which of a package's submissions a command runs."""

from dataclasses import replace

from stress.errors import StressError
from stress.problem import FAILING_VERDICTS, Problem, Solver
from stress.target.package.staging import as_submission

_REPORTING = ("tests", "fuzz", "replay")  # these show the faults of a package as results
_SLOW = frozenset({"TLE"})


def lined_up(
    problem: Problem, stated: Problem, named: tuple[Solver, ...], command: str, has_ref: bool
) -> tuple[Problem, tuple[Solver, ...]]:
    """`stated` is the package as it was read, and `named` are solvers in place of its own."""
    package, reference = problem.package, problem.output.reference
    assert package is not None
    if named:
        solvers = tuple(as_submission(problem, stated, solver) for solver in named)
        return replace(problem, package=replace(package, faults=())), solvers
    if not (problem.solvers or command == "gen" or (package.faults and command in _REPORTING)):
        reasons = [" ".join(fault) for fault in package.faults] + list(package.gaps)
        remedy = "Mend what keeps them from running, or name a solver after the package."
        raise StressError("no submission of this package can run", remedy, "", "\n".join(reasons))
    if command not in ("fuzz", "sweep", "replay", "minimize"):
        return problem, problem.solvers
    solvers, gaps = tuple[Solver, ...](), list[str]()
    for solver in problem.solvers:
        if solver.tolerated - _SLOW:
            gaps.append(f"{solver.name} was left out: it may pass or fail")
        elif solver.stands_in and solver.expect == _SLOW:
            gaps.append(f"{solver.name} was skipped: it needs PyPy, which is not installed")
        else:
            solvers += (_in_a_search(solver),)
    if any(solver.stands_in for solver in solvers):
        gaps.append("the times of the Python submissions were not judged: install PyPy")
    # The reference runs too, as it may crash, be slow, or fail a test or the checker.
    if command in ("fuzz", "sweep") and reference and not has_ref:
        others = [solver for solver in solvers if solver.name != reference.name]
        if not others:
            problem = problem.with_settings(reference=None)
        elif all(solver.expect for solver in others) and not problem.output.judged_by:
            gaps.append(
                f"only the tests check the answers of {reference.name}: no other is accepted"
            )
    problem = problem.with_settings(shares_tests=command == "fuzz")
    return replace(problem, package=package.with_gaps(*gaps)), solvers


def _in_a_search(solver: Solver) -> Solver:
    """A package says how a wrong submission fails on its tests. Elsewhere it may fail otherwise."""
    if solver.expect:
        return replace(solver, tolerated=frozenset(FAILING_VERDICTS))
    return replace(solver, tolerated=_SLOW) if solver.stands_in else solver
