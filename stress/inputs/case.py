"""One input: its text, and the values that the text stands for."""

from collections.abc import Iterable
from functools import lru_cache, total_ordering
from typing import TYPE_CHECKING, Any

from stress.inputs.tree import Values
from stress.inputs.values.measure import Sizes, measure, measure_raw, raw_order, token_order

if TYPE_CHECKING:
    from stress.inputs.format import Format

Rank = tuple[int, int, "_TieBreak"]

LARGE_TOKENS = 20_000
"""A case of more tokens than this is large: making or running it takes noticeable time."""


class Case:
    """A valid input. It never changes, and equals any case with the same text.

    `values` follow `format.root`, as `tree/nodes.py` describes. Sizes are worked out when first
    asked for, since most cases are only ever run. `origin` is for the source that made the case,
    if that can make it again in other ways.
    """

    __slots__ = ("_order", "_sizes", "_values", "format", "origin", "text")

    def __init__(
        self,
        text: bytes,
        values: Values | None,
        format: "Format | None",
        sizes: Sizes | None = None,
        origin: object = None,
    ) -> None:
        self.text = text
        self.origin = origin
        self.format = format
        self._values = values
        self._sizes = sizes
        self._order: tuple[int, ...] | None = None

    @classmethod
    def raw(cls, text: bytes) -> "Case":
        """A case with no format and no values. Its one length is its number of tokens."""
        return cls(text, (), None)

    def compact(self) -> "Case":
        """The same case without its values, which take some ten times the memory of the text.

        It is cheap to keep and to pickle, and knows its sizes. Its values are read from the text
        again whenever they are asked for.
        """
        if self.format is None:
            return self
        return Case(self.text, None, self.format, self._sizes or self._measure(), self.origin)

    @property
    def values(self) -> Values:
        return _read_again(self.format, self.text) if self._values is None else self._values

    @property
    def tokens(self) -> int:
        """Numbers, words and letters, each counted as one."""
        return (self._sizes or self._measure()).tokens

    @property
    def cost(self) -> int:
        """The work of building or checking the case: its tokens, or its rows if those are more."""
        sizes = self._sizes or self._measure()
        return max(sizes.tokens, sizes.rows)

    @property
    def lengths(self) -> tuple[int, ...]:
        """The greatest value of each of the format's dimensions."""
        return tuple((self._sizes or self._measure()).lengths)

    @property
    def magnitude(self) -> int:
        """The largest absolute value among the numbers that are not counts, rounded down.

        It is 0 where there is none, as in a case of words, letters and counts.
        """
        return (self._sizes or self._measure()).magnitude

    @property
    def weight(self) -> int:
        """The sum of the absolute values of all numbers, a decimal in units of its last place."""
        return (self._sizes or self._measure()).weight

    @property
    def rank(self) -> Rank:
        """Sorts cases from smallest: by tokens, then by weight, then token by token."""
        return self.tokens, self.weight, _TieBreak(self)

    def _token_order(self) -> tuple[int, ...]:
        if self._order is not None:
            return self._order
        fmt = self.format
        order = tuple(token_order(fmt.root, self.values) if fmt else raw_order(self.text))
        if self._values is not None:  # a compact case stays compact
            self._order = order
        return order

    def _measure(self) -> Sizes:
        if fmt := self.format:
            self._sizes = measure(fmt.root, self.values, fmt.counts, len(fmt.dimensions))
        else:
            self._sizes = measure_raw(self.text)
        return self._sizes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Case, (self.text, self._values, self.format, self._sizes, self.origin)

    def __repr__(self) -> str:
        return f"Case({self.text[:200]!r}{'…' * (len(self.text) > 200)})"


@total_ordering
class _TieBreak:
    """Orders cases token by token. That is costly, so it is done only if their sizes tie."""

    __slots__ = ("case",)

    def __init__(self, case: Case) -> None:
        self.case = case

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _TieBreak) and self.case.text == other.case.text

    def __hash__(self) -> int:
        return hash(self.case)

    def __lt__(self, other: "_TieBreak") -> bool:
        ours, theirs = self.case, other.case
        return (ours._token_order(), ours.text) < (theirs._token_order(), theirs.text)


@lru_cache(maxsize=2)
def _read_again(fmt: "Format", text: bytes) -> Values:
    """Whoever asks for a compact case's values is likely to ask again at once."""
    return fmt.parse(text.decode(), "").values


def longest(cases: Iterable[Case]) -> Case:
    """The case with the longest text, which is far quicker to find than the most tokens."""
    return max(cases, key=lambda case: len(case.text))
