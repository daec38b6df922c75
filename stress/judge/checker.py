"""Comparing outputs with the user's checker."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import mkdtemp

from stress.errors import StressError
from stress.judge.verdict import Answer, is_deliberate
from stress.problem import CheckerStyle
from stress.run import Call, Crash, Limits, Outcome, Program, Runner, describe_crash, scratch_folder

_LIMITS = Limits(seconds=20, memory_mb=2048)
_KATTIS_OK, _KATTIS_WRONG = 42, 43
_TESTLIB_WRONG = (1, 2, 4, 7, 8)  # wrong, badly formed, extra output, points, output cut short
# For this verdict testlib exits with the score, which may be any status, 0 included.
_TESTLIB_PARTIAL = re.compile(rb"(?m)^partially correct \(\d+\)")
_KATTIS_MESSAGES = ("judgemessage.txt", "teammessage.txt", "judgeerror.txt")
_STATUSES = {
    CheckerStyle.TESTLIB: "A testlib checker exits with 0 for a right answer, 1 for a wrong one "
    "and 2 for a badly formed one. If every failure of yours means wrong, add --checker-style oj.",
    CheckerStyle.OJ: "An oj checker exits with 0 for a right answer, and not 0 for a wrong one.",
    CheckerStyle.KATTIS: "A Kattis validator exits with 42 for a right answer, 43 for a wrong one.",
}


class Checker:
    """A checker's own failure is an error, never a verdict on the solver."""

    def __init__(self, program: Program, runner: Runner, style: CheckerStyle | None) -> None:
        self._program = program
        self._runner = runner
        self._style = style

    def objections(self, answers: Iterable[Answer]) -> Iterator[str | None]:
        answers = list(answers)
        if not answers:
            return
        style = self._style = self._style or self._find_style(answers[0])
        with ExitStack() as stack:
            # A run's own folder is emptied when it ends, so a Kattis validator writes elsewhere.
            parent = stack.enter_context(scratch_folder()) if style is CheckerStyle.KATTIS else None
            folders = [parent and Path(mkdtemp(dir=parent)) for _ in answers]
            calls = [_call(style, *pair) for pair in zip(answers, folders, strict=True)]
            outcomes = stack.enter_context(closing(self._runner.run(calls, _LIMITS)))
            for answer, outcome, folder in zip(answers, outcomes, folders, strict=True):
                yield self._objection(style, answer, outcome, folder)

    def _find_style(self, answer: Answer) -> CheckerStyle:
        """Only a Kattis validator exits with 42 or 43."""
        (outcome,) = self._runner.run([_call(CheckerStyle.KATTIS, answer)], _LIMITS)
        kattis = outcome.exit in (_KATTIS_OK, _KATTIS_WRONG)
        kattis = kattis and not _TESTLIB_PARTIAL.search(outcome.stderr)
        return CheckerStyle.KATTIS if kattis else CheckerStyle.TESTLIB

    def _objection(
        self, style: CheckerStyle, answer: Answer, outcome: Outcome, feedback: Path | None
    ) -> str | None:
        message = _feedback(feedback) or outcome.stderr.strip() or outcome.stdout.strip()
        said = message[-2000:].decode(errors="replace")
        if outcome.exceeded is not None:
            how = f"exceeded its {outcome.exceeded.name.lower()} limit"
        elif outcome.exit >= 0 and _TESTLIB_PARTIAL.search(outcome.stderr):
            return said.rpartition("\n")[2]
        elif outcome.exit == (_KATTIS_OK if style is CheckerStyle.KATTIS else 0):
            return None
        else:
            crash = describe_crash(self._program, outcome)
            how = crash.kind
            if _means_wrong(style, outcome.exit, crash):
                return said.rpartition("\n")[2]
        shown = [part[:200].decode(errors="replace").rstrip() for part in answer]
        raise StressError(
            f"the checker {self._program.name} failed ({how})",
            f"Fix the checker. {_STATUSES[style]}",
            detail="input:\n{}\noutput:\n{}\nanswer:\n{}\n{}".format(*shown, said).rstrip(),
        )


def _means_wrong(style: CheckerStyle, status: int, crash: Crash) -> bool:
    if style is CheckerStyle.KATTIS:
        return status == _KATTIS_WRONG
    # An uncaught exception also exits with 1. Only a failed assertion is meant as a verdict.
    return style is CheckerStyle.OJ or (status in _TESTLIB_WRONG and is_deliberate(crash))


def _feedback(folder: Path | None) -> bytes:
    """What a Kattis validator wrote about its verdict, on one line."""
    for path in (folder / name for name in _KATTIS_MESSAGES) if folder else ():
        with suppress(OSError):
            if words := path.read_bytes().split():
                return b" ".join(words)
    return b""


def _call(style: CheckerStyle, answer: Answer, feedback: Path | None = None) -> Call:
    text, actual, expected = answer
    files = (("input", text), ("answer", expected))
    if style is CheckerStyle.KATTIS:
        folder = f"{feedback or 'feedback'}/"
        return Call(actual, ("input", "answer", folder), (*files, ("feedback/", b"")))
    return Call(b"", ("input", "output", "answer"), (*files, ("output", actual)))
