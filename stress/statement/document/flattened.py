"""Exponents and subscripts for text that lost them in copying, as in `1≤ai≤2⋅105`.

A wrong bound is worse than none. So a number is read as a power only in a form that authors
do not use for plain numbers, and each such reading is reported. What could well be either is
put in angle brackets, which no reader understands: its sentence is then listed as unread.
"""

import re
from collections.abc import Sequence

from stress.statement.document.katex import is_from_katex
from stress.statement.document.pieces import Body, Listing, Paragraph, Section

_NUMBER = re.compile(r"(?<![\d.])(?<!\d,)(?<![_^]\{)\d++(?![.,]\d|\^)")
_INDEXED = re.compile(
    r"(?<![A-Za-z])([A-Za-z]|[Cc]ase|[Qq]uery|[Tt]est)(?:[01](?!\d\d)|ij?(?![A-Za-z]))"
    r"|(?<![A-Za-z])([a-z]{2,5})1, ?\2[2]"
)
_INDEX = r"(?:ij(?![a-z])|\d[A-Znm]|\d{1,2}|[A-Za-z](?:i(?![a-z]))?)"
_FLAT_BOUND = re.compile(r"[≤≦<=⋅×·*] ?10([3-9]|1[0-8])(?![\d^]|[.,]\d)")
_PLAIN_NUMBERS = {"101", "250", "255", "256", "1023", "1024"}
_LARGEST_EXPONENT = 64


def is_flat(copied: str) -> bool:
    """An author who writes one power as a power writes them all so, and KaTeX keeps them apart."""
    written = re.search(r"\d ?(?:\^|\*\*\d|e\d\b)|[⁰¹²³⁴-⁹]", re.sub(r"\$[^$]*\$", "", copied))
    return not written and not is_from_katex(copied)


def unflattened(
    bodies: dict[Section, Body], in_dollars: bool
) -> tuple[dict[Section, Body], list[str]]:
    """Also the guesses. With `in_dollars`, what stands between dollar signs is flat too."""
    about_input = (body for name, body in bodies.items() if name is not Section.OTHER)
    text = "\n".join(piece.text for body in about_input for piece in body)
    names = sorted({a or b for a, b in _INDEXED.findall(text)}, key=lambda name: (-len(name), name))
    bounds = re.findall(r"([A-Za-z]) ?[≤<] ?(\d{1,2})(?![⋅×·,.]?\d|\^)", text)
    small = {name for name, bound in bounds if int(bound) <= _LARGEST_EXPONENT}
    guesses: dict[Section, dict[str, None]] = {name: {} for name in Section}

    def restored(piece: Paragraph | Listing, section: Section) -> Paragraph | Listing:
        if isinstance(piece, Listing):
            return Listing(_with_subscripts(piece.text, names, anywhere=True))
        parts = re.split(r"(`[^`]*`|\"[^\" ]*\"|\$[^$]*\$)", piece.text)
        for i, part in enumerate(parts):
            is_math = i % 2 == 1 and part[0] == "$"
            if i % 2 == 0 or (is_math and in_dollars):
                flat = _with_powers(part, small, guesses[section])
                flat = _with_subscripts(flat, names, anywhere=False)
                parts[i] = flat if is_math else re.sub("⟨[^⟨⟩]*⟩", r"$\g<0>$", flat)
        return Paragraph("".join(parts))

    bodies = {name: [restored(piece, name) for piece in body] for name, body in bodies.items()}
    return bodies, list(guesses[Section.CONSTRAINTS] | guesses[Section.INPUT])


def powers_left_alone(bodies: dict[Section, Body]) -> list[str]:
    """For text that has some of its powers, and so has probably lost none."""
    pieces = (*bodies.get(Section.CONSTRAINTS, ()), *bodies.get(Section.INPUT, ()))
    texts = (re.sub(r"\$[^$]*\$", "", piece.text) for piece in pieces)
    exponents = dict.fromkeys(found for text in texts for found in _FLAT_BOUND.findall(text))
    return [f"10{e} is taken as it stands, though copying makes 10^{e} look so" for e in exponents]


def _with_powers(text: str, small: set[str], guesses: dict[str, None]) -> str:
    def number(found: re.Match[str]) -> str:
        digits, start, end = found[0], found.start(), found.end()
        before, after = found.string[max(0, start - 3) : start], found.string[end : end + 5]
        base = "10" if digits.startswith("10") else "2" if digits[0] == "2" else ""
        exponent = digits.removeprefix(base)
        if not base or exponent[:1] in ("", "0") or digits in _PLAIN_NUMBERS or len(digits) > 9:
            return digits
        if base == "2" and not 10 <= int(exponent) <= _LARGEST_EXPONENT:
            is_doubtful = len(exponent) == 1 and before.endswith(("<", "< "))
            return f"⟨{digits} or 2^{exponent}⟩" if is_doubtful else digits
        is_range = re.search("(?:< ?|[−-])$", before) or re.match(r" ?[−-] ?1\b", after)
        if int(exponent) <= 18 if base == "10" else is_range:
            guesses[f"{digits} in the copied text is taken to be {base}^{exponent}"] = None
            return f"{base}^{{{exponent}}}"
        return f"⟨{digits} or {base}^{exponent}⟩"

    def doubled(found: re.Match[str]) -> str:
        return f"{found[1]}⟨2{found[2]} or 2^{found[2]}⟩" if found[2] in small else found[0]

    text = re.sub(r"(?<![\d.])10 ?[−-] ?(\d\d?)(?!\d)", _negative_power, text)
    text = _NUMBER.sub(number, text)
    text = re.sub(r"([≤<=] ?)2([A-Za-z])(?![A-Za-z])", doubled, text)
    text = re.sub(r"(([A-Za-z]) ?[⋅×·]? ?\(\2 ?[−+-] ?1\))2(?!\d)", r"\1/2", text)
    return re.sub(r"(?<=[≤<=⌊⌈])( ?)([A-Za-z]\d(?=[).,$⌋⌉]|$)|\([^()]{1,20}\)\d)", _doubtful, text)


def _negative_power(found: re.Match[str]) -> str:
    is_small = "−" in found[0] or re.search("error|precision|오차|誤差", found.string)
    return f"10^{{-{found[1]}}}" if is_small else found[0]


def _doubtful(found: re.Match[str]) -> str:
    """`n2` is n², n/2 or n₂. It is the last if the text has an `n1`."""
    return found[0] if f"{found[2][0]}1" in found.string else f"{found[1]}⟨{found[2]}⟩"


def _with_subscripts(text: str, names: Sequence[str], anywhere: bool) -> str:
    """`anywhere` is for a template, which has neither words nor arithmetic."""
    if not names:
        return text
    name = "|".join(names)
    pattern = (
        rf"(?<![A-Za-z⟨])({name})({_INDEX}(?:,(?!(?:{name})[ij1-9]){_INDEX}(?![A-Za-z\d]))?)"
        r"((?:[−+-][1-9](?!\d))?)(?=\1|[^A-Za-z\d]|$)"
    )

    def subscripted(found: re.Match[str]) -> str:
        name, index, offset = found.groups()
        index = index.replace("ij", "i,j")
        before = found.string[max(0, found.start() - 12) : found.start()]
        ends_list = re.search(r"(?:…|⋯|\.\.\.)[ ,<≤]*$", before)
        if anywhere or ends_list:
            return f"{name}_{{{index}{offset}}}"
        if not re.fullmatch(r"[ij\d](?:,?[ij\d])?", index):
            in_formula = re.search("[≤<=≠$]$", before) or re.match(
                "[≤<=≠]", found.string[found.end() :][:1]
            )
            if not in_formula:
                return found[0]
        if offset and not re.search(rf"{name}{index} ?[≤<≠>≥] ?$", before):
            return f"⟨{found[0]}⟩"
        return f"{name}_{{{index}{offset}}}"

    return re.sub(pattern, subscripted, text)
