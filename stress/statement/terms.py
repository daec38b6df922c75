"""The terms on which a solution is judged, as a statement gives them: limits and comparison.

Each function takes sentences in the notation of notation.py, in English, Japanese or Korean.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from stress.statement.notation import readable
from stress.statement.pieces import Heading, Paragraph, role_of

_TIME = re.compile(
    r"(?:time limit|実行時間制限|時間制限|시간 ?제한)(?: per test)?[\s:："
    r"|*]*+(?:is )?(\d{1,6}(?:\.\d+)?) ?"
    r"(?:(ms|millisecond|msec|ミリ秒)|s\b|sec|秒|초)"
)
_MEMORY = re.compile(
    r"(?:memory limit|メモリ制限|메모리 ?제한)(?: per test)?[\s:："
    r"|*]*+(?:is )?(\d{1,9}(?:\.\d+)?) ?"
    r"([kmg])(?:i?b|[a-z]{3}bytes?)"
)
_LIMITS_TABLE = re.compile(r"(?s)시간 제한\W+메모리 제한.{0,300}?([\d.]+ 초).{0,80}?(\d+ mb)")
_LIMITS_START = re.compile(r"(?i)time limit|実行時間制限|시간 제한")
_MEGABYTES = {"k": 1 / 1024, "m": 1, "g": 1024}

_ERROR = re.compile(
    r"\berrors?\b|precision|accura|toleran|differs?\b|difference|\bwithin\b|誤差|오차"
    r"|considered correct"
)
_SMALL = re.compile(
    r"(?:(\d(?:\.\d)?) ?× ?)?10\^[{"
    r"(]? ?[-−] ?(\d\d?)|(?<![\d.])(\d)e-(\d\d?)|(?<![\d.])(0\.0{1,15}[15])\b"
)
_PLACES = re.compile(
    r"(?:at least|no less than|(?:accurate|correct) (?:up )?to(?: within)?) (\d\d?) "
    r"(?:correct |exact |accurate )?(?:digits|decimal|signs|places)"
)

_ANY_CASE = re.compile(
    r"\b(?:any|either|arbitrary|whichever|whatever) (?:letter[- ]?)?(?:case|register)\b(?!,)"
    r"|case[- ]?insensitiv|not case[- ]sensitive"
    r"|case (?:of [\w ]{1,30})?(?:does not|doesn't) matter"
    r"|(?:any|either) (?:upper|lower)[- ]?(?:case)? or"
    r"|(?:can|may) be (?:in )?(?:upper|lower)[- ]?(?:case)? or"
    r"|大文字.{0,3}小文字.{0,12}(?:区別(?:しな|されな|しませ|されませ)|どちら|いずれ|問わ)"
    r"|대소문자.{0,6}(?:구분하지|구별하지|상관 ?없|관계 ?없)"
)
_PRINTS = re.compile(r"print|output|answer|accept|judge|checker|response|出力|正解|출력")

_VERB = r"(?:print|output|display|give|report|return|find|submit|provide|choose|construct|show)"
_ANSWERS = r"(?:answers?|solutions?|outputs?)"
_SEVERAL = r"(?:multiple|several|many|more than one|two or more|different)"
_MANY = re.compile(
    rf"\b{_VERB} (?:out )?(?:just )?any(?:one)?\b"
    r"(?! (?:extra|leading|spaces?|additional|more|char|of the letters))"
    rf"|\b{_VERB} (?:an |one )?arbitrary\b"
    r"|\b(?:any|either|whichever)\b.{0,90}\b(?:(?:will|would|shall|can|may) be|is|are) (?:also )?"
    r"(?:accepted|acceptable|printed|(?:considered|judged|regarded|treated) (?:as |to be )?correct)"
    r"|\bany\b.{0,40}\bwill do\b|\baccept any\b"
    rf"|\bif\b.{{0,30}}\b{_SEVERAL} (?:\w+ ){{0,2}}{_ANSWERS}\b.{{0,80}}\bany\b"
    r"|\b(?:print|output)(?:ed|ing)?\b.{0,120}\bin (?:any|(?:an )?arbitrary) order"
    r"|\border\b.{0,50}(?:does not matter|doesn't matter|is not important|(?:can|may) be arbitrary)"
    r"|(?:not|n't) (?:have|need|required|necessary|asked) to (?:minimi|maximi)[sz]e"
    r"|no need to minimi[sz]e"
    r"|\b(?:print|find|construct|show) one (?:such|of them|possible|valid|way)"
    r"|(?:どれ|いずれ|どちら|どの.{1,15}|何|任意の.{1,15})を(?:出力|答え)(?:し)?ても"
    r"|どれ(?:か|でも).{0,8}出力|どれでも(?:正解|よ|良|構|かま)"
    r"|(?:任意の|好きな)順.{0,8}出力|順[番序]は(?:問|任意)|最小化する必要は"
    r"|[1一] ?つ(?:を)?(?:構[成築]|示し|挙げ)"
    r"|아무 ?(?:거|것|방법|답|경우|순서)|아무.{1,15}출력"
    r"|(?:어느|어떤) (?:것|걸|순서)[을으]?로? ?출력(?:해|하여)도"
    r"|그 ?중 ?(?:에서? )?(?:하나|한 ?가지|한 ?개)[만를]? ?.{0,4}출력"
    r"|여러.{0,25}(?:하나|한 ?가지)만 ?출력"
    r"|순서는 (?:상관|관계|중요하지)|임의의 (?:순서|하나|답)"
)
# These may as well describe a move in the story, so they count only in the output's section.
_OUTPUT_ONLY = re.compile(r"order|순서|\bchoose|\bgive|\breturn|아무 ?(?:거|것|방법|경우)|どれでも")
_NOT_MANY = re.compile(
    r"(?:not|n't|never|without) (?:print|output)|아무 ?것도|아무런|아무도"
    r"|lexicographically (?:smallest|minim)"
)
_INTERACTIVE = re.compile(
    r"(?<!not )\b(?:is|'s) (?:an? |also an )?(?:\w+ )?interactive (?:problem|task)"
    r"|^interactive (?:problem|task)\b"
    r"|\b(?:problem|task|version) is (?:an )?interactive|\bthe interactor\b|fflush ?\(stdout"
    r"|\bflush (?:the |your )?(?:standard )?output|インタラクティブ(?:な)?(?:問題|形式)"
    r"|対話(?:式|型|形式)の問題"
    r"|標準出力を ?flush|인터랙티브(?: 문제|$)|인터랙터|(?:출력|버퍼).{0,12}flush"
)


def title_of(head: Sequence[Heading | Paragraph]) -> str:
    """The first heading, if it names no section, or else the line that stands over the limits."""
    first = next((piece for piece in head if isinstance(piece, Heading)), None)
    if first and not role_of(first.text):
        title = first.text
    else:
        lines = [piece.text for piece in head if piece.text not in ("Editorial", "解説")]
        title = next((a for a, b in pairwise(lines) if _LIMITS_START.match(b)), "")
    title = re.sub(r"^\[\w+(?: [IV]+)?\] (.*) - \d+$", r"\1", title[:200].strip())  # BaekjoonHub
    title = re.sub(
        r"^(?:[A-Z]\d?\.|(?:[A-Z]|Ex) -) |(?: ?(?:Editorial|解説|성공|다국어|스페셜 저지))+$",
        "",
        title,
    )
    return " ".join(title.split())


def limits_of(text: str) -> tuple[float | None, int | None]:
    """Seconds and megabytes, from the text at the head of a statement."""
    text = text.lower().replace("$", "")
    if table := _LIMITS_TABLE.search(text):
        text = f"시간 제한 {table[1]} 메모리 제한 {table[2]}"
    time, memory = _TIME.search(text), _MEMORY.search(text)
    seconds = float(time[1]) / (1000 if time[2] else 1) if time else 0
    megabytes = round(float(memory[1]) * _MEGABYTES[memory[2]]) if memory else 0
    return seconds or None, megabytes or None


def tolerance_of(sentences: Iterable[str], strictly: bool = False) -> float | None:
    """The largest that is stated, since a tighter one could reject a right answer.

    `strictly` is for text that is not about the output, where only an error counts.
    """
    found: list[float] = []
    for text in map(_plain, sentences):
        if strictly and not re.search(r"(?:absolute|relative) (?:error|precision)|誤差|오차", text):
            continue
        if _ERROR.search(text):
            for factor, power, digit, exponent, decimal in _SMALL.findall(text):
                found.append(float(decimal or f"{factor or digit or 1}e-{power or exponent}"))
        found += [float(f"1e-{places}") for places in _PLACES.findall(text)]
    return max((value for value in found if 0 < value < 1), default=None)


def ignores_case(sentences: Iterable[str]) -> bool:
    texts = map(_plain, sentences)
    return any(_ANY_CASE.search(text) and _PRINTS.search(text) for text in texts)


def many_answers_in(output: Iterable[str], elsewhere: Iterable[str]) -> str:
    """The first sentence that allows more than one right output."""
    for sentences, is_output in ((output, True), (elsewhere, False)):
        for sentence in sentences:
            text = _ANY_CASE.sub("", _plain(sentence))
            if _NOT_MANY.search(text) or (_ERROR.search(text) and _SMALL.search(text)):
                continue
            for found in _MANY.finditer(text):
                if (
                    is_output
                    or not _OUTPUT_ONLY.search(found[0])
                    or re.search("print|output|출력", text)
                ):
                    return readable(sentence)
    return ""


def interaction_in(sentences: Iterable[str]) -> str:
    """The first sentence that says that the program talks to the judge."""
    return next((readable(s) for s in sentences if _INTERACTIVE.search(_plain(s))), "")


def _plain(sentence: str) -> str:
    return re.sub("[$`]", "", sentence).lower().replace("’", "'")
