"""Reading a statement in English."""

from stress.statement.document import Section, Statement
from stress.statement.phrases import parse_sentence
from stress.statement.reading import Reading
from stress.statement.templates import layouts_of


def read(statement: Statement) -> Reading:
    sentences = statement.sentences(Section.CONSTRAINTS)
    facts = [fact for sentence in sentences for fact in parse_sentence(sentence, ()).facts]
    return Reading(layouts_of(statement), facts)
