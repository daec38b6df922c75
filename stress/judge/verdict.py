"""Verdicts, and the ones that need no expected output."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple, Protocol

from stress.run import Crash, Limit, Outcome, Program, describe_crash


class Verdict(StrEnum):
    OK = "OK"
    WA = "WA"
    RE = "RE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"


class Failure(NamedTuple):
    """A way of failing. Two cases that fail in equal ways are taken to show one fault."""

    verdict: Verdict
    kind: str = ""  # of a crash, or DEADLOCK's


TIMEOUT = Failure(Verdict.TLE)
DEADLOCK = Failure(Verdict.TLE, "both wait")

Answer = tuple[bytes, bytes, bytes]
"""An input, a solver's output for it, and the expected output."""


class Comparison(Protocol):
    def objections(self, answers: Iterable[Answer]) -> Iterator[str | None]:
        """For each answer in turn: None if it is right, else why not (which may be empty)."""


_VERDICT_FOR = {Limit.TIME: Verdict.TLE, Limit.MEMORY: Verdict.MLE, Limit.OUTPUT: Verdict.OLE}


# The kinds of crash that are a plain exit status or a failed assertion, in every language.
# Rust's `assert!` with a message cannot be told from `panic!`.
_DELIBERATE = re.compile(r"exit \d+|AssertionError|assert\(.*|assertion .*|panic")


def is_deliberate(crash: Crash) -> bool:
    """Whether a checker or a validator that ended this way meant to reject what it was given."""
    return _DELIBERATE.fullmatch(crash.kind) is not None


def failure_in(program: Program, outcome: Outcome) -> Failure | None:
    """How a run failed, whatever it printed. A limit outranks the crash that it causes."""
    if (dialogue := outcome.dialogue) and dialogue.deadlock:
        return DEADLOCK
    if dialogue and dialogue.rejection is not None:
        return Failure(Verdict.WA)
    if outcome.exceeded is not None:
        return Failure(_VERDICT_FOR[outcome.exceeded])
    if outcome.exit != 0:
        return Failure(Verdict.RE, describe_crash(program, outcome).kind)
    return None
