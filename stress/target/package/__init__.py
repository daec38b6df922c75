"""Getting a package ready for a command. What has to be passed over becomes one of its gaps."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.judge import Checker
from stress.problem import SEED, Generator, Problem, Solver, Test
from stress.run import Call, Limits, Program, RunMode, open_runner
from stress.target.package.building import built, with_toolchains
from stress.target.package.making import made_tests
from stress.target.package.staging import staged

_QUICK_SUFFIXES = (".cpp", ".cc", ".cxx", ".c", ".rs")
_USUAL_GENERATORS = (".cpp", ".c", ".py")
_FEW_REFERENCES = 2  # one of them may be the solver, or not build here
_QUICK = Limits(seconds=0.2, memory_mb=2048)
_TRIAL, _TRIED_TESTS = Limits(seconds=10, memory_mb=2048), 3


def prepared(
    problem: Problem, command: str, named: Sequence[Path], note: Callable[[str], None]
) -> Problem:
    """`named` are the solvers to run in place of the package's own."""
    problem = staged(with_toolchains(_narrowed(problem, command, named)))
    problem, programs = built(problem, _helpers(problem, command), note)
    assert problem.package is not None
    is_lazy = problem.package.is_kattis and command not in ("tests", "replay")
    tests = [test for test in problem.package.tests if not (is_lazy and test.made_by)]
    later = [test.made_by for test in problem.package.tests if is_lazy and test.made_by]
    commands = [*problem.input.commands, *dict.fromkeys(later)]
    trials = problem.package.validator_tests if command == "tests" else ()
    (tests, own), gaps = made_tests(problem, [tests, trials], programs, note)
    package = replace(problem.package, tests=tuple(tests), validator_tests=tuple(own))
    problem = replace(problem, package=package.with_gaps(*gaps)).with_settings(
        tests=package.tests,
        commands=tuple(each for each in commands if each.path in programs),
        generators=tuple(_generators(problem, programs)),
        reference=_reference(problem, named, package.tests, programs),
    )
    if command != "tests":
        problem = _with_tests_alike(problem)
    return _without_hints(problem, programs, is_gap=command != "tests")


def _accepted(problem: Problem, named: Sequence[Path]) -> list[Solver]:
    """The best reference first: the package's own choice, or one in a quick language."""
    others = {path.resolve() for path in named}
    right = (s for s in problem.solvers if not (s.expect or s.tolerated - {"TLE"}))
    chosen = problem.output.reference and problem.output.reference.name

    def place(solver: Solver) -> tuple[bool, ...]:
        is_slow = solver.path.suffix not in _QUICK_SUFFIXES
        return bool(solver.tolerated), solver.name != chosen, is_slow

    return sorted((s for s in right if s.path.resolve() not in others), key=place)


def _narrowed(problem: Problem, command: str, named: Sequence[Path]) -> Problem:
    """Without the submissions that the command has no use for, which need not be built."""
    assert problem.package is not None
    if not (named or command == "gen"):
        return problem
    accepted = _accepted(problem, named)
    if problem.package.time_rule is None or command == "gen":
        accepted = accepted[:_FEW_REFERENCES]
    words = {str(path) for path in named}
    words |= {str(path.resolve()) for path in named}
    kept = [
        s
        for s in problem.solvers
        if s in accepted or words & {s.name, s.path.stem, str(s.path.resolve())}
    ]
    return replace(problem, solvers=tuple(kept))


def _helpers(problem: Problem, command: str) -> list[Path]:
    package, rules = problem.package, problem.input
    assert package is not None
    tests = (*package.tests, *package.validator_tests)
    paths = [test.made_by.path for test in tests if test.made_by]
    paths += (each.path for each in rules.commands)
    # The usual generators are built later and only once, so that their draws can be steered.
    paths += (each.path for each in rules.generators if each.path.suffix not in _USUAL_GENERATORS)
    if command == "tests":
        paths += (*package.answer_validators, *filter(None, (test.solved_by for test in tests)))
    return paths


def _reference(
    problem: Problem, named: Sequence[Path], tests: Sequence[Test], programs: Mapping[Path, Program]
) -> Solver | None:
    """It answers every case. So one that is slow even on the shortest test makes way."""
    if problem.output.interactor and not problem.output.checker:
        return None
    accepted = _accepted(problem, named)
    shortest = min((test.input for test in tests), key=os.path.getsize, default=Path(os.devnull))

    def starts_quickly(solver: Solver) -> bool:
        with open_runner(programs[solver.path], RunMode.FRESH) as runner:
            (outcome,) = runner.run([shortest.read_bytes()], _QUICK)
        return outcome.exceeded is None

    own = problem.output.reference
    if accepted[1:] and not (own and own.name == accepted[0].name):
        return next(filter(starts_quickly, accepted), accepted[0])
    return next(iter(accepted), None)


def _generators(problem: Problem, programs: Mapping[Path, Program]) -> Iterator[Generator]:
    """One that counts its arguments keeps those of its command, and only steering varies it."""
    for generator in problem.input.generators:
        if generator in problem.input.commands and generator.path in programs:
            own = generator.arguments[:-1]
            with open_runner(programs[generator.path], RunMode.FRESH) as runner:
                (outcome,) = runner.run([Call(b"", (*own, "1"))], _TRIAL)
            yield replace(generator, arguments=(*own, SEED) if outcome.is_answer else own)
        elif generator.path in programs or generator.path.suffix in _USUAL_GENERATORS:
            yield generator


def _with_tests_alike(problem: Problem) -> Problem:
    """A campaign judges all its cases in one way. The default validator's is the most lenient."""
    assert problem.package is not None
    usual = None, problem.output.judge_arguments
    odd = [test for test in problem.input.tests if test.judge_arguments not in usual]
    if not odd:
        return problem
    left_out = odd if problem.output.judged_by else []
    how = "were left out" if left_out else "were judged more leniently"
    gap = f"tests with arguments of their own for the output validator {how}: use `stress tests`"
    tests = tuple(test for test in problem.input.tests if test not in left_out)
    return replace(problem, package=problem.package.with_gaps(gap)).with_settings(tests=tests)


def _without_hints(problem: Problem, programs: Mapping[Path, Program], is_gap: bool) -> Problem:
    """An answer file may be a hint for the checker. No program gives such a one for a new case."""
    assert problem.package is not None
    rules = problem.output
    if not (rules.checker and rules.reference and problem.package.is_kattis):
        return problem
    answered = [test for test in problem.input.tests if test.answer]
    tried = sorted(answered, key=lambda test: test.input.stat().st_size)[:_TRIED_TESTS]
    checker = replace(programs[rules.checker], arguments=rules.judge_arguments)
    if not any(_is_hint(problem, test, programs[rules.reference.path], checker) for test in tried):
        return problem
    gap = "only the tests ran: their .ans files are no outputs, so a new case has none"
    problem = replace(problem, package=problem.package.with_gaps(*[gap] * is_gap))
    return problem.with_settings(reference=None, commands=(), only_tests=True)


def _is_hint(problem: Problem, test: Test, solver: Program, checker: Program) -> bool:
    """Whether a right output passes beside the test's answer, but not beside itself."""
    assert test.answer is not None
    text, style = test.input.read_bytes(), problem.output.checker_style
    with open_runner(solver, RunMode.FRESH) as runner:
        (outcome,) = runner.run([text], _TRIAL)

    def passes(answer: bytes) -> bool:
        with open_runner(checker, RunMode.FRESH) as runner:
            objections = Checker(checker, runner, style).objections(
                [(text, outcome.stdout, answer)]
            )
            try:
                return list(objections) == [None]
            except StressError:
                return False

    return outcome.is_answer and not passes(outcome.stdout) and passes(test.answer.read_bytes())
