"""A statement's text, taken apart into sections, samples and limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from stress.problem import Sample
from stress.statement.notation import sentences_of, with_plain_math


class Section(StrEnum):
    STORY = "story"
    CONSTRAINTS = "constraints"
    INPUT = "input"
    OUTPUT = "output"
    INTERACTION = "interaction"
    OTHER = "other"


Template = tuple[str, ...]
"""Lines that show the shape of an input, such as `$A_1$ $…$ $A_N$`."""

Block = str | Template
"""A paragraph or a list item, in the notation of notation.py, or a template."""

_HEADINGS = {
    Section.STORY: r"problem(?: statement)?|statement|description|問題文|문제(?: 설명)?",
    Section.CONSTRAINTS: r"constraints?|制約|제한",
    Section.INPUT: r"input(?: format)?|入力|입력",
    Section.OUTPUT: r"output(?: format)?|出力|출력",
    Section.INTERACTION: r"interaction(?: protocol)?|input and output|入出力|인터랙션",
}


@dataclass(frozen=True)
class Statement:
    sections: dict[Section, list[Block]] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()
    title: str = ""
    time_limit: float | None = None  # seconds
    memory_limit: int | None = None  # MB
    judge: str | None = None  # the key of problem.toml, where limits are scaled by language
    float_tol: float | None = None
    ignore_case: bool = False
    many_answers: str = ""  # the sentence that allows several right answers
    interactive: str = ""  # the sentence that says so

    def blocks(self, section: Section) -> list[Block]:
        return self.sections.get(section, [])

    def sentences(self, section: Section) -> list[str]:
        paragraphs = (block for block in self.blocks(section) if isinstance(block, str))
        return [sentence for paragraph in paragraphs for sentence in sentences_of(paragraph)]

    @property
    def language(self) -> str:
        """That of its input section: `en`, `ja` or `ko`."""
        text = " ".join(self.sentences(Section.INPUT))
        return "ko" if re.search("[가-힣]", text) else "ja" if re.search("[ぁ-ん]", text) else "en"


def parse_statement(text: str, origin: str) -> Statement:
    """From Markdown, which may hold HTML. A section that comes twice counts as its last."""
    text = "\n".join(_without_html(text))
    bare = text.count("$") < 4
    sections: dict[Section, list[Block]] = {}
    blocks = sections[Section.STORY] = list[Block]()
    texts: dict[tuple[str, str], str] = {}
    for found in re.finditer(r"(?ms)^```(.*?)\n(.*?)^```|(?:^>[^\n]*\n?)+|^[^\n]+", text):
        line = found[0].strip()
        if sample := re.match(r"(input|output)(\d+)", found[1] or ""):
            texts[sample[1], sample[2]] = found[2]
        elif line.startswith((">", "```")):
            rows = (row.removeprefix(">") for row in (found[2] or line).splitlines())
            blocks.append(tuple(filter(None, (with_plain_math(row, False) for row in rows))))
        elif line.startswith("#"):
            title = line.strip("# ").lower()
            known = (name for name, words in _HEADINGS.items() if re.fullmatch(words, title))
            blocks = sections[next(known, Section.OTHER)] = []
        elif paragraph := with_plain_math(re.sub(r"^[-*] ", "", line), bare or "$" not in line):
            blocks.append(paragraph)
    samples = tuple(
        Sample(text, texts["output", number], f"{origin}, sample {number}")
        for (kind, number), text in texts.items()
        if kind == "input" and ("output", number) in texts
    )
    return Statement(sections, samples)


def _without_html(text: str) -> Iterator[str]:
    for piece in re.split(r"(?ms)(^```.*?^```|^#[^\n]*)", text):
        if re.match(r"\s*<(?:p|div|ul|ol|pre|span|table|blockquote)\b", piece):
            from stress.statement.markup import markdown_of  # late, as it loads a library

            yield markdown_of(piece)
        else:
            yield piece
