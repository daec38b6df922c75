"""One way to write mathematics, whether it came as TeX, as HTML or as plain text.

In the text of a `Statement`, mathematics stands between dollar signs and literals between
backticks. The mathematics has no TeX commands: `$1 ≤ a_{i} ≤ 2×10^{5}$`, `$a_1, …, a_n$`.
"""

import html
import re

RELATIONS = "≤≥<>=≠∈∉"

_COMMANDS = {
    "≤": "le leq leqq leqslant",
    "≥": "ge geq geqq geqslant",
    "<": "lt",
    ">": "gt",
    "≠": "ne neq",
    "×": "times cdot ast",
    "…": "ldots dots cdots vdots ddots dotsc dotsb",
    "{": "lbrace",
    "}": "rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "|": "vert lvert rvert mid",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "Σ": "sum Sigma",
    "∈": "in",
    "∉": "notin",
    "⇒": "implies Rightarrow rightarrow Longrightarrow to",
    "%": "bmod mod",
    "/": "div",
    "ℓ": "ell",
    " ": "left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits quad qquad space "
    "rm bf it tt small",
}
_SYMBOLS = {name: symbol for symbol, names in _COMMANDS.items() for name in names.split()}
_LOOKALIKES = str.maketrans("≦⩽≧⩾−–－·⋅∗*⋯⋮∑′（），＜＞＝＋｜", "≤≤≥≥---××××……Σ'(),<>=+|")
_TYPED = {"<=": "≤", ">=": "≥", "!=": "≠", "...": "…"}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₘ", "0123456789ijknm")

_GROUP = r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_ARGUMENT = rf"(?:{_GROUP}|\s*(\w))"
_FONT = r"\\(?:text(?:rm|bf|it|sf)?|math(?:rm|it|bf|sf|cal)|operatorname|boldsymbol|bm|mbox)"


def plain_math(tex: str) -> str:
    text = html.unescape(tex) if ";" in tex else tex
    text = re.sub(r"\\not\s*(\\in\b|=)", lambda m: "≠" if m[1] == "=" else "∉", text)
    text = re.sub(r"\\(?:text)?color\s*\{\w+\}|\\[hv]space\*?\{[^{}]*\}", "", text)
    for _ in range(3):  # as deep as these are nested in practice
        text = re.sub(rf"\\(?:texttt|mathtt){_GROUP}", r"`\1`", text)
        text = re.sub(_FONT + _GROUP, r"\1", text)
        text = re.sub(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}", r"((\1\2)/(\3\4))", text)
        text = re.sub(rf"\\[dt]?binom{_GROUP}\s*\{{2\}}", r"((\1)×(\1-1)/2)", text)
    text = re.sub(r"(?<=\d)(?:\\[,;! ]|\{,\}| )+(?=\d{3}(?!\d))", "", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda m: _SYMBOLS.get(m[1], f" {m[1]}"), text)
    text = re.sub(r"\\[,;:! \\]|~|\\$", " ", text).replace("\\", "")
    text = re.sub(r"<=|>=|!=|\.\.\.", lambda m: _TYPED[m[0]], text.translate(_LOOKALIKES))
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda m: f"^{{{m[0].translate(_RAISED)}}}", text)
    text = re.sub("[₀-₉ᵢⱼₖₙₘ]+", lambda m: f"_{{{m[0].translate(_LOWERED)}}}", text)
    text = re.sub(r"(?<![\d_^])(?<![_^]\{)[1-9]\d{0,2}(?:,\d{3})+(?!\d)", _without_commas, text)
    text = re.sub(r"\s*([_^])\s*", r"\1", text)
    return " ".join(re.sub(r"_\{(\w)\}", r"_\1", text).split())


def _without_commas(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


_SCRIPTS = r"(?:[_^](?:\{[^{}]*\}|-?[A-Za-z0-9]+)|[⁰¹²³⁴-⁹⁻₀-₉ᵢⱼₖₙₘ]|\[\w+\])*"
_NAME = r"(?:[A-Z]{1,2}|[A-Za-z][0-9]?)(?![A-Za-z]|'[a-z])"
_NUMBER = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
_ATOM = rf"(?:(?:{_NUMBER}(?:{_NAME})?|{_NAME}){_SCRIPTS}|…|\.\.\.)"
_SIGN = r"(?:<=|>=|!=|[≤≥≦≧<>=≠+×·⋅*/^−–-])"


def _run_of_math(depth: int) -> str:
    atom = _ATOM
    if depth:
        inner = _run_of_math(depth - 1)
        atom = (
            rf"(?:(?:min|max)?\({inner}\){_SCRIPTS}|\|{_ATOM}\||{_ATOM}(?:\({_ATOM} ?[-+] ?1\))?)"
        )
    return rf"[-−–]?{atom}(?: ?(?:{_SIGN}|,) ?[-−–]?{atom})*+"


_BARE_MATH = re.compile(rf"(?<![A-Za-z0-9'’])(?>{_run_of_math(1)})")
_MARKED = re.compile(r"(\$[^$]*\$|`[^`]*`)")
_QUOTED = re.compile(r"(?<![A-Za-z])['\"‘“「]`?([^\s`$'\"’”」]{1,20})`?['\"’”」](?![A-Za-z])")


def with_plain_math(text: str, find_bare: bool) -> str:
    """A paragraph in our notation. With `find_bare`, its source does not mark its mathematics."""
    text = _QUOTED.sub(r"`\1`", re.sub(r"\${2,}", "$", text))
    pieces = _MARKED.split(text)
    for i, piece in enumerate(pieces):
        if i % 2 and piece[0] == "$":
            math = plain_math(piece[1:-1])
            pieces[i] = math if re.fullmatch("`[^`]*`|", math) else f"${math}$"
        elif i % 2 == 0:
            piece = html.unescape(piece).replace("**", "")
            pieces[i] = _BARE_MATH.sub(_marked, piece) if find_bare else piece
    return " ".join(_QUOTED.sub(r"`\1`", "".join(pieces)).split())


def _marked(run: re.Match[str]) -> str:
    text, after = run[0], run.string[run.end() :]
    if text[0] == "(" and text[-1] == ")" and re.search(f"[{RELATIONS}≦≧]", text):
        return f"(${plain_math(text[1:-1])}$)"
    is_article = text in ("a", "A", "I") and re.match(r" (?!and\b|is\b|or\b)[a-z]{2}", after)
    return text if is_article or text in ("…", "...") else f"${plain_math(text)}$"


def sentences_of(paragraph: str) -> list[str]:
    """Split after a full stop that is outside mathematics, literals and brackets."""
    masked = _MARKED.sub(lambda m: "X" * len(m[0]), paragraph)
    masked = re.sub(r"\([^()]*\)|\b(?:i\. ?e|e\. ?g|resp)\.", lambda m: "x" * len(m[0]), masked)
    ends = [m.end() for m in re.finditer(r"[.!?](?= [^a-z])|[。．](?!x)|(?<=다)\.", masked)]
    pieces = (paragraph[a:b].strip() for a, b in zip([0, *ends], [*ends, None], strict=True))
    return list(filter(None, pieces))


def readable(text: str) -> str:
    """For a person: without the marks around mathematics."""
    return re.sub(r"([_^])\{(\w+)\}", r"\1\2", text.replace("$", ""))
