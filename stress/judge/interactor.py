"""Judging a solver by the user's interactor, and deciding who is to blame for a dialogue's end."""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from stress.errors import StressError, check_filled_in
from stress.judge.styles import how_to_mend, ruling_of, shows_kattis, success_in
from stress.judge.transcript import transcript_lines
from stress.problem import CheckerStyle
from stress.run import Call, Dialogue, Limits, Outcome, PipedRunner, RunMode, Runner, describe_crash
from stress.run.dialogue import Ending, SideRun, converse, converse_directly, end_in_silence
from stress.run.outcome import INTERACTOR
from stress.text import head

_LEAST_SECONDS, _TIMES_THE_SOLVERS = 20, 20  # the interactor's time limit
_MEMORY_MB = 2048
_SETTLED = 16  # dialogues, after which the next are held with no relay
_TRIAL, _ALONE = Limits(1, _MEMORY_MB), Limits(_LEAST_SECONDS, _MEMORY_MB)
_HOW_CALLED = (
    "Mend it. It is called with the files `input output answer`, or as a Kattis validator, or "
    "with no arguments. The case is in the file `input`."
)
_INPUT_ENDED = ("EOFError", "NoSuchElementException")  # how Python and Java read past the end
_REFUSAL = b"-1"  # what many interactors say as they reject


class Interactor:
    """Its own failure is an error, never a verdict on the solver."""

    def __init__(self, runner: PipedRunner, style: CheckerStyle | None) -> None:
        self._runner, self._style = runner, style
        self._streaks: Counter[PipedRunner] = Counter()  # of dialogues that have ended well

    def judge(self, solver: PipedRunner, text: bytes, answer: bytes, limits: Limits) -> Outcome:
        """With no known style, it is called as a Kattis validator, and then as testlib's. If it
        refuses that call too, it gets no arguments."""
        style = self._style or CheckerStyle.KATTIS
        if self._streaks[solver] >= _SETTLED and solver.is_hosted and self._runner.is_hosted:
            if direct := converse_directly(*self._sides(style, solver, text, answer, limits)):
                return self._outcome(style, text, direct)
            # It may not fail twice alike. So from now on its failures must be seen as they come.
            self._streaks[solver] = -sys.maxsize
        ending = self._converse(style, solver, text, answer, limits)
        self._streaks[solver] += self._style is not None and ending.solver.is_answer
        if self._style is None and not shows_kattis(ending.interactor):
            # A Kattis validator may fail to cope with a solver that has failed.
            if ending.deadlock or _solver_failed_first(ending):
                return self._outcome(style, text, ending)
            style = CheckerStyle.TESTLIB
            ending = self._converse(style, solver, text, answer, limits)
        if self._fails_unprompted(style, text, answer, ending):
            bare = None
            if self._style is None:
                bare = self._converse(CheckerStyle.CODEJAM, solver, text, answer, limits)
            if bare is None or self._fails_unprompted(CheckerStyle.CODEJAM, text, answer, bare):
                said = ending.interactor.stderr[-2000:].decode(errors="replace")
                how = describe_crash(self._runner.program, ending.interactor).kind
                raise self._error(
                    f"failed ({how}) before any turn", _HOW_CALLED, text, ending, said
                )
            style, ending = CheckerStyle.CODEJAM, bare
        self._style = style
        return self._outcome(style, text, ending)

    def accepts(self, text: bytes, words: bytes) -> bool | None:
        """Whether it is content with a solver that says these words, whatever it is told.

        None if it crashes.
        """
        style, program = self._style or CheckerStyle.TESTLIB, self._runner.program
        call = _call(style, text, b"")._replace(stdin=words)
        with Runner(replace(program, piped=False), RunMode.FRESH) as runner:
            (outcome,) = runner.run([call], _TRIAL)
        ruling = ruling_of(program, style, outcome, b"")
        return None if ruling.fault else ruling.objection is None

    def _fails_unprompted(
        self, style: CheckerStyle, text: bytes, answer: bytes, ending: Ending
    ) -> bool:
        """Whether its failure owes nothing to the solver: it comes also if nobody speaks."""
        said = [text.strip() for speaker, text in ending.transcript if speaker == INTERACTOR]
        has_played = len(said) > 1 or said == [_REFUSAL]  # one other turn may be its usage
        if has_played or ending.solver_was_missed or ending.interactor.exit == success_in(style):
            return False
        outcome = end_in_silence(SideRun(self._runner, _call(style, text, answer), _ALONE))
        return outcome is not None and outcome.exit != success_in(style)

    def _converse(
        self, style: CheckerStyle, solver: PipedRunner, text: bytes, answer: bytes, limits: Limits
    ) -> Ending:
        return converse(*self._sides(style, solver, text, answer, limits))

    def _sides(
        self, style: CheckerStyle, solver: PipedRunner, text: bytes, answer: bytes, limits: Limits
    ) -> tuple[SideRun, SideRun]:
        call = _call(style, text, answer)
        output = "feedback/judgemessage.txt" if style is CheckerStyle.KATTIS else "output"
        own = Limits(max(_LEAST_SECONDS, _TIMES_THE_SOLVERS * limits.seconds), _MEMORY_MB)
        interactor = SideRun(self._runner, call, own, output, success_in(style))
        return SideRun(solver, Call(b""), limits), interactor

    def _outcome(self, style: CheckerStyle, text: bytes, ending: Ending) -> Outcome:
        solver, interactor, transcript = ending[:3]
        if ending.deadlock:
            if _has_held_back(ending):
                remedy = "Flush the interactor's output after each line, as a solver must."
                raise self._error("did not flush its output, so both waited", remedy, text, ending)
            return solver._replace(dialogue=Dialogue(transcript, deadlock=True))
        is_kattis = style is CheckerStyle.KATTIS
        message = b" ".join(interactor.stdout.split()) if is_kattis else b""
        ruling = ruling_of(self._runner.program, style, interactor, message or interactor.stderr)
        objection, fault, said = ruling
        if _solver_failed_first(ending):
            accepted = objection is None and not fault
            return solver._replace(dialogue=Dialogue(transcript, accepted=accepted))
        if fault in _INPUT_ENDED and ending.solver_was_missed:
            objection = "the solver ended while more was expected of it"
        elif fault:
            remedy = how_to_mend("interactor", style)
            raise self._error(f"failed ({fault})", remedy, text, ending, said)
        if objection is not None:
            dialogue = Dialogue(transcript, objection)
            return solver._replace(exit=0, exceeded=None, dialogue=dialogue)
        left = b"" if is_kattis else interactor.stdout
        return solver._replace(stdout=left, dialogue=Dialogue(transcript, accepted=True))

    def _error(
        self, what: str, remedy: str, text: bytes, ending: Ending, said: str = ""
    ) -> StressError:
        check_filled_in("interactor", self._runner.program.name, said)
        lines = ["input:", *head(text.decode(errors="replace"))]
        lines += ["dialogue:", *transcript_lines(ending.transcript), said]
        cause = f"the interactor {self._runner.program.name} {what}"
        return StressError(cause, remedy, detail="\n".join(lines).rstrip())


def _call(style: CheckerStyle, text: bytes, answer: bytes) -> Call:
    files = ("input", text), ("answer", answer)
    if style is CheckerStyle.KATTIS:
        return Call(b"", ("input", "answer", "feedback/"), (*files, ("feedback/", b"")))
    return Call(b"", () if style is CheckerStyle.CODEJAM else ("input", "output", "answer"), files)


def _solver_failed_first(ending: Ending) -> bool:
    """Whether it crashed or exceeded a limit while the interactor still had a use for it."""
    return ending.solver_was_missed and bool(ending.solver.exit or ending.solver.exceeded)


def _has_held_back(ending: Ending) -> bool:
    """Whether it was the interactor's turn, and its words came out only as it ended."""
    had_turn = not ending.transcript or ending.transcript[-1].speaker != INTERACTOR
    return had_turn and ending.afterwards.strip() not in (b"", _REFUSAL)


@dataclass(frozen=True)
class InteractiveRunner:
    """Runs a solver as a runner does, but each input goes to the interactor instead."""

    solver: PipedRunner
    interactor: Interactor
    answer_for: Callable[[bytes], bytes]  # the content of the interactor's answer file

    def run(self, calls: Sequence[bytes | Call], limits: Limits) -> Generator[Outcome, None, None]:
        for call in calls:
            text = call if isinstance(call, bytes) else call.stdin
            yield self.interactor.judge(self.solver, text, self.answer_for(text), limits)
