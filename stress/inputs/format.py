"""A format, which describes the valid inputs, and a case, which is one of them.

The two share a module because each needs the other: a format makes cases, and a case asks its
format for its sizes and, if it has dropped them, for its values.
"""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache, total_ordering
from typing import TYPE_CHECKING, Any

from stress.errors import StressError
from stress.inputs.analysis.caps import Cap, capped
from stress.inputs.analysis.counts import check_open_ends, dimensions_of
from stress.inputs.analysis.extent import LEAST, MOST, extent, part_extent, ranges_at
from stress.inputs.analysis.narrow import narrow
from stress.inputs.text import MAX_CASE_BYTES, plain
from stress.inputs.tree import REFUSALS, Values
from stress.inputs.tree.rules import Where, check_rules
from stress.inputs.tree.spans import FormatText
from stress.inputs.values.measure import Sizes, measure, measure_raw, raw_order, token_order
from stress.inputs.values.reader import read_values
from stress.inputs.values.render import renderer

if TYPE_CHECKING:
    from stress.inputs.language.build import Builder

Rank = tuple[int, int, "_TieBreak"]

LARGE_TOKENS = 20_000
"""A case of more tokens than this is large: making or running it takes noticeable time."""


def parse_format(text: str, origin: str = "--input") -> "Format":
    return _load((FormatText(plain(text), origin),), ())


@lru_cache(maxsize=32)
def _load(sources: tuple[FormatText, ...], caps: tuple[Cap, ...]) -> "Format":
    """Every pickled case names its format, which a process should read only once."""
    return Format(sources, caps)


def _build(sources: tuple[FormatText, ...]) -> "Builder":
    from stress.inputs.language.build import Builder  # late, since it imports Lark

    return Builder(*sources)


def _rule_source(rule: str, origin: str) -> FormatText:
    text = plain(rule).strip()
    implied = "" if re.match(r"(where|sum|count)\s+[\w(]|distinct\s*\(", text) else "where "
    return FormatText(implied + text, origin, len(implied))


class Format:
    """The valid inputs of a problem.

    `root` is its tree of nodes, and `slots` the length of an `Env` for it. By the slot of a number,
    `bounds` give its narrowed bounds, `ranges` the least and the most that it can ever be, and
    `counts` its index in `dimensions` if it counts items. By the slot of an array, `goals` are the
    conditions on its sum, its maximum and the like.
    """

    def __init__(self, sources: tuple[FormatText, ...], caps: tuple[Cap, ...] = ()) -> None:
        builder = _build(sources)
        self._sources, self.caps = sources, caps
        self.text = "\n".join(source.text for source in sources)
        self.root = builder.root
        self.slots = builder.slots
        declared = capped(self.root, builder.ranges, caps)
        self.bounds, self.ranges, self.goals = narrow(self.root, declared)
        self.positions = {p.position.slot: p.position for p in self.root.all_parts if p.position}
        self.dimensions, self.counts = dimensions_of(self.root)
        check_open_ends(self.root, self.ranges)
        if extent(self.root, self.ranges, LEAST).bytes > MAX_CASE_BYTES:
            part = max(self.root.parts, key=lambda p: part_extent(p, self.ranges, LEAST).bytes)
            raise part.span.error("every input is larger than 64 MB", "Lower the least count.")
        self._render = renderer(self.root, self.ranges)

    @cached_property
    def oversized(self) -> bool:
        """Whether the format allows cases that are too large to generate."""
        most = {index: self.ranges[index][1] for index in self.counts}
        ranges = ranges_at(self.root, self.bounds, self.ranges, most)
        return extent(self.root, ranges, MOST).bytes > MAX_CASE_BYTES

    @property
    def notes(self) -> tuple[str, ...]:
        note = "the format allows larger inputs, but cases are generated below 64 MB"
        return (note,) if self.oversized else ()

    def rebuilt(self) -> "Builder":
        """It knows what each name means, which the format has no more use for."""
        return _build(self._sources)

    def where(self, rule: str, origin: str = "--where") -> "Format":
        """This format with one more condition."""
        return _load((*self._sources, _rule_source(rule, origin)), self.caps)

    def narrowed(self, conditions: Iterable["Condition"]) -> "Format":
        """This format with these conditions. Its cases have values that this one can `trust`."""
        rules = "; ".join(_rule_source(condition.text, "").text for condition in conditions)
        return self.where(rules) if rules else self

    def capped(self, caps: tuple[Cap, ...]) -> "Format":
        """This format with narrower ranges to generate from. It still reads any valid case."""
        return _load(self._sources, caps)

    def condition(self, rule: str, origin: str) -> "Condition":
        return Condition(self, rule, origin)

    def parse(self, text: str, origin: str) -> "Case":
        if len(text) > MAX_CASE_BYTES:
            raise StressError("the input is larger than 64 MB", "Use a smaller one.", origin)
        return self.trust(read_values(self.root, self.slots, plain(text), origin))

    def make(self, values: Values) -> "Case | None":
        """The case with these values, or None if they are not valid."""
        try:
            self.root.check(values, [None] * self.slots)
        except REFUSALS:
            return None
        return self.trust(values)

    def trust(self, values: Values) -> "Case":
        """The case with these values, which the caller knows to be valid."""
        return Case(self._render(values).encode(), values, self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Format) and (self.text, self.caps) == (other.text, other.caps)

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self._sources, self.caps)

    def __repr__(self) -> str:
        return f"Format({self.text!r})"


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
        format: Format | None,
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
        more = "…" if len(self.text) > 200 else ""
        return f"Case({self.text[:200]!r}{more})"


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
def _read_again(fmt: Format, text: bytes) -> Values:
    """Whoever asks for a compact case's values is likely to ask again at once."""
    return fmt.parse(text.decode(errors="replace"), "a generated case").values


def longest(cases: Iterable[Case]) -> Case:
    """The case with the longest text, which is far quicker to find than the most tokens."""
    return max(cases, key=lambda case: len(case.text))


class Condition:
    """A rule that some cases of a format meet. It means what it would mean in `Format.where`."""

    def __init__(self, fmt: Format, rule: str, origin: str) -> None:
        source = _rule_source(rule, origin)
        builder = _build((*fmt._sources, source))
        self.text = rule
        self._format, self._origin = fmt, origin
        self._root, self._slots = builder.root, builder.slots
        own = [rule for rule in self._root.all_rules if rule.span.source is source]
        # Most conditions are about the outermost fields, and need no walk through the case.
        outermost = all(type(r) is Where and r in self._root.own_rules for r in own)
        is_of_graph = re.search(r"\b(?:simple|connected)\(", rule)  # it is no rule, but a trait
        self._outermost = own if outermost and not is_of_graph else None

    def holds(self, case: Case) -> bool:
        env: list[Any] = [None] * self._slots
        try:
            if self._outermost is None:
                self._root.check(case.values, env)
                return True
            for part, value in zip(self._root.parts, case.values, strict=True):
                part.enter(value, env)
            check_rules(self._outermost, env)
        except REFUSALS:
            return False
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Condition, (self._format, self.text, self._origin)
