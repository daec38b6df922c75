"""Importing this puts every draw of `random` under control, as stress/run/draws.py describes.

It is copied beside a generator's build and imported before it, so it stands alone.
"""

from __future__ import annotations

import atexit
import os
import random
import sys
from _random import Random as Twister
from operator import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, MutableSequence, Sequence
    from types import FrameType
    from typing import Any

    Method = Callable[["SteeredRun", int, int, "list[int]"], int]

_NATURAL, _VARIED, _LARGEST, _SIMPLEST = range(4)
_FRACTION = 2**53 - 1
_GAVE_UP = 3  # an exit status
_CALLERS = 2  # beside the line that draws, so many of those that called it are part of its site
_USUAL = {
    name: getattr(random.Random, name)
    for name in ("seed", "getstate", "setstate", "_randbelow", "sample", "choices")
}


# The methods. Each is given a range, and the earlier values of its site.
def _uniform(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return low + run.below(high - low + 1)


def _small(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return _uniform(run, *_around_zero(low, high, 3), _)


def _edge(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return (low, high, low, high, low + 1, high - 1, 0, 1, -1)[run.below(9)]


def _near_top(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return high - run.below(3)


def _equal(run: SteeredRun, low: int, high: int, own: list[int]) -> int:
    return own[0] if own else _uniform(run, low, high, own)


def _few(run: SteeredRun, low: int, high: int, own: list[int]) -> int:
    return own[run.below(2)] if len(own) > 1 else _uniform(run, low, high, own)


def _rising(run: SteeredRun, low: int, high: int, own: list[int]) -> int:
    return own[-1] + run.below(3) if own else _uniform(run, low, high, own)


def _echo(run: SteeredRun, low: int, high: int, own: list[int]) -> int:
    fitting = [value for value in run.values[-8:] if low <= value <= high]
    if not fitting or not run.below(3):
        return _uniform(run, low, high, own)
    return fitting[run.below(len(fitting))]


def _constant(run: SteeredRun, low: int, high: int, own: list[int]) -> int:
    value = run.constants[run.below(len(run.constants))] + run.below(3) - 1 if run.constants else 0
    return value if low <= value <= high and run.below(4) else _uniform(run, low, high, own)


def _skewed(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return low + int((high - low) * run.chance() ** 4)


def _bottom(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return low


def _top(run: SteeredRun, low: int, high: int, _: list[int]) -> int:
    return high


_METHODS: tuple[Method, ...] = (
    *[_uniform] * 7,
    *(_small, _edge, _edge, _near_top, _equal, _few, _rising, _echo, _constant, _constant),
    *(_bottom, _top, _top),
)
_FOR_FRACTIONS: tuple[Method, ...] = (*[_uniform] * 5, _skewed, _few, _bottom, _top)


def _around_zero(low: int, high: int, reach: int) -> tuple[int, int]:
    simplest = min(max(0, low), high)
    return max(low, simplest - reach), min(high, simplest + reach)


class SteeredRun:
    """The draws of one run of the script."""

    def __init__(self, is_seeded: bool) -> None:
        """`is_seeded`: the script is about to seed the shared generator, which is slow."""
        self.argv = sys.argv  # a host makes a new list for each run
        numbers = map(int, os.pread(0, os.fstat(0).st_size, 0).split())
        self.seed, self.style, chance, self.length, self.magnitude = (
            next(numbers) for _ in "12345"
        )
        self.patience, self.most, self.records = (next(numbers) for _ in "123")
        self.counts = {next(numbers) for _ in range(next(numbers))}
        self.constants = [next(numbers) for _ in range(next(numbers))]
        self.tape: dict[int, list[int]] = {}
        for site in numbers:
            self.tape.setdefault(site, []).append(next(numbers))
        self.natural = self.style == _NATURAL
        self.values: list[int] = []
        self.record: list[int] = []
        self.seeds: dict[str, int] = {}  # for each seed of the script's, the one that replaces it
        self._by_state: dict[int | None, tuple[int, int, int]] = {}  # each draw's range and value
        self._sites: dict[int, tuple[Method, list[int]]] = {}
        if not is_seeded:
            _USUAL["seed"](_shared, self.seed)
        if not self.natural:
            self._twister = Twister(chance)
            self.chance = self._twister.random
        if self.records:
            atexit.register(self._write)

    def below(self, count: int) -> int:
        if count < 1 << 40:
            return int(self.chance() * count)
        return self._twister.getrandbits(count.bit_length() + 16) % count

    def draw(
        self, source: Any, low: int, high: int, natural: int | None, is_index: bool = False
    ) -> int:
        """The caller's caller is the script. An index is never held near zero with the values.

        A steered source still moves on, so one that is in an earlier state can be told by its
        next bits. It then gives the same value again.
        """
        if natural is not None and not self.records:
            return natural
        state = Twister.getrandbits(source, 64) if natural is None else None
        if state in self._by_state:
            *earlier, value = self._by_state[state]
            if earlier != [low, high]:  # only the real generator knows how the two are related
                raise SystemExit(_GAVE_UP)
            return value
        frame: FrameType | None = sys._getframe(2)
        assert frame is not None
        site = frame.f_code.co_firstlineno << 12 ^ frame.f_lasti
        for _ in range(_CALLERS):
            if frame.f_code.co_name == "<module>" or (frame := frame.f_back) is None:
                break
            site = (site * 1_000_003 + (frame.f_lineno or 0)) & 0xFFFFFFFF
        value = self._choose(site, low, high, is_index) if natural is None else natural
        value = low if value < low else high if value > high else value
        self.values.append(value)
        if state is not None:
            self._by_state[state] = low, high, value
        if self.records:
            self.record += site, low, high, value
        if len(self.values) == self.most:
            raise SystemExit(_GAVE_UP)
        return value

    def _choose(self, site: int, low: int, high: int, is_index: bool) -> int:
        if site not in self._sites:
            methods = _FOR_FRACTIONS if high == _FRACTION else _METHODS
            self._sites[site] = methods[self.below(len(methods))], []
        (method, own), given = self._sites[site], self.tape.get(site, ())
        if (past := len(own) - len(given)) < 0:
            value = given[len(own)]
        elif self.style == _SIMPLEST:
            reach = past * past // 4 * (1 if high != _FRACTION else _FRACTION // 8)
            value = _uniform(self, *_around_zero(low, high, reach), own)
        elif site in self.counts and self.style == _LARGEST and not own:
            value = high
        elif len(self.values) > self.patience and site not in self.counts:
            value = _uniform(self, low, high, own)
        else:
            if site in self.counts:
                high = min(high, low + self.length)
            elif self.magnitude >= 0 and not is_index and high != _FRACTION:
                low, high = _around_zero(low, high, self.magnitude)
            method = _uniform if len(self.values) > self.patience else method
            value = max(low, min(high, method(self, low, high, own)))
        own.append(value)
        return value

    def _write(self) -> None:
        data = b"\0%b\0" % " ".join(map(str, self.record)).encode()
        while data:
            data = data[os.write(1, data) :]


_shared: Any = random.random.__self__  # type: ignore[attr-defined]
_run: SteeredRun | None = None


def _current(is_seeded: bool = False) -> SteeredRun:
    global _run
    if _run is None or _run.argv is not sys.argv:
        _run = SteeredRun(is_seeded)
    return _run


class _Plain(random.Random):
    """The usual algorithms, on the state of another generator."""

    def __init__(self, source: random.Random) -> None:
        self.getrandbits = Twister.getrandbits.__get__(source)  # type: ignore[method-assign]

    _randbelow, sample = _USUAL["_randbelow"], _USUAL["sample"]


def _natural_below(source: random.Random, count: int) -> int:
    """The very value that `random` gives, so that a seed makes the same case as without us."""
    bits = count.bit_length()
    while (value := Twister.getrandbits(source, bits)) >= count:
        pass
    return value


class _Steered:
    """These replace the methods of `random.Random`. All its others are built on them."""

    def seed(self: Any, a: Any = None, version: int = 2) -> None:
        """Any seed but the script's argument, such as the clock, gives way to one of ours.

        Equal seeds stay equal, and different ones different.
        """
        run = _current(self is _shared)
        self.gauss_next = None
        if a not in (run.seed, str(run.seed)):
            is_first = self is _shared and not run.seeds
            own = run.seed if is_first else run.seed + (len(run.seeds) + 1 << 32)
            a = run.seeds.setdefault(f"none {len(run.seeds)}" if a is None else repr(a), own)
        _USUAL["seed"](self, a, version)

    def getstate(self: Any) -> Any:
        """The run begins first, as that seeds the shared generator."""
        _current()
        return _USUAL["getstate"](self)

    def setstate(self: Any, state: Any) -> None:
        _current()
        _USUAL["setstate"](self, state)

    def randint(self: Any, a: int, b: int) -> int:
        if type(a) is not int or type(b) is not int or a > b:
            return int(self.randrange(a, b + 1))
        run = _current()
        return run.draw(self, a, b, a + _natural_below(self, b - a + 1) if run.natural else None)

    def randrange(self: Any, start: int, stop: int | None = None, step: int = 1) -> int:
        if not (type(start) is int and type(stop) in (int, type(None)) and step == 1):
            return int(_usual_randrange(self, start, stop, step))
        low, high = (0, start - 1) if stop is None else (start, stop - 1)
        if low > high:
            raise ValueError(f"empty range for randrange({low}, {high + 1})")
        run = _current()
        return run.draw(
            self, low, high, low + _natural_below(self, high - low + 1) if run.natural else None
        )

    def _randbelow(self: Any, n: int) -> int:
        run = _current()
        return (
            run.draw(self, 0, n - 1, _natural_below(self, n) if run.natural else None, True)
            if n
            else 0
        )

    def getrandbits(self: Any, k: int) -> int:
        run = _current()
        return run.draw(
            self, 0, (1 << k) - 1, Twister.getrandbits(self, k) if run.natural else None
        )

    def random(self: Any) -> float:
        run = _current()
        natural = int(Twister.random(self) * 2**53) if run.natural else None
        return run.draw(self, 0, _FRACTION, natural) / 2**53

    def shuffle(self: Any, x: MutableSequence[Any]) -> None:
        """A draw is how far an item moves, so the simplest draws leave the order as it is."""
        run = _current()
        for last in range(len(x) - 1, 0, -1):
            natural = last - _natural_below(self, last + 1) if run.natural else None
            other = last - run.draw(self, 0, last, natural, True)
            x[last], x[other] = x[other], x[last]

    def choices(self: Any, population: Sequence[Any], *more: Any, k: int = 1, **named: Any) -> Any:
        if any(given is not None for given in (*more, *named.values())) or not len(population):
            return _USUAL["choices"](self, population, *more, k=k, **named)
        run, count, chosen = _current(), len(population), []
        for _ in range(k):
            natural = int(Twister.random(self) * float(count)) if run.natural else None
            chosen.append(population[run.draw(self, 0, count - 1, natural, count < 100)])
        return chosen

    def sample(self: Any, population: Sequence[Any], k: int, **named: Any) -> Any:
        """A draw is a position. One that is taken stands for the next free one."""
        if (
            named.get("counts")
            or not hasattr(population, "__getitem__")
            or isinstance(population, dict)
        ):
            return _USUAL["sample"](self, population, k, **named)
        run, count = _current(), len(population)
        if not 0 <= index(k) <= count:
            raise ValueError("Sample larger than population or is negative")
        naturals = _Plain(self).sample(range(count), k) if run.natural else [None] * k
        chosen, after = [], {}  # type: ignore[var-annotated]
        for natural in naturals:
            place, passed = run.draw(self, 0, count - 1, natural, count < 100), []
            while place in after:
                passed.append(place)
                place = after[place]
            for taken in (*passed, place):
                after[taken] = (place + 1) % count
            if passed and run.records and run.record[-1] == passed[0]:
                run.record[-1] = place  # so that the tape shows no repeat where there is none
            chosen.append(population[place])
        return chosen


def main() -> None:
    """Run the script that the arguments name, as `python script` would."""
    import runpy

    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    runpy.run_path(sys.argv[0], run_name="__main__")


_usual_randrange = random.Random.randrange
for _name, _method in vars(_Steered).items():
    if callable(_method):
        setattr(random.Random, _name, _method)
        if hasattr(random, _name):
            setattr(random, _name, getattr(_shared, _name))
random.SystemRandom = random.Random  # type: ignore[assignment, misc]
