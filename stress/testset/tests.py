"""A problem's tests: which are invalid or repeated, and what each one's answer is.

What a program says of a test is kept in the cache, under the fingerprints of both.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from stress.campaign import (
    HELPER_LIMITS,
    LONGEST_RUN,
    TEST,
    Judge,
    KnownCase,
    KnownCases,
    Listener,
    Runners,
    Working,
    known_test,
    open_bench,
)
from stress.errors import StressError
from stress.generate.bounds import bounds_of
from stress.inputs import Case, Format
from stress.options import SearchOptions
from stress.problem import Problem, Test, read_samples
from stress.problem.files import sample_inputs
from stress.problem.packages.kattis.comparing import judged_with
from stress.programs import BuiltPrograms, build_programs, build_settings
from stress.run import Call, Limits, Program, build_all
from stress.run.cache import cached, for_results
from stress.target.habits import SAMPLE_FOLDERS
from stress.testset.covering import reached_by
from stress.text import one_line

_PATIENCE = 3  # times the time limit, for the reference to answer a test


@dataclass(frozen=True)
class CheckedTest:
    known: KnownCase
    objection: str | None  # why it is invalid
    same_as: str | None  # an earlier test with the same tokens
    reached: frozenset[str] | None  # the format's bounds that it reaches. None if it does not fit
    judge_arguments: tuple[str, ...] | None

    @property
    def name(self) -> str:
        return self.known.origin


class _Checks(NamedTuple):
    """The programs that have a say in one test, as its group calls them."""

    validators: Sequence[Program]
    answer_validators: Sequence[Program] = ()
    solution: Program | None = None
    limits: Limits = HELPER_LIMITS


def checked_tests(
    problem: Problem, programs: BuiltPrograms, options: SearchOptions, tell: Listener
) -> list[CheckedTest]:
    listed = list(_listed(problem))
    if not listed:
        remedy = "Put NAME.in and NAME.out files in its folder `tests`, or give --samples DIR."
        remedy = "Generate its tests first." if problem.package else remedy
        gaps = "\n".join(problem.package.gaps if problem.package else ())
        raise StressError("this problem has no test", remedy, detail=gaps)
    every, checks = KnownCases(known for known, _ in listed), _checks_of(problem, programs)
    tests, firsts = list[CheckedTest](), dict[bytes, str]()
    with open_bench(problem, programs, options, tell, every) as bench:
        calls = ((bench.judge, i, checks(test)) for i, (_, test) in enumerate(listed))
        replies = bench.pool.map(_check, calls)
        for (known, test), (objection, answer, reached, tokens) in zip(
            listed, replies, strict=True
        ):
            tell(Working(f"checking test {len(tests) + 1} of {len(listed)}"))
            same_as = firsts.get(tokens)
            known = replace(known, expected=answer)
            tests.append(CheckedTest(known, objection, same_as, reached, test.judge_arguments))
            if objection is None:  # a valid copy of an invalid one is no repeat
                firsts.setdefault(tokens, known.origin)
    return tests


def judging(problem: Problem, arguments: tuple[str, ...] | None) -> Problem:
    """The problem as it is for the tests of a group."""
    if arguments in (None, problem.output.judge_arguments):
        return problem
    return replace(problem, output=judged_with(problem.output, arguments or ()))


def validator_faults(problem: Problem, options: SearchOptions, tell: Listener) -> Iterator[str]:
    """Where the validators do not do what the package's tests of them say."""
    package = problem.package
    shown = (test for test in package.tests if test.output) if package else ()
    tests = [*shown, *package.validator_tests] if package else []
    # Only what there is a validator for can be tried, and no dialogue can be replayed.
    tests = [
        t for t in tests if (not problem.output.interactor if t.output else problem.validators)
    ]
    for arguments in dict.fromkeys(test.judge_arguments for test in tests):
        own = judging(problem, arguments).with_settings(reference=None)
        programs = build_programs(own, ())
        checks = _checks_of(own, programs)
        with open_bench(own, programs, options, tell) as bench:
            group = (test for test in tests if test.judge_arguments == arguments)
            calls = ((bench.judge, test, checks(test).validators) for test in group)
            yield from filter(None, bench.pool.map(_validator_fault, calls))


def _validator_fault(
    runners: Runners, judge: Judge, test: Test, validators: Sequence[Program]
) -> str | None:
    known = known_test(test)
    objection = _objection(runners, judge, known, validators)
    if test.output is None:
        role, passes = "input", objection is None
    elif objection and test.judge_arguments is not None and not test.is_valid:  # Kattis asks it
        return f"the input of {test.name} should be accepted, but {objection}"
    else:
        output, answer = test.output.read_bytes(), known.expected or b""
        role, passes = "output", judge.marker.accepts(runners, known.case, output, answer)
    if passes == test.is_valid:
        return None
    return f"the {role} of {test.name} should be {'accepted' if test.is_valid else 'rejected'}"


def _listed(problem: Problem) -> Iterator[tuple[KnownCase, Test]]:
    for test in problem.input.tests:
        yield known_test(test), test
    samples = list(problem.input.samples)
    if problem.folder and not (problem.package or any(sample.is_file for sample in samples)):
        folders = (problem.folder / name for name in SAMPLE_FOLDERS)
        samples += (one for path in folders if sample_inputs(path) for one in read_samples(path))
    for number, sample in enumerate(samples, 1):
        name = sample.origin if sample.is_file else f"sample {number}"
        case = Case.raw(sample.input.removesuffix("\n").encode() + b"\n")
        answer = None if sample.output is None else sample.output.encode()
        yield KnownCase(case, answer, TEST, name), Test(name, Path(name))


def _checks_of(problem: Problem, programs: BuiltPrograms) -> Callable[[Test], _Checks]:
    package, reference = problem.package, programs.reference
    for_answers = package.answer_validators if package else ()
    solutions = {
        test.solved_by for test in problem.input.tests if test.solved_by and not test.answer
    }
    paths = [*for_answers, *(solutions - {reference.solver.path} if reference else ())]
    built = build_all([(path.name, path) for path in paths], build_settings(problem))
    helpers: dict[Path | None, Program] = dict(zip(paths, built, strict=True))
    seconds = _PATIENCE * reference.limits.seconds if reference else 0
    limits = replace(HELPER_LIMITS, seconds=max(seconds, LONGEST_RUN if package else 0))

    def checks(test: Test) -> _Checks:
        arguments = {validator.path: validator.arguments for validator in test.validators or ()}
        validators = [
            replace(program, arguments=arguments.get(validator.path, validator.arguments))
            for validator, program in zip(problem.validators, programs.validators, strict=True)
        ]
        solution = helpers.get(test.solved_by) or (reference.program if reference else None)
        return _Checks(validators, [helpers[path] for path in for_answers], solution, limits)

    return checks


def _check(
    runners: Runners, judge: Judge, index: int, checks: _Checks
) -> tuple[str | None, bytes | None, frozenset[str] | None, bytes]:
    """Why it is invalid, its answer, the bounds that it reaches, and a hash of its tokens."""
    known, fmt = judge.inputs.known[index], judge.inputs.rules.format
    text, answer = known.case.text, known.expected
    tokens = _kept(runners, ("tokens", _digest(text)), lambda: _digest(b" ".join(text.split())))
    objection = _objection(runners, judge, known, checks.validators)
    if objection is None and answer is None and (solution := checks.solution):

        def solve() -> bytes | None:
            outcome = runners.run_once(solution, known.case, checks.limits)
            return outcome.stdout if outcome.is_answer else None

        answer = _kept(runners, ("answer", solution.fingerprint, _digest(text)), solve)
    for program in checks.answer_validators if answer is not None else ():
        arguments = () if program.name.endswith(".ctd") else ("input",)
        call = Call(answer or b"", arguments, (("input", text),))
        objection = objection or _refusal(runners, judge, program, call, "its answer")
    reached = _reached(runners, fmt, text) if fmt and objection is None else None
    return objection, answer, reached, tokens or b""


def _reached(runners: Runners, fmt: Format, text: bytes) -> frozenset[str] | None:
    def measure() -> bytes:
        try:
            case = fmt.parse(text.decode(errors="replace"), "")
        except StressError:
            return b""
        return "\n".join(["fits", *map(str, reached_by(fmt, case, bounds_of(fmt)))]).encode()

    lines = _kept(runners, ("bounds", fmt.text, _digest(text)), measure)
    return frozenset(lines.decode().split("\n")[1:]) if lines else None


def _objection(
    runners: Runners, judge: Judge, known: KnownCase, validators: Sequence[Program]
) -> str | None:
    text, rules = known.case.text, judge.inputs.rules
    if rules.format and not rules.guesses:
        try:
            rules.format.parse(text.decode(errors="replace"), known.origin)
        except StressError as error:
            return error.cause
    refusals = (_refusal(runners, judge, program, Call(text), "it") for program in validators)
    return next(filter(None, refusals), None)


def _refusal(runners: Runners, judge: Judge, program: Program, call: Call, what: str) -> str | None:
    statuses, reasons = judge.inputs.rules.valid_statuses, list[str]()

    def accept() -> bytes | None:
        with runners.run_trusted(program, [call], HELPER_LIMITS) as run:
            (outcome,) = run
        if not outcome.exceeded and outcome.exit in statuses:
            return b""
        lines = (outcome.stderr or outcome.stdout).decode(errors="replace").strip().split("\n")
        said = one_line(lines[-1 if "Traceback" in lines[0] else 0])[:200]
        said = "it has CRLF line ends" if b"\r\n" in call.stdin else said
        said = said if outcome.exit or outcome.exceeded else "it exits with 0, and only 42 accepts"
        reasons.append(f"{program.name} rejects {what}" + (f": {said}" if said else ""))
        return None

    texts = [_digest(text) for text in (call.stdin, *(text for _, text in call.files))]
    _kept(runners, ("valid", program.fingerprint, program.arguments, statuses, texts), accept)
    return next(iter(reasons), None)


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()


def _kept(
    runners: Runners, key: Sequence[object], find: Callable[[], bytes | None]
) -> bytes | None:
    """What `find` has given before. None is not kept, as it may have been the machine's fault."""

    def make(folder: Path) -> None:
        if (found := find()) is None:
            raise LookupError
        (folder / "kept").write_bytes(found)

    try:
        return (cached(for_results(runners.settings), key, make) / "kept").read_bytes()
    except LookupError:
        return None
