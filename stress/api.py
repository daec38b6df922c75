"""The Python API: what `stress fuzz` and `stress replay` do, returned and not printed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from stress import campaign
from stress.errors import StressError
from stress.options import File, FuzzOptions, ReplayOptions, read_options
from stress.problem import read_format
from stress.report.command import replay_command, settle_command
from stress.report.documents import format_values
from stress.report.finding import finding_lines
from stress.report.notices import notice_text
from stress.report.result import result_lines
from stress.report.why import why_values
from stress.run.system import exit_statuses_kept
from stress.target import Target, resolve
from stress.text import Status

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["Finding", "Result", "StressError", "fuzz", "replay", "strategy"]

Word = File | int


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
    transcript: list[dict[str, str]] | None = field(default=None, hash=False)
    doubt: str | None = None  # of an open question: "input", "answer" or "behaviour"
    settle: str | None = None  # the command that makes a finding of it
    why: dict[str, Any] = field(default_factory=dict, hash=False, compare=False)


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
    format: str | None = None
    unread: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    unjudged: tuple[Finding, ...] = ()  # the open questions

    def __str__(self) -> str:
        return self._text


def fuzz(*words: Word, **options: Unpack[FuzzOptions]) -> Result:
    """Search one problem, as in `fuzz(1697, "mine.py")`. Raises StressError for wrong usage."""
    return _run("fuzz", words, options, FuzzOptions)


def replay(*words: Word, **options: Unpack[ReplayOptions]) -> Result:
    """Run one problem's samples and saved cases, or else the input in the file `case`."""
    return _run("replay", words, options, ReplayOptions)


def strategy(format: File, *, tokens: int = 100) -> "SearchStrategy[str]":
    """Valid inputs as text, up to about `tokens` tokens longer than the shortest one."""
    from stress.generate.strategy import cases

    return cases(read_format(format), tokens).map(lambda case: case.text.decode())


def _run(command: str, words: Sequence[Word], given: Mapping[str, object], known: type) -> Result:
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"there is no option {name!r}")
    notes: list[str] = []
    texts = [str(word) if isinstance(word, int) else os.fspath(word) for word in words]
    (target,) = resolve(command, texts, read_options(given), notes.append, only_one=True)
    target = replace(target, is_verbose=True)
    with exit_statuses_kept():
        result = (campaign.fuzz if command == "fuzz" else campaign.replay)(
            target, lambda event: None
        )
    if result.interrupted:
        raise KeyboardInterrupt
    found = *result.findings, *result.unjudged
    lines = [line for finding in found for line in finding_lines(target, finding)]
    lines += result_lines(target, result)
    notes += map(notice_text, result.notices)
    return Result(
        problem=result.problem,
        seed=result.seed,
        cases=result.cases,
        seconds=result.seconds,
        findings=tuple(_finding(target, finding) for finding in result.findings),
        ok=result.ok,
        notes=tuple(note for note in notes if not isinstance(note, Status)),
        _text="\n".join(lines),
        warnings=result.warnings,
        unjudged=tuple(_finding(target, question) for question in result.unjudged),
        **format_values(target.problem),
    )


def _finding(target: Target, finding: campaign.Counterexample) -> Finding:
    converted: dict[str, Any] = {
        "why": why_values(finding.why),
        "verdict": finding.verdict.value,
        "doubt": finding.doubt and finding.doubt.value,
        "replay": replay_command(target, finding),
        "settle": settle_command(target, finding) if finding.questions else None,
    }
    shared = (f.name for f in fields(Finding) if f.name not in converted)
    return Finding(**{name: getattr(finding, name) for name in shared}, **converted)
