"""From the text of a case to its values, checked on the way so that an error names its line."""

import sys
from contextlib import suppress
from typing import Any

from stress.errors import StressError
from stress.inputs.tree import (
    REFUSALS,
    Array,
    Block,
    Letters,
    Misfit,
    Number,
    Repeat,
    Scalar,
    Values,
    Words,
)
from stress.inputs.tree.expressions import Env
from stress.inputs.tree.nodes import column_of
from stress.inputs.tree.rules import check_rules, restore_tallies, save_tallies
from stress.inputs.tree.spans import printable
from stress.inputs.values.empty_rows import MAX_EMPTY_ROWS, admit_rows, start_env

_UNDEFINED = "a bound or a rule has no value here: it divides by zero or indexes past an end"


def read_values(root: Block, slots: int, text: str, origin: str) -> Values:
    lines = [line.strip() for line in text.split("\n")]
    reader = _Reader(lines, start_env(slots))
    try:
        return reader.everything(root)
    except REFUSALS as error:
        cause = str(error) if isinstance(error, Misfit) else _UNDEFINED
    if "" in lines[: reader.shown]:
        # A stray blank line may have been taken for an empty string.
        with suppress(*REFUSALS):  # if this fails too, the first reading knows the line numbers
            return _Reader([line for line in lines if line], start_env(slots)).everything(root)
    line = lines[reader.shown]
    detail = f"  {printable(line[:100])}{'…' * (len(line) > 100)}" if line else ""
    remedy = "If this input is right, the format is wrong: correct one of the two."
    raise StressError(printable(cause), remedy, f"{origin}:{reader.shown + 1}", detail)


class _Reader:
    """A position in the lines of a case. Blank lines are skipped wherever a token is needed."""

    def __init__(self, lines: list[str], env: Env) -> None:
        self.lines = lines
        self.env = env
        self.end = next((i for i in range(len(lines), 0, -1) if lines[i - 1]), 0)
        self.next = 0
        self.shown = 0  # the line that an error is about
        self.words: list[str] | None = None  # what is left of the line in hand

    def everything(self, root: Block) -> Values:
        values = self._block(root)
        if self._peek():
            self.shown = self.next
            raise Misfit("the format has ended, but the input goes on")
        return values

    def _peek(self) -> str:
        """Skips blank lines. The next line, or "" at the end."""
        while self.next < self.end and not self.lines[self.next]:
            self.next += 1
        return self.lines[self.next] if self.next < self.end else ""

    def _at_blank(self) -> bool:
        return self.next >= self.end or not self.lines[self.next]

    def _block(self, block: Block) -> Values:
        block.open(self.env)
        values = []
        for line in block.lines:
            part = None
            self.words = None
            for index in line:
                part = block.parts[index]
                if isinstance(part, Repeat):
                    values.append(self._repeat(part))
                else:
                    values.append(self._field(part))
                    part.check(values[-1], self.env)
                check_rules(block.rules[index + 1], self.env)
            if isinstance(part, Repeat):
                continue
            if self.words:
                raise Misfit(f"the line should end before `{self.words[0][:40]}`")
            if self.words is None and self._at_blank():
                self.next += 1
        return tuple(values)

    def _take(self, count: int, name: str) -> list[str]:
        if self.words is None:
            if not (line := self._peek()):
                self.shown = min(self.end, len(self.lines) - 1)
                raise Misfit(f"the input ends before `{name}`")
            self.words, self.shown = line.split(), self.next
            self.next += 1
        if not self.words:
            raise Misfit(f"the line ends before `{name}`")
        taken, self.words = self.words[:count], self.words[count:]
        return taken

    def _field(self, field: Scalar | Array) -> Any:
        if isinstance(field, Array):
            length = field.length.run(self.env)
            return field.item.read(self._take(length, field.name)) if length > 0 else ()
        if not field.single:
            if field.free is None and field.length.run(self.env) == 0:
                return ""
            absent = self._at_blank() if self.words is None else not self.words
            if field.free and absent and field.free.low.run(self.env) == 0:
                return ""
        if isinstance(field, Letters) and " " in field.alphabet:
            return self._rest_of_line(field.name)
        return field.read(self._take(1, field.name))[0]

    def _rest_of_line(self, name: str) -> str:
        """With its spaces as they are: to tidy them could change a sample's answer."""
        count = len(self._take(sys.maxsize, name))
        line = self.lines[self.shown]
        return line.split(None, len(line.split()) - count)[-1]

    def _repeat(self, repeat: Repeat) -> tuple[Values, ...]:
        count = repeat.length.run(self.env) if repeat.closing is None else None
        if count is not None and count > len(self.lines) + MAX_EMPTY_ROWS:
            raise Misfit(f"the input is too short for the {count} rows of `{repeat.span.text}`")
        if count:
            admit_rows(repeat, count, self.env)
        rows = self._table(repeat, count)
        while len(rows) < count if count is not None else not self._closes(repeat):
            start = self.next
            repeat.enter_position(self.env, len(rows))
            rows.append(self._either(repeat) if repeat.either else self._block(repeat.bodies[0]))
            if count is None and self.next == start:
                raise Misfit(f"this line does not fit `{repeat.span.text}`")
        if repeat.closing:
            self._peek()
            self.shown, self.next = self.next, self.next + 1
        repeat.check_count(len(rows), self.env)
        repeat.check_graph(rows, self.env)
        result = self.env[repeat.slot] = tuple(rows)
        return result

    def _closes(self, repeat: Repeat) -> bool:
        position = self.next
        line = self._peek()
        self.next = position
        if not line and repeat.closing:
            raise Misfit(f"the closing line `{repeat.closing}` is missing")
        return " ".join(line.split()) == repeat.closing

    def _either(self, repeat: Repeat) -> Values:
        start, saved = self.next, save_tallies(self.env, repeat.tallies)
        causes = []
        for index, body in enumerate(repeat.bodies):
            self.next = start
            try:
                return index, self._block(body)
            except REFUSALS as error:
                causes.append(str(error) if isinstance(error, Misfit) else _UNDEFINED)
                restore_tallies(self.env, saved)
        raise Misfit(f"no alternative fits: {'; '.join(dict.fromkeys(causes[:6]))}")

    def _table(self, repeat: Repeat, count: int | None) -> list[Values]:
        """Many one-line rows at once; none if anything is unusual, to be found row by row."""
        if not all(body.flat and len(body.lines) == 1 for body in repeat.bodies):
            return []
        if count is None:
            rest = self.lines[self.next : self.end]
            count = rest.index(repeat.closing) if repeat.closing in rest else len(rest)
        if count < 16 or self.next + count > self.end:
            return []
        table = [tuple(line.split()) for line in self.lines[self.next : self.next + count]]
        saved = save_tallies(self.env, repeat.tallies)
        try:
            rows = _tagged_rows(repeat, table) if repeat.either else _rows(repeat.bodies[0], table)
            repeat.check_rows(rows, self.env)
        except REFUSALS:
            restore_tallies(self.env, saved)
            return []
        self.next += count
        self.shown = self.next - 1
        return rows


def _rows(body: Block, table: list[tuple[str, ...]]) -> list[Values]:
    if set(map(len, table)) - {len(body.parts)}:
        raise Misfit("the number of fields is wrong")
    columns = [field.read(column_of(table, i)) for i, field in enumerate(body.scalars)]
    return list(zip(*columns, strict=True))


def _tagged_rows(repeat: Repeat, table: list[tuple[str, ...]]) -> list[Values]:
    """Rows of an `either`, told apart by their first word."""
    tags: dict[str, int] = {}
    for index, body in enumerate(repeat.bodies):
        first = body.parts[0]
        if isinstance(first, Words):
            tags = dict.fromkeys(first.alphabet, index) | tags
        elif isinstance(first, Number) and first.low == first.high:
            tags.setdefault(str(first.low.value), index)
    indices = [tags.get(words[0], -1) if words else -1 for words in table]
    if -1 in indices:
        raise Misfit("the first word does not tell the alternative")
    groups = [
        iter(_rows(body, [words for i, words in zip(indices, table, strict=True) if i == index]))
        for index, body in enumerate(repeat.bodies)
    ]
    return [(index, next(groups[index])) for index in indices]
