"""Reading an input that is described in prose: `The first line contains an integer $n$ …`.

arrangement.py finds the lines. What else a sentence says is read by its phrases. If words remain,
the sentence counts as unread, unless it only explains what the values mean.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from stress.statement.document import Section, Statement
from stress.statement.english.arrangement import Arrangement, Described
from stress.statement.english.asides import masked, tidied, without_asides
from stress.statement.english.prose_phrases import phrases_about
from stress.statement.english.restrictions import (
    PROSE_FILLERS,
    explains,
    is_signpost,
    may_restrict,
    without_explanations,
)
from stress.statement.english.sentences import GUARANTEE, is_understood, read_sentence, story_facts
from stress.statement.phrases import Parsed
from stress.statement.reading import Fact, Kind, Reading


def read(statement: Statement) -> Reading:
    reader = _Reader()
    for sentence in map(tidied, statement.sentences(Section.INPUT)):
        if re.match(r"(?i)hacks?( format)?\W*$", sentence):
            break  # another layout follows, which solvers never see
        reader.read_input(sentence)
    for sentence in map(tidied, statement.sentences(Section.CONSTRAINTS)):
        reader.read_remark(sentence)
    reader.read_story([tidied(s) for s in statement.sentences(Section.STORY)])
    reader.read_guarantees([tidied(s) for s in statement.sentences(Section.OUTPUT)])
    layout = reader.arrangement.layout()
    unread = [*reader.unread, *reader.arrangement.dropped]
    return Reading([layout] if layout else [], reader.facts, unread)


class _Reader:
    def __init__(self) -> None:
        self.arrangement = Arrangement()
        self.facts: list[Fact] = []
        self.unread: list[str] = []
        self._lines: list[Described] = []  # those that have fields

    def _keep(self, sentence: str, parsed: Parsed, is_whole: bool) -> None:
        facts = parsed.facts if is_whole else parsed.doubted()
        for fact in facts:
            subject = self.arrangement.kind if fact.subject == "op" else fact.subject
            self.facts.append(replace(fact, sentence=sentence, subject=subject))
            if product := re.match(r"[1-9] ?≤ ?(\w) ?× ?(\w) ?≤", fact.value):  # of two sizes
                self.facts.append(Fact(sentence, Kind.FORMULA, f"1 ≤ {product[1]}, {product[2]}"))
        self.unread += [sentence] * (not is_whole)

    def read_input(self, sentence: str) -> None:
        described = self.arrangement.add(sentence)
        if described is None:
            self.read_remark(sentence)
            return
        self._lines += [described] * bool(described.fields)
        self.facts += described.facts
        for aside in described.asides:
            self._read_aside(aside, described, sentence)
        self._read_description(described.words, described, sentence)

    def _read_aside(self, aside: str, line: Described, sentence: str) -> None:
        if not re.search("[≤≥<>≠∈=]", aside):
            self._read_description(aside, line, sentence)
            return
        parsed = read_sentence(aside, phrases_about(line.texts), _subjects(line))
        if not is_understood(parsed, PROSE_FILLERS) and explains(aside):
            self._read_description(aside, line, sentence)
        else:
            self._keep(sentence, parsed, is_understood(parsed, PROSE_FILLERS))

    def _read_description(
        self, words: str, line: Described, sentence: str, is_remark: bool = False
    ) -> None:
        """Words that say what the fields mean, which may restrict them in passing."""
        subjects = _subjects(line)
        text = without_explanations(words)
        turn = re.search(
            r"—|\b(?:denot|represent|indicat|describ|mean|where|which|if)", masked(text), re.I
        )
        cut = 0 if is_remark else turn.start() if turn else len(text)
        for part, numbers in ((text[:cut], True), (text[cut:], False)):
            parsed = read_sentence(part, phrases_about(line.texts, subjects, numbers), subjects)
            kept = [
                f for f in parsed.facts if numbers or f.kind is not Kind.WORDS or " " in f.value
            ]
            self._keep(sentence, parsed._replace(facts=kept), not may_restrict(parsed))
        if _is_tree(line, text):
            self.facts.append(Fact(sentence, Kind.GRAPH, "tree"))
        self._note_letters(words, line.texts, sentence)

    def _note_letters(self, words: str, texts: Sequence[str], sentence: str) -> None:
        """Where no alphabet is stated, it is the letters whose meaning is explained."""
        letters = re.findall("`(.)`", words) or re.findall(r"(?:\$|= ?)(\d)\$", words)
        self.facts += [
            Fact(sentence, Kind.LETTERS, "".join(letters), text, doubtful=True)
            for text in texts
            if letters
        ]

    def read_remark(self, sentence: str) -> None:
        """A sentence that adds no field."""
        if is_signpost(sentence):
            return
        last = self._lines[-1] if self._lines else Described("", [])
        texts = self._texts_in(sentence)
        parsed = read_sentence(sentence, phrases_about(texts), _subjects(last))
        if is_understood(parsed, PROSE_FILLERS) and not _only_explains(sentence):
            self._keep(sentence, parsed, True)
        elif explains(sentence):
            words, asides = without_asides(sentence)
            line = replace(last, texts=texts)
            if re.match("(?i)if|otherwise", words) and re.search("[≤≥<>] ?[^$]*[≤≥<>]", sentence):
                self.unread.append(sentence)  # bounds that hold only in one case
                return
            for aside in asides:
                if re.search("[≤≥<>≠∈]", aside):
                    self._read_aside(aside, line, sentence)
            self._read_description(words, line, sentence, is_remark=True)
        elif restated := self._restated(sentence, texts):
            self._keep(sentence, restated, True)
        else:
            self._keep(sentence, parsed, False)

    def _restated(self, sentence: str, texts: Sequence[str]) -> Parsed | None:
        """`The times increase, that is, $t_1 < … < t_n$`: the formula says it all."""
        found = re.search(r"[,(] ?(?:i\. ?e\.|that is|in other words|so),? (?=\$)", sentence)
        if not found or re.search(r"\band\b", sentence[: found.start()]):
            return None
        parsed = read_sentence(sentence[found.end() :], phrases_about(texts))
        return parsed if parsed.facts and is_understood(parsed, PROSE_FILLERS) else None

    def _texts_in(self, sentence: str) -> list[str]:
        """The strings that a sentence speaks of: those that it names, or else the latest."""
        every = list(dict.fromkeys(text for line in self._lines for text in line.texts))
        maths = " ".join(re.findall(r"\$([^$]*)\$", sentence))
        if named := [
            t for t in every if re.search(rf"(?<![\w{{]){re.escape(t)}(?![A-Za-z])", maths)
        ]:
            return named
        if re.search(r"\b(?:strings|lengths)\b|(?i:all string)", sentence):
            return every
        return next((line.texts for line in reversed(self._lines) if line.texts), [])

    def read_guarantees(self, sentences: Sequence[str]) -> None:
        for sentence in sentences:
            if "assume" in sentence and not may_restrict(Parsed([], sentence)):
                continue
            idle = r"guaranteed to|(?:can|must|to|not) guarantee"
            if GUARANTEE.search(re.sub(idle, "", sentence)) and "constraints" not in sentence:
                parsed = read_sentence(sentence, phrases_about(self._texts_in(sentence)))
                self._keep(sentence, parsed, is_understood(parsed, PROSE_FILLERS))

    def read_story(self, sentences: Sequence[str]) -> None:
        self.read_guarantees(sentences)
        stated = {
            f.subject.partition("_")[0] for f in self.facts if f.kind in (Kind.LETTERS, Kind.WORDS)
        }
        self.facts += [
            f for f in story_facts(sentences) if f.kind not in (Kind.LETTERS, Kind.WORDS)
        ]
        for text in {text for line in self._lines for text in line.texts} - stated:
            found = (read_sentence(s, phrases_about([text])).doubted() for s in sentences)
            letters = ([f for f in facts if f.kind is Kind.LETTERS] for facts in found)
            self.facts += next(filter(None, letters), [])


def _only_explains(sentence: str) -> bool:
    """`If $a_i = 0$, …` and `$a_i = 1$ means …` compare, but restrict nothing."""
    return bool(re.search(r"\b(?:means?|otherwise)\b", masked(sentence), re.IGNORECASE))


def _subjects(line: Described) -> list[str]:
    """What `they` and `the points` mean after a line: its arrays, or else the line as a whole."""
    if arrays := [f"{one.name}_i" for one in line.fields if one.last]:
        return arrays
    names = [one.name for one in line.fields if one.constant is None]
    return [f"({', '.join(names)})"] if len(names) == 2 else names * (len(names) == 1)


def _is_tree(line: Described, words: str) -> bool:
    if any(one.last for one in line.fields):
        return bool(re.search(r"\b(?:parent|ancestor|superior|supervisor)s?\b", words))
    return (
        len(line.fields) > 1
        and "edge" in words
        and bool(re.search(r"\btree\b|- ?1\)?\$ lines", words))
    )
