"""The values that the rules leave to one token, and the nearest of them to a wish."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence, Set
from functools import lru_cache, partial
from math import lcm
from typing import Any, NamedTuple

from stress.generate.walk.chooser import Chooser
from stress.inputs.tree import Misfit, Number
from stress.inputs.tree.expressions import HUGE, Env, Expr
from stress.inputs.tree.numerals import simplicity
from stress.inputs.tree.primes import is_prime
from stress.inputs.tree.rules import Count, Rule, Where
from stress.inputs.tree.sequences import Members

_LISTED = 1000  # numbers at the start of a range, among which a listing skips to the primes
_PRIMES = 2000  # different ones in a column, where they may repeat: each takes a search


class Allowed(NamedTuple):
    """A value must lie in `low..high`, be in each set of `only`, and be in none of `never`."""

    low: int = -HUGE
    high: int = HUGE
    only: tuple[Members, ...] = ()
    never: tuple[Set[Any], ...] = ()
    prime: bool = False
    unit: int = 1  # of which a number must be a multiple

    def admits(self, value: Any) -> bool:
        """Whether it passes all but the bounds."""
        for members in self.only:
            if value not in members:
                return False
        for others in self.never:
            if value in others:
                return False
        return (self.unit == 1 or value % self.unit == 0) and (not self.prime or is_prime(value))

    def span(self, field: Number, low: int, high: int) -> tuple[int, int]:
        """The part of a range in which the allowed numbers lie."""
        low, high = max(low, self.low, 2 if self.prime else low), min(high, self.high)
        for members in self.only:
            ordered = members.ordered or [high + 1]
            low, high = max(low, ordered[0]), min(high, ordered[-1])
        low, high = field.aligned(low, high)
        if low > high:
            raise _none_left(field)
        return low, high

    def first(self, field: Number, start: int, end: int, way: int) -> int | None:
        """The first allowed number from `start` to `end`, going up if `way` is 1, down if -1."""
        while (end - start) * way >= 0:
            if self.admits(start) and field.parity in (None, start % 2):
                return start
            if self.prime and start > self.unit * 2 and (self.unit > 1 or field.parity == 0):
                start = self.unit * 2 + 1 if way < 0 else end  # no prime is left up here
            elif field.parity == 1 and self.unit % 2 == 0:
                return None
            start = self._next(start, way)
        return None

    def _next(self, value: int, way: int) -> int:
        """The next number that may be allowed. Long stretches are passed in one step."""
        for members in self.only:
            ordered = members.ordered
            place = bisect_right(ordered, value) if way > 0 else bisect_left(ordered, value) - 1
            return ordered[place] if 0 <= place < len(ordered) else way * HUGE * 2
        for others in self.never:
            if isinstance(others, Members) and value in others:
                return _past_run(others.ordered, value, way)
        return (
            (value // self.unit + 1) * self.unit
            if way > 0
            else (value - 1) // self.unit * self.unit
        )

    def nearest(self, field: Number, value: int, low: int, high: int) -> int:
        """A lower number is preferred, so that lowering a value always changes it."""
        value = max(low, min(value, high))
        for end, way in ((low, -1), (high, 1)):
            if (found := self.first(field, value, end, way)) is not None:
                return found
        raise _none_left(field)

    def column(
        self, field: Number, values: Sequence[int], low: int, high: int, distinct: bool
    ) -> list[int]:
        """The nearest allowed numbers, which compare with each other as these do."""
        wishes = sorted(set(values), reverse=True)
        if not distinct or len(wishes) < len(values):
            many = self.prime and len(wishes) > 2 * _PRIMES
            stride = 1 + len(wishes) // _PRIMES if many else 1
            moved, found = {}, high
            for place, wish in enumerate(wishes):
                if place % stride == 0:
                    found = self.nearest(field, wish, low, high)
                moved[wish] = found
            return [moved[value] for value in values]
        falling: list[int] = []
        for wish in wishes:
            below = self.first(field, min(wish, falling[-1] - 1 if falling else high), low, -1)
            if below is None:
                break
            falling.append(below)
        if missing := len(wishes) - len(falling):  # the lowest free ones make up the number
            taken, free = set(falling), low - 1
            while missing:
                if (above := self.first(field, free + 1, high, 1)) is None:
                    raise _none_left(field)
                free = above
                if free not in taken:
                    falling.append(free)
                    missing -= 1
        moved = dict(zip(wishes, sorted(falling, reverse=True), strict=True))
        return [moved[value] for value in values]

    def choose(self, chooser: Chooser, field: Number, low: int, high: int) -> int:
        low, high = self.span(field, low, high)
        if not chooser.lists:
            return self.nearest(field, chooser.number(field, low, high), low, high)
        if not self.only and not self.prime:
            excluded = {x for x in set().union(*self.never) if (x - low) % field.step == 0}
            if (value := chooser.unused(field, low, high, excluded)) % self.unit:
                raise _none_left(field)
            return value
        listed = self.only[0].ordered if self.only else _primes(low, min(high, low + _LISTED))
        chooser.spend(len(listed) // 16)
        fitting = (x for x in listed if low <= x <= high and (x - low) % field.step == 0)
        options = sorted(filter(self.admits, fitting), key=simplicity)
        beyond = 0 if self.only else max(0, high - low - _LISTED)
        if not options and not beyond:
            raise _none_left(field)
        place = chooser.pick(len(options) + beyond)
        value = options[place] if place < len(options) else low + _LISTED + 1 + place - len(options)
        if not self.admits(value) or (value - low) % field.step:
            raise _none_left(field)
        return chooser.number(field, value, value)  # a chooser may keep count of the tokens


FREE = Allowed()


def only(*values: Any) -> Allowed:
    return Allowed(only=(Members(values),))


def never(*values: Any) -> Allowed:
    return Allowed(never=(frozenset(values),))


def together(each: Iterable[Allowed]) -> Allowed:
    result = FREE
    for other in each:
        if result is FREE:
            result = other
        elif other is not FREE:
            low, high = max(result.low, other.low), min(result.high, other.high)
            sets = result.only + other.only, result.never + other.never
            result = Allowed(
                low, high, *sets, result.prime or other.prime, lcm(result.unit, other.unit)
            )
    return result


def _none_left(field: Number) -> Misfit:
    return Misfit(f"the rules leave no value for `{field.name}`")


@lru_cache(maxsize=256)
def _primes(low: int, high: int) -> list[int]:
    return list(filter(is_prime, range(low, high + 1)))


def _past_run(ordered: list[int], value: int, way: int) -> int:
    """The first number past the consecutive ones around `value`, which is among the `ordered`."""
    lead, places = value - bisect_left(ordered, value), range(len(ordered))
    if way > 0:
        return bisect_right(places, lead, key=lambda place: ordered[place] - place) + lead
    return bisect_left(places, lead, key=lambda place: ordered[place] - place) + lead - 1


Limit = Callable[[Env, bool], Allowed]
"""What a rule allows a field now: for its next value alone, or else for a whole column."""


def allowed_by(limits: Iterable[Limit], env: Env, alone: bool) -> Allowed:
    return together([limit(env, alone) for limit in limits])


def limit_of(rule: Rule) -> tuple[int, Limit] | None:
    """The slot of a field that the rule limits, given only earlier fields, and the limit."""
    if isinstance(rule, Count):
        is_number = not isinstance(next(iter(rule.wanted), ""), str)
        return (rule.counted, partial(_counted, rule)) if is_number else None
    if not isinstance(rule, Where):
        return None
    negated = rule.test.op == "not"
    test = rule.test.args[0] if negated else rule.test
    if test.op not in ("prime", "in") or test.args[0].op != "slot":
        return None
    index, members = test.args[0].value, test.args[-1]
    if test.op == "prime":
        return None if negated else (index, lambda env, alone: Allowed(prime=True))
    return (index, partial(_among, members, negated)) if max(members.slots) < index else None


def multiples_of(unit: int) -> Limit:
    return lambda env, alone: Allowed(unit=unit)


def _among(members: Expr, negated: bool, env: Env, alone: bool) -> Allowed:
    return Allowed(never=(members.run(env),)) if negated else Allowed(only=(members.run(env),))


def _counted(rule: Count, env: Env, alone: bool) -> Allowed:
    """A walk keeps the window of a total in the two slots after it. An edit has none."""
    total, least, most = env[rule.slot : rule.slot + 3]
    if least is None or not alone:
        return FREE
    return only(*rule.wanted) if total < least else never(*rule.wanted) if total >= most else FREE
