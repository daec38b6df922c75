"""Comparing outputs token by token, as most judges do, or else line by line."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from stress.judge.verdict import Answer
from stress.problem import BuiltinChecker, OutputRules

_NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_TOKEN = re.compile(rb"\S+")


@dataclass(frozen=True)
class TokenComparison:
    float_tol: float | None = None  # absolute or relative
    ignore_case: bool = False
    exact: bool = False  # the spacing must match too
    bytewise: bool = field(default=False, kw_only=True)  # see `OutputRules`

    @classmethod
    def of(cls, rules: OutputRules) -> "TokenComparison":
        settings = rules.float_tol, rules.ignore_case, rules.exact
        if rules.builtin_checker:
            return BuiltinComparison(*settings, rules.builtin_checker)
        if rules.float_tols:
            return TwoTolerances(*settings, *rules.float_tols, bytewise=rules.bytewise)
        return cls(*settings, bytewise=rules.bytewise)

    def objections(self, answers: Iterable[Answer]) -> Iterator[str | None]:
        for _, actual, expected in answers:
            yield None if actual == expected or self.matches(actual, expected) else ""

    def matches(self, actual: bytes, expected: bytes) -> bool:
        if self.exact and self._spacing_differs(actual, expected):
            return False
        got, wanted = actual.split(), expected.split()
        return got == wanted or (len(got) == len(wanted) and all(map(self.same, got, wanted)))

    def loosened(self, checker: BuiltinChecker) -> "TokenComparison":
        return BuiltinComparison(self.float_tol, self.ignore_case, False, checker)

    def only_spacing_differs(self, actual: bytes, expected: bytes) -> bool:
        tokens_agree = replace(self, exact=False).matches(actual, expected)
        return tokens_agree and self._spacing_differs(actual, expected)

    def _spacing_differs(self, actual: bytes, expected: bytes) -> bool:
        if self.bytewise and self.exact:
            return _TOKEN.sub(b"x", actual) != _TOKEN.sub(b"x", expected)
        return spacing_difference(actual, expected) is not None

    def same(self, got: bytes, wanted: bytes) -> bool:
        fold = bytes.lower if self.bytewise else _folded
        if got == wanted or (self.ignore_case and fold(got) == fold(wanted)):
            return True
        if self.float_tol is None or not (_NUMBER.fullmatch(got) and _NUMBER.fullmatch(wanted)):
            return False
        x, y = float(got), float(wanted)
        # An error of exactly the tolerance is accepted, whichever way binary rounding falls.
        return math.isfinite(y) and abs(x - y) <= self._allowed(y) + 4 * math.ulp(y)

    def _allowed(self, wanted: float) -> float:
        return (self.float_tol or 0) * max(1, abs(wanted))


@dataclass(frozen=True)
class TwoTolerances(TokenComparison):
    absolute: float = 0
    relative: float = 0

    def _allowed(self, wanted: float) -> float:
        return max(self.absolute, self.relative * abs(wanted))


@dataclass(frozen=True)
class BuiltinComparison(TokenComparison):
    """The checkers that need no file."""

    checker: BuiltinChecker = BuiltinChecker.ANY_ORDER

    def matches(self, actual: bytes, expected: bytes) -> bool:
        got, wanted = self._parts(actual), self._parts(expected)
        return len(got) == len(wanted) and all(map(super().matches, got, wanted))

    def _parts(self, output: bytes) -> list[bytes]:
        lines = list(filter(bytes.strip, output.splitlines()))
        if self.checker is BuiltinChecker.FIRST_LINE:
            return lines[:1]
        parts = output.split() if self.checker is BuiltinChecker.ANY_ORDER else lines
        return sorted(parts, key=lambda part: list(map(self._place, part.split())))

    def _place(self, token: bytes) -> tuple[float, str]:
        """Tokens that count as the same are sorted side by side."""
        if self.float_tol is not None and _NUMBER.fullmatch(token):
            return float(token), ""
        return math.inf, _folded(token) if self.ignore_case else token.decode("latin-1")


def _folded(token: bytes) -> str:
    return token.decode(errors="surrogateescape").casefold()


def spacing_difference(actual: bytes, expected: bytes) -> int | None:
    """The first line, from 0, whose spacing differs, whatever its tokens are.

    Spaces at the end of a line and blank lines at the end of an output do not count.
    """
    actual, expected = actual.rstrip(), expected.rstrip()
    if actual == expected:
        return None
    pairs = zip_longest(actual.split(b"\n"), expected.split(b"\n"), fillvalue=b"")
    for number, (got, wanted) in enumerate(pairs):
        got, wanted = got.rstrip(), wanted.rstrip()
        if got != wanted and _TOKEN.sub(b"x", got) != _TOKEN.sub(b"x", wanted):
            return number
    return None


def first_difference(comparison: TokenComparison, actual: bytes, expected: bytes) -> int:
    """How many tokens agree before the outputs first differ."""
    got, wanted = actual.split(), expected.split()
    differing = (i for i, same in enumerate(map(comparison.same, got, wanted)) if not same)
    return next(differing, min(len(got), len(wanted)))


def differs_by_rounding(comparison: TokenComparison, actual: bytes, expected: bytes) -> bool:
    """Whether each difference is between decimals that a judge's tolerance may well cover."""

    def is_near(got: bytes, wanted: bytes) -> bool:
        if comparison.same(got, wanted):
            return True
        places = [len(t.partition(b".")[2]) for t in (got, wanted) if re.search(b"[.eE]", t)]
        # A judge that allows any error allows about this much, or one in the last place printed.
        tolerance = max(1e-4, 10.0 ** -max(2, min(places, default=0)))
        return bool(places) and TokenComparison(tolerance).same(got, wanted)

    got, wanted = actual.split(), expected.split()
    return got != wanted and len(got) == len(wanted) and all(map(is_near, got, wanted))


def suggest_flag(comparison: TokenComparison, actual: bytes, expected: bytes) -> str | None:
    """Advice for a mismatch that a judge may well accept."""
    if comparison.only_spacing_differs(actual, expected):
        return "only the spacing differs: if the judge ignores it, drop --exact"
    if replace(comparison, ignore_case=True).matches(actual, expected):
        return "only letter case differs: if the judge ignores it, add --ignore-case"
    return None


def order_checker(
    comparison: TokenComparison, actual: bytes, expected: bytes
) -> BuiltinChecker | None:
    """The strictest of the checkers that allow any order, if one accepts this output."""
    checkers = (BuiltinChecker.ANY_LINE_ORDER, BuiltinChecker.ANY_ORDER)
    fitting = (each for each in checkers if comparison.loosened(each).matches(actual, expected))
    return next(fitting, None) if type(comparison) is TokenComparison else None
