"""`stress tests` from start to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from stress.campaign import (
    LONGEST_RUN,
    Countdown,
    Counterexample,
    KnownCases,
    Listener,
    Working,
    open_bench,
    with_derived_limit,
)
from stress.errors import StressError
from stress.generate.bounds import Bound, bounds_of
from stress.judge import Verdict
from stress.problem import Problem, Solver
from stress.programs import build_programs
from stress.target import Target
from stress.testset.mutation import Mutation, mutation
from stress.testset.search import collect_counterexamples
from stress.testset.strengthening import Strengthener
from stress.testset.table import MARGIN, SolverRow, fill
from stress.testset.tests import CheckedTest, checked_tests, judging, validator_faults
from stress.testset.writing import write_tests
from stress.text import listed


@dataclass
class Review:
    problem: Problem  # with its format, if it has one or one was drafted
    seed: int
    tests: list[CheckedTest]
    rows: list[SolverRow]
    unreached: list[Bound] | None = None  # None if the bounds are not known
    mutation: Mutation | None = None
    validator_faults: list[str] = field(default_factory=list)
    written: dict[Path, str] = field(default_factory=dict)  # each new test, and why it is there
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0
    interrupted: bool = False
    error: StressError | None = None  # it came when there was a table to show already

    @property
    def unbuilt(self) -> dict[str, str]:
        return dict(self.problem.package.faults if self.problem.package else ())

    @property
    def invalid(self) -> dict[str, str]:
        return {test.name: test.objection for test in self.tests if test.objection is not None}

    @property
    def failed(self) -> bool:
        slipped = self.mutation is not None and bool(self.mutation.findings)
        astray = any(row.is_missed or row.is_broken or any(row.breaches()) for row in self.rows)
        return slipped or astray or bool(self.unbuilt or self.invalid or self.validator_faults)


def review(target: Target, tell: Listener, out: Path | None) -> Review:
    """After Ctrl-C, it has what was done until then."""
    time = Countdown()
    tell(Working("building"))
    problem, options = target.problem, replace(target.search, fresh=True)
    programs = build_programs(problem, target.solvers)
    tests = checked_tests(problem, programs, options, tell)
    valid = [index for index, test in enumerate(tests) if test.objection is None]
    names = [test.name for test in tests]
    rows = [SolverRow(solver, names, owed=set(valid)) for solver in programs.solvers]
    result = Review(problem, options.seed, tests, rows)
    try:
        result.validator_faults += validator_faults(problem, options, tell)
        target = _run_all(target, result, tell)
        _check_coverage(result)
        if "mutants" in target.options and valid:
            result.mutation = _mutation(target, result, tell)
        if out and valid:
            _strengthen(target, result, tell, out)
    except KeyboardInterrupt:
        result.interrupted = True
    except StressError as error:
        if not any(row.cells for row in result.rows):
            raise
        result.error = error
    result.warnings[:0] = _passed_over(result)
    result.seconds = time.elapsed
    return result


def _run_all(target: Target, result: Review, tell: Listener) -> Target:
    """Where the time limit follows from some submissions, those go first, and set it."""
    problem, rows = target.problem, result.rows
    if problem.package and problem.package.time_rule and not problem.limits.exact_time_limit:
        setting = [s for s in problem.solvers if s.sets_limit and not s.stands_in]
        setting = setting or [solver for solver in problem.solvers if solver.sets_limit]
        patient = problem.with_settings(time_limit=LONGEST_RUN / MARGIN)
        own = {row.solver.solver: row for row in rows}
        names = [test.name for test in result.tests]
        built = build_programs(patient, setting).solvers
        first = [own.get(solver.solver) or SolverRow(solver, names) for solver in built]
        _run(replace(target, problem=patient), result, first, tell)
        times = (c.seconds for row in first for c in row.cells.values() if c.verdict is Verdict.OK)
        problem = result.problem = with_derived_limit(problem, max(times, default=0), tell)
        target, rows = replace(target, problem=problem), [row for row in rows if row not in first]
    _run(target, result, rows, tell)
    return target


def _run(target: Target, result: Review, rows: Sequence[SolverRow], tell: Listener) -> None:
    """Each group of tests that is judged in a way of its own has a bench of its own."""
    known, options = KnownCases(t.known for t in result.tests), replace(target.search, fresh=True)
    groups: dict[tuple[str, ...] | None, list[int]] = {}
    for index, test in enumerate(result.tests):
        if test.objection is None:
            groups.setdefault(test.judge_arguments, []).append(index)
    for arguments, indices in groups.items() if rows else ():
        problem = judging(target.problem, arguments)
        programs = build_programs(problem, [row.solver.solver for row in rows])
        for row, solver in zip(rows, programs.solvers, strict=True):
            row.solver = solver
        with open_bench(problem, programs, options, tell, known) as bench:
            fill(bench, rows, indices)


def _passed_over(result: Review) -> Iterator[str]:
    if package := result.problem.package:
        yield from package.gaps
        if not (result.unbuilt or any(row.is_accepted for row in result.rows)):
            yield "no accepted submission has run"
        if package.is_kattis and all(test.is_sample for test in package.tests):
            yield "there is no secret test"
    for row in result.rows:
        if row.is_untimed:
            yield f"{row.solver.name} was skipped: it needs PyPy, which is not installed"
        if not row.solver.expect and any(each.message for each in row.solver.solver.expectations):
            yield f"the `message` for {row.solver.name} was not checked, as it need not fail"


def _check_coverage(result: Review) -> None:
    """Find the bounds that no test reaches, and warn of what could not be checked."""
    problem, fmt, warn = result.problem, result.problem.input.format, result.warnings.append
    valid = [test for test in result.tests if test.objection is None]
    if not (problem.validators or (fmt and not problem.input.guesses)):
        warn("there is no validator, so the tests were not checked for validity")
    if problem.output.needs_checker:
        warn("several answers may be right, and there is no checker, so none was judged")
    if not problem.output.judged_by and (
        open_ended := [t.name for t in valid if t.known.expected is None]
    ):
        warn(f"there is no answer for {listed(open_ended)}: only crashes and limits were checked")
    is_guess = problem.input.guesses and not problem.package
    if fmt is not None and not is_guess and all(test.reached is not None for test in valid):
        reached = set[str]().union(*(test.reached or () for test in valid))
        result.unreached = [bound for bound in bounds_of(fmt) if str(bound) not in reached]


def _right(result: Review) -> list[SolverRow]:
    return [row for row in result.rows if row.is_accepted and not row.failures]


def _mutation(target: Target, result: Review, tell: Listener) -> Mutation:
    problem, tests = target.problem, result.tests
    right = [row.solver for row in _right(result)]
    right.sort(key=lambda solver: solver.solver != problem.output.reference)
    valid = [index for index, test in enumerate(tests) if test.objection is None]
    shortest_first = sorted(valid, key=lambda index: len(tests[index].known.case.text))
    programs, options = build_programs(problem, ()), replace(target.search, fresh=True)
    with open_bench(problem, programs, options, tell, KnownCases(t.known for t in tests)) as bench:
        right += [programs.reference] if programs.reference and not problem.package else []
        return mutation(target, bench, right, shortest_first)


def _strengthen(target: Target, result: Review, tell: Listener, out: Path) -> None:
    """Ctrl-C ends the searches. What they have found is still checked and written."""
    problem, accepted = target.problem, _right(result)
    programs = build_programs(problem, [row.solver.solver for row in accepted])
    with open_bench(problem, programs, replace(target.search, jobs=1), tell) as bench:
        existing = {test.known.case.text for test in result.tests}
        new = Strengthener(target, bench, existing, result.warnings)
        missed = [row.solver.solver for row in result.rows if row.is_missed]
        findings: list[Counterexample] = []
        try:
            try:
                collect_counterexamples(target, missed, tell, findings)
            finally:
                new.add_findings(
                    [*findings, *(result.mutation.findings if result.mutation else ())]
                )
            result.warnings += _not_found(missed, findings)
            if result.unreached:
                new.add_bounds(result.problem, result.unreached)
            if accepted:
                new.add_slowest(result.problem, max(accepted, key=lambda row: row.slowest.seconds))
        except KeyboardInterrupt:
            bench.pool.abort()
            result.interrupted = True
        for path, test in write_tests(problem, new.tests(), out):
            result.written[path] = test.why


def _not_found(missed: Sequence[Solver], findings: Sequence[Counterexample]) -> list[str]:
    names = [s.name for s in missed if all(finding.solver != s.name for finding in findings)]
    return [f"no input was found on which {listed(names)} fails: raise --time"] if names else []
