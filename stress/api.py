"""The Python API: what `stress fuzz` and `stress replay` do, with values in place of a screen."""

import math
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from stress import campaign
from stress.cli import flags
from stress.cli.target import Target, need_solvers, one_problem, read_format, resolve
from stress.cli.watcher import Display, command_for
from stress.errors import StressError
from stress.problem import CheckerStyle
from stress.report.account import Account
from stress.report.finding import finding_lines
from stress.report.result import result_lines

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["Finding", "Result", "StressError", "fuzz", "replay", "strategy"]

Word = str | int | os.PathLike[str]
File = str | os.PathLike[str]


@dataclass(frozen=True)
class Finding:
    """A failure that a fresh process has confirmed. The fields are the keys of `--json`."""

    solver: str
    verdict: str
    input: str
    expected: str | None
    actual: str
    file: Path | None
    proven_smallest: bool
    as_declared: bool
    found_after: int
    failed_runs: int
    total_runs: int
    replay: str


@dataclass(frozen=True)
class Result:
    """`ok` means exit status 0. `str()` gives what the command would print."""

    problem: str
    seed: int
    cases: int
    seconds: float
    findings: tuple[Finding, ...]
    ok: bool
    notes: tuple[str, ...]
    _text: str = field(repr=False)
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self._text


class Options(TypedDict, total=False):
    """The flags that say what the problem is and how a solver is judged."""

    input: File
    where: str | Sequence[str]
    gen: File
    validator: File
    ref: File
    ref_only: str
    samples: File
    time_limit: float
    memory_limit: float
    checker: File
    checker_style: str
    float_tol: float
    ignore_case: bool
    exact: bool
    cflags: str
    sanitize: bool
    io: tuple[str, str]
    corpus: File


def fuzz(
    *words: Word,
    time: float | None = None,
    cases: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    shrink_time: float = flags.DEFAULT_SECONDS,
    keep_going: bool = False,
    fresh: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Search one problem, as in `fuzz(1697, "mine.py")`. Raises StressError for wrong usage."""
    _check_amounts(above_zero={"cases": cases, "jobs": jobs}, time=time, shrink_time=shrink_time)
    settings = campaign.SearchOptions(
        seed=flags.chosen_seed(seed),
        time=flags.chosen_time(time, cases),
        cases=cases,
        shrink_time=shrink_time,
        jobs=jobs or campaign.usable_cores(),
        keep_going=keep_going,
        fresh=fresh,
        corpus=Path(options.get("corpus", flags.DEFAULT_CORPUS)),
    )
    return _run(
        words,
        options,
        Display(json=True, seed=settings.seed),
        lambda on, listener: campaign.fuzz(on.problem, on.solvers, settings, listener),
    )


def replay(
    *words: Word,
    case: File | None = None,
    jobs: int | None = None,
    keep_going: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Run one problem's samples and saved cases, or else the input in the file `case`."""
    _check_amounts(above_zero={"jobs": jobs})
    path = None if case is None else Path(case)
    settings = campaign.SearchOptions(
        jobs=jobs or campaign.usable_cores(),
        keep_going=keep_going,
        corpus=Path(options.get("corpus", flags.DEFAULT_CORPUS)),
    )
    return _run(
        words,
        options,
        Display(json=True, case=path),
        lambda on, listener: campaign.replay(on.problem, on.solvers, settings, listener, path),
    )


def strategy(format: File, *, tokens: int = 100) -> "SearchStrategy[str]":
    """Valid inputs as text, with up to about so many tokens more than the shortest one."""
    from stress.generate.strategy import cases

    return cases(read_format(os.fspath(format)), tokens).map(lambda case: case.text.decode())


class _Recorder(campaign.Listener):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)


def _run(
    words: Sequence[Word],
    options: Options,
    display: Display,
    run: Callable[[Target, campaign.Listener], campaign.Result],
) -> Result:
    recorder = _Recorder()
    texts = [str(word) if isinstance(word, int) else os.fspath(word) for word in words]
    target = one_problem(resolve(texts, *_flags(options), recorder.note))
    need_solvers(target)
    with _exit_statuses_kept():
        result = run(target, recorder)
    if result.interrupted:
        raise KeyboardInterrupt
    command, searched = partial(command_for, target, display), display.seed is not None
    lines = [
        line
        for finding in result.findings
        for line in finding_lines(finding, target.problem, command(finding), searched)
    ]
    lines += result_lines(Account(target.problem, result, command, searched))
    findings = tuple(_finding(finding, command(finding)) for finding in result.findings)
    counts = result.problem, result.seed, result.cases, result.seconds
    notes = tuple(recorder.notes)
    return Result(*counts, findings, result.ok, notes, "\n".join(lines), result.warnings)


@contextmanager
def _exit_statuses_kept() -> Iterator[None]:
    """While SIGCHLD is ignored, the system throws away the exit status of every child."""
    ignored = signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN
    if ignored and threading.current_thread() is not threading.main_thread():
        remedy = "Call stress from the main thread, or set SIGCHLD to SIG_DFL first."
        raise StressError("SIGCHLD is ignored, so no program's exit status can be read", remedy)
    if ignored:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        yield
    finally:
        if ignored:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def _finding(finding: campaign.Finding, replay: str) -> Finding:
    shared = {f.name: getattr(finding, f.name) for f in fields(Finding) if f.name != "replay"}
    return replace(Finding(**shared, replay=replay), verdict=finding.verdict.value)


def _flags(options: Options) -> tuple[flags.InputFlags, flags.JudgeFlags]:
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {name!r}")
    limits = {name: options.get(name) for name in ("time_limit", "memory_limit")}
    _check_amounts(above_zero=limits, float_tol=options.get("float_tol"))
    readers: dict[str, Callable[[Any], object]] = {
        **dict.fromkeys(("gen", "validator", "samples", "checker", "corpus"), Path),
        **dict.fromkeys(("input", "ref"), os.fspath),
        "where": lambda rules: [rules] if isinstance(rules, str) else list(rules),
        "checker_style": CheckerStyle,
        "io": tuple,
    }
    given = {name: value for name, value in options.items() if value is not None}
    values: dict[str, Any] = given | {
        n: read(given[n]) for n, read in readers.items() if n in given
    }
    inputs = {f.name: values.pop(f.name) for f in fields(flags.InputFlags) if f.name in values}
    return flags.InputFlags(**inputs), flags.JudgeFlags(**values)


def _check_amounts(above_zero: Mapping[str, Any], **from_zero: float | None) -> None:
    for name, value in (*above_zero.items(), *from_zero.items()):
        if value is not None and not (0 < value < math.inf or (value == 0 and name in from_zero)):
            raise StressError(f"{name} cannot be {value}", "Give a number above zero.")
