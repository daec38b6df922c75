"""The conventions by which a checker or an interactor gives its verdict."""

import re
from typing import NamedTuple

from stress.judge.verdict import is_deliberate
from stress.problem import CheckerStyle
from stress.run import Outcome, Program, describe_crash

KATTIS_OK, KATTIS_WRONG = 42, 43
_TESTLIB_WRONG = (1, 2, 4, 7, 8)  # wrong, badly formed, extra output, points, output cut short
# For this verdict testlib exits with the score, which may be any status, 0 included.
_TESTLIB_PARTIAL = re.compile(rb"(?m)^partially correct \(\d+\)")
_SCORED, _POINTS = 7, re.compile(rb"points\s+(-?nan|\d+\.?\d*(?:e[+-]?\d+)?)")
_STATUSES = {
    CheckerStyle.TESTLIB: "A testlib {} exits with 0 for a right answer, 1 for a wrong one "
    "and 2 for a badly formed one. If every failure of yours means wrong, add --checker-style oj.",
    CheckerStyle.OJ: "An oj {} exits with 0 for a right answer, and not 0 for a wrong one.",
    CheckerStyle.CODEJAM: "A Code Jam {} exits with 0 for a right answer, and 1 for a wrong one.",
    CheckerStyle.KATTIS: "A Kattis validator exits with 42 for a right answer, 43 for a wrong one.",
}


class Ruling(NamedTuple):
    objection: str | None = None  # why the answer is wrong, which may be empty
    fault: str = ""  # how the program itself failed, if it did
    said: str = ""


def ruling_of(program: Program, style: CheckerStyle, outcome: Outcome, message: bytes) -> Ruling:
    said = message.strip()[-2000:].decode(errors="replace")
    wrong = Ruling(said.rpartition("\n")[2].removeprefix("AssertionError: "), said=said)
    if outcome.exceeded is not None:
        return Ruling(fault=f"exceeded its {outcome.exceeded.value} limit", said=said)
    if outcome.exit >= 0 and _TESTLIB_PARTIAL.search(outcome.stderr):
        return wrong
    if outcome.exit == success_in(style):
        return Ruling(said=said)
    crash = describe_crash(program, outcome)
    if style is CheckerStyle.KATTIS:
        is_wrong = outcome.exit == KATTIS_WRONG
    else:  # An uncaught exception also exits with 1. Only a failed assertion is meant as a verdict.
        is_wrong = outcome.exit in _TESTLIB_WRONG and is_deliberate(crash)
    return wrong if is_wrong or style is CheckerStyle.OJ else Ruling(fault=crash.kind, said=said)


def points_in(outcome: Outcome) -> float | None:
    """Where a testlib checker has given a score in place of a verdict."""
    found = _POINTS.search(outcome.stderr + outcome.stdout) if outcome.exit == _SCORED else None
    return float(found[1]) if found else None


def success_in(style: CheckerStyle) -> int:
    return KATTIS_OK if style is CheckerStyle.KATTIS else 0


def shows_kattis(outcome: Outcome) -> bool:
    """Only a Kattis validator exits with 42 or 43."""
    has_status = outcome.exit in (KATTIS_OK, KATTIS_WRONG)
    return has_status and not _TESTLIB_PARTIAL.search(outcome.stderr)


def how_to_mend(role: str, style: CheckerStyle) -> str:
    return f"Fix the {role}. {_STATUSES[style].format(role)}"
