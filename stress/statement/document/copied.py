"""Text that was copied from a browser, with its formulas put back on their lines.

A browser copies a drawn formula box by box. From KaTeX (AtCoder), each subscript and exponent
comes on a line of its own, and a subscript is followed by a line with a zero-width space. From
MathJax (Codeforces), a formula comes flat and ends its line, or comes twice.
"""

import re
import unicodedata

from stress.statement.document.pieces import Shown, role_of

_ITALICS = re.compile("[\U0001d400-\U0001d7ffℎ]")
_IS_KATEX = re.compile(r"\n\u200b\n|[≤<][^\s]{0,40}10 ?\n\d{1,6}\n ?\n")
_BOX = r"([^\s\u200b]{1,60})\n"
_KATEX_BOXES = (
    (re.compile(rf"(?<=[≤≥<=(,+−×]) ?\n{_BOX}{_BOX}\u200b\n ?"), r"((\2)/(\1))"),
    (re.compile(rf"(?<=[\w)}}]) \n{_BOX} (?!\w{{2}})"), r"^{\1}"),
    (re.compile(rf"(?<=[\w)}}∑]) ?\n{_BOX}\u200b\n ?"), r"_{\1}"),
    (re.compile(r"([≤<×−]\d{1,2})\n(−?\d{1,6})\n"), r"\1^{\2}"),  # with line ends trimmed
)
_CONTINUATION = re.compile(r"\n(?=[ \xa0]\S|[).,;:?]|-?(?:th|st|nd|rd)\b|-[a-z])(?!\.\.)")
_IS_DOUBLED = re.compile(r"(?<![^\s(])([^\s(≤]{1,12}≤[^\s≤]{1,20}(?:≤[^\s≤]{1,20}?)?)\1")
_DOUBLED = re.compile(r"(?<![^\s(\"])([^\s]{1,80}?)\1(?=[).,;:\"]*(?:\s|$)|-[a-z])")


def is_marked_up(text: str) -> bool:
    """Whether the text has HTML or TeX of its author's, as copied text has not."""
    if re.search(r"</(?:p|su[bp]|li|span|div)>", text):
        return True
    has_buttons = re.search(r"(?im)(?:put ?|put \d+ ?|例 \d+ ?)copy$|\d 복사|^시간 제한\t", text)
    return not has_buttons and bool(re.search(r"\$[^$\n]+\$|\\\(", text))


def is_from_katex(text: str) -> bool:
    return bool(_IS_KATEX.search(text))


def with_whole_lines(text: str) -> str:
    """The samples are left as they are, and so is all that follows them."""
    lines = text.split("\n")
    end = next((i for i, line in enumerate(lines) if _begins_samples(line)), len(lines))
    head = "\n".join(lines[:end]) + "\n"
    head = _ITALICS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), head)
    head = re.sub(r"\n?[\ue020\u0338]\n?=", "≠", head).replace("∣", "|")
    if is_from_katex(head):
        head = _from_katex(head)
    elif "$" in head:  # Baekjoon adds the source of each formula, on a new line
        head = re.sub(r"(?<=[^.\n])\n[ \u200a]*(?=\$[^$\n]+\$)", _same_line, head)
    elif _IS_DOUBLED.search(head):
        head = _DOUBLED.sub(lambda twice: _formula(twice[1]), head)
    elif len(_CONTINUATION.findall(head)) > 1:
        head = _from_mathjax(head)
    return head + "\n".join(lines[end:])


def _begins_samples(line: str) -> bool:
    return isinstance(role_of(line.lstrip("# ")), Shown)


def _same_line(line_end: re.Match[str]) -> str:
    """Only where the line stops at a space or a bracket, as it does in mid-sentence."""
    last = line_end.string[: line_end.start()][-80:].rpartition("\n")[2]
    return "" if last[-1] in " (\xa0\u200a" and not role_of(last) else line_end[0]


def _from_katex(text: str) -> str:
    for _ in range(3):  # scripts have scripts
        for boxes, formula in _KATEX_BOXES:
            text = boxes.sub(formula, text)
    text = re.sub(rf" \n{_BOX}{_BOX}\u200b\n ?", r"_{\1}^{\2}", text)
    text = re.sub(r"\n\u200b\n ?", "$⟨?⟩$", text)
    return re.sub(r"(?<=\S) ?\n(?=\S)", _joint, text)


def _joint(line_end: re.Match[str]) -> str:
    """A formula in a sentence starts a new line, and the space before it ends the old one."""
    text = line_end.string
    last = text[max(0, line_end.start() - 80) : line_end.start()].rpartition("\n")[2]
    following = text[line_end.end() : line_end.end() + 80].partition("\n")[0]
    is_cut = line_end[0][0] == " " or last.endswith(("、", ",", "("))
    return " " if is_cut and not role_of(last) and not role_of(following) else line_end[0]


def _from_mathjax(text: str) -> str:
    lines, at, whole = text.split("\n"), 0, []
    while at < len(lines):
        line = lines[at]
        at += 1
        symbols = _spelled_again(line, lines[at : at + 80])
        at += len(symbols)
        flat = "".join(symbols) or (line.split() or [""])[-1]
        runs_on = at < len(lines) and _CONTINUATION.match(f"\n{lines[at]}")
        if flat and line.endswith(flat) and not role_of(line) and (symbols or runs_on):
            formula = re.sub(r"(?<=\d)\n(−?\n?\d+)", _exponent, "\n".join(symbols)) or flat
            line = line.removesuffix(flat) + _formula(formula.replace("\n", ""))
            whole.append(line if runs_on else f"{line}\n")
        else:
            whole.append(f"{line}\n")
    return "".join(whole)


def _spelled_again(line: str, following: list[str]) -> list[str]:
    """The next lines, if they repeat the end of this one with a symbol on each."""
    spelled, count = "", 0
    for taken, symbol in enumerate(following, 1):
        spelled += symbol
        if not re.fullmatch(r"\d+|[a-z]+|\S", symbol) or spelled not in line[-200:]:
            break
        if line.endswith(spelled):
            count = taken
    return following[:count]


def _exponent(number: re.Match[str]) -> str:
    """Two numbers in a row are a power. With a minus between them, they may be a difference."""
    return number[0] if number[1][0] == "−" else f"^{{{number[1]}}}"


def _formula(flat: str) -> str:
    """Between dollar signs, without a bracket or a quotation mark that it only happens to touch."""
    start = len(flat) - len(flat.lstrip("\"'"))
    start += flat[start : start + 1] == "(" and flat.count("(") > flat.count(")")
    return f"{flat[:start]}${flat[start:]}$" if flat[start:] else flat
