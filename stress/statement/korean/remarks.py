"""Clauses that say what the values mean, or what may occur, and so restrict nothing."""

import re
from collections.abc import Sequence

from stress.statement.korean.claims import MARK, QUALIFYING, RESTRICTIVE
from stress.statement.korean.items import Item, words_of
from stress.statement.korean.spelling import MATH, SPACED
from stress.statement.korean.subjects import resolve

_HARMLESS = re.compile(
    r"(?:프로그램의 )?입력은 (?:표준 ?입력\S* ?)?(?:사용한다|받는다|통해 받아들인다)"
    r"|.*(?:빠른 입출?력|입력\S* .*양이 많).*"
    r"|(?:입력으로 |입력되는 |입력의 )?(?:주어지는 )?(?:모든 )?(?:수|값|입력|입력값|좌표)들?[은는] "
    r"(?:모두 )?"
    r"정수(?:이다|다|로 주어진다)"
    rf"|[^$]*[은는] (?:모두 )?{SPACED} (?:주어진다|입력된다|있으?다)"
    r"|.* ?사이에는 (?:하나씩의 |하나의 )?(?:공백|빈 ?칸)이 (?:하나 (?:이상 )?|하나씩 )?"
    r"(?:있다|주어진다)"
    r"|.*(?:여러 (?:번|개)|중복|같은|않을|많을).* 수도? 있으?다"
    r"|.*경우도 (?:있을 수 |존재할 수 )?있다"
    r"|(?:입력의 )?(?:마지막의? \S+|이 줄|`[^`]+`)[은는] 처리하지 않는다"
    r"|[^$]*(?:[양단쌍]방향|무방향|방향[이은] 없)[^$]*다|.*(?:[을를] 구하면|[을를] 출력하면) 된다"
    r"|[^$]*\$[01]\$번?부터 \$[^$]+\$번?까지(?:의?|로) ?"
    r"(?:(?:서로 다른 )?번호[가를] (?:매겨|붙|부여)[^$]*|(?:매겨져 |이루어져 )?있다"
    r"|(?:자연수|정수)?이다)"
    r"|[^$]* 나온 순서대로 \S+ 주어진다|[^$]*[은는] (?:\S+ )?"
    r"(?:\$1\$번 ?\S*부터 (?:순서대로 |차례대로 )?|순서대로 |차례대로 )주어[진지]다"
    r"|자기 자신.* 수 있다|[^$]*루트[^$]*(?:항상 )?\$1\$번?(?: 정점| 노드)?이다"
    r"|모든 간선의 (?:길이|가중치)는 \$1\$이다|문제에 [^$]* 않은 명령[^$]* 없다"
    r"|[^$]*(?:EOF|파일의 끝)[^$]*"
)
_EXPLAINS = re.compile(
    r"(?:의미|뜻)(?:이?다|[한하]다)$|나타[낸내]다$|말한다$|(?:방향|단위)\S*(?: \S+)?이다$"
)
# Nouns that promise a structure.
_STRUCTURE = re.compile(
    r"트리|그래프|연결|날짜|시각|다각형|볼록|괄호|수식|형[태식]|집합|경로|사이클|합[은이]"
)
_DEFINED = re.compile(
    rf"{MATH}(?:[와과,] ?{MATH})*[은는] |이[는것]|\$[ijkK]\$번째"
    r"|(?:각|이|그|처음|다음|마지막) (?:\$\d\$개의 )?(?:수|숫자|정수|값)들?[은는] "
)
_CONDITION = re.compile(
    rf"(?:이때, )?{MATH}[이가] (?:\$-?\d\$|양수|음수) ?(?:이면|라면|[인일] 경우|일 때)"
)
_SYMBOL = r"(?:`([^`])`|\$(\d)\$)"


def is_harmless(clause: str) -> bool:
    return bool(_HARMLESS.fullmatch(clause))


def is_description(clause: str) -> bool:
    """Whether it only says what the values mean, or what is done with them."""
    if _EXPLAINS.search(clause):
        return not QUALIFYING.search(clause) and not re.search(rf"{MARK} ?(?:정수|자연수)", clause)
    if _CONDITION.match(clause):
        rest = re.sub(r"\$-?\d\$|[양음]수|않고", "", clause)
        return not RESTRICTIVE.search(rest) and not re.search(r"주어|\$[은는] ", rest)
    if RESTRICTIVE.search(clause) or _STRUCTURE.search(clause):
        return False
    if _DEFINED.match(clause):
        return clause.endswith("이다")
    return "주어진 순서대로" in clause and not re.search("[있이]다$", clause)


def learn_words(clause: str, items: Sequence[Item]) -> list[Item]:
    """Note the nouns by which later clauses may call the values. Gives those that it defines."""
    particle = "[과와을를이가은는]|에서|으?로|에"
    for name, noun in re.findall(rf"({MATH})번(?:째)? ([가-힣]+?)(?:{particle})? ", clause):
        for item in resolve(name, items, (), False):
            item.words = [noun, *item.words, "번호"] if "번호" not in item.words else item.words
    for noun, name in re.findall(rf"([가-힣]+)[이가] ({MATH})(?:인|이라는|이다)", clause):
        for item in resolve(name, items, (), False):
            item.words = [*item.words, noun]
    defined = []
    names = rf"{MATH}(?:[와과] {MATH})?"
    for name, words in re.findall(rf"({names})[은는] ([^$,]+?)(?:,|이다$|[을를] \S+$)", clause):
        defined = resolve(name, items, (), False)
        for item in defined:
            item.words = [*item.words, *words_of(words)]
    return defined


def symbols_in(clause: str) -> list[str]:
    """Those that a legend explains, if the clause does nothing else."""
    leading = re.findall(rf"(?:^|, |[이가] ){_SYMBOL}(?:[은는]|이?라면|이면|[인일] 경우)", clause)
    trailing = re.findall(
        rf"(?:[은는면]|문자) {_SYMBOL}(?:,|으?로|이다|[이가],|[이가] 주어)", clause
    )
    symbols = [a or b for a, b in leading or trailing]
    rest = re.sub(rf"{_SYMBOL}|없[는으다]|않[은는았]", "", clause)
    is_all = len(symbols) == len(re.findall(rf"{_SYMBOL}(?!번|개)", clause))
    return symbols if is_all and not RESTRICTIVE.search(rest) else []
