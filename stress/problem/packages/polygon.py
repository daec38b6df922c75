"""Polygon's packages, which problem.xml describes."""

import math
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from stress.errors import StressError
from stress.options import STREAM, TWO_FILES, CheckerStyle
from stress.problem.model import (
    FAILING_VERDICTS,
    SEED,
    BuildRules,
    Dialect,
    Expectation,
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
from stress.problem.packages.expecting import expected
from stress.problem.packages.folder import Folder

_WRONG = ("WA", "OLE")
# For each tag: the failures that are permitted, and whether one of them must come.
_TAGS: dict[str, tuple[tuple[str, ...], bool]] = {
    "main": ((), False),
    "accepted": ((), False),
    "wrong-answer": (_WRONG, True),
    "presentation-error": (_WRONG, True),
    "time-limit-exceeded": (("TLE",), True),
    "time-limit-exceeded-or-accepted": (("TLE",), False),
    "memory-limit-exceeded": (("MLE",), True),
    "time-limit-exceeded-or-memory-limit-exceeded": (("TLE", "MLE"), True),
    "rejected": (FAILING_VERDICTS, True),
}
_NOT_TO_RUN = "do-not-run"
# The start of a source's type, such as `python.pypy3-64`. The first that fits counts.
_LANGUAGES = {
    "python.2": "python2",
    "python.pypy2": "python2",
    "python.pypy": "pypy",
    "python": "python",
    "js": "v8",
}
_COMMANDS_EACH = 3  # of a generator's commands, those that the search varies
_SECTIONS = {"Statement": "legend", "Input": "input", "Output": "output"}


def load(root: Path) -> Problem:
    folder = Folder(root)
    place = str(path := folder.inside("problem.xml"))
    try:
        tree: Element = ElementTree.fromstring(path.read_bytes())
    except (ElementTree.ParseError, DefusedXmlException, LookupError, ValueError) as error:
        cause = f"this XML is not valid, or declares entities: {error}"
        raise StressError(cause, "Correct it, or download the package again.", place) from None
    judging, testset = tree.find("judging"), tree.find("judging/testset[@name='tests']")
    if judging is None or testset is None:
        raise StressError("there is no testset named `tests`", "Is it from Polygon?", place)
    if judging.get("run-count", "1") != "1":
        raise StressError("problems that run twice are not supported", "Open another.", place)

    def sources(where: str) -> list[Path]:
        return [folder.inside(each.get("path", "")) for each in tree.findall(f"{where}/source")]

    validators = tuple(map(Validator, sources("assets/validators/validator")))
    programs = {path.stem: path for path in sources("files/executables/executable")}
    gaps = [
        f"the testset `{other.get('name')}` was not run: only `tests` is"
        for other in judging.findall("testset")
        if other is not testset and other.get("name") != "pretests"
    ]
    tests = tuple(_tests(folder, testset, programs, validators, gaps))
    solvers = tuple(_solutions(folder, tree, testset, gaps))
    commands = _commands(testset, programs)
    source, sink = (judging.get(f"{end}-file", "") for end in ("input", "output"))
    files = tuple(STREAM if name in ("", "stdin", "stdout") else name for name in (source, sink))
    has_files = files != (STREAM, STREAM) and TWO_FILES.accepts(files)
    interactor = next(iter(sources("assets/interactor")), None)
    names = sorted(tree.findall("names/name"), key=lambda name: name.get("language") != "english")
    return Problem(
        name=root.resolve().name,
        input=InputRules(generators=_spread(commands), commands=commands),
        output=OutputRules(
            reference=next((s for s in solvers if not (s.expect or s.tolerated)), None),
            checker=next(iter(sources("assets/checker")), None),
            interactor=interactor,
            checker_style=CheckerStyle.TESTLIB,
            has_scores=True,
        ),
        limits=LimitRules(
            time_limit=_number(testset, "time-limit", place) / 1000,
            memory_limit=_number(testset, "memory-limit", place) / 2**20,
        ),
        build=BuildRules(
            judge="codeforces",
            io=(files[0], files[1]) if has_files and not interactor else None,
            dialects=tuple(_dialects(folder, tree)),
        ),
        title=names[0].get("value", "") if names else "",
        solvers=solvers,
        folder=root,
        package=Package(
            Layout.POLYGON,
            tests,
            tests[-1].validators or () if tests else validators,
            statement=_statement(folder),
            new_tests=str(len(testset.findall("tests/test")) + 1),
            validator_tests=tuple(_validator_tests(folder, tree, validators)),
            companions=dict(_graders(folder, tree)),
            gaps=tuple(gaps),
        ),
    )


def _number(testset: Element, tag: str, place: str) -> float:
    text = (testset.findtext(tag) or "").strip()
    if not re.fullmatch("[0-9]+", text) or not 0 < float(text) < math.inf:
        raise StressError(f"<{tag}> must hold a number above zero", "Correct it.", place)
    return float(text)


def _command(test: Element, programs: Mapping[str, Path]) -> Generator | None:
    try:
        name, *arguments = shlex.split(test.get("cmd", ""))
    except ValueError:
        return None
    program = programs.get(name) or programs.get(Path(name).stem)
    return Generator(program, tuple(arguments)) if program else None


def _listed(testset: Element) -> Iterator[tuple[Element, str, str, str]]:
    """Each test, with the paths of its input, its answer and, in a checker's tests, an output."""
    inputs = (testset.findtext("input-path-pattern") or "tests/%02d").strip()
    answers = (testset.findtext("answer-path-pattern") or f"{inputs}.a").strip()
    outputs = (testset.findtext("output-path-pattern") or f"{inputs}.o").strip()
    for number, test in enumerate(testset.findall("tests/test"), 1):
        given, answer, output = (_numbered(each, number) for each in (inputs, answers, outputs))
        yield test, given, answer, output


def _numbered(pattern: str, number: int) -> str:
    return re.sub(r"%0?(\d?)d", lambda found: str(number).zfill(int(found[1] or 0)), pattern)


def _as_called(validators: tuple[Validator, ...], test: Element) -> tuple[Validator, ...]:
    arguments = ("--testset", test.get("testset") or "tests", "--group", test.get("group", ""))
    return tuple(replace(each, arguments=arguments * bool(arguments[-1])) for each in validators)


def _tests(
    folder: Folder,
    testset: Element,
    programs: Mapping[str, Path],
    validators: tuple[Validator, ...],
    gaps: list[str],
) -> Iterator[Test]:
    for test, name, answer, _ in _listed(testset):
        made_by = None if folder.file(name) else _command(test, programs)
        if not (made_by or folder.file(name)):
            gaps.append(f"the test {name} is missing. A full package has every test")
            continue
        is_sample, own = test.get("sample") == "true", _as_called(validators, test)
        made = Test(name, folder.inside(name), folder.file(answer), is_sample, made_by, own)
        yield replace(made, made_as=test.get("from-file", ""))


def _validator_tests(
    folder: Folder, tree: Element, validators: tuple[Validator, ...]
) -> Iterator[Test]:
    for where in ("assets/validators/validator/testset", "assets/checker/testset"):
        for test, name, answer, output in chain.from_iterable(map(_listed, tree.findall(where))):
            if (file := folder.file(name)) and test.get("verdict") != "crashed":
                yield Test(
                    name,
                    file,
                    folder.file(answer),
                    validators=() if "checker" in where else _as_called(validators, test),
                    output=folder.file(output),
                    is_valid=test.get("verdict") in ("valid", "ok"),
                )


def _commands(testset: Element, programs: Mapping[str, Path]) -> tuple[Generator, ...]:
    """testlib seeds itself from all its arguments, so one more makes a command give other cases."""
    printed = (test for test in testset.findall("tests/test") if "from-file" not in test.attrib)
    commands = dict.fromkeys(filter(None, (_command(test, programs) for test in printed)))
    return tuple(Generator(each.path, (*each.arguments, SEED)) for each in commands)


def _spread(commands: tuple[Generator, ...]) -> tuple[Generator, ...]:
    """A few of each generator's. A script usually goes from small tests to large ones."""
    by_program: dict[Path, list[Generator]] = {}
    for command in commands:
        by_program.setdefault(command.path, []).append(command)
    spread = (own[:: math.ceil(len(own) / _COMMANDS_EACH)] for own in by_program.values())
    return tuple(generator for own in spread for generator in own)


def _solutions(
    folder: Folder, tree: Element, testset: Element, gaps: list[str]
) -> Iterator[Solver]:
    solutions = tree.findall("assets/solutions/solution")
    for solution in sorted(solutions, key=lambda each: each.get("tag") != "main"):
        tags = [solution, *solution.findall("extra-tags/extra-tag")]
        tags = [each for each in tags if each.get("tag") != _NOT_TO_RUN]
        unknown = [tag for each in tags if (tag := each.get("tag", "")) not in _TAGS]
        for source in solution.findall("source") if solution in tags else ():
            path = folder.inside(source.get("path", ""))
            if unknown:
                gaps.append(f"{path.name} was skipped: the tag `{unknown[0]}` is not supported")
            else:
                own = (each for each in tags if each.get("testset", "tests") == "tests")
                yield expected(Solver(path.name, path), [_meaning(tag, testset) for tag in own])


def _meaning(tag: Element, testset: Element) -> Expectation:
    failures, must_fail = _TAGS[tag.get("tag", "")]
    group = tag.get("group")
    names = frozenset(name for test, name, *_ in _listed(testset) if test.get("group") == group)
    required = frozenset(failures * must_fail)
    return Expectation(frozenset({"OK", *failures}), required, names if group else None)


def _dialects(folder: Folder, tree: Element) -> Iterator[tuple[Path, Dialect]]:
    for source in tree.iterfind(".//source[@type]"):
        kind, path = source.get("type", ""), folder.inside(source.get("path", "")).resolve()
        if kind.startswith("cpp"):
            year = re.search(r"(?:\+\+|ms20)(\d\d)", kind)
            standards = (f"gnu++{year[1]}".replace("23", "2b"),) if year else ()
            yield path, Dialect("cpp", standards, is_32_bit=kind.startswith("cpp.g++"))
        elif start := next(filter(kind.startswith, _LANGUAGES), None):
            yield path, Dialect(_LANGUAGES[start])


def _graders(folder: Folder, tree: Element) -> Iterator[tuple[Path, tuple[Path, ...]]]:
    """The resources that are built together with each solution of some types."""
    resources = tree.findall("files/resources/file/assets/asset[@name='solution']/../..")
    for source in tree.findall("assets/solutions/solution/source"):
        own = tuple(
            folder.inside(file.get("path", ""))
            for file in resources
            for types in file.get("for-types", "*").split(";")
            if fnmatchcase(source.get("type", ""), types)
        )
        if own:
            yield folder.inside(source.get("path", "")), own


def _statement(folder: Folder) -> str:
    """In English if it can be. In any language it has the numbers of the bounds."""
    homes = sorted(folder.entries("statement-sections"), key=lambda at: at.name != "english")
    parts = {h: folder.statement(*(at / f"{n}.tex" for at in homes)) for h, n in _SECTIONS.items()}
    return "".join(f"## {heading}\n\n{text}\n\n" for heading, text in parts.items() if text)
