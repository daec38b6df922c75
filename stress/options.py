"""Every option, declared once for the command line, problem.toml and the Python API.

The entry `ref_only` below is the flag `--ref-only` and the keyword argument `ref_only`. Its type is
what the API accepts, and its `Flag` says all the rest. An option with a `key` also sets the
setting of that name in `Problem`, and one that is named like a field of `SearchOptions` sets it.

`--help` loads this module, so it must not load any of our packages.
"""

import math
import os
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict, cast, get_args

from stress.errors import StressError
from stress.online_judges import ONLINE_JUDGES, key_of

DEFAULT_CORPUS = Path("corpora")
STREAM = "-"  # in --io, for the side that is no file
DEFAULT_PORT = 10043  # one of those that Competitive Companion sends to unasked

File = str | os.PathLike[str]


class CheckerStyle(StrEnum):
    """How a checker is called, and what its exit status means."""

    TESTLIB = "testlib"
    OJ = "oj"
    KATTIS = "kattis"
    CODEJAM = "codejam"  # an interactor that takes no files


class BuiltinChecker(StrEnum):
    """What `--checker` takes besides a file."""

    ANY_ORDER = "any-order"
    ANY_LINE_ORDER = "any-line-order"
    FIRST_LINE = "first-line"


class ValueKind(NamedTuple):
    """The values that an option accepts."""

    type: type  # a list is a flag that may be repeated, and a tuple is a flag with two values
    remedy: str = ""
    accepts: Callable[[Any], bool] = lambda value: True
    once: bool = False  # giving its flag twice is an error; otherwise the last value counts

    def read(self, value: Any, label: str, place: str = "") -> Any:
        """Convert and check a value, which may still be text. An error calls it `label`."""
        try:
            if self.type is str:
                value = os.fspath(value)
            elif self.type is list:
                several = [value] if isinstance(value, str | os.PathLike) else value
                value = [os.fspath(item) for item in several]
            elif self.type not in (int, float) or isinstance(value, str):
                value = self.type(value)
            if self.accepts(value):
                return value
        except ValueError:
            pass  # refused below, like any other wrong value
        raise StressError(f"{label} cannot be {' '.join(as_words(value))}", self.remedy, place)


def as_words(value: object) -> list[str]:
    """A value as it is written after its flag."""
    if isinstance(value, tuple):
        return list(value)
    return [str(value).removesuffix(".0") if isinstance(value, float) else str(value)]


def _are_two_file_names(names: Sequence[str]) -> bool:
    plain = all(name.strip(".") and "/" not in name and "\0" not in name for name in names)
    return plain and len(names) == len(set(names)) == 2


TEXT, TEXTS, FOLDER, SWITCH = ValueKind(str), ValueKind(list), ValueKind(Path), ValueKind(bool)
FILE = ValueKind(Path, once=True)
SOURCE = ValueKind(str, once=True)  # a file's path, or text that stands in for the file
INTEGER = ValueKind(int, "Give a whole number.")
COUNT = ValueKind(int, "Give a whole number above zero.", lambda n: 0 < n < math.inf)
WORKERS = ValueKind(int, "Give a whole number from 1 to 1024.", lambda n: 1 <= n <= 1024)
PORT = ValueKind(int, "Give a whole number from 0 to 65535.", lambda n: 0 <= n <= 65535)
POSITIVE = ValueKind(float, "Give a number above zero.", lambda x: 0 < x < math.inf)
FROM_ZERO = ValueKind(float, "Give zero or a number above it.", lambda x: 0 <= x < math.inf)
STYLE = ValueKind(CheckerStyle, f"Use: {', '.join(CheckerStyle)}.")
TWO_FILES = ValueKind(
    tuple,
    f"Give two file names that differ, with no folder. One may be {STREAM}, for stdin or stdout.",
    _are_two_file_names,
)
_JUDGES = ", ".join(row.title.lower() for row in ONLINE_JUDGES.values())
JUDGE = ValueKind(str, f"Use: {_JUDGES}.", lambda name: key_of(name) is not None)

_JUDGING = ("fuzz", "sweep", "replay", "minimize", "report", "slowest", "tests")
_AND_GEN = (*_JUDGING, "gen")
_AND_INIT = (*_AND_GEN, "init")
_SHRINKING = ("fuzz", "sweep", "minimize", "tests")
_EXPLAINING = ("fuzz", "replay", "minimize")
_QUIET = (*_EXPLAINING, "sweep")
_GENERATING = ("fuzz", "sweep", "report", "slowest", "tests")
_STATEMENT_HELP = "Draft the format, samples and limits from this file, URL, or - for stdin."
_CHECKER_HELP = f"Judges outputs, where several are right. Or: {', '.join(BuiltinChecker)}."
_INTERACTOR_HELP = "Talks to the solver. It gets each case as a file."
_GEN_HELP = "Gets a seed, and prints an input. May have arguments, and be repeated."


class Flag(NamedTuple):
    kind: ValueKind
    metavar: str
    help: str
    commands: tuple[str, ...] = _JUDGING  # those that take it
    key: str = ""  # its name in problem.toml, if it has one
    saved: bool = False  # kept in the problem.toml that is saved for a problem given by flags
    short: str = ""
    spelling: str = ""  # where it is not the option's name
    help_in: Mapping[str, str] = {}  # a command's own help text; an empty one hides the flag


class ProblemOptions(TypedDict, total=False):
    """What the problem is, and how a solver is judged. A replay command repeats these."""

    input: Annotated[
        File,
        Flag(SOURCE, "FORMAT", "The input format, or its file.", _AND_INIT, "input", saved=True),
    ]
    statement: Annotated[File, Flag(SOURCE, "FILE", _STATEMENT_HELP, _AND_INIT, saved=True)]
    where: Annotated[
        str | Sequence[str], Flag(TEXTS, "RULE", "One more rule, such as 'n <= 100'.", _AND_GEN)
    ]
    gen: Annotated[
        File | Sequence[File],
        Flag(TEXTS, "FILE", _GEN_HELP, _AND_GEN, "generator", saved=True),
    ]
    validator: Annotated[
        File,
        Flag(FILE, "FILE", "Exits with 0 on a valid input.", _AND_GEN, "validator", saved=True),
    ]
    ref: Annotated[
        File, Flag(SOURCE, "FILE", "The trusted solver.", _AND_INIT, "reference", saved=True)
    ]
    ref_only: Annotated[
        str, Flag(TEXT, "RULE", "Where to trust it, such as 'n <= 20'.", _AND_GEN, "ref_only")
    ]
    samples: Annotated[
        File, Flag(FILE, "DIR", "Samples, as NAME.in and NAME.out, or an editor's.", _AND_INIT)
    ]
    judge: Annotated[
        str, Flag(JUDGE, "NAME", f"Build, run and limit as there: {_JUDGES}.", _AND_INIT, "judge")
    ]
    time_limit: Annotated[
        float, Flag(POSITIVE, "S", "CPU seconds. Default: the problem's, or 2.", key="time_limit")
    ]
    memory_limit: Annotated[
        float, Flag(POSITIVE, "MB", "Default: the problem's, or 512.", key="memory_limit")
    ]
    checker: Annotated[File, Flag(FILE, "FILE", _CHECKER_HELP, key="checker", saved=True)]
    interactor: Annotated[File, Flag(FILE, "FILE", _INTERACTOR_HELP, key="interactor", saved=True)]
    checker_style: Annotated[
        str,
        Flag(STYLE, "NAME", "testlib, oj, kattis or codejam.", key="checker_style", saved=True),
    ]
    float_tol: Annotated[
        float,
        Flag(FROM_ZERO, "X", "Allow this absolute or relative error.", key="float_tol", saved=True),
    ]
    ignore_case: Annotated[
        bool, Flag(SWITCH, "", "Treat YES, Yes and yes as equal.", key="ignore_case", saved=True)
    ]
    exact: Annotated[
        bool, Flag(SWITCH, "", "Compare line by line: inner spaces count.", key="exact", saved=True)
    ]
    one_answer: Annotated[
        bool, Flag(SWITCH, "", "Each test has just one right answer.", key="one_answer")
    ]
    cflags: Annotated[
        str, Flag(TEXT, "TEXT", "More compiler flags for C and C++.", _AND_GEN, "cflags")
    ]
    sanitize: Annotated[
        bool, Flag(SWITCH, "", "Count any undefined behaviour in C, C++ or Rust as a finding.")
    ]
    io: Annotated[
        tuple[str, str],
        Flag(TWO_FILES, "IN OUT", "The solvers use these files, not stdin and stdout.", key="io"),
    ]
    corpus: Annotated[
        File,
        Flag(FOLDER, "DIR", "Where findings are kept. Default: ./corpora.", help_in={"tests": ""}),
    ]


# `report` runs one program at a time, always in a fresh process. It accepts --jobs and --fresh like
# every command that runs solvers, but does not list them.
class _CampaignOptions(ProblemOptions, total=False):
    jobs: Annotated[
        int | None,
        Flag(WORKERS, "N", "Workers. Default: one a core.", short="-j", help_in={"report": ""}),
    ]
    keep_going: Annotated[
        bool, Flag(SWITCH, "", "Go on after the first finding.", ("fuzz", "sweep", "replay"))
    ]
    explain: Annotated[
        bool,
        Flag(SWITCH, "", "Look for the faulty line, and an edit that mends it.", _EXPLAINING),
    ]


_TIME_HELP = {
    **dict.fromkeys(
        ("fuzz", "slowest", "tests"), "Seconds to search. Default: 10, without --cases."
    ),
    "report": "About how long to measure. Default: 20.",
}
_CASES_HELP = {
    "report": "The most inputs to use.",
    "sweep": "Pause after so many more cases.",
    "gen": "How many. Default: 10.",
}
_OUT_HELP = {
    **dict.fromkeys(("report", "slowest"), "Write a report as .md, .csv, .json, .html or .svg."),
    "gen": "Write NAME.in and NAME.out files in this folder.",
    "tests": "Search for the tests that are missing, and write them in this folder.",
}


class FuzzOptions(_CampaignOptions, total=False):
    """The keyword arguments of `stress.fuzz`."""

    time: Annotated[
        float | None,
        Flag(FROM_ZERO, "S", "Pause after so many seconds.", _GENERATING, help_in=_TIME_HELP),
    ]
    cases: Annotated[
        int | None, Flag(COUNT, "N", "Cases to run.", (*_GENERATING, "gen"), help_in=_CASES_HELP)
    ]
    shrink_time: Annotated[
        float, Flag(FROM_ZERO, "S", "Most seconds to shrink a finding. Default: 10.", _SHRINKING)
    ]
    seed: Annotated[
        int | None,
        Flag(INTEGER, "N", "Repeat a run. Default: a new seed.", (*_GENERATING, "minimize", "gen")),
    ]
    fresh: Annotated[
        bool,
        Flag(SWITCH, "", "Start a process for every case.", help_in={"report": ""}),
    ]


class ReplayOptions(_CampaignOptions, total=False):
    """The keyword arguments of `stress.replay`."""

    case: Annotated[
        File | None, Flag(FILE, "FILE", "Run this input, and no other.", ("replay", "minimize"))
    ]
    vouch: Annotated[
        bool, Flag(SWITCH, "", "The input of --case is valid: save it as such.", ("replay",))
    ]


class Options(FuzzOptions, ReplayOptions, total=False):
    """All the options. Those below exist only on the command line."""

    cluster: Annotated[
        str, Flag(TEXT, "ADDRESS", "Search on this Dask scheduler's workers.", ("fuzz", "sweep"))
    ]
    max: Annotated[
        list[str],
        Flag(TEXTS, "N", "The greatest value and length. NAME=N narrows one field.", ("sweep",)),
    ]
    vary: Annotated[
        str, Flag(TEXT, "FIELD", "Grow this count or number, and hold the others.", ("report",))
    ]
    out: Annotated[
        list[str],
        Flag(TEXTS, "PATH", "Write the result as .md, .json or .xml.", _AND_GEN, help_in=_OUT_HELP),
    ]
    mutants: Annotated[
        bool, Flag(SWITCH, "", "Try the tests on small slips in an accepted solution.", ("tests",))
    ]
    new_brute: Annotated[
        bool, Flag(SWITCH, "", "Write a brute force to fill in.", ("init",), spelling="--brute")
    ]
    new_checker: Annotated[
        bool, Flag(SWITCH, "", "Write a checker to fill in.", ("init",), spelling="--checker")
    ]
    new_interactor: Annotated[
        bool,
        Flag(SWITCH, "", "Write an interactor to fill in.", ("init",), spelling="--interactor"),
    ]
    port: Annotated[int, Flag(PORT, "N", f"Default: {DEFAULT_PORT}. 0: any free one.", ("listen",))]
    watch: Annotated[
        bool, Flag(SWITCH, "", "Run again whenever a file is saved.", ("fuzz", "replay"))
    ]
    add_test: Annotated[
        bool, Flag(SWITCH, "", "Add a finding to your editor's tests.", _EXPLAINING)
    ]
    verbose: Annotated[
        bool, Flag(SWITCH, "", "Also show the format, the limits and what ran.", _QUIET, short="-v")
    ]
    json: Annotated[
        bool, Flag(SWITCH, "", "Print one JSON object for each problem.", (*_AND_GEN, "list"))
    ]


EVERYDAY = ("ref", "statement", "input", "gen", "watch", "explain")  # --help lists them first

FLAGS: dict[str, Flag] = {name: get_args(hint)[1] for name, hint in Options.__annotations__.items()}


def flag_name(option: str) -> str:
    return FLAGS[option].spelling or "--" + option.replace("_", "-")


def is_verbose(command: str, options: Options) -> bool:
    """Where JSON is asked for, a program reads the screen, and nothing is left out."""
    return command not in _QUIET or bool(options.keys() & {"verbose", "json"})


def read_options(given: Mapping[str, object], label: Callable[[str], str] = str) -> Options:
    """Convert and check what the user gave. None and False count as not given, and are left out."""
    values = {
        name: FLAGS[name].kind.read(value, label(name))
        for name, value in given.items()
        if value is not None and value is not False
    }
    return cast(Options, {name: value for name, value in values.items() if value is not False})


@dataclass(frozen=True)
class SearchOptions:
    """How a campaign is to be run, with every default filled in."""

    seed: int = 0
    time: float | None = None  # None: no bound
    cases: int | None = None
    shrink_time: float = 10
    limit_shrink: float = math.inf  # at most, for an exceeded limit, where each try is slow
    brief_shrink: float | None = None  # in place of both, for a declared fault
    jobs: int = 1
    keep_going: bool = False
    explain: bool = False
    traces: bool = False  # look for the lines that never ran
    fresh: bool = False
    corpus: Path = DEFAULT_CORPUS
    cluster: str | None = None  # the address of a Dask scheduler

    @property
    def seconds(self) -> float:
        return math.inf if self.time is None else self.time


_LIMIT_SHRINK_PART = 0.3  # of --time


def search_options(command: str, options: Options) -> SearchOptions:
    from stress.run import system  # late, since `--help` must not load that package

    values: dict[str, Any] = {"jobs": system.usable_cores()}
    if command != "replay":
        values["seed"] = random.SystemRandom().randrange(1, 1_000_000)
    if command in ("fuzz", "slowest", "tests") and "cases" not in options:
        values["time"] = 10
    elif command == "report":
        values["time"] = 20
    elif command == "gen":
        values |= {"cases": 10, "jobs": 1}
    values |= {f.name: options.get(f.name) for f in fields(SearchOptions) if f.name in options}
    if command == "fuzz" and values.get("time") and "shrink_time" not in options:
        values["limit_shrink"] = _LIMIT_SHRINK_PART * values["time"]
    return SearchOptions(**values)
