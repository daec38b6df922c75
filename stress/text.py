"""Preparing text for the screen: escaping control codes, and cutting long text short."""

import re
from collections.abc import Sequence
from typing import Protocol

# Control codes, marks that reverse the text, and the bytes of a file name that are not UTF-8.
UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")

_WIDTH = 72  # characters of one line
_LINES = 12
_CONTEXT = 2  # lines on each side of a difference


class Detail(str):
    """A note that the quiet screen leaves out, and `-v` shows."""


class Status(Detail):
    """A note that only says what is being done. It shows on the progress line."""


class Paint(Protocol):
    """Colours a text, if the place where it will be shown has colours."""

    def __call__(self, text: str, colour: str | None = None, bold: bool = False) -> str: ...


def unpainted(text: str, colour: str | None = None, bold: bool = False) -> str:
    return text


def as_text(data: bytes) -> str:
    return data.decode(errors="replace")


def printable(text: str) -> str:
    """Spell out control codes, so that nothing a program prints can drive the terminal."""
    return "".join(
        c if c.isprintable() or c in "\n\t" else c.encode("unicode_escape").decode() for c in text
    )


def one_line(text: str) -> str:
    """Text from a stranger, made fit to stand in a message."""
    return printable(" ".join(text.split()))


def visible_spaces(text: str) -> str:
    """With a mark for each space, tab and blank line, except those that end a line or the text."""
    lines = (line.replace(" ", "·").replace("\t", "→") or "↵" for line in _lines(text))
    return "\n".join(map(printable, lines))


def seconds(value: float) -> str:
    for unit, length in (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("min", 60)):
        if value >= 2 * length:
            return f"{value / length:{',.0f' if value < 1e9 * length else '.0e'}} {unit}"
    return f"{value:.{0 if value >= 9.95 else 1 if value >= 0.995 else 2}f} s"


def place(program: str, line: int | None) -> str:
    """As editors link it."""
    return f"{program}:{line}" if line else program


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def head(text: str) -> list[str]:
    """The first lines, each cut to the width."""
    lines = _lines(text)
    shown = [_cut(line) for line in lines[:_LINES]]
    if len(lines) > _LINES:
        shown[-1] = f"… {len(lines) - _LINES + 1:,} more lines"
    return shown


def with_part(text: str, part: range, mark: str) -> list[str]:
    """Like `head`, but these lines are marked, and are shown wherever they are."""
    lines = _lines(text)
    if len(lines) <= _LINES:
        shown, at = head(text), part.start
    else:
        before = head("\n".join(lines[: part.start]))
        if len(before) > _CONTEXT + 1:
            before[_CONTEXT:] = [f"… {counted(part.start - _CONTEXT, 'line')}"]
        after = [f"… {counted(len(lines) - part.stop, 'more line')}"] * (len(lines) > part.stop)
        shown, at = [*before, *head("\n".join(lines[part.start : part.stop])), *after], len(before)
    return [f"{line}   {mark}" if i == at else line for i, line in enumerate(shown)]


def one_line_excerpt(text: bytes | str) -> str:
    """The first lines, with slashes between them."""
    lines = head(text if isinstance(text, str) else text[:1000].decode(errors="replace"))
    return " / ".join(lines[:3]) + (" …" if len(lines) > 3 else "")


def tail(text: str, count: int) -> list[str]:
    return [_cut(line, width=2 * _WIDTH) for line in _lines(text)[-count:]]


def is_short(text: str) -> bool:
    lines = _lines(text)
    return len(lines) <= _LINES and all(len(line) <= _WIDTH for line in lines)


def locate(text: str, token: int) -> tuple[int, int]:
    """The line of a token and its place there, from 0. Past the last token: just after it."""
    lines = _lines(text) or [""]
    for number, line in enumerate(lines):
        count = len(line.split())
        if token < count or number == len(lines) - 1:
            return number, min(token, count)
        token -= count
    raise AssertionError("the last line returns")


def around(text: str, token: int, other: str) -> list[str]:
    """The lines near a token. `other` is the token that it is being compared with."""
    lines = _lines(text) or [""]
    number, place = locate(text, token)
    first, last = max(0, number - _CONTEXT), number + _CONTEXT + 1
    rest = "".join(lines[number].split(maxsplit=place)[place:])
    alike = next((i for i, (a, b) in enumerate(zip(rest, other, strict=False)) if a != b), 0)
    column = len(lines[number]) - len(rest) + alike
    shown = [_cut(lines[i], column if i == number else 0) for i in range(len(lines))[first:last]]
    before = [f"… {counted(first, 'line')}"] if first else []
    after = [f"… {counted(len(lines) - last, 'more line')}"] if len(lines) > last else []
    return before + shown + after


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")] if text.strip() else []


def _cut(line: str, column: int = 0, width: int = _WIDTH) -> str:
    """A window on the line that holds `column`, ending between tokens where it can."""
    if len(line) <= width:
        return printable(line)
    start = max(0, column - width // 3)
    if start:
        start = line.find(" ", start, column) + 1 or start
    end = start + width
    if end < len(line):
        end = max(line.rfind(" ", max(column, end - width // 3), end), 0) or end
    return ("… " if start else "") + printable(line[start:end]) + (" …" if end < len(line) else "")
