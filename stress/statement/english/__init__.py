"""Reading a statement in English."""

from stress.statement.document import Section, Statement
from stress.statement.english.sentences import (
    CONSEQUENCE,
    GUARANTEE,
    is_understood,
    read_sentence,
    story_facts,
)
from stress.statement.reading import Reading
from stress.statement.templates import layouts_of


def read(statement: Statement) -> Reading:
    reading = Reading(layouts_of(statement))
    for sentence in statement.sentences(Section.CONSTRAINTS):
        parsed = read_sentence(sentence)
        if is_understood(parsed):
            reading.facts += parsed.facts
        else:
            reading.facts += parsed.doubted()
            reading.unread.append(sentence)
    story = statement.sentences(Section.STORY)
    for sentence in filter(GUARANTEE.search, (*story, *statement.sentences(Section.INPUT))):
        if CONSEQUENCE.search(sentence):
            continue
        parsed = read_sentence(sentence)
        reading.facts += parsed.facts if is_understood(parsed) else ()
        reading.unread += [sentence] * (not is_understood(parsed))
    reading.facts += story_facts(story)
    return reading
