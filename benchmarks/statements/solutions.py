"""Running accepted solutions on a draft's cases. On a valid input they agree, and none crashes.

An accepted solution can still be wrong, so what this finds has to be read.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from benchmarks.statements.cases import Checked, Finding, cases_of
from benchmarks.statements.problems import Drafted
from benchmarks.submissions.fresh import Run, runs_of
from stress.errors import StressError
from stress.inputs import Format
from stress.judge import TokenComparison, Verdict
from stress.problem import Sample
from stress.run import Limits, RunMode

_SUFFIXES = (".py", ".c", ".cc", ".cpp", ".java")
_OTHER_PROGRAMS = ("validator", "generator", "singlegen", "checker", "rejected", "faulty")
_LIMITS = Limits(1, 1024)
_MOST_SOLUTIONS = 3
_SECONDS = 3  # for the cases of one problem


class Solutions:
    """Each folder holds NAME/, with the accepted solutions anywhere below it."""

    def __init__(self, folders: Sequence[Path], python: Path) -> None:
        self._folders, self._python = folders, python

    def check(self, drafted: Drafted, fmt: Format) -> Checked | None:
        """None if several answers are right, or no solution passes the samples here."""
        statement, places = drafted.statement, [folder / drafted.name for folder in self._folders]
        if statement.many_answers or any((place / "checker.cpp").exists() for place in places):
            return None
        comparison = TokenComparison(statement.float_tol, statement.ignore_case)
        with ExitStack() as stack:
            runs: dict[Path, Callable[[bytes], Run]] = {}
            for source in _sources(places):
                try:
                    run = stack.enter_context(runs_of(source, _LIMITS, self._python, RunMode.FORK))
                except StressError:
                    continue
                if all(_passes(run, sample, comparison) for sample in statement.samples):
                    runs[source] = run
                if len(runs) == _MOST_SOLUTIONS:
                    break
            if not runs:
                return None
            deadline = time.monotonic() + _SECONDS
            for text in cases_of(fmt, large=0):
                results = {source: run(text) for source, run in runs.items()}
                if reason := _discord(results, comparison):
                    return Checked(Finding.SUSPECT, reason, text)
                if time.monotonic() > deadline:
                    break
        return Checked()


def _sources(places: Sequence[Path]) -> Iterator[Path]:
    """The folders take turns, as they are likely to have different authors."""
    for row in zip_longest(*(sorted(place.absolute().rglob("*")) for place in places)):
        for path in filter(None, row):
            if path.suffix in _SUFFIXES and not path.name.startswith(_OTHER_PROGRAMS):
                yield path


def _passes(run: Callable[[bytes], Run], sample: Sample, comparison: TokenComparison) -> bool:
    result = run(sample.input.encode())
    right = not sample.output or comparison.matches(result.stdout, sample.output.encode())
    return result.verdict is Verdict.OK and right


def _discord(results: dict[Path, Run], comparison: TokenComparison) -> str:
    """Exceeding a limit says nothing about the input."""
    crashes = [f"{source}: {run.crash}" for source, run in results.items() if run.crash]
    if crashes:
        return f"{len(crashes)} of {len(results)} crash; {crashes[0]}"
    outputs = {source: run.stdout for source, run in results.items() if run.verdict is Verdict.OK}
    first = next(iter(outputs.values()), b"")
    if all(comparison.matches(output, first) for output in outputs.values()):
        return ""
    return "; ".join(f"{source} prints {output[:60]!r}" for source, output in outputs.items())
