"""From a command's target to its bench, with the samples and the corpus as its known cases."""

from contextlib import AbstractContextManager, closing
from dataclasses import replace

from stress.campaign.bench import Bench, open_bench
from stress.campaign.calibration import Calibrator
from stress.campaign.events import Cancellation, Listener, Working
from stress.campaign.finding.saving import keep_problem
from stress.campaign.inputs.choose import choose_inputs, gather
from stress.campaign.inputs.known import KnownCase, KnownCases
from stress.campaign.notices import CaseSkipped, Vouched
from stress.campaign.time_limit import with_time_limit
from stress.campaign.workers.runners import Runners
from stress.corpus import corpus_of, load_entry
from stress.errors import StressError
from stress.problem import Problem
from stress.programs import BuiltPrograms, build_programs, build_settings
from stress.target import Target
from stress.text import listed


def open_target(
    target: Target, tell: Listener, cancellation: Cancellation | None = None
) -> AbstractContextManager[Bench]:
    reference = target.problem.output.reference
    names = [solver.name for solver in (*target.solvers, reference) if solver]
    tell(Working(f"building {listed(names)}"))
    target = with_time_limit(target, tell)
    problem = target.problem
    programs = build_programs(problem, target.solvers)
    known, refused = _known_cases(target, problem, programs, tell)
    if problem.package:
        tests = {test.name for test in problem.package.tests}
        invalid = [
            (error.place, f"is invalid: {error.cause}") for error in refused if error.place in tests
        ]
        faults = (*problem.package.faults, *invalid)
        problem = replace(problem, package=replace(problem.package, faults=faults))
    return open_bench(problem, programs, target.search, tell, known, cancellation)


def _known_cases(
    target: Target, problem: Problem, programs: BuiltPrograms, tell: Listener
) -> tuple[KnownCases, list[StressError]]:
    """The target's one case, if it has one. Also why each of the others was refused."""
    unreadable: list[StressError] = []
    if target.case:
        problem, entry = problem.with_settings(samples=(), tests=()), load_entry(target.case)
        if "vouch" in target.options:
            entry = replace(entry, expected=entry.given, reference=None, records=())
        entries = iter([entry])
    else:
        entries = corpus_of(problem, target.search.corpus).entries(unreadable.append)
    inputs = choose_inputs(problem, programs, target.search.seed, KnownCases())
    calibration = Calibrator(programs.all, tell).current
    with closing(Runners(build_settings(problem), calibration=calibration)) as runners:
        known, refused = gather(runners, inputs, entries, programs)
    if target.case and refused:
        raise refused[0]
    if "vouch" in target.options:
        known = [_vouched(target, problem, known[0], tell)]
    for error in unreadable + refused:
        tell(CaseSkipped(error.place, error.cause))
    return KnownCases(known, is_one_file=target.case is not None), refused


def _vouched(target: Target, problem: Problem, known: KnownCase, tell: Listener) -> KnownCase:
    assert known.entry is not None
    corpus = corpus_of(problem, target.search.corpus)
    keep_problem(target.problem, corpus)
    path = corpus.vouch(known.case.text, known.expected)
    tell(Vouched(str(path)))
    return replace(known, entry=replace(known.entry, path=path), is_own=True)
