"""Building a package's programs side by side, and leaving out those that cannot run here."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from stress.errors import StressError
from stress.problem import Layout, Problem, Recipe, Solver, Test, Validator
from stress.programs import build_settings
from stress.run import (
    LANGUAGES,
    BuildSettings,
    MissingToolError,
    Program,
    missing_tool,
    precompile_now,
    try_builds,
)
from stress.text import Status

_SYNTAX_CHECK = "import sys; compile(open(sys.argv[1]).read() + chr(10), sys.argv[1], 'exec')"
_RECIPES = (
    Recipe("bash", (".sh", ".bash"), run=("bash", "{source}")),
    Recipe("ruby", (".rb",), run=("ruby", "{source}")),
    Recipe("php", (".php",), run=("php", "{source}")),
    Recipe(
        "haskell",
        (".hs",),
        build=("ghc", "-O2", "-outputdir", "{dir}", "-o", "{out}", "{source}"),
        run=("{out}",),
    ),
)
_PYTHON_2 = ("pypy2", "python2", "python2.7")
_UNKNOWN = ("this kind of file cannot be run", "this folder holds no known source")
# What an older compiler says of a standard, or of one of its headers, that it does not have.
_TOO_NEW = re.compile(
    r"error: .*-std=\S+|header (?:format|print|generator|expected|flat_\w+|stacktrace|mdspan) is"
)
_TESTLIB = Path("third_party", "testlib")  # where the repository of testcase.ac keeps it
_WHOLE_LIBRARY = b"bits/stdc++.h"
_WORTH_PRECOMPILING = 5  # sources that include it

Note = Callable[[str], None]


def with_toolchains(problem: Problem) -> Problem:
    """With the further languages that packages have, and the place of testlib.h."""
    package, root = problem.package, problem.folder
    assert package is not None
    assert root is not None
    headers = {
        Layout.TESTCASE_AC: [above / _TESTLIB for above in root.resolve().parents],
        Layout.POLYGON: [root.resolve() / "files"],
    }.get(package.layout, [])
    flags = [f"-I{folder}" for folder in headers if (folder / "testlib.h").is_file()][:1]
    tool = next(filter(shutil.which, _PYTHON_2), "python2")
    check = tool, "-c", _SYNTAX_CHECK, "{source}"
    old = Recipe("python2", (".py2",), build=check, run=(tool, "{source}"))
    return problem.with_settings(
        recipes=(*problem.build.recipes, *_RECIPES, old), cflags=(*problem.build.cflags, *flags)
    )


def built(
    problem: Problem, helpers: Iterable[Path], note: Note
) -> tuple[Problem, dict[Path, Program]]:
    """The problem with only what has been built. Whatever judges must compile."""
    package, judges = problem.package, (problem.output.checker, problem.output.interactor)
    assert package is not None
    vital = [*filter(None, judges), *(validator.path for validator in package.validators)]
    names = {path: path.name for path in (*vital, *helpers)}
    names |= {solver.path: solver.name for solver in problem.solvers}
    submitted = frozenset(solver.name for solver in problem.solvers)
    settings = replace(build_settings(problem), submitted=submitted)
    accepted = {
        solver.path for solver in problem.solvers if not (solver.expect or solver.tolerated)
    }
    programs, gaps, unbuilt = dict[Path, Program](), list[str](), list[tuple[str, str]]()
    for number, (path, build) in enumerate(_builds(names, settings), 1):
        note(Status(f"built {number} of {len(names)} programs…"))
        if isinstance(build, Program):
            programs[path] = build
            continue
        lack = _lack(path, build)
        if path in judges or "testlib.h is not" in build.cause or (path in vital and not lack):
            raise build
        if path in accepted and not lack:
            unbuilt.append((names[path], f"should pass, but {_error_in(build)}"))
        else:
            gaps.append(f"{names[path]} was skipped: {lack or _error_in(build)}")

    def usable(validators: Iterable[Validator]) -> tuple[Validator, ...]:
        return tuple(validator for validator in validators if validator.path in programs)

    def checked(tests: Iterable[Test]) -> tuple[Test, ...]:
        return tuple(
            replace(
                test,
                validators=test.validators and usable(test.validators),
                solved_by=test.solved_by if test.solved_by in programs else None,
            )
            for test in tests
        )

    solvers = [solver for solver in problem.solvers if solver.path in programs]
    package = replace(
        package.with_gaps(*gaps),
        tests=checked(package.tests),
        validator_tests=checked(package.validator_tests),
        validators=usable(package.validators),
        answer_validators=tuple(path for path in package.answer_validators if path in programs),
        faults=tuple(unbuilt),
    )
    solvers = _with_stand_ins(solvers, programs, settings)
    return replace(problem, solvers=tuple(solvers), package=package), programs


def _builds(
    names: Mapping[Path, str], settings: BuildSettings
) -> Iterator[tuple[Path, Program | StressError]]:
    """Where many include the whole C++ library, the first has it precompiled for the others."""

    def each(paths: Sequence[Path]) -> Iterator[tuple[Path, Program | StressError]]:
        builds = try_builds([(names[path], path) for path in paths], settings)
        return zip(paths, builds, strict=True)

    heavy = [path for path in names if path.is_file() and _WHOLE_LIBRARY in path.read_bytes()]
    heavy = heavy if len(heavy) >= _WORTH_PRECOMPILING else []
    yield from each(heavy[-1:])
    with ThreadPoolExecutor(1) as aside:
        if heavy:
            aside.submit(precompile_now, settings)
        yield from each([path for path in names if path not in heavy])
    yield from each(heavy[:-1])


def _lack(path: Path, error: StressError) -> str:
    """What this machine lacks, if that is why the build has failed."""
    if error.cause.startswith(_UNKNOWN):
        return f"there is no way to run {path.suffix or 'such'} files here"
    if isinstance(error, MissingToolError):
        return re.sub(r"^\S*/(\S+) cannot be started", r"\1 is not installed", error.cause)
    return "it needs a newer compiler" if _TOO_NEW.search(f"{error.cause} {error.detail}") else ""


def _error_in(error: StressError) -> str:
    first = re.search(r"(?m)^.*[Ee]rror.*", error.detail)
    cause = error.cause if "compil" in error.cause else f"it does not compile: {error.cause}"
    return f"{cause}: {first[0].strip()[:200]}" if first else cause


def _with_stand_ins(
    solvers: list[Solver], programs: Mapping[Path, Program], settings: BuildSettings
) -> list[Solver]:
    """Where the judge has only PyPy and this machine has none, CPython shows all but the time."""
    if not (settings.online_judge.has_only_pypy and missing_tool(LANGUAGES["pypy"], settings)):
        return solvers
    return [replace(s, stands_in=programs[s.path].language == "python") for s in solvers]
