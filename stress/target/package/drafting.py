"""A format for a package. It need not be exact, as the validators vouch for every case.

It comes from the statement if that can be read, and otherwise the tests give a layout. Either way
`challenging.py` then asks the validators for its ranges and its rules.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.generate import Stream, constants_in
from stress.inputs import Format, parse_format
from stress.inputs.language.sketch import Sketch, ranges_of
from stress.problem import Problem, Sample
from stress.programs import BuiltPrograms, build_programs, build_settings
from stress.run import Call, Limits, open_runner
from stress.run.cache import cached
from stress.run.draws import Steering
from stress.text import Detail, Status

_LIMITS = Limits(seconds=5, memory_mb=2048)
_SMALL_BYTES = 20_000  # of a test that gives a layout
_SHORT_HEADER = 4000  # bytes: it holds the bounds, and is no library
_TRIALS = 1024  # cases of a draft, of which one must be valid
_EXAMPLES = 12  # of the tests, and of each generator's outputs
_GUESS = "the format is drafted from the package, and its validators vouch for each case"

_READER = ("statement", "inputs", "target")  # the folders whose code a draft depends on


def with_drafted_format(problem: Problem, note: Callable[[str], None]) -> Problem | None:
    """The draft is made once, and kept."""
    package = problem.package
    assert package is not None
    if problem.input.only_tests:
        return None
    if not problem.validators:
        note("the package has no validator that runs here, so no format is drafted")
        return None
    programs = build_programs(
        problem.with_settings(reference=None, checker=None, interactor=None, commands=()), ()
    )
    small = [t.input.read_bytes() for t in package.tests if t.input.stat().st_size <= _SMALL_BYTES]

    def draft(folder: Path) -> None:
        from stress.target.package.challenging import Challenger  # late: it is slow to load

        note(Status("drafting a format…"))
        with ExitStack() as stack:
            runners = [stack.enter_context(open_runner(p, p.modes[0])) for p in programs.validators]

            def is_valid(text: bytes) -> bool:
                outcomes = (next(runner.run([text], _LIMITS)) for runner in runners)
                return all(
                    o.exit in problem.input.valid_statuses and not o.exceeded for o in outcomes
                )

            texts = [sorted(small, key=len)[-_EXAMPLES:], list(_generated(programs))]
            tests, outputs = ([text for text in own if is_valid(text)] for own in texts)
            numbers, text = set(_written_numbers(problem, programs)), ""
            for sketch, stated in _sketches(package.statement, tests, outputs):
                with suppress(StressError):
                    text = Challenger(
                        sketch, stated, tests + outputs, numbers, is_valid
                    ).challenged()
                    if _is_of_use(parse_format(text, "the draft"), tests, is_valid):
                        break
            else:
                if text:
                    (folder / "dropped").touch()
        (folder / "format").write_text(text, "utf-8")

    used = [(program.fingerprint, program.arguments) for program in programs.all]
    code = (path for name in _READER for path in (Path(__file__).parents[2] / name).rglob("*.py"))
    key = [path.read_bytes() for path in sorted(code)], used, small, package.statement
    kept = cached(build_settings(problem), key, draft)
    text = (kept / "format").read_text("utf-8")
    if (kept / "dropped").exists():
        cause = "the validators reject its cases"
        note(f"the draft is dropped, as {cause}. Give a format with --input to search further")
        return None
    if not text:
        note("no format could be drafted from the package: give one with --input to search further")
        return None
    note(
        Detail(
            f"the format drafted from the package, whose validators check each case:\n    {text}"
        )
    )
    return problem.with_settings(format=parse_format(text, "the draft"), guesses=(_GUESS,))


def _is_of_use(fmt: Format, tests: Sequence[bytes], is_valid: Callable[[bytes], bool]) -> bool:
    """Whether it makes a valid case, or prints a test as it is, so that the test can be changed."""
    for text in tests:
        with suppress(StressError):
            if fmt.parse(text.decode(errors="replace"), "a test").text == text:
                return True
    return any(case and is_valid(case.text) for _, case in Stream(fmt, 0).cases(0, _TRIALS))


def _generated(programs: BuiltPrograms) -> Iterator[bytes]:
    for generator in programs.generators:
        program = generator.program
        calls = (Call(Steering(n).encode(), generator.arguments_for(n)) for n in range(_EXAMPLES))
        with open_runner(program, program.modes[0]) as runner:
            for outcome in runner.run(list(calls), _LIMITS):
                if outcome.exceeded or len(outcome.stdout) > _SMALL_BYTES:
                    break
                yield outcome.stdout


def _samples(texts: Sequence[bytes]) -> list[Sample]:
    return [Sample(text.decode(errors="replace"), "", "a test") for text in texts if text.strip()]


def _sketches(
    text: str, tests: Sequence[bytes], outputs: Sequence[bytes]
) -> Iterator[tuple[Sketch, set[str]]]:
    """The likeliest first, each with the fields whose range the statement gives."""
    from stress.statement import draft_statement, guess_format
    from stress.statement.document import parse_statement
    from stress.statement.draft import FROM_SAMPLES

    with suppress(StressError):
        statement = replace(parse_statement(text, "the statement"), samples=tuple(_samples(tests)))
        draft = draft_statement(statement)
        # Where it has only named the fields of a layout, the names may have gone astray.
        if draft.format and not (statement.interactive or FROM_SAMPLES in draft.guesses):
            yield draft.sketch, set(ranges_of(draft.sketch)).difference(draft.widened)
    if (examples := _alike(tests, outputs)) and (guess := guess_format(examples)).format:
        yield guess.sketch, set()


def _alike(tests: Sequence[bytes], outputs: Sequence[bytes]) -> list[Sample]:
    """Examples that have one layout. One that fits only some of them still makes valid cases."""
    from stress.statement.sample_layout import find_shape

    every = [*tests, *outputs]
    for texts in (every, outputs, tests, sorted(every, key=len)[-1:]):
        samples = _samples(texts)
        shape = find_shape([sample.input for sample in samples]) if samples else None
        if shape and not any(part.is_text for part in shape.parts):
            return samples
    return []


def _written_numbers(problem: Problem, programs: BuiltPrograms) -> Iterator[int]:
    """In the statement, and in the validators without their libraries."""
    assert problem.package is not None
    sources = [("statement", "".join(re.findall(r"\$[^$]*\$", problem.package.statement)).encode())]
    for validator, program in zip(problem.validators, programs.validators, strict=True):
        main, *headers = program.snapshot.contents()
        main = validator.path.read_bytes() if validator.path.suffix == ".ctd" else main
        own = [main, *(text for text in headers if len(text) < _SHORT_HEADER)]
        sources += ((program.source.name, text) for text in own)
    for name, text in sources:
        plain = re.sub(rb"\b10\s*\^\s*\{?(\d+)\}?", rb"1e\1", text)
        plain = re.sub(rb"\\(?:cdot|times)", b"*", plain)
        yield from constants_in([(name, re.sub(rb"\\[a-z]+", b" ", plain))]).numbers
