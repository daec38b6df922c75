"""Getting a statement's text."""

from pathlib import Path

from stress.statement.document import Statement, parse_statement


def load_statement(source: str) -> Statement:
    return parse_statement(Path(source).read_text("utf-8-sig"), source)
