"""One input: its text, and the values that the text stands for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from stress.inputs.tree import Values
from stress.inputs.values.measure import Sizes, measure, measure_raw, raw_order, token_order

if TYPE_CHECKING:
    from stress.inputs.format import Format

Rank = tuple[int, int, tuple[int, ...], bytes]

LARGE_TOKENS = 20_000
"""A case of more tokens than this is large: making or running it takes noticeable time."""


class Case:
    """A valid input. It never changes, and equals any case with the same text.

    `values` follow `format.root`, as `tree/nodes.py` describes. Sizes are worked out when first
    asked for, since most cases are only ever run.
    """

    __slots__ = ("_rank", "_sizes", "format", "text", "values")

    def __init__(self, text: bytes, values: Values, format: "Format | None") -> None:
        self.text = text
        self.values = values
        self.format = format
        self._sizes: Sizes | None = None
        self._rank: Rank | None = None

    @classmethod
    def raw(cls, text: bytes) -> "Case":
        """A case with no format and no values. Its one length is its number of tokens."""
        return cls(text, (), None)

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
        if self._rank is None:
            fmt = self.format
            order = token_order(fmt.root, self.values) if fmt else raw_order(self.text)
            self._rank = self.tokens, self.weight, tuple(order), self.text
        return self._rank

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
        return Case, (self.text, self.values, self.format)

    def __repr__(self) -> str:
        return f"Case({self.text[:200]!r}{'…' * (len(self.text) > 200)})"


def longest(cases: Iterable[Case]) -> Case:
    """The case with the longest text, which is far quicker to find than the most tokens."""
    return max(cases, key=lambda case: len(case.text))
