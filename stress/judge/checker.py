"""Comparing outputs with the user's checker."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from stress.errors import StressError, check_filled_in
from stress.judge.styles import how_to_mend, points_in, ruling_of, shows_kattis, success_in
from stress.judge.verdict import Answer
from stress.problem import CheckerStyle
from stress.run import Call, Limits, Outcome, Program, Runner, scratch_folder

_LIMITS = Limits(seconds=20, memory_mb=2048)
_KATTIS_MESSAGES = ("judgemessage.txt", "teammessage.txt", "judgeerror.txt")


class Checker:
    """A checker's own failure is an error, never a verdict on the solver."""

    def __init__(
        self, program: Program, runner: Runner, style: CheckerStyle | None, has_scores: bool = False
    ) -> None:
        self._program = program
        self._runner = runner
        self._style, self._has_scores = style, has_scores

    def objections(self, answers: Iterable[Answer]) -> Iterator[str | None]:
        answers = list(answers)
        if not answers:
            return
        style = self._style = self._style or self._find_style(answers[0])
        outcomes = list(self._runner.run([_call(style, answer) for answer in answers], _LIMITS))
        for answer, outcome in zip(answers, outcomes, strict=True):
            is_full = self._has_scores and self._has_full_score(style, answer, outcome)
            yield None if is_full else self._objection(style, answer, outcome)

    def _has_full_score(self, style: CheckerStyle, answer: Answer, outcome: Outcome) -> bool:
        """A score is full if the expected output gets no more. Both may be zero over zero."""
        if not (points := points_in(outcome)):
            return False
        text, _, expected = answer
        (best,) = self._runner.run([_call(style, (text, expected, expected))], _LIMITS)
        most = points_in(best) or math.inf
        return points >= most or (math.isnan(points) and math.isnan(most))

    def _find_style(self, answer: Answer) -> CheckerStyle:
        (outcome,) = self._runner.run([_call(CheckerStyle.KATTIS, answer)], _LIMITS)
        return CheckerStyle.KATTIS if shows_kattis(outcome) else CheckerStyle.TESTLIB

    def _feedback(self, answer: Answer) -> bytes:
        """What a Kattis validator writes about its verdict, on one line.

        A run's own folder is emptied when it ends, so it runs once more and writes elsewhere.
        """
        with scratch_folder() as folder:
            list(self._runner.run([_call(CheckerStyle.KATTIS, answer, folder)], _LIMITS))
            for name in _KATTIS_MESSAGES:
                with suppress(OSError):
                    if words := (folder / name).read_bytes().split():
                        return b" ".join(words)
        return b""

    def _objection(self, style: CheckerStyle, answer: Answer, outcome: Outcome) -> str | None:
        has_feedback = style is CheckerStyle.KATTIS and outcome.exit != success_in(style)
        message = (
            (has_feedback and self._feedback(answer)) or outcome.stderr.strip() or outcome.stdout
        )
        objection, fault, said = ruling_of(self._program, style, outcome, message)
        if not fault:
            return objection
        check_filled_in("checker", self._program.name, said)
        shown = [part[:200].decode(errors="replace").rstrip() for part in answer]
        raise StressError(
            f"the checker {self._program.name} failed ({fault})",
            how_to_mend("checker", style),
            detail="input:\n{}\noutput:\n{}\nanswer:\n{}\n{}".format(*shown, said).rstrip(),
        )


def _call(style: CheckerStyle, answer: Answer, feedback: Path | None = None) -> Call:
    text, actual, expected = answer
    files = (("input", text), ("answer", expected))
    if style is CheckerStyle.KATTIS:
        folder = f"{feedback or 'feedback'}/"
        return Call(actual, ("input", "answer", folder), (*files, ("feedback/", b"")))
    return Call(b"", ("input", "output", "answer"), (*files, ("output", actual)))
