"""Markdown as pieces. It may hold HTML, and its headings and samples may be plain lines."""

import html
import re
from collections import deque
from collections.abc import Callable, Iterator

from stress.statement.document.pieces import (
    BUTTONS,
    Heading,
    Listing,
    Paragraph,
    Piece,
    Section,
    Shown,
    role_of,
    too_much,
)

_MOST_LINES = 20_000
_PLAIN_LEVEL = 7  # of a heading that is only a line of its own: below all that are marked
_WRAPPED = 60  # a line as long as this may have been broken by an editor

_FENCE = re.compile(r"(\s*+)(`{3,}+|~{3,}+)([^`]*)")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(\S.*)")
_RULE = re.compile(r"\s*+(?:-{3,}|={3,}|\*{3,})\s*")
_BULLET = re.compile(r"\s*+(?:(?:[-*+•・]|\d{1,2}[.)])\s++)++(?![≤<=])")
_ANNOUNCES = re.compile(
    r"(?:format|form|follows)\b[^.:]*:$|format\.$|(?:形式|与えられ).*[。．:：]$"
)
_NOT_IN_TEMPLATE = re.compile(r"[A-Za-z]{3}|[ぁ-ん가-힣≤≥<>=#`~|]|---")
_CONTAINERS = "p|div|ul|ol|pre|table|blockquote|center|section|details|h[1-6]"
_BLOCK_TAG = re.compile(rf"<(/?)({_CONTAINERS})(?:\s[^<>]*)?>")
_INLINE_TAG = re.compile(r"</(?:span|font|su[bp]|var|code|[abiu]|em|strong)>|<br ?/?>|<img ")
_LINK = re.compile(r"(\$[^$]*\$|`[^`]*`)|(!?)\[([^\[\]]*)\]\((?:https?:|\.?/|#|file:)[^()\s]*\)")
_EMPHASIS = re.compile(
    r"(\$[^$]*\$|`[^`]*`)|(?<![\w*)])(\*{1,2}|__?)([^\W_][^*_$`]*)(?<! )\2(?!\w)"
)


def pieces_of_markdown(text: str) -> list[Piece]:
    if text.count("\n") > _MOST_LINES:
        raise too_much("more lines")
    return list(_pieces(deque(text.split("\n"))))


def _pieces(lines: deque[str]) -> Iterator[Piece]:
    among_samples, role = False, None
    while lines:
        if not lines[0].strip() or _RULE.fullmatch(lines[0]):
            lines.popleft()
            continue
        heading = _heading(lines)
        if heading is None:
            block = list(_block(lines))
            yield from block
            if role is Section.INPUT and block and _ANNOUNCES.search(block[-1].text[-60:]):
                yield from _unfenced_template(lines)
            continue
        yield heading
        role = role_of(heading.text)
        is_half = role in (Shown.INPUT, Shown.OUTPUT, Section.INPUT, Section.OUTPUT)
        among_samples = isinstance(role, Shown) or (among_samples and is_half)
        if among_samples and is_half:
            is_output = role in (Shown.OUTPUT, Section.OUTPUT)
            # Codeforces, whose heading this is, keeps explanations under a heading of their own.
            yield from _unfenced_sample(lines, is_output and heading.text != "OutputCopy")


def _heading(lines: deque[str]) -> Heading | None:
    line = lines[0].strip()
    if marked := _HEADING.fullmatch(lines[0]):
        heading = Heading(marked[2].rstrip("# "), len(marked[1]))
    elif len(lines) > 1 and re.fullmatch("={3,}", lines[1].strip()):
        heading = Heading(line, 1)
    elif role_of(line):
        heading = Heading(line, _PLAIN_LEVEL)
    else:
        return None
    lines.popleft()
    return heading


def _block(lines: deque[str]) -> Iterator[Piece]:
    line = lines[0]
    if fence := _FENCE.fullmatch(line):
        yield from _fenced(lines, *fence.groups())
    elif line.startswith(">"):
        rows = _take(lines, lambda row: row.startswith(">"))
        yield Listing("\n".join(_unescaped(row[1:]) for row in rows))
    elif _BLOCK_TAG.match(line.lstrip()):
        yield from _html(_html_block(lines))
    elif _is_indented(line) and not _BULLET.match(line) and not re.search(r"[a-z]{3} [a-z]", line):
        yield Listing("\n".join(row.strip() for row in _take(lines, _is_indented)))
    else:
        # A list inside a list may begin on the line of its parent.
        for item in re.split(r"- {3}(?=- )", _paragraph(lines)):
            yield from _prose(item[bullet.end() :] if (bullet := _BULLET.match(item)) else item)


def _is_indented(line: str) -> bool:
    return line.startswith(("    ", "\t")) and not _FENCE.fullmatch(line)


def _take(lines: deque[str], belongs: Callable[[str], object]) -> list[str]:
    taken = []
    while lines and belongs(lines[0]):
        taken.append(lines.popleft())
    return taken


def _fenced(lines: deque[str], indent: str, fence: str, label: str) -> Iterator[Piece]:
    lines.popleft()
    rows = _take(
        lines, lambda row: not (row.strip().startswith(fence) and len(set(row.strip())) == 1)
    )
    if lines:
        lines.popleft()
    text = "\n".join(row.removeprefix(indent) for row in rows)
    if half := re.match(r"(input|output)(\d*)", label):
        yield Heading(f"Sample {half[1]} {half[2]}", _PLAIN_LEVEL)
        if half[2]:  # the style of the Hydro judge's archives, which leave a page's HTML in samples
            text = _unescaped(re.sub(r"(?m)</?span\b[^<>]*>|^<br>$", "", text))
    yield Listing(text)


def _unfenced_sample(lines: deque[str], is_explained: bool) -> Iterator[Listing]:
    """It ends at the next heading. With `is_explained`, prose after an empty line ends it too."""
    _take(lines, lambda row: row.strip() in BUTTONS or _RULE.fullmatch(row))
    if not lines or _FENCE.fullmatch(lines[0]) or _BLOCK_TAG.match(lines[0].lstrip()):
        return

    def belongs(row: str) -> bool:
        marked = _HEADING.fullmatch(row)
        return not (role_of(marked[2] if marked else row) or _FENCE.fullmatch(row))

    rows = _take(lines, lambda row: belongs(row) and row.strip())
    while lines and not lines[0].strip():
        gap = _take(lines, lambda row: not row.strip())
        if not lines or (is_explained and not _continues_output(lines[0], rows)):
            break
        rows += gap + _take(lines, lambda row: belongs(row) and row.strip())
    if lines and _FENCE.fullmatch(lines[0]) and rows and rows[0].endswith((":", ".")):
        return  # only the words that introduce the sample
    if all(_is_indented(row) for row in rows if row.strip()):
        rows = [re.sub(r"^(?: {4}|\t)", "", row) for row in rows]
    yield Listing("\n".join(rows))


def _continues_output(row: str, rows: list[str]) -> bool:
    is_answer = re.fullmatch(r"[-\d .]+|yes|no|case.{,20}", row.lower())
    return bool(is_answer) or not re.search(r"\w", row) or row in rows[-100:]


def _unfenced_template(lines: deque[str]) -> Iterator[Listing]:
    def belongs(row: str) -> bool:
        names = re.sub(r"(?i)\\[a-z]+|case|query|test", "", row)
        return not (_NOT_IN_TEMPLATE.search(names) or _BULLET.match(row) or role_of(row))

    if text := "\n".join(_take(lines, belongs)).strip():
        yield Listing(text)


def _html_block(lines: deque[str]) -> str:
    """Up to the line where its tags are closed, or to a heading if they never are."""
    rows, depth, in_pre = list[str](), 0, False
    while lines and (not rows or depth > 0 or _BLOCK_TAG.match(lines[0].lstrip())):
        if not in_pre and (_HEADING.fullmatch(lines[0]) or _FENCE.fullmatch(lines[0])):
            break
        rows.append(lines.popleft())
        for closing, name in _BLOCK_TAG.findall(rows[-1]):
            depth += -1 if closing else 1
            in_pre = not closing if name == "pre" else in_pre
    return "\n".join(rows)


def _html(fragment: str) -> Iterator[Piece]:
    from stress.statement.document.markup import pieces_of_fragment  # late, as it loads a library

    for piece in pieces_of_fragment(fragment):
        if isinstance(piece, Heading):
            yield Heading(piece.text, _PLAIN_LEVEL)
        else:
            yield type(piece)(_unescaped(piece.text))


def _paragraph(lines: deque[str]) -> str:
    """Lines are joined where a sentence or a formula runs on, but not in a list without bullets."""
    rows = [lines.popleft().strip()]
    dollars = rows[0].count("$") + rows[0].count("$$")
    while lines and (line := lines[0].strip()) and not role_of(line):
        starts = (_HEADING, _FENCE, _RULE, _BLOCK_TAG, _BULLET)
        if _ANNOUNCES.search(rows[-1][-60:]) or line.startswith(("time limit", "memory limit")):
            break
        if line[0] in ">|" or any(start.match(line) for start in starts):
            break
        last = rows[-1]
        runs_on = last.endswith((",", "、")) or re.match(r"[a-z]{2,}\b(?! ?[_≤<=(])", line)
        is_wrapped = len(last) >= _WRAPPED and re.search("[a-z]{3} [a-z]|[가-힣]", last)
        if not (dollars % 2 or runs_on or is_wrapped or last.endswith((".", "。"))):
            break
        rows.append(lines.popleft().strip())
        dollars += line.count("$") + line.count("$$")
    return " ".join(rows)


def _prose(text: str) -> Iterator[Piece]:
    text = _LINK.sub(lambda link: link[1] or ("" if link[2] else link[3]), text)
    text = _EMPHASIS.sub(lambda marked: marked[1] or marked[3], text)
    if _INLINE_TAG.search(text):
        yield from _html(text)
    else:
        yield Paragraph(_unescaped(text))


def _unescaped(text: str) -> str:
    """Pages that were converted to Markdown often have `<` escaped twice, as `&amp;lt;`."""
    return re.sub(r"&(?:amp;)?(#?\w{1,8};)", lambda entity: html.unescape(f"&{entity[1]}"), text)
