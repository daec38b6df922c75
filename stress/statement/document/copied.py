"""Text that was copied from a browser, with its formulas put back on their lines.

From MathJax (Codeforces), a formula comes flat and ends its line, or comes twice. Baekjoon adds
its TeX. KaTeX (AtCoder) has a file of its own.
"""

import re
import unicodedata
from itertools import pairwise

from stress.statement.document.katex import (
    from_katex,
    may_be_from_katex,
    spelled_formula,
    spells_formulas,
)
from stress.statement.document.pieces import BUTTONS, Shown, role_of

_ITALICS = re.compile("[\U0001d400-\U0001d7ffℎ]")
_LONGEST_OUTPUT = 1000  # rows of a sample's output among which an explanation is looked for
_PROSE = re.compile(
    r"[^\x00-\x7f\xa0]|[A-Za-z]{2},? [A-Za-z][a-z]*[ ,.:]|^[A-Z][a-z]+,? $|\d [a-z]+ $"
    r"|[a-z]{2}[.:]$"
)
# Codeforces names the files to read and write under its limits, in lines that look like headings.
_STREAMS = re.compile(r"\ninput\s*(?:standard input|stdin|\S+\.\w+)\s+output\s*\S+(?: output)?")
_FOOTER = re.compile(
    r"\nCodeforces \(c\) |\nLanguage\n(?=(?:.*\n){0,9}Source Code)|\nRule\s+Glossary"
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


def with_whole_lines(text: str) -> str:
    """The samples are left as they are, but an explanation that follows one gets a heading."""
    text = _STREAMS.sub("\nStatement", text, count=1)
    text = _FOOTER.split(text, maxsplit=1)[0]
    is_katex, is_spelled = may_be_from_katex(text), spells_formulas(text)
    lines = text.split("\n")
    end = next((i for i, line in enumerate(lines) if _sample_role(line)), len(lines))
    head = _repaired("\n".join(lines[:end]) + "\n", is_katex, is_spelled)
    parts = [head]
    starts = [i for i in range(end, len(lines)) if role_of(lines[i].lstrip("# "))]
    for start, stop in pairwise([*starts, len(lines)]):
        rows = lines[start:stop]
        is_output = _sample_role(rows[0]) is Shown.OUTPUT
        cut = _end_of_output(rows, head, is_katex) if is_output else None
        parts += (f"{row}\n" for row in rows[:cut])
        if cut:
            parts += "Note\n", _repaired("\n".join(rows[cut:]) + "\n", is_katex, is_spelled)
    return "".join(parts)


def _sample_role(line: str) -> Shown | None:
    role = role_of(line.lstrip("# "))
    return role if isinstance(role, Shown) else None


def _end_of_output(rows: list[str], head: str, is_katex: bool) -> int | None:
    """The row where an explanation begins. Chrome leaves no empty line before it."""
    first = next((i for i, row in enumerate(rows) if i and row.strip() not in BUTTONS), len(rows))
    if first == len(rows) or rows[first].startswith(("```", "~~~")):
        return None
    if not is_katex and _PROSE.search(rows[first]):
        return None  # the output has sentences of its own
    for at in range(first, min(len(rows), _LONGEST_OUTPUT)):
        if at == first and rows[at].isascii() and rows[at] not in ("(", "["):
            continue  # an output is seldom empty
        if _is_quoted_in(head, rows[at]):
            continue
        if _PROSE.search(rows[at]) or (is_katex and _begins_with_formula(rows[at : at + 500])):
            return at
    return None


def _is_quoted_in(head: str, row: str) -> bool:
    """A statement quotes any sentence that is to be printed."""
    phrases = re.findall(r"[A-Za-z가-힣][A-Za-z가-힣 ]+[A-Za-z가-힣]", row[:200])
    is_whole = re.fullmatch("[!-~가-힣]+(?: [!-~가-힣]+)+", row[:200])
    return bool(phrases and is_whole) and all(phrase in head for phrase in phrases)


def _begins_with_formula(rows: list[str]) -> bool:
    if rows[0].endswith(" ") and any(row in ("\u200b", " ") for row in rows[2:4]):
        return True
    if rows[0].endswith(" ") and len(rows) > 2 and rows[2].startswith(" "):
        return True
    count, length = spelled_formula(rows)
    if not count or spelled_formula(rows[1:])[0] >= count:
        return False
    drawn = "\n".join(rows[count : 4 * count + 1])
    line = drawn[:length] + drawn[length:].partition("\n")[0]
    # Rows of an output, such as "1", "2" and "1 2", may happen to look like a spelled formula.
    is_more = drawn[length : length + 1] not in ("", "\n") or count > 1
    return bool(is_more and (_PROSE.search(line) or re.search(r"[,(\[{=]| \n", line)))


def _repaired(text: str, is_katex: bool, is_spelled: bool) -> str:
    text = re.sub(r"\n?[\ue020\u0338]\n?=", "≠", text).replace("∣", "|")
    if is_katex:
        text = from_katex(text, is_spelled)
    text = _ITALICS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    if is_katex:
        return text
    if "$" in text:  # Baekjoon adds the source of each formula, on a new line
        return re.sub(r"(?<=[^\n])\n[ \u200a]*(?=\$[^$\n]+\$)", _same_line, text)
    if _IS_DOUBLED.search(text):
        return _DOUBLED.sub(lambda twice: _formula(twice[1]), text)
    return _from_mathjax(text) if len(_CONTINUATION.findall(text)) > 1 else text


def _same_line(line_end: re.Match[str]) -> str:
    """Only where the line stops at a space or a bracket, as it does in mid-sentence."""
    last = line_end.string[: line_end.start()][-80:].rpartition("\n")[2]
    return "" if last[-1] in " (\xa0\u200a" and not role_of(last) else line_end[0]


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
    return "".join(whole).replace("$$", "")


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
