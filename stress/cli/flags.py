"""The flags that several commands take. A field `ref_only` is the flag `--ref-only`."""

import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from stress.problem import CheckerStyle

DEFAULT_SECONDS = 10.0
DEFAULT_CORPUS = Path("corpora")


def _above_zero(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("give a number above zero.")
    return value


def _from_zero(value: float | None) -> float | None:
    if value is not None and not 0 <= value < math.inf:
        raise typer.BadParameter("give zero or a number above it.")
    return value


def option(name: str, metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=text, show_default=False, **more)


def amount(name: str, metavar: str, text: str, zero: bool = False) -> Any:
    return option(name, metavar, text, callback=_from_zero if zero else _above_zero)


def switch(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


Words = Annotated[list[str] | None, typer.Argument(metavar="[PROBLEM] [SOLVER]...", hidden=True)]
OneSolver = Annotated[list[str] | None, typer.Argument(metavar="[PROBLEM] SOLVER", hidden=True)]
ProblemWord = Annotated[str | None, typer.Argument(metavar="[PROBLEM]", hidden=True)]
Json = Annotated[bool, switch("--json", "Print one JSON object for each problem.")]
Seed = Annotated[int | None, option("--seed", "N", "Repeat a run. Default: a new seed.", min=0)]
Workers = Annotated[
    int | None, option("-j --jobs", "N", "Workers. Default: the usable cores.", min=1, max=1024)
]
KeepGoing = Annotated[
    bool, switch("--keep-going", "Go on after a finding, and report each way of failing.")
]
Cflags = Annotated[str | None, option("--cflags", "TEXT", "More compiler flags for C and C++.")]
Fresh = Annotated[bool, switch("--fresh", "Start a process for every case: no fast path.")]
AlreadyFresh = Annotated[bool, typer.Option("--fresh", hidden=True)]  # accepted, and always so
AlreadyAlone = Annotated[int | None, typer.Option("-j", "--jobs", hidden=True, min=1)]
Time = Annotated[
    float | None,
    amount("--time", "S", "Seconds to search. Default: 10, without --cases.", zero=True),
]
Cases = Annotated[int | None, option("--cases", "N", "Cases to run.", min=1)]
Cluster = Annotated[
    str | None, option("--cluster", "ADDRESS", "Search on the workers of this Dask scheduler.")
]
CampaignFiles = Annotated[
    list[Path] | None, option("--out", "FILE", "Write the result as .md, .json or JUnit .xml.")
]
TimingFiles = Annotated[
    list[Path] | None, option("--out", "FILE", "Write a report as .md, .csv, .json, .html or .svg.")
]
ShrinkTime = Annotated[
    float, amount("--shrink-time", "S", "Most seconds to shrink a finding. Default: 10.", zero=True)
]


@dataclass(frozen=True)
class InputFlags:
    """Which inputs are valid, and whose answers are trusted."""

    input: Annotated[
        str | None,
        option("--input", "FORMAT", "The input format, such as 'n:1..9; a[n]:1..n', or its file."),
    ] = None
    where: Annotated[
        list[str] | None, option("--where", "RULE", "One more condition, such as 'n <= 100'.")
    ] = None
    gen: Annotated[
        Path | None, option("--gen", "FILE", "A generator: gets a seed, prints an input.")
    ] = None
    validator: Annotated[
        Path | None, option("--validator", "FILE", "Reads an input; exits with 0 if it is valid.")
    ] = None
    ref: Annotated[str | None, option("--ref", "FILE", "The solver that is trusted.")] = None
    ref_only: Annotated[
        str | None, option("--ref-only", "RULE", "Where to trust it, such as 'n <= 20'.")
    ] = None


@dataclass(frozen=True)
class JudgeFlags:
    """How a solver is judged, and where findings are kept."""

    samples: Annotated[
        Path | None, option("--samples", "DIR", "Samples, as NAME.in and NAME.out.")
    ] = None
    time_limit: Annotated[
        float | None, amount("--time-limit", "S", "CPU seconds. Default: the problem's, or 2.")
    ] = None
    memory_limit: Annotated[
        float | None, amount("--memory-limit", "MB", "Default: the problem's, or 512.")
    ] = None
    checker: Annotated[
        Path | None, option("--checker", "FILE", "Judges outputs, where several are right.")
    ] = None
    checker_style: Annotated[
        CheckerStyle | None,
        option("--checker-style", "NAME", "testlib, oj or kattis. Default: found by trying."),
    ] = None
    float_tol: Annotated[
        float | None,
        amount("--float-tol", "X", "The absolute or relative error allowed.", zero=True),
    ] = None
    ignore_case: Annotated[bool, switch("--ignore-case", "Take YES, Yes and yes alike.")] = False
    exact: Annotated[bool, switch("--exact", "Compare line by line: inner spaces count.")] = False
    cflags: Cflags = None
    sanitize: Annotated[
        bool, switch("--sanitize", "Catch undefined behaviour and overflow in C, C++ and Rust.")
    ] = False
    io: Annotated[
        tuple[str, str] | None,
        option("--io", "IN OUT", "The solvers read and write these files, not stdin and stdout."),
    ] = None
    corpus: Annotated[
        Path, option("--corpus", "DIR", "Where findings are kept. Default: ./corpora.")
    ] = DEFAULT_CORPUS


def chosen_seed(seed: int | None) -> int:
    return random.SystemRandom().randrange(1, 1_000_000) if seed is None else seed


def chosen_time(seconds: float | None, cases: int | None) -> float | None:
    return DEFAULT_SECONDS if seconds is None and cases is None else seconds
