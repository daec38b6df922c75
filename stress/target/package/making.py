"""Making a package's generated tests. They are kept in the cache, never in the package."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.problem import Layout, Problem, Test
from stress.problem.packages.folder import not_made
from stress.programs import BuiltGenerator, build_settings
from stress.run import Call, Limits, Program, RunMode, describe_crash, open_runner, system
from stress.run.cache import cached, for_results
from stress.text import Status, one_line

_LIMITS = Limits(seconds=30, memory_mb=2048, output_mb=256)
_PRINTED = "stress-stdout"


def made_tests(
    problem: Problem,
    lists: Sequence[Sequence[Test]],
    programs: Mapping[Path, Program],
    note: Callable[[str], None],
) -> tuple[list[list[Test]], list[str]]:
    """Each list with its tests in files, and a gap for those that could not be made."""

    def attempt(test: Test) -> Test | str:
        try:
            return _made(problem, test, programs)
        except _GeneratorError as error:
            return str(error)

    made, unmade = [list[Test]() for _ in lists], dict[str, str]()
    pool = ThreadPoolExecutor(system.usable_cores())
    try:
        for own, tests in zip(made, lists, strict=True):
            for test, result in zip(tests, pool.map(attempt, tests), strict=True):
                note(Status(f"made {len(own)} of {len(tests)} tests…"))
                if isinstance(result, Test):
                    own.append(result)
                else:
                    unmade[test.name] = result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return made, list(not_made(unmade))


class _GeneratorError(Exception):
    pass


def _made(problem: Problem, test: Test, programs: Mapping[Path, Program]) -> Test:
    assert problem.package is not None
    texts = {role: text.encode() for role, text in test.texts}
    if test.made_by:
        if test.made_by.path not in programs:
            raise _GeneratorError(f"{test.made_by.path.name} was not built")
        folder = _generated(problem, test, programs[test.made_by.path])
        written = folder / Path(test.made_as).name
        test = replace(test, input=written if written.is_file() else folder / _PRINTED)
        if test.input != written and test.made_as and not problem.package.is_kattis:
            raise _GeneratorError(f"its generator wrote no file {test.made_as}")
        if test.input == written and (answer := written.with_suffix(".ans")).is_file():
            test = replace(test, answer=answer)
    if "input" not in texts and not (test.input.is_file() or test.input == Path(os.devnull)):
        raise StressError("this test is a link to nothing", "Mend the link.", str(test.input))
    # A package from Windows has CRLF, which its judge leaves out.
    if problem.package.layout is Layout.POLYGON and b"\r\n" in (text := test.input.read_bytes()):
        texts["input"] = text.replace(b"\r\n", b"\n")
    if not texts:
        return test

    def write(folder: Path) -> None:
        for role, text in texts.items():
            (folder / role).write_bytes(text)

    folder = cached(for_results(build_settings(problem)), ("texts", texts), write)
    return replace(test, **{role: folder / role for role in texts})  # type: ignore[arg-type]


def _generated(problem: Problem, test: Test, program: Program) -> Path:
    """The folder in which its generator ran, with what that printed."""
    assert test.made_by is not None
    generator = BuiltGenerator(program, test.made_by.arguments)

    def make(folder: Path) -> None:
        for name, content in program.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        start = system.SHELL, "-c", 'cd "$0" && exec "$@"', str(folder), *program.command
        with open_runner(replace(program, command=start, heap_flags=None), RunMode.FRESH) as runner:
            for seed in test.seeds:
                (outcome,) = runner.run([Call(b"", generator.arguments_for(seed))], _LIMITS)
                if outcome.is_answer:
                    (folder / _PRINTED).write_bytes(outcome.stdout)
                    return
        limit = outcome.exceeded and f"{outcome.exceeded.value} limit"
        said = one_line(outcome.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        how = ": ".join(filter(None, [limit or describe_crash(program, outcome).kind, said[:200]]))
        raise _GeneratorError(f"the generator {program.name} failed ({how})")

    key = "test", program.fingerprint, generator.arguments, test.seeds
    return cached(for_results(build_settings(problem)), key, make)
