"""Programs that are more than their file: with files built beside them, or constants filled in.

Each is put together in a folder of the cache, which then stands for it.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from stress.problem import Generator, Problem, Solver, Test, Validator
from stress.problem.packages.folder import with_constants
from stress.programs import build_settings
from stress.run.cache import cached

_HEADERS = (".h", ".hpp")


def staged(problem: Problem) -> Problem:
    package, rules, dialects = problem.package, problem.output, dict(problem.build.dialects)
    assert package is not None
    if not (package.companions or package.constants):
        return problem

    @cache
    def moved(path: Path) -> Path:
        is_submission = any(solver.path == path for solver in problem.solvers)
        new = _assembled(problem, path, package.companions.get(path, ()), is_submission)
        if path.resolve() in dialects:
            dialects[new.resolve()] = dialects[path.resolve()]
        return new

    def each(programs: Sequence[Validator]) -> tuple[Validator, ...]:
        return tuple(replace(program, path=moved(program.path)) for program in programs)

    def test_with(test: Test) -> Test:
        return replace(
            test,
            made_by=test.made_by and Generator(moved(test.made_by.path), test.made_by.arguments),
            validators=test.validators and each(test.validators),
            solved_by=test.solved_by and moved(test.solved_by),
        )

    new = replace(
        problem,
        solvers=tuple(replace(solver, path=moved(solver.path)) for solver in problem.solvers),
        package=replace(
            package,
            tests=tuple(map(test_with, package.tests)),
            validator_tests=tuple(map(test_with, package.validator_tests)),
            validators=each(package.validators),
            answer_validators=tuple(map(moved, package.answer_validators)),
        ),
    ).with_settings(
        checker=rules.checker and moved(rules.checker),
        interactor=rules.interactor and moved(rules.interactor),
    )
    return new.with_settings(dialects=tuple(dialects.items()))


def as_submission(problem: Problem, stated: Problem, solver: Solver) -> Solver:
    """The user's own, with the files that the package as `stated` adds to those of its language."""
    assert stated.package is not None
    alike = (own for own in stated.solvers if own.path.suffix == solver.path.suffix)
    added = next((stated.package.companions.get(own.path, ()) for own in alike), ())
    if not os.path.lexists(solver.path) or solver.path in (own.path for own in problem.solvers):
        return solver
    return replace(solver, path=_assembled(problem, solver.path, added, is_submission=True))


def _assembled(problem: Problem, path: Path, added: Sequence[Path], is_submission: bool) -> Path:
    """An added source may hold a submission's `main`. A generator's own file always does."""
    assert problem.package is not None
    files = dict(_files([path, *added], is_flat=path.is_dir()))
    filled = {name: _filled(text, problem.package.constants) for name, text in files.items()}
    if not added and filled == files:
        return path

    def write(folder: Path) -> None:
        for name, text in filled.items():
            (file := folder / path.stem / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)
            file.chmod(0o700)

    folder = cached(build_settings(problem), ("staged", path.stem, filled), write) / path.stem
    sources = [each for each in added if each.suffix not in _HEADERS]
    is_alone = not sources or (path.suffix == ".py" and not is_submission)
    return folder / path.name if is_alone and path.is_file() else folder


def _files(paths: Sequence[Path], is_flat: bool) -> Iterator[tuple[str, bytes]]:
    """`is_flat`: the first is a folder whose files go to the top."""
    for path in paths:
        home = path if is_flat and path is paths[0] else path.parent
        for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
            if file.is_file():
                yield str(file.relative_to(home)), file.read_bytes()


def _filled(text: bytes, constants: Mapping[str, str]) -> bytes:
    filled = with_constants(text.decode(errors="surrogateescape"), constants)
    return filled.encode(errors="surrogateescape")
