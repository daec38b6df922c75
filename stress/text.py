"""Preparing text for the screen: escaping control codes, and cutting long text short."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import AnyStr, NamedTuple, Protocol

# Control codes, marks that reverse the text, and the bytes of a file name that are not UTF-8.
UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")

PIECE = 1 << 16
"""The length of text that is split at once. A list of tokens takes ten times their memory."""

_SPACE, _BYTE_SPACE = re.compile(r"\s|\Z"), re.compile(rb"\s|\Z")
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


def pieces(text: AnyStr, start: int = 0) -> Iterator[AnyStr]:
    """From this offset on, without cutting a token in two."""
    while start < len(text):
        least = start + PIECE
        gap = (
            _SPACE.search(text, least) if isinstance(text, str) else _BYTE_SPACE.search(text, least)
        )
        stop = gap.start() if gap else len(text)
        yield text[start:stop]
        start = stop


def count_tokens(text: AnyStr) -> int:
    return sum(len(piece.split()) for piece in pieces(text))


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
    text = text.rstrip()
    shown = [_cut(line.rstrip()) for line in text.split("\n", _LINES)[:_LINES] if text]
    if (lines := text.count("\n") + 1) > _LINES:
        shown[-1] = f"… {lines - _LINES + 1:,} more lines"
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
    return text.rstrip().count("\n") < _LINES and all(len(line) <= _WIDTH for line in _lines(text))


class Spot(NamedTuple):
    """Where a token stands. Past the last one, it is empty and stands just after that."""

    token: str
    offset: int
    line: int  # from 0, like the next
    place: int  # among the tokens of its line


def locate(text: str, token: int) -> Spot:
    offset, word = 0, ""
    for piece in pieces(text):
        if token < (count := len(piece.split())):
            found = next(islice(re.finditer(r"\S+", piece), token, None))
            offset, word = offset + found.start(), found[0]
            break
        offset, token = offset + len(piece), token - count
    else:
        offset = len(text.rstrip())
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    return Spot(word, offset, text.count("\n", 0, offset), count_tokens(before))


def around(text: str, spot: Spot, other: str) -> list[str]:
    """The lines near a token. `other` is the token that it is being compared with."""
    *earlier, start = text[: spot.offset].rsplit("\n", _CONTEXT + 1)[-_CONTEXT - 1 :]
    after = text[spot.offset :].rstrip()
    rest, *later = after.split("\n", _CONTEXT + 1)[: _CONTEXT + 1]
    alike = next((i for i, (a, b) in enumerate(zip(rest, other, strict=False)) if a != b), 0)
    shown = [_cut(line.rstrip()) for line in (*earlier, *later)]
    shown.insert(len(earlier), _cut((start + rest).rstrip(), len(start) + alike))
    above, below = spot.line - len(earlier), after.count("\n") - len(later)
    shown[:0] = [f"… {counted(above, 'line')}"] * (above > 0)
    return shown + [f"… {counted(below, 'more line')}"] * (below > 0)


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
