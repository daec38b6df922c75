"""Facts from the claims of a clause, once it is known which items they are about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stress.statement.korean.claims import (
    MARK,
    QUALIFYING,
    RESTRICTIVE,
    Claim,
    Marks,
    Role,
    clauses_of,
)
from stress.statement.korean.items import Item, names_in, words_of
from stress.statement.korean.spelling import JOINED, MATH, SPACED
from stress.statement.korean.subjects import resolve
from stress.statement.phrases import distinct
from stress.statement.reading import Fact, Kind

# Words between claims that add nothing to them.
_GLUE = (
    rf"(?:[ ,.;{SPACED}{JOINED}]|모두|항상|각각|반드시|그리고|또한|정수|자연수|숫자|문자열|단어|값"
    rf"|수(?=[이다])"
    r"|[을를] 만족[한하]다|임이 보장[된되]다|이 성립한다|의 범위에 (?:들어)?있다|중 하나|이다|이고"
    r"|이며|다$"
    r"|(?:으?로만? |[이가] )?(?:주어[진지]다|입력[된되]다|이루어져 있으?다)|[의인](?= |$))*"
)
_TOPIC = re.compile(rf"(.+?)(?:들?[은는]|[이가](?= *$)|[이가](?= 모두 $)){_GLUE}")
_ALL_TESTS = (
    r"(?:입력 파일 하나에 존재하는 )?(?:모든|전체|각) 테스트케이스(?:에서의?|에 대한|에 대해서?"
    r"|의),? "
)
_HARMLESS = re.compile(
    r"입력은 표준 ?입력\S* ?(?:사용한다|받는다|통해 받아들인다)|.*"
    r"(?:빠른 입출?력|입력\S* .*양이 많).*"
    r"|(?:입력으로 |입력되는 |입력의 )?(?:주어지는 )?(?:모든 )?(?:수|값|입력|입력값|좌표)들?[은는] "
    r"(?:모두 )?"
    r"정수(?:이다|다|로 주어진다)"
    rf"|[^$]*[은는] (?:모두 )?{SPACED} (?:주어진다|입력된다|있으?다)"
    r"|.*(?:여러 (?:번|개)|중복|같은|않을).* 수도? 있으?다"
    r"|(?:입력의 )?마지막의? \S+[은는] 처리하지 않는다"
    r"|[^$]*(?:[양단]방향|무방향|방향[이은] 없)[^$]*다|.*(?:[을를] 구하면|[을를] 출력하면) 된다"
    r"|[^$]*\$[01]\$번?부터 \$[^$]+\$번?까지의? (?:번호[가를] (?:매겨|붙|부여)[^$]*|있다)"
    r"|[^$]*[은는] (?:\S+ )?(?:\$1\$번 ?\S*부터 (?:순서대로 |차례대로 )?|순서대로 "
    r"|차례대로 )주어[진지]다"
    r"|자기 자신.* 수 있다|[^$]*루트[^$]*(?:항상 )?\$1\$번?(?: 정점| 노드)?이다"
    r"|[^$]*(?:EOF|파일의 끝)[^$]*"
)
_EXPLAINS = re.compile(
    r"(?:의미|뜻)(?:이?다|[한하]다)$|나타[낸내]다$|말한다$|(?:방향|단위)\S*(?: \S+)?이다$"
)
_SYMBOL = r"(?:`([^`])`|\$(\d)\$)"


@dataclass
class Collector:
    """`recent` are the items that a clause with no subject speaks of."""

    marks: Marks
    items: list[Item]
    facts: list[Fact] = field(default_factory=list)
    recent: list[Item] = field(default_factory=list)
    guess: bool = True  # see `resolve`

    def state(self, sentence: str, marks: str, about: Sequence[Item], measure: str = "{}") -> bool:
        """Whether every claim gave its facts. Bounds are of the `measure`, such as `|{}|`."""
        is_read = True
        for claim in self.marks.within(marks):
            if claim.role is Role.ABSOLUTE:
                measure = "|{}|"
            elif claim.role is Role.ASIDE:
                if not RESTRICTIVE.search(claim.parts[0]) and "$" not in claim.parts[0]:
                    continue
                self.recent, outer = list(about), self.recent
                for part in clauses_of(claim.parts[0]):
                    is_read &= self.read(sentence, part)
                self.recent = outer
            elif claim.role is Role.WHOLE:
                self.add(claim.facts(sentence, ()))
            else:
                is_read &= self._state_about(sentence, claim, about, measure)
        return is_read

    def _state_about(
        self, sentence: str, claim: Claim, about: Sequence[Item], measure: str
    ) -> bool:
        subjects = []
        for item in about:
            subject = item.name + ("", "_i", "_{i,j}")[min(item.subscripts, 2)]
            if claim.role is Role.TEXT:
                item.is_text = True
            if claim.role is Role.BOUND and item.is_text:
                if not re.search(r"길이|글자|\$ ?(?:자|문자)", sentence):
                    return False
                item.said.add("length")
                subject = f"|{subject}|"
            elif claim.role is Role.NUMBER and item.is_text:
                return "length" in item.said and "1 ≤" in claim.facts("", ("x",))[0].value
            subjects.append(measure.format(subject) if claim.role is Role.BOUND else subject)
        if claim.phrase.meaning is distinct and about[1:]:
            # Either the values of a line differ, or the lines do.
            is_row = re.search(r"쌍|좌표|위치|모두 같은", sentence)
            if len({item.sentence for item in about}) > 1 or not (
                is_row or all(i.is_named for i in about)
            ):
                return False
            subjects = [f"({', '.join(subjects)})"] if is_row else subjects
        facts = claim.facts(sentence, tuple(subjects))
        if measure.startswith("Σ") and claim.role is not Role.BOUND:
            return False
        self.add(facts)
        return bool(facts)

    def add(self, facts: Sequence[Fact]) -> None:
        names = {item.name.partition("_")[0] for item in self.items}

        def recased(letter: re.Match[str]) -> str:
            """Statements mix up n and N."""
            other = letter[0].swapcase()
            return other if letter[0] not in names and other in names else letter[0]

        for fact in facts:
            if fact.kind is Kind.FORMULA:
                fact = replace(
                    fact, value=re.sub(r"(?<![A-Za-z])[nmNM](?![A-Za-z])", recased, fact.value)
                )
            self.facts.append(fact)
            for item in self.items:
                name = re.escape(item.name.partition("_")[0])
                if fact.kind is Kind.FORMULA:
                    if re.search(
                        rf"(?<![A-Za-z_{{]){name}(?![A-Za-z])(?:[^≤<;]*[^\d,\s])?[^≤<;,]*[≤<]",
                        fact.value,
                    ):
                        item.said.add("upper")
                    if item.is_text and re.search(rf"\|{name}[^|]*\|", fact.value):
                        item.said.add("length")
                elif fact.subject.partition("_")[0] == name and fact.kind in (
                    Kind.LETTERS,
                    Kind.WORDS,
                ):
                    item.said |= {"letters"} | (
                        {"digits"} if re.fullmatch(r"[\d ]+", fact.value) else set()
                    )

    def read(self, sentence: str, clause: str) -> bool:
        """A clause that is not about the lines. Whether all that it says has been taken in."""
        edges = re.fullmatch(rf"([ {MARK[1:-1]}]*)(.*?)([ .{MARK[1:-1]}]*)", clause, re.DOTALL)
        before, core, after = edges.groups() if edges else ("", clause, "")
        loose = all(c.role in (Role.WHOLE, Role.ASIDE) for c in self.marks.within(before + after))
        if loose and (
            (_HARMLESS.fullmatch(re.sub(MARK, "", core)) and self._are_asides(core))
            or self._read_legend(sentence, core)
        ):
            return self.state(sentence, before + after, self.recent)
        known = len(self.facts)
        if self.read_claims(sentence, clause):
            return True
        del self.facts[known:]
        brackets = [m for m in re.findall(MARK, clause) if self.marks.claims[m].in_brackets]
        is_read = self.state(sentence, "".join(brackets), self.recent)
        return (
            self._read_description("".join(c for c in clause if c not in brackets).strip(" ."))
            and is_read
        )

    def _are_asides(self, text: str) -> bool:
        return all(claim.role is Role.ASIDE for claim in self.marks.within(text))

    def read_claims(self, sentence: str, clause: str) -> bool:
        """Subjects, each followed by claims: `N은 100 이하, M은 자연수이다`."""
        about, measure, is_total = self.recent, "{}", False
        pieces = re.split(rf"({MARK}(?:{_GLUE}{MARK})*)", clause)
        if pieces[1:] and not re.fullmatch(_GLUE, pieces[-1]):
            return False
        if not pieces[1:]:  # `x와 y는 정수이다`
            topic = _TOPIC.fullmatch(clause)
            found = self._subject(topic[1], sentence)[0] if topic else []
            self.recent = found or self.recent
            return bool(found or re.fullmatch(_GLUE, clause)) and "문자열" not in clause
        for gap, marks in zip(pieces[::2], pieces[1::2], strict=False):
            if not re.fullmatch(_GLUE, gap):
                gap = re.sub(r"^(?:정수|자연수)?(?:이다)?[ ,]+", "", gap)
                gap, is_total = (re.sub(_ALL_TESTS, "", gap), bool(re.search(_ALL_TESTS, gap)))
                self.recent = about
                # `n은 집의 개수로 200 이하`
                named = re.fullmatch(rf"({MATH}[은는]) [^$]+(?:로|으로),? ", gap)
                topic = _TOPIC.fullmatch(named[1] if named and not RESTRICTIVE.search(gap) else gap)
                about, measure = self._subject(topic[1], sentence) if topic else ([], "")
                if not about and not (
                    topic
                    and all(c.role is Role.WHOLE for c in self.marks.within(marks))
                    and not RESTRICTIVE.search(topic[1].replace("범위", ""))
                ):
                    return False
            known = len(self.facts)
            if not self.state(sentence, marks, about, measure):
                return False
            if is_total and measure.startswith("Σ"):
                self.facts[known:] = [
                    replace(f, kind=Kind.TOTAL, value=f.value.replace("Σ ", ""))
                    for f in self.facts[known:]
                ]
        self.recent = list(about)
        return True

    def _subject(self, text: str, sentence: str) -> tuple[list[Item], str]:
        """The items, and what is measured of them."""
        text, measure = re.sub(r"^(?:서로 다른|어떤|임의의) \$2\$개의 ", "", text.strip()), "{}"
        has_letters = re.search("[대소]문자|알파벳", sentence)
        if whole := re.fullmatch(r"(.+?)(?:의|들의)? (?:총 ?)?합", text):
            text, measure = whole[1], "Σ {}"
        elif whole := re.fullmatch(r"(?:(.+?)의 )?절댓값", text):
            text, measure = whole[1] or "", "|{}|"
        if length := re.fullmatch(r"(?:(.+?)의? )?길이", text):
            owners = resolve(length[1] or "", self.items, self.recent, self.guess)
            if owners and ("$" in text or has_letters or all(item.is_text for item in owners)):
                for item in owners:
                    item.is_text = True
                return owners, measure
        if RESTRICTIVE.search(re.sub("범위|이루는|구성하는|고유한", "", text)):
            return [], measure
        found = resolve(text, self.items, self.recent, self.guess)
        return ([] if measure.startswith("Σ") and found[1:] else found), measure

    def _read_legend(self, sentence: str, clause: str) -> bool:
        """`0은 빈 칸, 1은 벽이다` gives the letters of a grid."""
        leading = re.findall(rf"(?:^|, ){_SYMBOL}(?:[은는]|이면|인 경우)", clause)
        trailing = re.findall(rf"[은는] {_SYMBOL}(?:,|으?로|이다)", clause)
        symbols = [a or b for a, b in leading or trailing]
        cells = [item for item in self.recent if not item.is_named or item.is_text]
        if (
            not symbols
            or len(cells) != 1
            or RESTRICTIVE.search(re.sub(rf"{_SYMBOL}|없는|않은", "", clause))
        ):
            return False
        if len(symbols) != len(re.findall(rf"{_SYMBOL}(?!번|개)", clause)):
            return False
        (cell,) = cells
        if "upper" in cell.said and "length" not in cell.said:
            return True
        cell.is_text |= not all(map(str.isdigit, symbols))
        cell.legend |= set(symbols)
        self.add(
            [
                Fact(
                    sentence,
                    Kind.LETTERS if cell.is_text else Kind.WORDS,
                    ("" if cell.is_text else " ").join(symbols),
                    cell.name,
                )
            ]
        )
        # Where there are more than free and blocked cells, some usually occur just once.
        return len(cell.legend) <= 2

    def _read_description(self, clause: str) -> bool:
        """A clause that only says what the values mean. Its words help to find them later."""
        for name, noun in re.findall(
            rf"({MATH})번(?:째)? ([가-힣]+?)(?:[과와을를이가은는]|에서|으?로|에)? ", clause
        ):
            for item in resolve(name, self.items, (), False):
                item.words = [noun, *item.words, "번호"] if "번호" not in item.words else item.words
        defined = re.findall(rf"({MATH})[은는] ([^$,]+?)(?:,|이다$|[을를] \S+$)", clause)
        for name, words in defined:
            for item in resolve(name, self.items, (), False):
                item.words = [*item.words, *words_of(words)]
                self.recent = [item]
        if _EXPLAINS.search(clause):
            return not QUALIFYING.search(clause) and not re.search(
                rf"{MARK} ?(?:정수|자연수)", clause
            )
        names = re.match(rf"{MATH}(?:[와과,] ?{MATH})*(?=[은는] )|이[는것]|\$[ij]\$번째", clause)
        is_definition = names and (
            not names[0].startswith("$") or names_in(re.sub("[와과]|번째", ",", names[0]))
        )
        return bool(is_definition) and clause.endswith("이다") and not RESTRICTIVE.search(clause)
