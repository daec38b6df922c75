"""A sentence's brackets, which in prose hold most of the bounds: `an integer $n$ ($1 ≤ n ≤ 9$)`."""

import re

from stress.statement.notation import RELATIONS

_MARKED = re.compile(r"\$[^$]*\$|`[^`]*`")


def masked(text: str) -> str:
    """The same length, with nothing inside mathematics and literals that a pattern could match."""
    return _MARKED.sub(lambda m: m[0][0] + "¤" * (len(m[0]) - 2) + m[0][0], text)


def tidied(sentence: str) -> str:
    """With brackets around bounds outside the mathematics, compared literals inside, one dash."""
    text = _MARKED.sub(_brackets_outside, re.sub("``([^`]+)``", r"`\1`", sentence))
    text = re.sub(r"= ?(-?\d+)\$ or \$(-?\d+)\$", r"∈ {\1, \2}$", text)
    text = re.sub(r"= ?(?:pm|±) ?(\d+)\$", r"∈ {-\1, \1}$", text)
    text = re.sub(r"\$([^$`]*[=≠])\$ ?(`[^`]*`)", r"$\1 \2$", text)
    text = re.sub(r"\$(\w[^$` ]*)\$ = (?:\$(-?\d+)\$|(`[^`]*`))", r"$\1 = \2\3$", text)
    pieces = re.split(f"({_MARKED.pattern})", text)
    pieces[::2] = [re.sub(r" ?[—–] ?| -+ ", " — ", p.replace("...", "…")) for p in pieces[::2]]
    return " ".join("".join(pieces).split())


def _brackets_outside(found: re.Match[str]) -> str:
    math = found[0][1:-1].strip()
    if found[0][0] == "`" or "`" in math:
        return found[0]
    if math.endswith((",", ".", ";")) and math[:-1].strip():
        return _MARKED.sub(_brackets_outside, f"${math[:-1]}$") + math[-1]
    if not re.search(f"[{RELATIONS}]", math):
        return found[0]
    opened: list[int] = []
    for i, letter in enumerate(math):
        if letter == "(":
            opened.append(i)
        elif letter == ")" and i == len(math) - 1 and not opened:
            return f"${math[:-1]}$)"
        elif letter == ")" and i < len(math) - 1:
            del opened[-1:]
    if not opened or re.search(f"[{RELATIONS}]", before := math[: opened[0]].strip()):
        return found[0]
    closed = math.count("(") == math.count(")")
    inside = math[opened[0] + 1 : len(math) - closed]
    return f"${before}$ " * bool(before) + f"(${inside}$" + ")" * closed


def without_asides(sentence: str) -> tuple[str, list[str]]:
    """The sentence without its brackets, and what stood in each."""
    text, asides, end = "", [], 0
    for found in re.finditer(r" ?\(((?:[^()]|\([^()]*\))*)(?:\)|$)", masked(sentence)):
        text += sentence[end : found.start()]
        asides.append(sentence[found.start(1) : found.end(1)])
        end = found.end()
    return text + sentence[end:], asides
