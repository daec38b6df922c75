"""The kinds of field: numbers, words and strings of letters.

A kind says here how its values are read, written, checked and edited, and other code relies on
that. To add one, subclass `Text`, list it in `Scalar` and give it syntax in `language/`. Then mypy
names each method that it lacks, and each `match` that must learn to draw or count it.

A column is all the values that one field takes, in an array or in the rows of a repetition.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import islice
from operator import le
from typing import Any, Self, final

from stress.inputs.tree.expressions import Columns, Env, Expr, constant
from stress.inputs.tree.intervals import Bounds, Interval, Ranges
from stress.inputs.tree.numerals import read_number, show_number
from stress.inputs.tree.spans import Span

_ONE = constant(1)


class Misfit(Exception):
    """Values that the format does not allow. The message says why."""


REFUSALS = (Misfit, ArithmeticError)
"""Values are also invalid where a bound or a rule has no value, as after a division by zero."""


@dataclass(frozen=True, eq=False)
class Node:  # not an ABC, which would slow every `isinstance`; mypy checks it all the same
    """A field, an array or a repetition. Its latest value is kept in `slot` of an `Env`.

    `length` counts its letters, items or rows. A length that no field announces, as in `{1..9}`,
    is the number `free`, which has a slot but is not part of the input. Nor is `position`,
    the i of `a[i in 1..n]`, which numbers the items or rows.
    """

    name: str
    slot: int
    span: Span
    _: KW_ONLY
    length: Expr = _ONE
    free: "Number | None" = None
    position: "Number | None" = None

    @property
    @abstractmethod
    def single(self) -> bool:
        """Whether a value is one token, rather than a sequence of letters, items or rows."""

    @property
    def numbers(self) -> "tuple[Number, ...]":
        """Its own number, if any: itself, its item or its free length. Not those of its rows."""
        return (self.free,) if self.free else ()

    @property
    def first_slot(self) -> int:
        return (self.free or self).slot

    def position_column(self, env: Env, count: int) -> dict[int, Sequence[Any]]:
        """The positions of so many items or rows by their slot, if they have a name."""
        if self.position is None:
            return {}
        first = self.position.low.run(env)
        return {self.position.slot: range(first, first + count)}

    def enter_position(self, env: Env, index: int) -> None:
        if self.position:
            env[self.position.slot] = self.position.low.run(env) + index

    def enter(self, value: Any, env: Env) -> None:
        env[self.slot] = value
        if self.free:
            env[self.free.slot] = len(value)


class Field(Node):
    """What every kind of field must say about itself."""

    @property
    def item(self) -> Self:
        """The field itself, so that a field and an array of them can be treated alike."""
        return self

    @property
    def show(self) -> Callable[[Any], str]:
        return str

    def read(self, words: Sequence[str]) -> tuple[Any, ...]:
        return tuple(words)

    def check(self, value: Any, env: Env) -> None:
        self.enter(value, env)
        self.check_column((value,), env, {})

    def enter_column(self, column: Sequence[Any], columns: dict[int, Sequence[Any]]) -> None:
        columns[self.slot] = column
        if self.free:
            columns[self.free.slot] = list(map(len, column))

    @abstractmethod
    def check_column(self, column: Sequence[Any], env: Env, columns: Columns) -> None:
        """Raises Misfit for a wrong value. `columns` has the fields that vary from row to row."""

    @abstractmethod
    def encode(self, column: Sequence[Any]) -> Sequence[int]:
        """An integer for each token, so that edits and comparisons need to know only integers."""

    @abstractmethod
    def decode(self, codes: Sequence[int], old: Sequence[Any]) -> Sequence[Any]:
        """The column that has these codes, and whose values are as long as the `old` ones."""

    @abstractmethod
    def width(self, length: int, ranges: Ranges, most: bool) -> int:
        """The most or the least bytes that a value of this length takes, with the space after."""


@final
@dataclass(frozen=True, eq=False)
class Number(Field):
    """An int. A decimal is held in units of its last place, so 0.25 is 25."""

    low: Expr
    high: Expr
    places: int = 0
    parity: int | None = None
    single = True

    @property
    def numbers(self) -> "tuple[Number, ...]":
        return (self,)

    @cached_property
    def step(self) -> int:
        return 1 if self.parity is None else 2

    def aligned(self, low: int, high: int) -> Interval:
        """The range, with each end moved inwards if it has the wrong parity."""
        if self.parity is None:
            return low, high
        return low + (low - self.parity) % 2, high - (high - self.parity) % 2

    @property
    def show(self) -> Callable[[Any], str]:
        return partial(show_number, places=self.places) if self.places else str

    def read(self, words: Sequence[str]) -> tuple[Any, ...]:
        if not self.places and (joined := "".join(words)).isascii() and "_" not in joined:
            try:
                return tuple(map(int, words))
            except ValueError:
                pass  # the slower way finds the culprit
        numbers = tuple(read_number(word, self.places) for word in words)
        if None in numbers:
            kind = f"a number with {self.places} decimal places" if self.places else "an integer"
            raise Misfit(f"`{self.name}` is `{words[numbers.index(None)][:40]}`, not {kind}")
        return numbers

    def check(self, value: Any, env: Env) -> None:
        if self.parity is not None or not self.low.run(env) <= value <= self.high.run(env):
            self.check_column((value,), env, {})
        env[self.slot] = value

    def check_column(self, column: Sequence[int], env: Env, columns: Columns) -> None:
        if self.low.slots.isdisjoint(columns) and self.high.slots.isdisjoint(columns):
            fits = self.low.run(env) <= min(column) and max(column) <= self.high.run(env)
        else:
            lows, highs = Bounds(self.low, self.high).over(env, columns, len(column))
            fits = all(map(le, lows, column)) and all(map(le, column, highs))
        if not fits:
            lows, highs = Bounds(self.low, self.high).over(env, columns, len(column))
            rows = zip(lows, column, highs, strict=True)
            low, value, high = map(self.show, next(r for r in rows if not r[0] <= r[1] <= r[2]))
            allowed = f"not {low}" if low == high else f"outside {low}..{high}"
            raise Misfit(f"`{self.name}` is {value}, {allowed}")
        if self.parity is not None and any(value % 2 != self.parity for value in column):
            raise Misfit(f"`{self.name}` is not {'odd' if self.parity else 'even'}")

    def encode(self, column: Sequence[int]) -> Sequence[int]:
        return column

    def decode(self, codes: Sequence[int], old: Sequence[int]) -> Sequence[int]:
        return codes

    def width(self, length: int, ranges: Ranges, most: bool) -> int:
        widest = max(len(str(value)) for value in ranges[self.slot]) if most else 1
        return widest + 1 + (self.places + 1 if self.places else 0)


@dataclass(frozen=True, eq=False)
class Text(Field):
    """A str, made of `length` tokens from `alphabet`. A token's code is its position there."""

    alphabet: Sequence[str]

    def encode(self, column: Sequence[str]) -> Sequence[int]:
        return list(map(self.alphabet.index, column if self.single else "".join(column)))

    def decode(self, codes: Sequence[int], old: Sequence[str]) -> Sequence[str]:
        alphabet, size = self.alphabet, len(self.alphabet)
        tokens = iter([alphabet[code % size] for code in codes])
        return list(tokens) if self.single else ["".join(islice(tokens, len(s))) for s in old]


@final
class Words(Text):
    """One of some words, as in `(YES|NO)`."""

    single = True

    def check_column(self, column: Sequence[str], env: Env, columns: Columns) -> None:
        if strange := set(column).difference(self.alphabet):
            words = ", ".join(self.alphabet[:12])
            raise Misfit(f"`{self.name}` is `{min(strange)[:40]}`, not one of {words}")

    def width(self, length: int, ranges: Ranges, most: bool) -> int:
        return (max if most else min)(len(word.encode()) for word in self.alphabet) + 1


@final
class Letters(Text):
    """A string over a class of letters, as in `[a-z]{n}`. One with spaces ends its line."""

    alphabet: str
    single = False

    def check_column(self, column: Sequence[str], env: Env, columns: Columns) -> None:
        lengths = list(map(len, column))
        if self.free:
            self.free.check_column(lengths, env, columns)
        elif lengths != (wanted := list(self.length.over(env, columns, len(column)))):
            raise Misfit(f"`{self.name}` has {lengths[0]} letters instead of {wanted[0]}")
        if strange := set("".join(column)).difference(self.alphabet):
            raise Misfit(f"`{self.name}` holds `{min(strange)}`, which is not in its class")

    def width(self, length: int, ranges: Ranges, most: bool) -> int:
        return length * len((max if most else min)(self.alphabet).encode()) + most


Scalar = Number | Words | Letters
