"""The problem folders of testcase.ac, where each file's name tells its role."""

import os
from collections.abc import Iterator
from pathlib import Path

from stress.online_judges import judge_of
from stress.options import CheckerStyle
from stress.problem.model import (
    FAILING_VERDICTS,
    BuildRules,
    Dialect,
    Generator,
    InputRules,
    Layout,
    LimitRules,
    OutputRules,
    Package,
    Problem,
    Solver,
    Test,
    Validator,
)
from stress.problem.packages.folder import Folder, Settings

_KEYS = {
    *("title", "externalLink", "authors", "timeLimitMs", "memoryLimitMb", "isSpecialJudge"),
    *("outputOnly", "codes"),
}
_DIALECTS = {
    **{f"cpp{year}": Dialect("cpp", (f"gnu++{year}",)) for year in (14, 17, 20)},
    **{f"c{year}": Dialect("c", (f"gnu{year}",)) for year in (99, 11)},
    "cpp23": Dialect("cpp", ("gnu++2b",)),
    "python3": Dialect("python"),
    "pypy3": Dialect("pypy"),
    "nodejs": Dialect("javascript"),
    "golang": Dialect("go"),
    "rust2021": Dialect("rust"),
}
_USUAL_CPP = Dialect("cpp", ("gnu++2b", "gnu++17"))  # an older compiler has only the second


def load(root: Path) -> Problem:
    folder = Folder(root)
    settings = folder.settings("metadata.yaml")
    files = [path for path in map(folder.file, folder.entries(".")) if path]

    def named(start: str) -> list[Path]:
        return [path for path in files if path.name.startswith(start) and path.suffix != ".out"]

    checker, title = folder.file("checker.cpp"), settings.values.get("title")
    is_special = settings.values.get("isSpecialJudge") is True and checker is None
    wrong, tests = frozenset(FAILING_VERDICTS), tuple(_tests(folder, files))
    if settings.values.get("outputOnly") is True:
        tests = (Test("no input", Path(os.devnull)),)
    return Problem(
        name=root.resolve().name,
        input=InputRules(generators=tuple(map(Generator, named("generator")))),
        output=OutputRules(
            checker=checker,
            checker_style=CheckerStyle.TESTLIB,
            exact=checker is None and not is_special,
            many_answers="isSpecialJudge: true" if is_special else "",
        ),
        limits=LimitRules(
            time_limit=(settings.number("timeLimitMs") or 1000 * LimitRules.time_limit) / 1000,
            memory_limit=settings.number("memoryLimitMb") or LimitRules.memory_limit,
        ),
        build=BuildRules(
            judge=judge_of(" ".join(settings.words("externalLink"))),
            dialects=tuple(_dialects(settings.table("codes"), files)),
        ),
        title=str(title) if isinstance(title, str | int) else "",
        solvers=(
            *(Solver(path.name, path) for path in named("correct")),
            *(Solver(path.name, path, expect=wrong) for path in named("rejected")),
        ),
        folder=root,
        package=Package(
            Layout.TESTCASE_AC,
            tests,
            tuple(map(Validator, filter(None, [folder.file("validator.cpp")]))),
            statement=folder.statement("description.md"),
            gaps=tuple(settings.ignored(_KEYS)),
        ),
    )


def _dialects(codes: Settings, files: list[Path]) -> Iterator[tuple[Path, Dialect]]:
    for path in files:
        if code := "".join(codes.words(path.name)):
            yield path.resolve(), _DIALECTS.get(code, Dialect(code))
        elif path.suffix == ".cpp":
            yield path.resolve(), _USUAL_CPP


def _tests(folder: Folder, files: list[Path]) -> Iterator[Test]:
    for path in files:
        name = path.name
        if ".out" in name or name.startswith(("correct", "rejected", "generator")):
            continue
        if name.startswith("singlegen"):
            yield Test(name, path, folder.file(f"{name}.out"), made_by=Generator(path, ()))
        elif ".in" in name:
            answer = folder.file(name.replace(".in", ".out", 1))
            yield Test(name, path, answer, is_sample=name.startswith("sample"))
        elif name.startswith("testcase"):
            yield Test(name, path)
