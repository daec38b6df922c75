"""The reader for each language."""

from collections.abc import Callable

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
    return draft_of(_READERS[statement.language](statement), statement.samples)
