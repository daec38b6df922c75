"""Reading a statement in English."""

import re

from stress.statement.document import Section, Statement
from stress.statement.english import prose
from stress.statement.english.sentences import (
    CONSEQUENCE,
    GUARANTEE,
    is_understood,
    read_sentence,
    story_facts,
    with_letters_of_cells,
)
from stress.statement.notation import readable
from stress.statement.reading import Reading
from stress.statement.templates import layouts_of

_ABOUT_TEMPLATES = re.compile(
    r"^(?!.*guarantee).*(?:format|standard input|follows?\b|following|denotes|represents"
    r"|(?:line|query) .*(?:contains|begins|has)|-th (?:query|test case|operation))",
    re.IGNORECASE,
)


def read(statement: Statement) -> Reading:
    reading = Reading(layouts_of(statement))
    if not reading.layouts:
        return prose.read(statement)
    story = statement.sentences(Section.STORY)
    constraints = statement.sentences(Section.CONSTRAINTS)
    for sentence in (*constraints, *statement.sentences(Section.INPUT)):
        parsed = read_sentence(with_letters_of_cells(sentence, story)).said_in(sentence)
        if is_understood(parsed):
            reading.facts += parsed.facts
        elif sentence in constraints or not _ABOUT_TEMPLATES.search(sentence):
            reading.facts += parsed.doubted()
            reading.unread.append(sentence)
    for sentence in filter(GUARANTEE.search, story):
        if is_understood(parsed := read_sentence(sentence)):
            reading.facts += parsed.facts
        elif not constraints:
            reading.unread.append(sentence)
        elif not (reading.unread or CONSEQUENCE.search(sentence)):
            reading.guesses.append(f"taken to follow from the constraints: {readable(sentence)}")
    reading.facts += story_facts(story)
    return reading
