"""One spelling for each of the many ways in which Korean says the same thing.

Afterwards a sentence is in the plain style, and every number is mathematics: `둘째 줄` is
`$2$번째 줄`, and `세 정수` is `$3$개의 정수`.
"""

import re

from stress.statement.notation import RELATIONS

MATH = r"\$[^$가-힣]+\$"
SPACED = "␣"  # stands for "with spaces between them"
JOINED = "⁀"  # and for "with no spaces"

_NUMERALS = {
    word: value
    for value, words in enumerate(
        ("한 첫", "두 둘", "세 셋", "네 넷", "다섯", "여섯", "일곱", "여덟", "아홉", "열"), 1
    )
    for word in words.split()
}
_UNITS = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}
_WORD_START = "(?<![가-힣])"
_SPACE = r"(?:(?:하나|\$1\$개|한 칸)의 )?(?:공백|빈 ?칸|띄어쓰기|스페이스)(?: 한 칸| 하나| 문자)?"
_PARTICLE = r"(?:[이가은는을를과와의에]|으?로|이다|이고|이며|부터|까지|보다)(?![가-힣])"

_FORMULAS = {
    r"(?<![A-Za-z])([A-Za-z])\$(\d)(?!\d)": r"\1_\2$",
    r"(?<![\w$])([a-z]{2,})\[\$([^$]+)\$\]": r"$\1[\2]$",
    r"(?<=\d)(?:\$ \$| )(?=\d{3}\b)": "",
    "``([^`]+)``": r"`\1`",
    r"≤ `([가-힣 ]+)` ≤": r"≤ \1 ≤",
}
_POLITE = {
    "집니다": "진다",
    "입니다": "이다",
    "됩니다": "된다",
    "합니다": "한다",
    "냅니다": "낸다",
    "옵니다": "온다",
    "습니다": "다",
    "주어 진": "주어진",
    "절대값": "절댓값",
    "갯수": "개수",
    "줄에 거쳐": "줄에 걸쳐",
    "(?<=[지하])는 (?=않)": " ",
    r"비어 ?있지 않은 |\$10\$ ?진수 (?=\$)": "",
    r"서로 다른 (?=[가-힣]+의 개수)": "",
    r"(?i)test ?case|테스트 ?(?:케이스|데이터)|테스트(?=[의는마가] ?)": "테스트케이스",
    r"(?<![A-Za-z0-9_$`\\{])([A-Za-z])([ij\d])(?![A-Za-z0-9_$`])": r"$\1_\2$",
    r"\$([A-Za-z])(\d)\$": r"$\1_\2$",
    r"`((?:[A-Za-z] )+[A-Za-z])`": r"$\1$",
    "···|⋯": "…",
    r"(\$[^$]+\$) ≤ ([가-힣 ]+) ≤ (\$[^$]+\$)": r"\2은 \1 이상 \3 이하",
    "([은는]) 길이[는가] (?=.*(?:[며고다]|이하))": "의 길이는 ",
    r"(?<![A-Za-z])첫 ?(?=줄|행)": "첫 번째 ",
}
_PLAIN = {
    rf"(?<=\$) (?=개|번째|째|줄|명|글자|자리|이[상하]|미만|{_PARTICLE})": "",
    r"(?<=\$)째": "번째",
    r"^(\$\d\$번째)(?=에|부터)": r"\1 줄",
    r"번째 ?(?:줄|라인|행(?=에|부터|까지|은))": "번째 줄",
    r"(?<=\$)(?:개의? ?)?(각 )?(?:줄|라인)|(?<=\$)(?:개의 | )행(?=에|으로|의 \$)": "개의 줄",
    r"(다음|마지막|각) ?(?:줄|행(?=에))": r"\1 줄",
    r"(?:\$1\$개의 )?줄 (?:간격으로|단위로)": "하나씩",
    "줄 (?=부터|까지|에)": "줄",
    "그다음": "그 다음",
    rf"{_SPACE} ?없(?:이|는)": JOINED,
    rf"(?:각각 |사이에 )?{_SPACE}(?:으로|[을를로])? ?(?:기준으로 ?|사이[에로] ?)?"
    r"(?:(?:구분|분리|나누어|나뉘)(?:되어져서|되어져|되어서|되어|되는|하여|해서|[된돼해한져어])"
    r"|[두주]고|기준으로),?|공백으로(?= 주어)": SPACED,
    rf"{_SPACE}으로 구분(?=된다|되며|되고)": f"{SPACED} 입력",
    r"\$1\$개의 줄에 (?:하나|\$1\$개|한 쌍)씩의?": "하나씩",
    r"^표준 ?입력(?:으로|에서) |(?<=[이가] )입력으로 |입력으로 (?=주어진다|들어온다)": "",
    r"\$(\w+)\$의 길이보다": r"$|\1|$보다",
    # `같은 수는 두 번 주어지지 않는다`
    r"^(?:같은|동일한|중복되는|중복된)"
    r" (수|숫자|정수|값|좌표|위치|점|단어|이름|문자열|번호|원소)[은는이가] "
    r"(?:\S+ ){0,3}?(?:경우는 )?(?:없다|주어지지 않는다|존재하지 않는다)": r"\1는 서로 다르다",
    r" {2,}": " ",
}


def tidied(sentence: str) -> str:
    """With the formulas that its markup broke up, such as `$N$1`, in one piece."""
    return _replaced(sentence, _FORMULAS)


def respelled(sentence: str) -> str:
    text = _replaced(sentence, _POLITE)
    numerals = "|".join(_NUMERALS)
    text = re.sub(
        rf"{_WORD_START}({numerals}) ?(?=개|줄|번째|째|글자|자리|명[의이])(?!개수)",
        lambda m: f"${_NUMERALS[m[1]]}$",
        text,
    )
    text = re.sub(
        rf"{_WORD_START}(두|세|네|다섯|여섯|일곱|여덟|아홉) (?!번 )",
        lambda m: f"${_NUMERALS[m[1]]}$개의 ",
        text,
    )
    text = re.sub(
        rf"(?:\$(\d+)\$|{_WORD_START})([십백천]?[만억조]|[백천])"
        rf"(?= ?(?:이[상하]|미만|보다|[을를] 넘))",
        _large_number,
        text,
    )
    return _replaced(text, _PLAIN).strip(" .")


def _replaced(text: str, table: dict[str, str]) -> str:
    for pattern, replacement in table.items():
        text = re.sub(pattern, replacement, text)
    return text


def _large_number(match: re.Match[str]) -> str:
    value = int(match[1] or 1)
    for unit in match[2]:
        value *= _UNITS[unit]
    return f"${value}$"


def without_asides(text: str) -> list[str]:
    """Split at brackets: the pieces at odd positions are what stood in them.

    A bracket may open or close inside mathematics, as in `$N (1 ≤ N;$ $N ≠ 3)$`. One that only
    groups terms, as in `$(x, y)$`, stays where it is.
    """
    pieces, start, opened, depth = [], 0, 0, 0
    for match in re.finditer(r"`[^`]*`|[()]", text):
        if match[0] == "(":
            opened, depth = opened if depth else match.start(), depth + 1
        elif match[0] == ")" and depth:
            depth -= 1
            inside = text[opened + 1 : match.start()]
            in_math = text.count("$", 0, opened) % 2
            if not depth and (not in_math or re.search(f"[{RELATIONS}가-힣]", inside)):
                pieces += [_slice(text, start, opened), _slice(text, opened + 1, match.start())]
                start = match.end()
    return [*pieces, _slice(text, start, len(text))]


def _slice(text: str, start: int, end: int) -> str:
    """With its own pairs of dollar signs."""
    whole = "$" * (text.count("$", 0, start) % 2) + text[start:end]
    parts = whole.split("$")
    return "".join(
        re.sub(r"[^ ,](?:.*[^ ,])?", r"$\g<0>$", part) if i % 2 else part
        for i, part in enumerate(parts)
    )
