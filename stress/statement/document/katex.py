"""Text that was copied from formulas drawn by KaTeX, as AtCoder's are.

Chrome copies a formula box by box, from the start of a new line. Each exponent and subscript has
a line of its own. A line with a zero-width space (shown as ∘) follows a subscript, and a space
follows either. Before all that, it may spell the formula with one symbol on each line:

    a_i ≤ 10^5   →   "a⏎i⏎≤⏎10⏎5⏎"  "a ⏎i⏎∘⏎ ≤10 ⏎5⏎ "
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from stress.statement.document.pieces import role_of

_MOST_SYMBOLS = 120
_TRACES = re.compile(r"\n\u200b\n|[≤<]\S{0,40}10 ?\n\d{1,6}\n ?\n")
_SPELLED_LETTER = re.compile("(?m)^([\U0001d400-\U0001d7ffℎ])\n(\\w)")
_SPELLED_BOUND = re.compile(r"\n≤\n(\d{1,20})\n\S{1,60}≤\1")
_CUT_LINE = re.compile(r"\S \n\S")
_SYMBOL = re.compile(r"[\d.]+|[A-Za-z\xa0\u2000-\u200a]+|\S{1,3}|[^\x00-\x7f]+")
_UNSEEN = " \n\xa0\u200b\u2061\u2009\u2005\u200a"
_ALIKE = str.maketrans("−∣∥⋅∗", "-||·*")
_CLOSING = re.compile(r"(?:\n(?:\u200b\n)?(?: |(?=\n)))*")
_BOX = r"([^\s\u200b]{1,60})\n"
_BOXES = (
    (re.compile(rf"\n{_BOX}([∑∏])\n{_BOX}\u200b\n ?"), r"\2_{\1}^{\3} "),
    (re.compile(rf"([∑∏]) \n{_BOX}{_BOX}\u200b\n ?"), r"\1_{\2}^{\3} "),
    (re.compile(rf"(?<=[≤≥<=(,+−×⌊⌈]) ?\n{_BOX}{_BOX}\u200b\n ?"), r"((\2)/(\1))"),
    (re.compile(rf"(?<=[\w)}}]) \n{_BOX} (?!\w{{2}})"), r"^{\1}"),
    (re.compile(rf"(?<=[\w)}}∑]) ?\n{_BOX}\u200b\n ?"), r"_{\1}"),
    (re.compile(r"([≤<×−]\d{1,2})\n(−?\d{1,6})\n"), r"\1^{\2}"),  # with line ends trimmed
)


def is_from_katex(text: str) -> bool:
    return bool(_TRACES.search(text)) or spells_formulas(text)


def may_be_from_katex(text: str) -> bool:
    """AtCoder's text with no exponent or subscript shows only lines that are cut at a space."""
    is_cut = re.search("Standard Input|標準入力", text) and _CUT_LINE.search(text)
    return bool(is_cut) or is_from_katex(text)


def spells_formulas(text: str) -> bool:
    twice = [a for a, b in _SPELLED_LETTER.findall(text) if _characters(a) == b]
    return len(twice) > 1 or bool(_SPELLED_BOUND.search(text))


def from_katex(text: str, is_spelled: bool) -> str:
    """Formulas that were spelled first come back between dollar signs, and others without."""
    if is_spelled:
        text = _with_dollars(text)
    return re.sub(r"(?<=\S) ?\n(?=\S)", _joint, _unboxed(text))


def spelled_formula(lines: Sequence[str]) -> tuple[int, int]:
    """How many of the first lines spell a formula, and the length of the boxes after them.

    The boxes hold the same characters, though not always in the same order.
    """
    found, symbols = (0, 0), Counter[str]()
    for count, line in enumerate(lines[:_MOST_SYMBOLS], 1):
        if not _SYMBOL.fullmatch(line) or line == "\u200b" or role_of(line):
            break
        symbols.update(_characters(line))
        if length := _length_of(symbols, "\n".join(lines[count : count + 3 * count + 1])):
            found = count, length
    return found


def _characters(text: str) -> str:
    seen = "".join(c for c in text if c not in _UNSEEN)
    return unicodedata.normalize("NFKC", seen).translate(_ALIKE)


def _length_of(symbols: Counter[str], text: str) -> int:
    """Of the start of the text that consists of just these characters, or else 0."""
    missing, left = symbols.copy(), symbols.total()
    for length, drawn in enumerate(text, 1):
        for character in _characters(drawn):
            if not missing[character] or drawn >= "\U0001d400":  # italics are only spelled
                return 0
            missing[character] -= 1
            left -= 1
        if not left:
            return 0 if drawn.isdigit() and text[length : length + 1].isdigit() else length
    return 0


def _with_dollars(text: str) -> str:
    lines, at, done = text.split("\n"), 0, []
    while at < len(lines):
        ahead = lines[at : at + 4 * _MOST_SYMBOLS]
        count, length = spelled_formula(ahead)
        if not count:
            done.append(lines[at])
            at += 1
            continue
        rest = "\n".join(ahead[count:])
        if "\n" in rest[:length] and (closing := _CLOSING.match(rest, length)):
            length = closing.end()
        formula = _unboxed(f"(\n{rest[:length]}")[1:].removeprefix("\n")
        if "\n" in formula or "$" in formula:
            formula = f"⟨{' '.join(lines[at : at + count]).replace('$', '')}⟩"
        done.append(f"${formula}$" + rest[length:].partition("\n")[0])
        at += count + rest.count("\n", 0, length) + 1
    return "\n".join(done)


def _unboxed(text: str) -> str:
    """What is left over becomes a formula that no reader understands."""
    for _ in range(3):  # scripts have scripts
        for boxes, formula in _BOXES:
            text = boxes.sub(formula, text)
    text = re.sub(rf" \n{_BOX}{_BOX}\u200b\n ?", r"_{\1}^{\2}", text)
    return re.sub(r"\n\u200b\n ?", "$⟨?⟩$", text)


def _joint(line_end: re.Match[str]) -> str:
    """A formula in a sentence starts a new line, and the space before it ends the old one."""
    text = line_end.string
    last = text[max(0, line_end.start() - 80) : line_end.start()].rpartition("\n")[2]
    following = text[line_end.end() : line_end.end() + 80].partition("\n")[0]
    if role_of(last) or role_of(following):
        return line_end[0]
    if line_end[0][0] == " ":
        return " "
    return "" if last.endswith(("、", "，", ",", "(", "（")) or re.search("[a-z]-$", last) else "\n"
