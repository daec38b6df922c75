"""The reader for each language."""

from collections.abc import Callable
from dataclasses import replace

from stress.statement import english, japanese, korean
from stress.statement.document import Statement
from stress.statement.draft import Draft, draft_of
from stress.statement.reading import Reading

_READERS: dict[str, Callable[[Statement], Reading]] = {
    "en": english.read,
    "ja": japanese.read,
    "ko": korean.read,
}


def draft_statement(statement: Statement) -> Draft:
    reading = _READERS[statement.language](statement)
    reading.unread += statement.damaged_sentences()
    draft = draft_of(reading, statement.samples)
    return replace(draft, guesses=(*statement.guesses, *draft.guesses))
