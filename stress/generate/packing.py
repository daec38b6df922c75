"""Packing hundreds of small tests or queries into one case.

A program that spends a second on a sieve gets a handful of runs, so each run should try a lot.
In an ordinary case one profile rules all the rows, which makes them alike. Here the fields around
the rows are drawn first, and then each row by itself, with its own profile, size and magnitude.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from math import isqrt

from stress.generate.constants import Constants
from stress.generate.exhaustive.small import Capped, SmallSource
from stress.generate.sampling.profiles import CONSTANT, EDGE, PLAIN, RANDOM, SHAPE
from stress.generate.sampling.sampler import TooLargeError
from stress.generate.sampling.sizes import Plan, plan
from stress.generate.sampling.sources import Sources
from stress.generate.walk.chooser import Chooser
from stress.generate.walk.walker import block_step
from stress.generate.walk.windows import open_window
from stress.inputs import Case, Format
from stress.inputs.analysis.repetition import Repetition, repetition_of
from stress.inputs.tree import REFUSALS, Values
from stress.inputs.tree.expressions import HUGE, Env
from stress.inputs.tree.rules import Total, restore_tallies, save_tallies
from stress.inputs.values.empty_rows import start_env
from stress.inputs.values.measure import measure

_TOKENS = 10_000
_SMALLEST_ROWS, _MIXED_ROWS = 2000, 500  # in case 0 of a file of tests, and in any other case
_SMALL_SHARE = 5  # one test in so many goes on with the smallest ones
_SMALL_EFFORT = 30_000  # choices spent on listing the smallest tests
_MISSES = 60  # rows in a row that do not fit, after which a case is full
_ROW_SIZES = (2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 13, 20, 40)
_HEADER_SIZES = (6, 12, 3, 30, 8, 4, 17, 100, 5, 2)  # in turn
_MOST_GROWTH = 500  # tokens that a row or a header may have beyond the least
_PROFILES = (RANDOM, RANDOM, RANDOM, EDGE, EDGE, CONSTANT, SHAPE)


class Packer:
    """Makes the packed cases of a format, if any `exists`."""

    def __init__(self, fmt: Format, constants: Constants = Constants()) -> None:  # noqa: B008
        repetition = repetition_of(fmt)
        fits = repetition and plan(fmt, [1] * len(fmt.dimensions)).cost <= _TOKENS // 10
        self._rows = _RowDrawer(repetition, constants) if repetition and fits else None
        self.exists = self._rows is not None

    def case(self, seed: int, number: int) -> Case | None:
        """A valid case that depends only on the arguments. None if the rules let none be drawn.

        In a file of tests, case 0 holds the smallest tests in order, and no case holds one twice.
        """
        return self._rows.case(seed, number) if self._rows else None


class _Pack:
    """A case that is being filled: the fields of `frame`, around the rows that fit so far."""

    def __init__(self, repetition: Repetition, frame: Case, most_rows: int) -> None:
        fmt = repetition.format
        self._repetition, self.frame = repetition, frame
        self._ceilings = [
            rule
            for rule in fmt.root.own_rules
            if isinstance(rule, Total) and rule.carrier == repetition.repeat.slot
        ]
        self.header, self._env = self._before_rows(), self._before_rows()
        self.room = min(most_rows, fmt.bounds[repetition.count.slot].high.run(self._env))
        self._tokens = frame.cost
        self.rows: list[Values] = []

    def fill(self, rows: Iterable[Values | None]) -> None:
        seen: set[Values] = set()
        misses = 0
        for row in rows:
            if row is not None and row not in seen and self._admit(row):
                misses = 0
                if self._repetition.holds_tests:  # a query may well do something new a second time
                    seen.add(row)
            else:
                misses += 1
            if misses == _MISSES or len(self.rows) >= self.room:
                return

    def case(self) -> Case | None:
        """The last row is dropped if the count must be odd or even."""
        make = self._repetition.with_rows
        return make(self.frame, self.rows) or make(self.frame, self.rows[:-1])

    def _before_rows(self) -> Env:
        """The environment in which the first row is drawn. No total is owed anything."""
        fmt = self._repetition.format
        env = start_env(fmt.slots)
        fmt.root.check(self.frame.values, env)
        restore_tallies(env, [(index, 0) for index in self._repetition.repeat.tallies])
        for total in self._ceilings:
            open_window(total, env)
            env[total.slot + 1] = -HUGE
        return env

    def _admit(self, row: Values) -> bool:
        fmt, repeat, env = self._repetition.format, self._repetition.repeat, self._env
        body, values = (repeat.bodies[row[0]], row[1]) if repeat.either else (repeat.bodies[0], row)
        tokens = max(1, measure(body, values, fmt.counts, len(fmt.dimensions)).tokens)
        if self._tokens + tokens > _TOKENS:
            return False
        if saved := save_tallies(env, repeat.tallies):
            try:
                body.check(values, env)
                for total in self._ceilings:
                    if env[total.slot] > env[total.slot + 2]:
                        raise total.broken()
            except REFUSALS:
                restore_tallies(env, saved)
                return False
        self._tokens += tokens
        self.rows.append(row)
        return True


class _RowDrawer:
    def __init__(self, repetition: Repetition, constants: Constants) -> None:
        self._repetition, self._format = repetition, repetition.format
        self._sources = Sources(self._format, constants)
        self._steps = [block_step(self._format, body, 0) for body in repetition.repeat.bodies]
        self._small: list[Values] = []
        self._more_small: Iterator[Values] | None = None

    def case(self, seed: int, number: int) -> Case | None:
        fill = self._pack_tests if self._repetition.holds_tests else self._pack_queries
        if (pack := fill(f"{seed} packed {number}", number)) is None:
            return None
        # A rule such as `sum x = 100` needs all rows planned together, as an ordinary walk does.
        return pack.case() or self._sources.planned(RANDOM, self._plan(2, _MIXED_ROWS // 2))

    def _pack_tests(self, seed: str, number: int) -> _Pack | None:
        if (smallest := self._smallest) is None:
            return None
        self._sources.sampler.source.seed(seed)
        if number == 0:
            return smallest
        pack = _Pack(self._repetition, smallest.frame, _MIXED_ROWS)
        share = pack.room // _SMALL_SHARE
        start = len(smallest.rows) + (number - 1) * share
        small = islice(self._small_tests(pack.header), start, start + share)
        pack.fill(chain(small, self._tests(pack.header)))
        self._sources.sampler.source.shuffle(pack.rows)
        return pack

    def _pack_queries(self, seed: str, number: int) -> _Pack | None:
        """A header that allows few rows, as in `q:1..n`, gives way to a larger one."""
        self._sources.sampler.source.seed(seed)
        enough = min(_MIXED_ROWS // 5, self._format.ranges[self._repetition.count.slot][1])
        pack = None
        for size in (_HEADER_SIZES[number % len(_HEADER_SIZES)], 40, _MOST_GROWTH):
            if frame := self._frame(size):
                pack = _Pack(self._repetition, frame, _MIXED_ROWS)
                if pack.room >= enough:
                    break
        if pack:
            pack.fill(self._queries(pack.header))
        return pack

    def _frame(self, size: int) -> Case | None:
        """A case with as few rows as may be, which gives the fields around them."""
        while size > 1 and self._plan(size).cost > self._plan(1).cost + 4 * _MOST_GROWTH:
            size //= 2
        for profile in (self._sources.sampler.one_of(_PROFILES), RANDOM, PLAIN, PLAIN):
            self._sources.vary(profile, self._plan(size))
            if frame := self._sources.draw():
                return frame
        return None

    @cached_property
    def _smallest(self) -> _Pack | None:
        self._sources.sampler.source.seed(0)
        if (frame := self._frame(1)) is None:
            return None
        pack = _Pack(self._repetition, frame, _SMALLEST_ROWS)
        pack.fill(self._small_tests(pack.header))
        return pack

    def _small_tests(self, header: Env) -> Iterator[Values]:
        """They are listed only once, since every file of tests has the same header: none."""
        if self._more_small is None:
            source = SmallSource(self._format, Capped(_SMALL_EFFORT))
            self._more_small = source.walks(lambda chooser: self._walk(header, chooser, 0))
        yield from self._small
        for row in self._more_small:
            self._small.append(row)
            yield row

    def _tests(self, header: Env) -> Iterator[Values | None]:
        dice = self._sources.sampler
        while True:
            self._sources.vary(dice.one_of(_PROFILES), dice.one_of(self._row_plans))
            yield self._random_row(header, 0)

    def _queries(self, header: Env) -> Iterator[Values | None]:
        """Many take the header's magnitude, or echo its numbers and those of earlier queries."""
        dice, either = self._sources.sampler, self._repetition.repeat.either
        cap, drawn = dice.cap, dice.drawn
        kinds = [kind for kind in range(len(self._steps)) for _ in range(dice.integer(1, 3))]
        while True:
            self._sources.vary(dice.one_of(_PROFILES), dice.one_of(self._row_plans))
            dice.drawn = [dice.one_of(drawn), *drawn[-2:]] if drawn else []
            if dice.chance() < 0.5:
                dice.cap = cap
            kind = dice.one_of(kinds)
            row = self._random_row(header, kind)
            drawn += dice.drawn[-1:]
            yield (kind, row) if either and row is not None else row

    def _random_row(self, header: Env, kind: int) -> Values | None:
        try:
            return self._walk(header, self._sources.sampler, kind)
        except (*REFUSALS, TooLargeError):
            return None

    def _walk(self, header: Env, chooser: Chooser, kind: int) -> Values:
        """A row as if it were the first."""
        restore_tallies(header, [(index, 0) for index in self._repetition.repeat.tallies])
        row: Values = self._steps[kind](header.copy(), chooser)
        return row

    @cached_property
    def _row_plans(self) -> list[Plan]:
        """The sizes of a row: all its dimensions alike, or one of them shorter."""
        dimensions = range(len(self._format.dimensions))
        shorter = [None, *dimensions] if len(dimensions) > 2 else [None]
        plans = {(s, d): self._plan(s, short=d) for s in set(_ROW_SIZES) for d in shorter}
        least = self._plan(1)
        every = (plans[size, short] for size in _ROW_SIZES for short in shorter)
        return [least, *(each for each in every if each.cost <= least.cost + _MOST_GROWTH)]

    def _plan(self, size: int, rows: int = 1, short: int | None = None) -> Plan:
        lengths = [isqrt(size) if d == short else size for d in range(len(self._format.dimensions))]
        lengths[self._format.counts[self._repetition.count.slot]] = rows
        return plan(self._format, lengths)
