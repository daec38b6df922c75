"""Comparing outputs token by token, as most judges do, or else line by line."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, starmap, takewhile, zip_longest

from stress.judge.verdict import Answer
from stress.problem import BuiltinChecker, OutputRules
from stress.text import PIECE, count_tokens, pieces

_NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_TOKEN = re.compile(rb"\S+")
_MOST_SORTED = 1 << 18  # bytes of an output, for the sake of a piece of advice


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
        if len(actual) < PIECE > len(expected) and actual.split() == expected.split():
            return True
        return all(starmap(self.same, _unequal(actual, expected)))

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


def _shared_start(actual: bytes, expected: bytes) -> int:
    """An offset between two tokens, up to which the bytes are the same."""
    start = 0
    for piece in pieces(actual):
        stop = start + len(piece) + 1  # with the space after it
        if actual[start:stop] != expected[start:stop]:
            break
        start += len(piece)
    return start


def _pairs(actual: bytes, expected: bytes, start: int) -> Iterator[tuple[bytes, bytes]]:
    got, wanted = (map(bytes.split, pieces(text, start)) for text in (actual, expected))
    return zip_longest(chain.from_iterable(got), chain.from_iterable(wanted), fillvalue=b"")


def _unequal(actual: bytes, expected: bytes) -> Iterator[tuple[bytes, bytes]]:
    pairs = _pairs(actual, expected, _shared_start(actual, expected))
    return (pair for pair in pairs if pair[0] != pair[1])


def _folded(token: bytes) -> str:
    return token.decode(errors="surrogateescape").casefold()


def spacing_difference(actual: bytes, expected: bytes) -> int | None:
    """The first line, from 0, whose spacing differs, whatever its tokens are.

    Spaces at the end of a line and blank lines at the end of an output do not count.
    """
    actual, expected = actual.rstrip(), expected.rstrip()
    if actual == expected:
        return None
    pairs = zip_longest(io.BytesIO(actual), io.BytesIO(expected), fillvalue=b"")
    for number, (got, wanted) in enumerate(pairs):
        got, wanted = got.rstrip(), wanted.rstrip()
        if got != wanted and _TOKEN.sub(b"x", got) != _TOKEN.sub(b"x", wanted):
            return number
    return None


def first_difference(comparison: TokenComparison, actual: bytes, expected: bytes) -> int:
    """How many tokens agree before the outputs first differ."""
    start = _shared_start(actual, expected)
    agreeing = takewhile(lambda pair: comparison.same(*pair), _pairs(actual, expected, start))
    return count_tokens(actual[:start]) + sum(1 for _ in agreeing)


def differing_tokens(
    comparison: TokenComparison, actual: bytes, expected: bytes
) -> tuple[bytes, bytes]:
    """The first two. Past the end of an output, its token is empty."""
    differing = (pair for pair in _unequal(actual, expected) if not comparison.same(*pair))
    return next(differing, (b"", b""))


def differs_by_rounding(comparison: TokenComparison, actual: bytes, expected: bytes) -> bool:
    """Whether each difference is between decimals that a judge's tolerance may well cover."""

    def is_near(got: bytes, wanted: bytes) -> bool:
        if comparison.same(got, wanted):
            return True
        places = [len(t.partition(b".")[2]) for t in (got, wanted) if re.search(b"[.eE]", t)]
        # A judge that allows any error allows about this much, or one in the last place printed.
        tolerance = max(1e-4, 10.0 ** -max(2, min(places, default=0)))
        return bool(places) and TokenComparison(tolerance).same(got, wanted)

    is_unequal = next(_unequal(actual, expected), None) is not None
    return is_unequal and all(starmap(is_near, _unequal(actual, expected)))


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
    if len(expected) > _MOST_SORTED:
        return None
    checkers = (BuiltinChecker.ANY_LINE_ORDER, BuiltinChecker.ANY_ORDER)
    fitting = (each for each in checkers if comparison.loosened(each).matches(actual, expected))
    return next(fitting, None) if type(comparison) is TokenComparison else None
