"""Say why a run failed, in the terms of the user's own source."""

import re
import signal
from dataclasses import replace

from stress.run.languages import LANGUAGES
from stress.run.outcome import Call, Crash, Limits, Outcome
from stress.run.program import Program, RunMode
from stress.run.runner import open_runner

_SIGNALS = {number.value: number.name for number in signal.Signals}
_HINTS = {
    "SIGSEGV": "Look for an index out of range, or recursion that never ends.",
    "SIGFPE": "Look for an integer division or remainder by zero.",
    "SIGABRT": "Look for a failed assertion or an exception that nothing catches.",
}


def describe_crash(program: Program, outcome: Outcome) -> Crash:
    """Read the language's own report where there is one, and the exit status otherwise."""
    read_crash = LANGUAGES[program.language].read_crash
    if read_crash and (crash := read_crash(program, outcome)):
        return crash
    if outcome.exit < 0:
        name = _SIGNALS.get(-outcome.exit, f"signal {-outcome.exit}")
        return Crash(name, signal.strsignal(-outcome.exit) or "", hint=_HINTS.get(name, ""))
    last_words = outcome.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    hint = "A judge takes any exit status but 0 for a crash, whatever was printed."
    return Crash(f"exit {outcome.exit}", last_words, hint=hint)


def swallowed_crash(program: Program, outcome: Outcome) -> Crash | None:
    """The uncaught exception that killed a thread of a run which still exited with 0."""
    if outcome.exit != 0 or not outcome.stderr:
        return None
    language = LANGUAGES[program.language]
    # A command or a script may start a program in any language.
    for candidate in (language,) if language.read_crash else LANGUAGES.values():
        if candidate.thread_death and candidate.read_crash:
            death = re.search(candidate.thread_death, outcome.stderr)
            if death is None:
                continue
            report = outcome._replace(exit=1, stderr=outcome.stderr[death.start() :])
            if crash := candidate.read_crash(program, report):
                return crash
    return None


def locate_crash(program: Program, call: bytes | Call, outcome: Outcome, limits: Limits) -> Crash:
    """Like `describe_crash`, but it may run the call once more to learn the line.

    The judge's build of a compiled program dies without a word about where.
    """
    crash = describe_crash(program, outcome)
    if crash.line is not None or not program.tracer or outcome.exit >= 0:
        return crash
    traced = replace(program, command=program.tracer)
    with open_runner(traced, RunMode.FRESH) as runner:
        [again] = runner.run([call], limits)
    located = describe_crash(traced, again)
    return located if located.kind == crash.kind else crash
