"""A statement's text, taken apart into sections, samples and limits."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from stress.online_judges import judge_of
from stress.problem import Sample
from stress.statement.document.answers import (
    has_one_answer_for_each_test,
    ignores_case,
    many_answers_in,
    opens_with_optimum,
    refusals_in,
)
from stress.statement.document.copied import is_marked_up, with_whole_lines
from stress.statement.document.flattened import is_flat, powers_left_alone, unflattened
from stress.statement.document.literals import with_literals
from stress.statement.document.pieces import (
    Body,
    Heading,
    Listing,
    Paragraph,
    Piece,
    Section,
    Shown,
    role_of,
    too_much,
)
from stress.statement.document.prose import paragraph_of, quoted_variables, template_of
from stress.statement.document.terms import (
    files_of,
    interaction_in,
    limits_of,
    title_of,
    tolerance_of,
)
from stress.statement.notation import sentences_of

Template = tuple[str, ...]
"""Lines that show the shape of an input, such as `$A_1$ $…$ $A_N$`."""

Block = str | Template
"""A paragraph or a list item, in the notation of notation.py, or a template."""

_INVISIBLE = re.compile("[\u200b-\u200f\u2060-\u2064\ufeff\xad]")
_PAGE = re.compile(r"\s*+(?:<!--|<\?xml|<(?:!doctype|html|head|body|meta|div|span|h1)\b)", re.I)
_HALVES = {Section.INPUT: Shown.INPUT, Section.OUTPUT: Shown.OUTPUT}
_SCOPE = re.compile(
    r"(?i)(?:\bsub(?:task|problem)|\d\W* points\b|% of|\bversion\b|partial|部分点|서브태스크)"
    r"[^.]*[:：]$|\bhack(?:s|ing)?\b.*\bformat"
)
_HEAD = 60  # pieces among which the title and the limits are, after a site's menus
_MOST_CHARACTERS = 100_000  # not counting the samples
_MOST_PARAGRAPHS, _MOST_NAMES, _MOST_WORDS, _MOST_DIGITS = 3000, 150, 600, 1000
_ABOUT_INPUT = (Section.INPUT, Section.CONSTRAINTS)


@dataclass(frozen=True)
class Statement:
    sections: dict[Section, list[Block]] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()
    title: str = ""
    time_limit: float | None = None  # seconds
    memory_limit: int | None = None  # MB
    judge: str | None = None
    extra_time: bool = True  # its languages get the judge's allowance
    extra_memory: bool = True
    io: tuple[str, str] | None = None
    float_tol: float | None = None
    ignore_case: bool = False
    many_answers: str = ""  # the sentence for which several outputs may be right
    refusals: tuple[str, ...] = ()  # if so: the lines that say that there is no answer
    optimum_first: bool = False  # and whether every right output opens with the same number
    one_answer: bool = False  # it has tests, and asks for one value of each
    interactive: str = ""  # the sentence that says so
    guesses: tuple[str, ...] = ()  # how numbers were read whose powers were lost in copying

    def blocks(self, section: Section) -> list[Block]:
        return self.sections.get(section, [])

    def sentences(self, section: Section) -> list[str]:
        paragraphs = (block for block in self.blocks(section) if isinstance(block, str))
        return [sentence for paragraph in paragraphs for sentence in sentences_of(paragraph)]

    def scoped_sentences(self) -> list[str]:
        """Those about the input that follow a line such as "For 30 points:"."""
        sections = (self.sentences(Section.CONSTRAINTS), self.sentences(Section.INPUT))
        return [s for own in sections for s in dropwhile(lambda s: not _SCOPE.search(s), own)]

    def damaged_sentences(self) -> list[str]:
        """Those about the input with a formula that is a picture, or that was lost in copying."""
        sentences = (*self.sentences(Section.CONSTRAINTS), *self.sentences(Section.INPUT))
        return [sentence for sentence in sentences if "⟨" in sentence]

    @property
    def language(self) -> str:
        """That of its input section: `en`, `ja`, `ko`, or "" for another script."""
        text = " ".join(self.sentences(Section.INPUT) or self.sentences(Section.STORY))
        scripts = {"ko": "[가-힣]", "ja": "[ぁ-ん]", "": "[а-я]{3}|[一-鿿]{2}"}
        return next((name for name, letters in scripts.items() if re.search(letters, text)), "en")


def parse_statement(text: str, origin: str) -> Statement:
    """From a page's HTML, from Markdown, or from text that was copied out of a browser."""
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    is_page = bool(_PAGE.match(text)) and not re.search(r"(?m)^#{1,6} (?:Input|入力|입력)", text)
    is_plain = not is_page and not is_marked_up(text)
    source = with_whole_lines(text) if is_plain else text
    pieces = _pieces_of_page(text) if is_page else _pieces_of_markdown(source)
    bodies, pairs = _outline(pieces)
    _require_short(bodies)
    guesses: list[str] = []
    if is_plain:
        bodies = with_literals(bodies, " ".join(given for given, _ in pairs))
    if is_plain and is_flat(text):
        bodies, guesses = unflattened(bodies, in_dollars="$" not in text)
    elif not is_page:
        guesses = powers_left_alone(bodies)
    samples = (Sample(*pair, f"{origin}, sample {n}") for n, pair in enumerate(pairs, 1))
    statement = Statement(_sections(bodies), tuple(samples), guesses=tuple(guesses))
    return _with_terms(replace(statement, judge=judge_of(text), io=files_of(text)), pieces)


def _pieces_of_page(text: str) -> list[Piece]:
    from stress.statement.document.markup import pieces_of_page  # late, as it loads a library

    return pieces_of_page(text)


def _pieces_of_markdown(text: str) -> list[Piece]:
    from stress.statement.document.markdown import pieces_of_markdown  # late, as it loads a library

    return pieces_of_markdown(text)


def _require_short(bodies: dict[Section, Body]) -> None:
    """The readers' time grows with the square of a sentence's length, and of the names."""
    lengths = [len(piece.text) for body in bodies.values() for piece in body]
    if sum(lengths) > _MOST_CHARACTERS or len(lengths) > _MOST_PARAGRAPHS:
        raise too_much("more text")
    given = " ".join(p.text for own in _ABOUT_INPUT for p in bodies.get(own, ()))
    names = set(re.findall(r"\w+", " ".join(re.findall(r"\$[^$]*\$", given))))
    if len(names) > _MOST_NAMES or len(set(re.findall(r"[A-Za-z]\w*", given))) > _MOST_WORDS:
        raise too_much("more variables")
    if max(map(len, re.findall(r"\d[\d\\,{}]*", given)), default=0) > _MOST_DIGITS:
        raise too_much("a longer number")


def _with_terms(statement: Statement, pieces: list[Piece]) -> Statement:
    head = [piece for piece in pieces[:_HEAD] if not isinstance(piece, Listing)]
    head_text = "\n".join(piece.text[:400] for piece in head)
    time_limit, memory_limit = limits_of(head_text)
    story, output = statement.sentences(Section.STORY), statement.sentences(Section.OUTPUT)
    notes, given = statement.sentences(Section.OTHER), statement.sentences(Section.INPUT)
    protocol = statement.sentences(Section.INTERACTION)
    elsewhere = [*story, *notes, *statement.sentences(Section.CONSTRAINTS)]
    tolerance = tolerance_of(output) or tolerance_of(elsewhere, strictly=True)
    special = "스페셜 저지" if "스페셜 저지" in head_text and not tolerance else ""
    headed = "the section on interaction" if _has_interaction(pieces) else ""
    shown = [line for sample in statement.samples for line in (sample.output or "").splitlines()]
    many_answers = many_answers_in(story, output, notes, bool(tolerance), shown) or special
    return replace(
        statement,
        title=title_of(head),
        time_limit=time_limit,
        memory_limit=memory_limit,
        extra_time="추가 시간 없음" not in head_text,
        extra_memory="추가 메모리 없음" not in head_text,
        float_tol=tolerance,
        ignore_case=ignores_case([*output, *notes]),
        many_answers=many_answers,
        refusals=refusals_in(output) if many_answers else (),
        optimum_first=bool(many_answers) and opens_with_optimum(output),
        one_answer=not many_answers and has_one_answer_for_each_test([*story, *given, *output]),
        interactive=interaction_in([*story, *given, *output, *protocol, *notes]) or headed,
    )


def _has_interaction(pieces: list[Piece]) -> bool:
    """A heading such as "Input and Output" may just as well begin two ordinary sections."""
    headings = (piece.text.lower() for piece in pieces if isinstance(piece, Heading))
    return any(role_of(h) is Section.INTERACTION and re.match("inter|인터", h) for h in headings)


def _outline(pieces: list[Piece]) -> tuple[dict[Section, Body], list[tuple[str, str]]]:
    """What stands under each heading, and the input and the output of each sample."""
    body: Body = []
    parts = [(Section.STORY, body)]
    halves: dict[Shown, dict[int, str]] = {Shown.INPUT: {}, Shown.OUTPUT: {}}
    inputs, outputs = halves.values()
    awaited: dict[Shown, int] = {}  # a table has both headings before both listings
    level, among_samples, unlabelled = 0, False, False
    for piece in pieces:
        if isinstance(piece, Heading):
            role = role_of(piece.text)
            if among_samples and isinstance(role, Section):
                role = _HALVES.get(role, role)
            if role is None and (not level or piece.level > level):
                continue  # a title, or a subheading
            if isinstance(role, Shown) and role in halves:
                number = re.search(r"\d+", piece.text)
                awaited[role] = int(number[0]) if number else 0
            else:
                awaited.clear()
            among_samples = isinstance(role, Shown) or (among_samples and role is None)
            unlabelled = role is Shown.SAMPLES
            level, body = piece.level, []
            parts.append((role if isinstance(role, Section) else Section.OTHER, body))
        elif isinstance(piece, Listing) and (awaited or unlabelled):
            unanswered = next((n for n in inputs if n not in outputs), 0)
            half = next(iter(awaited), Shown.OUTPUT if unanswered else Shown.INPUT)
            following = max(inputs, default=0) + 1
            place = awaited.pop(half, 0) or (following if half is Shown.INPUT else unanswered)
            halves[half].setdefault(place, _sample_text(piece.text))
        else:
            body.append(piece)
    return _merged(parts), [(text, outputs[n]) for n, text in inputs.items() if n in outputs]


def _merged(parts: list[tuple[Section, Body]]) -> dict[Section, Body]:
    """A section may come in several parts. One that repeats an earlier part is dropped."""
    bodies: dict[Section, Body] = {}
    for name, body in dict.fromkeys((name, tuple(body)) for name, body in parts):
        bodies.setdefault(name, []).extend(body)
    return bodies


def _sample_text(text: str) -> str:
    text = _INVISIBLE.sub("", text).replace("\xa0", " ").rstrip().lstrip("\n")
    return f"{text}\n" if text else ""


def _sections(bodies: dict[Section, Body]) -> dict[Section, list[Block]]:
    paragraphs = [p.text for body in bodies.values() for p in body if isinstance(p, Paragraph)]
    is_korean = any(re.search("[가-힣]", paragraph) for paragraph in paragraphs)
    bare = is_korean or sum(len(re.findall(r"\$|\\[()]", p)) for p in paragraphs) < 4
    variables = quoted_variables(paragraphs)
    return {name: _blocks(body, bare, variables) for name, body in bodies.items()}


def _blocks(body: Body, bare: bool, variables: frozenset[str]) -> list[Block]:
    blocks: list[Block] = []
    for piece in body:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", piece.text))
        is_template = isinstance(piece, Listing)
        blocks.append(template_of(text) if is_template else paragraph_of(text, bare, variables))
    return list(filter(None, blocks))
