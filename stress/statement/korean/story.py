"""What the story and the output section say about the input."""

import re
from dataclasses import replace

from stress.statement.document import Section, Statement
from stress.statement.korean.claims import MARK, Role, clauses_of, is_formula
from stress.statement.korean.facts import Collector
from stress.statement.korean.items import Item, names_in
from stress.statement.korean.lines import Lines, Row
from stress.statement.phrases import distinct
from stress.statement.reading import Fact, Kind

_GUARANTEE = re.compile(
    r"보장|만 (?:입력으로 )?(?:주어|들어온|입력된)|주어지지 않|입력[은는이] 없|경우[는가도] "
    r"(?:없|존재하지)"
    r"|(?:항상|언제나|반드시) .*(?:존재|이다|입니다|있다|있습니다|같다|작다|크다|성립|유일|가능)"
    r"|(?:서로|모두) (?:다르[다며고]|다릅|다른 \S+다)|중복.*(?:않는다|없다|않습|없습)"
    r"|유일하[다며고]|가정해도"
    r"|(?:같은|동일한|겹치는) .*[은는] (?:없다|없으며|없습|존재하지 않)|겹치지 않[는으고]"
    r"|(?:넘지|초과하지) 않(?:는다|습니다)"
)
_SUPPOSING = re.compile(r"예를 들|예제|만약|라면|[야]만? (?:한다|합니다|하)|증명|구하[시는여]")
_FORM = re.compile(r"`?\$?(\d|[A-Za-z]{2,})\$?((?: \$?[A-Za-z]\w*\$?)*)`? ?:")


def read_forms(statement: Statement, lines: Lines) -> None:
    """Queries that are listed as `1 i v: …` and `2 l r: …`."""
    nouns = ("쿼리", "질의", "명령", "연산", "정보")
    rows = [
        r for r in lines.rows if r.repeated and r.items[0].is_vague and r.items[0].noun in nouns
    ]
    if len(rows) != 1:
        return
    for section in (Section.INPUT, Section.STORY):
        for block in statement.blocks(section) if not rows[0].forms else ():
            if isinstance(block, str) and (form := _FORM.match(block)):
                first = Item("op", [], constant=form[1])
                rows[0].forms.append(Row(block, [first, *(names_in(form[2]) or [])]))
    if len(rows[0].forms) == 1:
        rows[0].forms.clear()


def read_story(statement: Statement, collector: Collector, lines: Lines) -> list[str]:
    """Add its facts, and give the sentences that promise something more about the input."""
    forms = [form for row in lines.rows for form in row.forms]
    for form in forms:
        collector.state(
            form.sentence, _formulas(collector, collector.marks.marked(form.sentence)), ()
        )
    unread = []
    for section in (Section.STORY, Section.OUTPUT):
        for sentence in statement.sentences(section):
            if not any(sentence in form.sentence for form in forms):
                if not _read_sentence(sentence, collector, section):
                    unread.append(sentence)
            elif _GUARANTEE.search(sentence):
                unread.append(sentence)
    return unread


def _formulas(collector: Collector, text: str) -> str:
    claims = collector.marks.claims
    return "".join(
        m for m in re.findall(MARK, text) if is_formula(claims[m]) and claims[m].in_brackets
    )


def _read_sentence(sentence: str, collector: Collector, section: Section) -> bool:
    if _SUPPOSING.search(sentence) and "보장" not in sentence and "(" not in sentence:
        return True
    text = collector.marks.marked(sentence)
    is_promise = bool(_GUARANTEE.search(sentence)) and not _SUPPOSING.search(sentence)
    if section is Section.OUTPUT:
        return not is_promise
    is_read = True
    for clause in clauses_of(text):
        claims = collector.marks.within(clause)
        own = [c for c in claims if is_formula(c) and _is_about_input(c.parts[0], collector)]
        known, collector.recent = len(collector.facts), []
        # That values differ can only narrow the input, so there a likely subject is enough.
        collector.guess = is_promise and all(c.phrase.meaning is distinct for c in claims)
        is_own = claims and all(c in own for c in claims if is_formula(c))
        is_aside = not re.sub(MARK, "", clause).strip() and any(c.in_brackets for c in claims)
        if is_own and not is_aside and collector.read_claims(sentence, clause):
            continue
        del collector.facts[known:]
        for claim in own:
            if claim.in_brackets and _is_news(claim.parts[0], collector):
                collector.add([Fact(sentence, Kind.FORMULA, claim.parts[0], doubtful=True)])
        restricts = any(
            c.role in (Role.BOUND, Role.VALUE) or (c in own and not c.in_brackets) for c in claims
        )
        is_stated = restricts and re.search(
            rf"[은는] .*{MARK} ?(?:정수|자연수)?(?:이다|[을를] 만족한다)?$", clause
        )
        is_read &= not (is_promise or (is_stated and not _SUPPOSING.search(sentence)))
    return is_read


def _letters(formula: str) -> set[str]:
    return set(re.findall(r"(?<![A-Za-z_{])[A-Za-z]+", formula)) - {"min", "max"}


def _is_about_input(formula: str, collector: Collector) -> bool:
    names = {item.name.partition("_")[0] for item in collector.items}
    return bool(_letters(formula)) and _letters(formula) <= names and "=" not in formula


def _is_news(formula: str, collector: Collector) -> bool:
    """A second range for a value is usually that of a special case."""
    about = [item for item in collector.items if item.name.partition("_")[0] in _letters(formula)]
    return len(about) > 1 or "upper" not in about[0].said or "loosely" in about[0].said


def numbering(statement: Statement, collector: Collector) -> list[Fact]:
    """If things are numbered from 1 to N, that is the range of a value that is such a number."""
    facts = []
    pattern = r"\$([01])\$번?(?: [가-힣]+)? ?(?:부터|에서|~) ?\$([^$]+)\$번?(?: [가-힣]+)? ?까지"
    for sentence in statement.sentences(Section.INPUT) + statement.sentences(Section.STORY):
        if "번" in sentence and (span := re.search(pattern, sentence)):
            for item in collector.items:
                nouns = [
                    word
                    for word in item.words
                    if word != "번호" and len(word) > 1 and word in sentence
                ]
                is_number = "번호" in item.words or (not item.is_named and item.noun in nouns)
                if is_number and "upper" not in item.said and nouns:
                    value = f"{span[1]} ≤ {item.name} ≤ {span[2]}"
                    facts.append(replace(Fact(sentence, Kind.FORMULA, value), doubtful=True))
    return facts
