"""A problem as a value."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from stress.errors import StressError
from stress.inputs import Case, Condition, Format
from stress.inputs.text import plain
from stress.options import BuiltinChecker, CheckerStyle

SEED = "{seed}"
FAILING_VERDICTS = ("WA", "RE", "TLE", "MLE", "OLE")
VERDICTS = frozenset({"OK", *FAILING_VERDICTS})


class Expectation(NamedTuple):
    """What a package demands of a submission's verdicts on its tests."""

    permitted: frozenset[str] = VERDICTS
    required: frozenset[str] = frozenset()  # one of these must come, if there are any
    tests: frozenset[str] | None = None  # their names, unless it is about all
    message: str = ""  # the checker must say this about one of them
    stops: bool = False  # the judge stops at the first failure, so later ones do not count

    def covers(self, test: str) -> bool:
        return self.tests is None or test in self.tests


@dataclass(frozen=True)
class Solver:
    """A program, and what the problem declares about it."""

    name: str
    path: Path
    only: Condition | None = None  # where it is compared
    expect: frozenset[str] = frozenset()  # the verdicts of its declared fault
    source: bytes | None = field(default=None, repr=False)  # in place of its file's content
    expectations: tuple[Expectation, ...] = ()
    tolerated: frozenset[str] = frozenset()  # verdicts that it may get, though it need not fail
    sets_limit: bool = True  # its time counts where a time limit follows from the submissions
    stands_in: bool = False  # it runs in a slower interpreter than its judge's


@dataclass(frozen=True)
class Generator:
    """A program that prints one input, with its arguments. One of them holds SEED."""

    path: Path  # or a command
    arguments: tuple[str, ...] = (SEED,)

    def line(self, name: str) -> str:
        """How it is written, with this name for its file."""
        return name if self.arguments == (SEED,) else shlex.join([name, *self.arguments])


@dataclass(frozen=True)
class Sample:
    input: str
    output: str | None  # a checker or an interactor needs none
    origin: str
    files: tuple[Path, ...] = ()  # it is read from these, so no problem.toml needs a copy

    @property
    def is_file(self) -> bool:
        return bool(self.files)


@dataclass(frozen=True)
class Validator:
    path: Path
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Test:
    """One of a package's tests. Until it has been made, its files need not exist."""

    name: str
    input: Path
    answer: Path | None = None
    is_sample: bool = False
    made_by: Generator | None = None
    validators: tuple[Validator, ...] | None = None  # where its group has its own arguments
    judge_arguments: tuple[str, ...] | None = None  # likewise, for whatever judges its output
    seeds: range = range(1)  # for `made_by`, each tried if the one before it fails
    made_as: str = ""  # the file that `made_by` may write in place of printing
    texts: tuple[tuple[str, str], ...] = ()  # the content of "input", "answer" or "output"
    solved_by: Path | None = None  # gives the answer, in place of the reference
    # A test of the validators is not for submissions. They must accept or reject its output if it
    # has one, and else its input.
    output: Path | None = None
    is_valid: bool = True


class Dialect(NamedTuple):
    """What a package says of one program's language, where its extension does not say it all."""

    language: str = ""
    standards: tuple[str, ...] = ()  # of C or C++
    is_32_bit: bool = False  # so its floats are worked out with the 80 bits of the x87


class TimeRule(NamedTuple):
    """With no stated time limit, it is so many times the slowest run, rounded up to a step."""

    factor: float
    step: float = 1


class Layout(StrEnum):
    KATTIS_LEGACY = "Kattis legacy"
    KATTIS = "Kattis"
    POLYGON = "Polygon"
    TESTCASE_AC = "testcase.ac"


@dataclass(frozen=True)
class Package:
    """What a setter's package holds beyond a problem.toml."""

    layout: Layout
    tests: tuple[Test, ...]
    validators: tuple[Validator, ...] = ()
    statement: str = ""  # as Markdown with TeX
    time_rule: TimeRule | None = None
    new_tests: str = ""  # where a new test belongs: a folder, or a pattern for its number
    validator_tests: tuple[Test, ...] = ()
    answer_validators: tuple[Path, ...] = ()
    companions: Mapping[Path, tuple[Path, ...]] = field(default_factory=dict)  # built beside each
    constants: Mapping[str, str] = field(default_factory=dict)  # for `{{name}}` in its programs
    archive: Path | None = None  # that it was unpacked from
    gaps: tuple[str, ...] = ()  # what was passed over, and why. Each takes the tick away
    faults: tuple[tuple[str, str], ...] = ()  # a file that is broken, and the rest of a sentence

    @property
    def is_kattis(self) -> bool:
        return self.layout in (Layout.KATTIS, Layout.KATTIS_LEGACY)

    def with_gaps(self, *gaps: str) -> "Package":
        return replace(self, gaps=(*self.gaps, *gaps))


@dataclass(frozen=True)
class Recipe:
    """A table under [languages]: changes to a known language, or with `run`, a new language."""

    name: str
    extensions: tuple[str, ...] = ()
    tool: str | None = None  # instead of the usual compiler or interpreter
    flags: tuple[str, ...] | None = None  # instead of the judge's
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()


class StatedFormat(NamedTuple):
    """A statement's draft, where generators make the cases."""

    format: Format
    is_whole: bool  # it leaves nothing unread, so a case that it accepts is valid


@dataclass(frozen=True)
class InputRules:
    """What a valid input is, and where inputs come from."""

    format: Format | None = None  # None when only a generator or the samples show the inputs
    subtask: Format | None = None  # the format, narrowed by further conditions
    unread: tuple[str, ...] = ()  # sentences of the statement that the format does not enforce
    guesses: tuple[str, ...] = ()  # what the format assumes, where nothing states it
    widened: tuple[str, ...] = ()  # the fields whose range is a guess beyond what the samples show
    generators: tuple[Generator, ...] = ()
    stated: StatedFormat | None = None
    validator: Path | None = None
    samples: tuple[Sample, ...] = ()
    tests: tuple[Test, ...] = ()  # those of the package that a campaign runs
    shares_tests: bool = False  # they are too many to run first, so they share the search's time
    only_tests: bool = False  # the checker needs a hint with each case, which only those have
    commands: tuple[Generator, ...] = ()  # that make a package's tests. They run as they are
    valid_statuses: tuple[int, ...] = (0, 42)  # of a validator: testlib's and Kattis's

    @property
    def searched(self) -> Format | None:
        """The format that cases are generated from and shrunk within."""
        return self.subtask or self.format

    @property
    def is_doubtful(self) -> bool:
        """Whether a case of the format may be invalid."""
        return bool(self.unread or self.guesses)

    def admit(self, text: str, origin: str) -> Case | None:
        """Read a case. None if it is valid but outside the subtask; an error if it is invalid."""
        text = plain(text)  # a generator's output, too, may carry a BOM or CRLF
        if self.format is None:
            # Only a format can say which spaces and blank lines mean nothing, so all are kept.
            return Case.raw(text.removesuffix("\n").encode() + b"\n")
        case = self.format.parse(text, origin)
        if self.subtask is None:
            return case
        try:
            return self.subtask.parse(text, origin)
        except StressError:
            return None


@dataclass(frozen=True)
class OutputRules:
    """What a right output is."""

    reference: Solver | None = None
    explain: Path | None = None
    checker: Path | None = None
    builtin_checker: BuiltinChecker | None = None
    interactor: Path | None = None
    checker_style: CheckerStyle | None = None  # None: found out by calling them
    float_tol: float | None = None
    float_tols: tuple[float, float] | None = None  # absolute and relative, where they differ
    ignore_case: bool = False
    exact: bool = False  # outputs are compared line by line
    bytewise: bool = False  # only A to Z have a letter case, and `exact` minds every space
    judge_arguments: tuple[str, ...] = ()  # for the checker or the interactor
    has_scores: bool = False  # the checker's points are full if the expected output gets no more
    loose_answers: bool = False  # the checker need not accept a test's answer file as an output
    many_answers: str = ""  # the sentence for which several outputs may be right
    refusals: tuple[str, ...] = ()  # the lines by which such an output says that there is no answer
    optimum_first: bool = False  # its first token is the same in every right output
    one_answer: bool = False  # each test has one right answer, whatever the other tests are
    interactive: str = ""  # what says that it is

    @property
    def needs_checker(self) -> bool:
        """If so, an output that differs from the expected one may be right all the same."""
        return bool(self.many_answers) and not (
            self.judged_by or self.builtin_checker or self.one_answer
        )

    @property
    def judged_by(self) -> Path | None:
        """The program that has the last word on an answer, and may need no reference for it."""
        return self.checker or self.interactor


@dataclass(frozen=True)
class LimitRules:
    """The seconds and megabytes that a solver may take."""

    time_limit: float = 2  # as stated: the judge's allowance for a language is added
    memory_limit: float = 512
    output_limit: float = 64
    exact_time_limit: float | None = None  # instead of the above, with nothing added
    exact_memory_limit: float | None = None
    extra_time: bool = True  # the judge grants its allowance on this problem
    extra_memory: bool = True
    default_limits: bool = False  # the statement gives none


@dataclass(frozen=True)
class BuildRules:
    """How the programs are built and run."""

    judge: str | None = None  # the name of a row in stress/online_judges.py
    recipes: tuple[Recipe, ...] = ()
    cflags: tuple[str, ...] = ()
    dialects: tuple[tuple[Path, Dialect], ...] = ()  # by a program's resolved file or folder
    sanitize: bool = False
    io: tuple[str, str] | None = None  # the files that solvers read and write


_PARTS = {"input": InputRules, "output": OutputRules, "limits": LimitRules, "build": BuildRules}
_PART_OF = {setting.name: name for name, part in _PARTS.items() for setting in fields(part)}


@dataclass(frozen=True)
class Problem:
    name: str
    input: InputRules = InputRules()
    output: OutputRules = OutputRules()
    limits: LimitRules = LimitRules()
    build: BuildRules = BuildRules()
    title: str = ""
    number: int | str | None = None
    solvers: tuple[Solver, ...] = ()
    package: Package | None = None
    folder: Path | None = None  # None for a problem given by flags
    bundled_corpus: Path | None = None
    former_name: str | None = None  # the name that earlier versions gave its corpus
    has_statement: bool = False  # this command has read it
    fleeting: bool = False  # its statement came from a stream, which a later command cannot read

    def setting(self, name: str) -> object:
        """A field of one of the four parts. Flags and problem.toml name them without the part."""
        return getattr(getattr(self, _PART_OF[name]), name)

    def with_settings(self, **settings: object) -> "Problem":
        """The same problem, with other values in these fields of its parts."""
        parts = {name: getattr(self, name) for name in _PARTS}
        for name, value in settings.items():
            parts[_PART_OF[name]] = replace(parts[_PART_OF[name]], **{name: value})
        return replace(self, **parts)

    @property
    def validators(self) -> tuple[Validator, ...]:
        own = (Validator(self.input.validator),) if self.input.validator else ()
        return (*own, *(self.package.validators if self.package else ()))

    @property
    def heading(self) -> str:
        """The title to print above its results."""
        if self.title:
            return self.title if self.number is None else f"{self.number} {self.title}"
        if self.input.format is None or self.folder is not None:
            return self.name
        return self.input.format.text.strip().replace("\n", "; ")
