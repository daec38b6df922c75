"""The values that a clause lists, such as `정점의 개수 N과 간선의 개수 M`."""

import re
from dataclasses import dataclass, field

from stress.statement.korean.claims import MARK, NUMERICAL, QUALIFYING
from stress.statement.korean.spelling import JOINED, MATH, SPACED

_NAME = r"([A-Za-z]+\d?'?)(?:_\{([^{}]+)\}|_(\w+)|((?:\[[^\]]+\])+))?"
_TEXT = re.compile(r"문자열|단어|문장|문자|글자|이름|문서|아이디|알파벳")
_PLAIN_NOUN = re.compile(r"(?:정수|자연수|실수|수|숫자|값|원소|성분)들?")
# A noun that may stand for any number of values.
_VAGUE = re.compile(
    r"정보|상태|쿼리|질의|질문|명령어?|연산|간선|도로|관계|쌍|지도|행렬|모양|모습|판|내용|결과|날짜"
    r"|좌표"
    r"|테스트케이스|입력|데이터|구간|점|경로|시각|배열|수열|설명|방법|격자|보드|미로"
)
_COUNT = r"수|\S*[개갯]수|횟수|크기|길이|(?:학생|사람|인원|정점|노드)수"
_ORDER = (
    r"(?:\$1\$번\S* |\S+의 )?\S+부터 (?:(?:\S+ )?\S+까지,? )?(?:순서대로|차례대로|차례로)"
    r"|\$1\$번 ?\S*부터 \S+번 ?\S*까지의?|(?:\$1\$번 ?\S*|앞에서|왼쪽에서|왼쪽)부터"
    r"|(?:번호 )?순서대로|차례대로|차례로|번호 순으로"
)


@dataclass(eq=False)
class Item:
    """A value, or with `count` several of them. It has no `name` until it is given one."""

    name: str
    words: list[str]  # those that describe it, without particles
    marks: str = ""  # of the claims about it
    count: str | None = None
    first: str = "1"
    subscripts: int = 0  # that the statement writes, as in a_i
    plural: bool = False  # the words suggest that there are several
    is_named: bool = True
    sentence: str = ""
    is_run: bool = False  # it is written as a_1, …, a_n
    shares_words: bool = False  # they stand before an earlier name, and may not be about this one
    is_text: bool = False
    is_listed: bool = False  # in the layout, it stands for several values within a test
    constant: str | None = None
    said: set[str] = field(default_factory=set)  # of upper, lower, length, letters, digits and ×
    legend: set[str] = field(default_factory=set)  # the symbols whose meaning is explained

    @property
    def noun(self) -> str:
        return self.words[-1] if self.words else ""

    @property
    def is_vague(self) -> bool:
        return not self.is_named and not self.count and bool(_VAGUE.fullmatch(self.noun))

    @property
    def counts_tests(self) -> bool:
        return bool(re.search("(?:케이스|데이터) (?:수|개수|갯수)", " ".join(self.words)))

    @property
    def is_count(self) -> bool:
        return any(re.fullmatch(_COUNT, word) for word in self.words[-3:])

    @property
    def is_letter(self) -> bool:
        return self.noun in ("문자", "글자", "알파벳", "소문자", "대문자")


def words_of(text: str) -> list[str]:
    words = re.findall(r"[가-힣]+|[A-Za-z]+", re.sub(r"(?<=\$)[가-힣]+", "", text))
    stems = (re.sub(r"(?<=.)들?(?:의|에서|에|[을를은는])$|(?<=.)들$", "", word) for word in words)
    return [stem for stem in stems if stem not in ("각", "각각", "모든", "총", "그", "이")]


def is_plain(noun: str) -> bool:
    return bool(_PLAIN_NOUN.fullmatch(noun))


def names_in(math: str) -> list[Item] | None:
    """`n, a_1, …, a_n` gives n, and a with the count n. None if it is not a list of names."""
    math = re.sub(r"\.\.\.|⋯", "…", math.replace("$", " "))
    if re.sub(rf"{_NAME}|[\s,…()]", "", math):
        return None
    items: list[Item] = []
    runs = re.finditer(rf"{_NAME}|…", math)
    found = [(m[1] or "…", m[2] or m[3] or (m[4] or "")[1:-1].replace("][", ",")) for m in runs]
    for place, (name, script) in enumerate(found):
        indexes = [index.strip() for index in script.split(",")] if script else []
        if name == "…":
            continue
        if place and found[place - 1][0] == "…":
            base = name.rstrip("0123456789")
            run = [(n, s) for n, s in found[: place - 1] if n == base]
            if (
                not run
                or not indexes
                or not all(i.name.startswith(base) for i in items[-len(run) :])
            ):
                return None
            first = run[0][1].split(",")[-1].strip()
            items[-len(run) :] = [Item(base, [], "", indexes[-1], first, len(indexes), is_run=True)]
        elif re.fullmatch(r"[ijk](?:,? ?[ijk])?", script):
            items.append(Item(name, [], subscripts=len(re.findall("[ijk]", script))))
        else:
            items.append(Item(f"{name}_{''.join(indexes)}" if script else name, []))
    return items or None


def items_in(body: str) -> tuple[list[Item], bool]:
    """The items, and whether nothing else that the words say could restrict them."""
    plural = bool(re.search(rf"{_ORDER}|{SPACED}|(?<![가-힣])각|들[이가]?$", body))
    # `u v의 형태로 간선이` is `간선이 u v로`.
    body = re.sub(r"^(\$.*?) ?의 형[태식]으로 ([^$]+[이가]) *$", r"\2 \1로", body)
    body = re.sub(
        rf"(?:{MATH}[이가] )?\$(\w+)(_1|\[1\])\$부터 \$\1([_\[][^$]+)\$까지",
        r"$\1\2, …, \1\3$",
        body,
    )
    body = re.sub(rf"{_ORDER}|[{SPACED}{JOINED}]|하나씩|각각(?!의)", " ", body)
    body = re.sub(r"(?<=[이가]) +(?:정수|정수 값|\S+ 단위)으?로 *$", "", body)
    body = re.sub(
        r"\$(?: ?, ?| )(?:… ?,? ?)?\$(?=[^$]*\$(?![번개명]|의 (?!형)))",
        lambda m: f", {m[0].strip('$ ,')} ",
        body,
    )
    body = re.sub(r"(?:의 형태|의 형식|[와과] 같은 형[식태])?으?로$", "", " ".join(body.split()))
    body = (
        re.sub(r"(?<=\S)[이가을를]$", "", body)
        if not body.endswith(("길이", "높이", "넓이", "나이"))
        else body
    )
    items, pending, is_clear = list[Item](), list[str](), True
    for segment in re.split(
        rf"(?:(?<=\S)(?<![결사효통])[와과],?|(?<![때면서해]),| 및)(?: 그리고)? (?!같|함께)| 그리고 "
        rf"|(?<={MARK}),",
        _hidden(body),
    ):
        segment = segment.replace("\0", ",").strip()
        new, rest = _named(segment)
        if not new:
            pending += [segment] if segment else []
            continue
        is_own = len(new) == 1 and not re.search("나타내는|의미하는|뜻하는|사이|[을를] ", rest)
        while pending and is_own and re.search(r"(?:수|문자|문자열|단어|이름)$", pending[0]):
            items += _nameless([pending.pop(0)])
        rest = " ".join([*pending, rest])
        pending.clear()
        is_clear &= _describe(new, rest, items)
        items += new
    if pending and not (
        items and re.fullmatch(r"(?:이렇게 )?(?:총 )?\$\d\$개의 정수", pending[-1])
    ):
        is_clear &= _is_clear(" ".join(pending))
        items += _nameless(pending)
    # In `세 정수 A(…), B(…)와 C`, the number counts the names.
    for place, item in enumerate(items):
        if item.is_named and item.count in list("23456789") and not item.is_run:
            if items[1:]:
                is_clear &= len(items) - place >= int(item.count)
                item.count = None
            else:
                is_clear &= bool(item.subscripts)
    is_clear &= not re.search(rf"(?:최[대소]|많아야) {MATH}개|{MARK}부터|{MARK} ?개", body)
    for item in items:
        item.plural = plural
        item.is_text |= bool(_TEXT.fullmatch(item.noun))
    return items, is_clear


def _hidden(text: str) -> str:
    """Without the commas of its mathematics."""
    parts = text.split("$")
    return "$".join(part.replace(",", "\0") if i % 2 else part for i, part in enumerate(parts))


def _named(segment: str) -> tuple[list[Item], str]:
    """The names that end a segment, and its other words."""
    tail = (
        rf"(?:{MARK}| \$\d\$개의 정수$|의? ?값| 하나|명$|[이가]? ?{MATH}개씩?"
        rf"|[이가]? ?{MARK}+|[을를] (?:나타내|의미하)는 정수 \$\d\$개)*"
    )
    match = re.fullmatch(rf"(.*?)({MATH})({tail})", segment)
    if not match or match[1].count("$") % 2:
        return [], segment
    return names_in(match[2]) or [], f"{match[1]} {re.sub('^[이가명]|의? ?값| 하나', '', match[3])}"


def _without_count(text: str) -> tuple[str | None, str]:
    """`N개의 정수` and `정수 N개` give N. In `두 도시 사이의 거리`, 두 counts no values."""
    if each := re.search(r"\$([^$가-힣]+)\$(?:개|칸)씩의?", text):
        return each[1], text.replace(each[0], "")
    after = re.search(
        rf"(?:(?<=[가-힣])[이가])? ?\$([^$가-힣]+)\$개씩?(?=[ {MARK[1:-1]}]*$)| 하나$", text
    )
    if after:
        return after[1] or "1", text[: after.start()] + text[after.end() :]
    for before in reversed(list(re.finditer(r"\$([^$가-힣]+)\$(?:개|명|대)의?", text))):
        words = words_of(text[before.end() :])
        if (
            not before[1].isdigit()
            or len(words) < 2
            or words[1:] in (["번호"], ["쌍"])
            or is_plain(words[0])
        ):
            return before[1], text[: before.start()] + text[before.end() :]
    return None, text


def _describe(new: list[Item], text: str, earlier: list[Item]) -> bool:
    count, text = _without_count(text)
    words = words_of(text)
    # In `100 이하의 자연수 A와 B`, the words before A are about B too.
    shared = earlier[-1] if earlier and not words else None
    for item in new:
        item.words = list(shared.words if shared else words)
        item.shares_words = bool(shared) or item is not new[0]
        item.marks = "".join(re.findall(MARK, text)) + (shared.marks if shared else "")
    if count and not count.isdigit() and not any(item.count for item in new):
        if len(new) > 1:
            return False
        new[0].count = count
    elif count and len(new) == 1 and count != "1" and not new[0].count:
        new[0].count = count
    return _is_clear(text)


def _is_clear(words: str) -> bool:
    words = re.sub(rf"순열 (?={MATH})", "", words)  # see assumptions.py
    return not (QUALIFYING.search(words) or NUMERICAL.search(words))


def _nameless(segments: list[str]) -> list[Item]:
    count, last = _without_count(segments[-1])
    marks = "".join(re.findall(MARK, last))
    if listed := re.fullmatch(r"(.+)[을를] (?:나타내는|의미하는|뜻하는) (.+)", last):
        # `무게와 가격을 나타내는 두 정수`
        if count == str(len(segments)) or not (count or segments[1:]):
            kind = bool(_TEXT.search(listed[2]))
            texts = [*segments[:-1], listed[1]]
            return [
                Item(
                    "",
                    [*words_of(t), *words_of(listed[2]) * _is_vague(t)],
                    marks,
                    is_named=False,
                    is_text=kind,
                )
                for t in texts
            ]
        segments = [" ".join(segments)]
    items = []
    for segment in segments:
        count, text = _without_count(segment)
        marks = "".join(re.findall(MARK, text))
        times = (
            int(count) if count in ("1", "2", "3") and not _TEXT.fullmatch(text.strip()[-2:]) else 0
        )
        for _ in range(times or 1):
            items.append(Item("", words_of(text), marks, None if times else count, is_named=False))
    return items


def _is_vague(text: str) -> bool:
    return bool(_VAGUE.fullmatch("".join(words_of(text)[-1:])))
