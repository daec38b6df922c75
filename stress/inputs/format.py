"""A format: the description of valid inputs, and the way to get cases of it."""

import re
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from stress.errors import StressError
from stress.inputs.analysis.caps import Cap, capped
from stress.inputs.analysis.extent import LEAST, MOST, extent, part_extent, ranges_at
from stress.inputs.analysis.narrow import narrow
from stress.inputs.case import Case
from stress.inputs.text import MAX_CASE_BYTES, plain
from stress.inputs.tree import REFUSALS, Array, Block, Repeat, Values
from stress.inputs.tree.intervals import Ranges
from stress.inputs.tree.rules import Where, check_rules
from stress.inputs.tree.spans import FormatText
from stress.inputs.values.reader import read_values
from stress.inputs.values.render import renderer

if TYPE_CHECKING:
    from stress.inputs.language.build import Builder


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
        self.dimensions, self.counts = _dimensions(self.root)
        _check_open_ends(self.root, self.ranges)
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

    def where(self, rule: str, origin: str = "--where") -> "Format":
        """This format with one more condition."""
        return _load((*self._sources, _rule_source(rule, origin)), self.caps)

    def capped(self, caps: tuple[Cap, ...]) -> "Format":
        """This format with narrower ranges to generate from. It still reads any valid case."""
        return _load(self._sources, caps)

    def condition(self, rule: str, origin: str) -> "Condition":
        return Condition(self, rule, origin)

    def parse(self, text: str, origin: str) -> Case:
        if len(text) > MAX_CASE_BYTES:
            raise StressError("the input is larger than 64 MB", "Use a smaller one.", origin)
        return self.trust(read_values(self.root, self.slots, plain(text), origin))

    def make(self, values: Values) -> Case | None:
        """The case with these values, or None if they are not valid."""
        try:
            self.root.check(values, [None] * self.slots)
        except REFUSALS:
            return None
        return self.trust(values)

    def trust(self, values: Values) -> Case:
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
        self._outermost = own if outermost else None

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


def _dimensions(root: Block) -> tuple[tuple[str, ...], dict[int, int]]:
    """The names of the numbers that count something, and by slot the index of each one's name."""
    lengths = [node.length for node in root.all_nodes]
    lengths += [p.graph.nodes for p in root.all_parts if isinstance(p, Repeat) and p.graph]
    counting = {index for length in lengths for index in length.slots}
    counting |= {term.value for length in lengths for term in length.terms() if term.op == "column"}
    numbers = {
        number.slot: number.name
        for part in root.all_parts
        for number in part.numbers
        if number.slot in counting or (isinstance(part, Array) and part.slot in counting)
    }
    names = tuple(dict.fromkeys(name for _, name in sorted(numbers.items())))
    return names, {index: names.index(name) for index, name in numbers.items()}


def _check_open_ends(root: Block, ranges: Ranges) -> None:
    """Rows that no count announces must each hold a token, and `until eof` must be the end."""
    for part in root.all_parts:
        if not isinstance(part, Repeat) or part.closing is None:
            continue
        if not part.closing and part is not root.parts[-1]:
            remedy = 'Make it the last line of the format, or give a closing line: until "0".'
            raise part.span.error("more input follows `until eof`", remedy)
        if any(extent(body, ranges, LEAST).tokens == 0 for body in part.bodies):
            remedy = "Let each repetition hold at least one number or letter."
            raise part.span.error("empty rows could not be counted", remedy)
